//! Messages whose codes all keep to one shape, as a judge's do.

use std::sync::Arc;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::satisfy;
use nom::combinator::{value, verify};
use nom::{IResult, Parser};

use super::shape::{Piece, Stop};
use super::stream::Stream;
use super::{Code, CodeParser, Numbers, Shape, Sink, Token, diagnose, number_count};
use crate::charset::CharSet;
use crate::class::{Classes, is_invisible};
use crate::lexical::{Parsed, cluster, is_plain_space, line_ending};
use crate::limits::spacing;
use crate::lookalike::odd_space;
use crate::{Diagnostic, Kind, Span};

#[derive(Clone)]
pub(crate) enum Grammar {
    Shape(Shape),
    Custom(Arc<CodeParser>),
}

#[derive(Clone)]
pub(crate) struct Strict {
    pub grammar: Grammar,
    /// The names of the numbered levels.
    pub levels: Vec<String>,
    pub between: String,
    /// Whether a line ending may stand for `between` in an exact input.
    pub wraps: bool,
    pub space: Option<String>,
    pub literals: Option<CharSet>,
}

/// What may stand among codes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Filler {
    Space,
    Gap,
    OddSpace(char),
    Literal,
}

impl Strict {
    /// Parses one code into `code`. `end` is the offset at which `input` ends.
    #[inline]
    pub(super) fn code<'a>(
        &'a self,
        input: &'a str,
        end: usize,
        code: &mut Code,
    ) -> IResult<&'a str, (), Stop<'a>> {
        let parser = match &self.grammar {
            Grammar::Shape(shape) => return shape.code(input, end, code),
            Grammar::Custom(parser) => parser,
        };
        let stop = |left: usize| {
            let rest = input.get(input.len().saturating_sub(left)..).unwrap_or(input);
            nom::Err::Error(Stop { rest, piece: None })
        };
        match parser(input) {
            Ok((rest, numbers))
                if rest.len() < input.len() && input.is_char_boundary(input.len() - rest.len()) =>
            {
                code.span = Span::new(end - input.len(), end - rest.len());
                code.spans = numbers.iter().map(|_| code.span).collect();
                code.numbers = numbers.into_iter().map(crate::lexical::bounded).collect();
                Ok((&input[code.span.len()..], ()))
            }
            Err(nom::Err::Error(error) | nom::Err::Failure(error)) => Err(stop(error.input.len())),
            _ => Err(stop(input.len())),
        }
    }

    /// A code that ends where a code may end.
    #[inline]
    pub(super) fn whole_code<'a>(
        &'a self,
        input: &'a str,
        end: usize,
        code: &mut Code,
    ) -> IResult<&'a str, (), Stop<'a>> {
        let (rest, ()) = self.code(input, end, code)?;
        let closed = self.between.is_empty()
            || rest.is_empty()
            || rest.starts_with([' ', '\n'])
            || self.filler(rest).is_ok();
        if closed { Ok((rest, ())) } else { Err(nom::Err::Error(Stop { rest, piece: None })) }
    }

    /// If the mark for a space is itself a code: its numbers, and it is a mark no longer.
    pub fn take_space_code(&mut self) -> Option<Numbers> {
        let (mark, mut code) = (self.space.as_deref()?, Code::default());
        matches!(self.code(mark, mark.len(), &mut code), Ok(("", ())))
            .then(|| self.space = None)?;
        Some(code.numbers)
    }

    /// Whether `text` is exactly one code.
    pub(super) fn is_code(&self, text: &str) -> bool {
        matches!(self.code(text, text.len(), &mut Code::default()), Ok(("", ())))
    }

    #[inline]
    pub(super) fn filler<'a>(&self, input: &'a str) -> Parsed<'a, Filler> {
        let mark = |mark: &'_ str, input: &'a str| {
            verify(tag(mark), |found: &str| !found.is_empty()).parse(input)
        };
        let space = |input| mark(self.space.as_deref().unwrap_or_default(), input);
        let between = |input| mark(self.between.trim(), input);
        let literal = verify(cluster, |found: &str| {
            self.literals
                .as_ref()
                .is_some_and(|set| found.starts_with(|c| set.has(c) && self.may_be_literal(c)))
        });
        alt((
            value(Filler::Space, space),
            value(Filler::Gap, between),
            value(Filler::Literal, literal),
            value(Filler::Gap, take_while1(is_plain_space)),
            satisfy(|c| c.is_whitespace() || is_invisible(c)).map(Filler::OddSpace),
        ))
        .parse(input)
    }

    /// White space passes through only where it does not separate codes.
    fn may_be_literal(&self, c: char) -> bool {
        let separates = c.is_whitespace() && self.between.contains(char::is_whitespace);
        !separates && !Classes::BREAK.has(c)
    }

    /// The characters in a code, if codes are all as wide and have nothing between them.
    pub(super) fn packed_width(&self) -> Option<usize> {
        match &self.grammar {
            Grammar::Shape(shape) if self.between.is_empty() => shape.width(),
            _ => None,
        }
    }

    /// The length of the bad code that starts `input`: up to where reading can resume.
    pub(super) fn bad_len(&self, input: &str) -> usize {
        let mut blanks = match &self.grammar {
            Grammar::Shape(shape) => {
                shape.pieces.iter().filter(|&piece| *piece == Piece::Blank).count()
            }
            Grammar::Custom(_) => 0,
        };
        let width = self.packed_width();
        let resumes = |&(count, (at, c)): &(usize, (usize, char))| match self.filler(&input[at..]) {
            _ if Some(count) == width => true,
            Ok(_) if c == ' ' && blanks > 0 => {
                blanks -= usize::from(!input[at + 1..].starts_with(' '));
                false
            }
            Ok((_, Filler::Literal)) => self.between.is_empty(),
            Ok((_, Filler::OddSpace(odd))) => odd.is_whitespace(),
            Ok(_) => true,
            Err(_) => {
                self.between.is_empty()
                    && width.is_none()
                    && self.code(&input[at..], input.len(), &mut Code::default()).is_ok()
            }
        };
        input
            .char_indices()
            .enumerate()
            .skip(1)
            .find(resumes)
            .map_or(input.len(), |(_, (at, _))| at)
    }

    /// Passes one code, good or bad: its span in `input`, and whether it is well-formed.
    #[inline]
    pub fn step(&self, input: &str, code: &mut Code) -> Option<(Span, bool)> {
        let mut rest = input.trim_ascii_start();
        while !rest.is_empty() {
            if self.whole_code(rest, input.len(), code).is_ok() {
                return Some((code.span, true));
            }
            match self.filler(rest) {
                Ok((after, _)) => rest = after,
                Err(_) => {
                    return Some((
                        Span::sized(input.len() - rest.len(), self.bad_len(rest)),
                        false,
                    ));
                }
            }
        }
        None
    }

    /// Reads the codes at `span` in `text`. With `exact`, remarks on inexact spacing too.
    pub fn read(&self, text: &str, span: Span, exact: bool, sink: &mut dyn Sink) {
        let (mut rest, mut code) = (span.of(text), Code::default());
        let mut stream = self
            .packed_width()
            .filter(|_| sink.recovers())
            .map(|width| Stream::new(self, text, span, width));
        let mut last_code = None;
        while !rest.is_empty() && sink.wants_more() {
            let start = span.end - rest.len();
            let parsed = self.whole_code(rest, span.end, &mut code).ok();
            if parsed.is_none()
                && let Ok((after, filler)) = self.filler(rest)
            {
                let place = Span::new(start, span.end - after.len());
                match filler {
                    Filler::Gap => {}
                    Filler::Space => sink.token(Token::Space(place)),
                    Filler::Literal => sink.token(Token::Text(place)),
                    Filler::OddSpace(c) => sink.token(Token::Remark(odd_space(c, place))),
                }
                last_code = last_code.filter(|_| filler == Filler::Gap);
                rest = after;
                continue;
            }
            if let Some(stray) = stream.as_ref().and_then(|stream| stream.stray_separator(start)) {
                rest = &rest[stray.labels[0].span.len()..];
                sink.token(Token::Remark(stray));
                last_code = None;
                continue;
            }
            let wrapped = |&end: &usize| {
                self.wraps && line_ending(&text[end..start]).is_ok_and(|(rest, _)| rest.is_empty())
            };
            if exact && let Some(end) = last_code.filter(|end| !wrapped(end)) {
                let remark = spacing(text, Span::new(end, start), &self.between, "between codes");
                remark.into_iter().for_each(|remark| sink.token(Token::Remark(remark)));
            }
            let slip =
                stream.as_mut().and_then(|stream| stream.slip(start, parsed.map(|_| &code), sink));
            let (end, token) = match (slip, parsed) {
                (Some((bad, error)), _) => (bad.end, Token::Bad(bad, error)),
                (None, Some(_)) if code.numbers.len() == self.levels.len() => {
                    (code.span.end, Token::Code(&code))
                }
                (None, Some(_)) => (
                    code.span.end,
                    Token::Bad(
                        code.span,
                        number_count(code.span, code.numbers.len(), &self.levels),
                    ),
                ),
                (None, None) => {
                    let (bad, error) = diagnose::bad_code(self, text, Span::new(start, span.end));
                    (bad.end, Token::Bad(bad, error))
                }
            };
            sink.token(token);
            last_code = Some(end);
            rest = &text[end..span.end];
        }
    }

    /// Whether these numbers can be written.
    pub fn fits(&self, numbers: &[i64]) -> bool {
        match &self.grammar {
            Grammar::Shape(shape) => shape.fits(numbers),
            Grammar::Custom(_) => true,
        }
    }

    /// The error for a notation that can only be read.
    pub fn no_writer() -> Diagnostic {
        Diagnostic::error(Kind::Unwritable, "this notation has a parser but no writer")
            .help("give one with `Definition::writer`")
    }
}
