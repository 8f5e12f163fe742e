//! Shapes such as `{}.{}.{}`: their own grammar, and the grammar of the codes they describe.

use std::fmt::Write;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_while, take_while_m_n, take_while1};
use nom::character::complete::{anychar, char, one_of};
use nom::combinator::{all_consuming, map_opt, opt, value, verify};
use nom::multi::many1;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::Code;
use crate::Span;
use crate::lexical::{Parsed, digits_value, number};
use crate::wording::{counted, quoted, suggestion};

/// The widest fixed field, in digits.
const WIDEST: i64 = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Digits {
        width: Option<usize>,
        radix: u32,
        signed: bool,
    },
    /// The first symbol stands for the level's first unit.
    Symbols {
        symbols: Vec<char>,
        base: i64,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    Text(String),
    Blank,
    Number { level: usize, field: Field },
}

#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub(super) pieces: Vec<Piece>,
    arity: usize,
}

/// Where a code stopped following its shape.
pub(super) struct Stop<'a> {
    pub rest: &'a str,
    /// The piece that was expected there, if the shape says.
    pub piece: Option<&'a Piece>,
}

fn field(input: &str) -> Parsed<'_, Field> {
    let symbols = delimited(char('['), is_not("]"), char(']'))
        .map(|symbols: &str| Field::Symbols { symbols: symbols.chars().collect(), base: 1 });
    let width = verify(number, |width| (1..=WIDEST).contains(width));
    let radix = alt((value(16, char('x')), value(8, char('o')), value(2, char('b'))));
    let digits =
        (opt(char('-')), opt(width), opt(radix)).map(|(sign, width, radix)| Field::Digits {
            width: width.map(|width| width as usize),
            radix: radix.unwrap_or(10),
            signed: sign.is_some(),
        });
    alt((symbols, digits)).parse(input)
}

/// A piece, and the level's name if it is a field that gives one.
fn piece(input: &str) -> Parsed<'_, (&str, Piece)> {
    let plain = Field::Digits { width: None, radix: 10, signed: false };
    let name = take_while(|c: char| c.is_alphanumeric() || c == '-');
    let slot = delimited(char('{'), (name, opt(preceded(char(':'), field))), char('}'));
    let text = |text: &str| ("", Piece::Text(text.to_owned()));
    alt((
        alt((value("{", tag("{{")), value("}", tag("}}")), is_not("{} \n\r"))).map(text),
        value(("", Piece::Blank), take_while1(|c| c == ' ')),
        slot.map(move |(name, field)| {
            (name, Piece::Number { level: 0, field: field.unwrap_or(plain.clone()) })
        }),
    ))
    .parse(input)
}

impl Field {
    #[inline]
    fn parse<'a>(&self, input: &'a str) -> Parsed<'a, i64> {
        match *self {
            Self::Digits { width: None, radix: 10, signed: false } => number(input),
            Self::Digits { width, radix, signed } => {
                let (input, sign) =
                    if signed { opt(one_of("-−")).parse(input)? } else { (input, None) };
                let (least, most) = (width.unwrap_or(1), width.unwrap_or(usize::MAX));
                map_opt(take_while_m_n(least, most, |c: char| c.is_digit(radix)), |digits| {
                    digits_value(digits, radix)
                })
                .map(|value| if sign.is_some() { -value } else { value })
                .parse(input)
            }
            Self::Symbols { ref symbols, base } => map_opt(anychar, |c| {
                Some(base + symbols.iter().position(|&known| known == c)? as i64)
            })
            .parse(input),
        }
    }

    fn width(&self) -> Option<usize> {
        match *self {
            Self::Digits { width, signed, .. } => width.filter(|_| !signed),
            Self::Symbols { .. } => Some(1),
        }
    }

    /// How many bytes of `input` fit the field before it goes wrong.
    fn good_prefix(&self, input: &str) -> usize {
        match *self {
            Self::Digits { radix, .. } => input
                .bytes()
                .take(WIDEST as usize)
                .take_while(|&b| char::from(b).is_digit(radix))
                .count(),
            Self::Symbols { .. } => 0,
        }
    }

    fn fits(&self, value: i64) -> bool {
        match *self {
            Self::Digits { width, radix, signed } => {
                let room = width.and_then(|width| u64::from(radix).checked_pow(width as u32));
                (signed || value >= 0) && room.is_none_or(|room| value.unsigned_abs() < room)
            }
            Self::Symbols { ref symbols, base } => {
                (base..base + symbols.len() as i64).contains(&value)
            }
        }
    }

    fn write(&self, value: i64, out: &mut String) {
        match *self {
            Self::Digits { width, radix, .. } => {
                let (sign, size, width) =
                    (if value < 0 { "-" } else { "" }, value.unsigned_abs(), width.unwrap_or(0));
                // Writing to a `String` cannot fail.
                let _ = match radix {
                    16 => write!(out, "{sign}{size:0width$x}"),
                    8 => write!(out, "{sign}{size:0width$o}"),
                    2 => write!(out, "{sign}{size:0width$b}"),
                    _ => write!(out, "{sign}{size:0width$}"),
                };
            }
            Self::Symbols { ref symbols, base } => out.extend(symbols.get((value - base) as usize)),
        }
    }
}

impl Piece {
    /// The piece as the object of "expected".
    pub fn expectation(&self) -> String {
        match self {
            Self::Text(text) => quoted(text),
            Self::Blank => "a space".to_owned(),
            Self::Number { field: Field::Symbols { symbols, .. }, .. } => {
                format!("one of {}", quoted(&String::from_iter(symbols)))
            }
            Self::Number { field: Field::Digits { width: None, radix: 10, .. }, .. } => {
                "a number".to_owned()
            }
            Self::Number { field: Field::Digits { radix: 10, .. }, .. } => "a digit".to_owned(),
            Self::Number { field: Field::Digits { radix, .. }, .. } => {
                format!("a digit in base {radix}")
            }
        }
    }
}

impl Shape {
    /// Reads a shape for an address whose numbered `levels` count from `bases`.
    pub fn parse(source: &str, levels: &[String], bases: &[i64]) -> Result<Self, String> {
        let (_, named) = all_consuming(many1(piece)).parse(source).map_err(|_| {
            "a field is `{}`, `{LEVEL}`, `{:3}` for three digits, or `{:[ABC]}` for symbols"
                .to_owned()
        })?;
        let fields =
            named.iter().filter(|(_, piece)| matches!(piece, Piece::Number { .. })).count();
        if fields != levels.len() {
            let (fields, numbers) = (counted(fields, "field"), counted(levels.len(), "number"));
            return Err(format!("it has {fields}, but the address takes {numbers}"));
        }
        let mut unnamed =
            (0..levels.len()).filter(|&at| named.iter().all(|(name, _)| *name != levels[at]));
        let mut pieces: Vec<Piece> = Vec::new();
        for (name, piece) in &named {
            let Piece::Number { field, .. } = piece else {
                pieces.push(piece.clone());
                continue;
            };
            let level = if name.is_empty() {
                unnamed.next()
            } else {
                levels.iter().position(|level| level == name)
            };
            let level = level.ok_or_else(|| {
                format!(
                    "the address has no level {}; {}",
                    quoted(name),
                    suggestion(name, levels.iter().map(String::as_str))
                )
            })?;
            if matches!((pieces.last(), field), (Some(Piece::Number { field: open, .. }), Field::Digits { .. }) if open.width().is_none())
            {
                return Err(
                    "two numbers run together; give the first a width, such as `{:1}`".to_owned()
                );
            }
            let mut field = field.clone();
            if let Field::Symbols { base, symbols } = &mut field {
                *base = bases[level];
                if let Some((_, twice)) =
                    symbols.iter().enumerate().find(|(at, c)| symbols[..*at].contains(c))
                {
                    return Err(format!("the symbol `{twice}` is listed twice"));
                }
            }
            pieces.push(Piece::Number { level, field });
        }
        match unnamed.next() {
            Some(level) => Err(format!("no field is for `{}`", levels[level])),
            None => Ok(Self { pieces, arity: levels.len() }),
        }
    }

    /// Plain numbers with `separator` between them.
    pub fn dotted(arity: usize, separator: &str) -> Self {
        let number = |level| Piece::Number {
            level,
            field: Field::Digits { width: None, radix: 10, signed: true },
        };
        let pieces =
            (0..arity).flat_map(|level| [Piece::Text(separator.to_owned()), number(level)]);
        Self { pieces: pieces.skip(1).collect(), arity }
    }

    /// Parses one code into `code`. `end` is the offset at which `input` ends.
    #[inline]
    pub(super) fn code<'a>(
        &'a self,
        input: &'a str,
        end: usize,
        code: &mut Code,
    ) -> IResult<&'a str, (), Stop<'a>> {
        code.numbers.resize(self.arity, 0);
        code.spans.resize(self.arity, Span::default());
        let after = self.pieces.iter().try_fold(input, |rest, piece| {
            let stop =
                |good: usize| nom::Err::Error(Stop { rest: &rest[good..], piece: Some(piece) });
            match piece {
                Piece::Text(text) => tag::<_, _, ()>(text.as_str())(rest)
                    .map(|(after, _)| after)
                    .map_err(|_| stop(0)),
                Piece::Blank => take_while1::<_, _, ()>(|c| c == ' ' || c == '\t')(rest)
                    .map(|(after, _)| after)
                    .map_err(|_| stop(0)),
                Piece::Number { level, field } => {
                    let (after, value) =
                        field.parse(rest).map_err(|_| stop(field.good_prefix(rest)))?;
                    code.numbers[*level] = value;
                    code.spans[*level] = Span::new(end - rest.len(), end - after.len());
                    Ok(after)
                }
            }
        })?;
        code.span = Span::new(end - input.len(), end - after.len());
        Ok((after, ()))
    }

    /// The characters in a code, if every code has as many.
    pub(super) fn width(&self) -> Option<usize> {
        let width = |piece: &Piece| match piece {
            Piece::Text(text) => Some(text.chars().count()),
            Piece::Blank => None,
            Piece::Number { field, .. } => field.width(),
        };
        self.pieces.iter().map(width).sum()
    }

    /// Whether codes need something between them to be told apart.
    pub fn is_open(&self) -> bool {
        let opens_with_digit =
            matches!(self.pieces.first(), Some(Piece::Number { field: Field::Digits { .. }, .. }));
        opens_with_digit
            && matches!(self.pieces.last(), Some(Piece::Number { field, .. }) if field.width().is_none())
    }

    /// Whether every number is in plain decimal digits.
    pub(super) fn is_decimal(&self) -> bool {
        self.fields().all(|(_, field)| matches!(field, Field::Digits { radix: 10, .. }))
    }

    fn fields(&self) -> impl Iterator<Item = (usize, &Field)> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Number { level, field } => Some((*level, field)),
            _ => None,
        })
    }

    pub fn fits(&self, numbers: &[i64]) -> bool {
        self.fields().all(|(level, field)| field.fits(numbers[level]))
    }

    pub fn write(&self, numbers: &[i64], out: &mut String) {
        self.fill(out, |level, field, out| field.write(numbers[level], out));
    }

    /// Writes the shape's own text, and leaves each field to `number`.
    pub(super) fn fill(
        &self,
        out: &mut String,
        mut number: impl FnMut(usize, &Field, &mut String),
    ) {
        for piece in &self.pieces {
            match piece {
                Piece::Text(text) => out.push_str(text),
                Piece::Blank => out.push(' '),
                Piece::Number { level, field } => number(*level, field, out),
            }
        }
    }
}
