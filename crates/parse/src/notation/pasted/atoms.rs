//! Cutting pasted text into numbers and words, each with what links it to the one before.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{take_till, take_while, take_while_m_n, take_while1};
use nom::character::complete::{char, satisfy};
use nom::combinator::{all_consuming, cond, map_opt, not, opt, verify};
use nom::multi::{many0_count, many1_count};
use nom::sequence::{preceded, terminated};

use super::{Commas, Pasted};
use crate::Span;
use crate::class::{Classes, is_invisible};
use crate::lexical::{Parsed, digits_value, number, roman, taken};
use crate::lookalike::{is_disguised, undisguised};
use crate::notation::{is_dash, is_separator};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Digits,
    /// Digits with letters straight after them: `24ing`.
    Suffixed,
    /// Digits mixed with look-alikes: `1O`.
    Disguised,
    Roman,
    Word,
}

/// What stands between two atoms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Link {
    /// The one separator; a space if there is only white space; [`Link::BROKEN`] for anything else.
    pub separator: char,
    /// Whether there is no white space.
    pub tight: bool,
    pub doubled: bool,
    pub new_line: bool,
}

impl Link {
    pub const BROKEN: char = '\u{1}';
    /// The separator of `B3`, when letters are numbers.
    pub const NOTHING: char = '\0';
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Atom {
    pub span: Span,
    pub value: i64,
    /// The end of a range, or else the value again.
    pub through: i64,
    pub form: Form,
    pub ranged: bool,
    /// Whether its line has words.
    pub in_prose: bool,
    pub link: Link,
}

impl Atom {
    pub fn has_digits(&self) -> bool {
        matches!(self.form, Form::Digits | Form::Suffixed | Form::Disguised)
    }
}

fn is_word_char(c: char) -> bool {
    Classes::ALNUM.has(c)
}

fn word(input: &str) -> Parsed<'_> {
    let letters = || take_while1(|c| is_word_char(c) || (Classes::MARK.has(c) && !is_invisible(c)));
    taken((letters(), many0_count((take_while1(is_invisible), letters()))))(input)
}

fn thousands(input: &str) -> Parsed<'_, i64> {
    let digits = |least| take_while_m_n(least, 3, |c: char| c.is_ascii_digit());
    let grouped = taken((
        digits(1),
        many1_count((char(','), digits(3), not(satisfy(|c| c.is_ascii_digit())))),
    ));
    map_opt(grouped, |text| digits_value(&text.replace(',', ""), 10)).parse(input)
}

/// A letter as a number, `a` being 1. It stands alone or beside digits.
fn letter(input: &str) -> Parsed<'_, i64> {
    terminated(satisfy(|c| c.is_ascii_alphabetic()), not(satisfy(char::is_alphabetic)))
        .map(|c| i64::from(c as u8 & 31))
        .parse(input)
}

/// The number or word that starts `input`.
fn atom<'a>(options: &Pasted, input: &'a str) -> Parsed<'a, (Form, i64)> {
    let only_if = |allowed: bool, parser: fn(&'a str) -> Parsed<'a, i64>| {
        map_opt(cond(allowed, parser), |value| value)
    };
    let numeral = || alt((only_if(options.commas == Some(Commas::Thousands), thousands), number));
    let word_end = not(satisfy(|c| is_word_char(c) || is_invisible(c)));
    let disguised =
        map_opt(verify(word, |word: &str| word.chars().any(char::is_numeric)), |word| {
            word.chars()
                .all(|c| c.is_ascii_digit() || is_disguised(c))
                .then(|| digits_value(&undisguised(word), 10))?
        });
    // A scanner reads 5, 8, 2 and 6 as these capitals, so they are no suffixes.
    let suffix = verify(word, |word: &str| {
        !word.contains(char::is_numeric) && !["S", "B", "Z", "G"].contains(&word)
    });
    alt((
        terminated(numeral(), word_end).map(|value| (Form::Digits, value)),
        only_if(options.letters, |input| alt((letter, number)).parse(input))
            .map(|value| (Form::Digits, value)),
        // Digits with an invisible character after them are just digits.
        verify(word, |word: &str| word.bytes().all(|b| b.is_ascii_digit()))
            .map_opt(|word| digits_value(word, 10))
            .map(|value| (Form::Digits, value)),
        disguised.map(|value| (Form::Disguised, value)),
        terminated(numeral(), nom::combinator::peek(suffix)).map(|value| (Form::Suffixed, value)),
        roman.map(|value| (Form::Roman, value)),
        word.map(|_| (Form::Word, 0)),
    ))
    .parse(input)
}

fn link(gap: &str) -> Link {
    let space = || take_while(|c: char| c.is_whitespace() || is_invisible(c));
    let separator = |input| {
        let (rest, first) = satisfy(is_separator).parse(input)?;
        let (rest, more) = take_while(|c| c == first).parse(rest)?;
        Ok((rest, (if is_dash(first) { '-' } else { first }, !str::is_empty(more))))
    };
    let parsed: Parsed<'_, _> = all_consuming((space(), opt(separator), space())).parse(gap);
    let tight = !gap.contains(char::is_whitespace);
    let (separator, doubled) = match parsed {
        Ok((_, (_, Some(found), _))) => found,
        Ok(_) => (if tight { Link::NOTHING } else { ' ' }, false),
        // Some other single mark, such as `|` or `_`, can be a message's separator too.
        Err(_) => {
            (gap.parse().ok().filter(|c| !"()[]{}".contains(*c)).unwrap_or(Link::BROKEN), false)
        }
    };
    Link { separator, tight, doubled, new_line: !tight && gap.contains(['\n', '\r']) }
}

/// `gap` without its last character, if that is a minus sign. A dash is one only at the start
/// of a code or after another separator.
fn before_sign(gap: &str, at_start: bool) -> Option<&str> {
    let before = gap.strip_suffix(['-', '−'])?;
    let signs = |c: char| c.is_whitespace() || is_separator(c) || "([{".contains(c);
    // A row of dashes is a rule, not a sign.
    (before.chars().next_back().map_or(at_start, signs) && !before.ends_with("--"))
        .then_some(before)
}

pub(super) fn atoms(options: &Pasted, text: &str, span: Span) -> Vec<Atom> {
    let mut atoms: Vec<Atom> = Vec::new();
    let mut rest = span.of(text);
    let gap = |input| take_till::<_, _, ()>(is_word_char).parse(input);
    while let Ok((start, mut gap)) = gap(rest)
        && let Ok((mut after, (form, mut value))) = atom(options, start)
    {
        let mut first = span.end - start.len();
        let numeric = !matches!(form, Form::Word | Form::Roman);
        if numeric && let Some(before) = before_sign(gap, atoms.is_empty()) {
            (first, gap, value) = (first - (gap.len() - before.len()), before, -value);
        }
        let mut through = None;
        if options.ranges
            && form == Form::Digits
            && let Ok((beyond, last)) = preceded(satisfy(is_dash), number).parse(after)
        {
            (after, through) = (beyond, Some(last));
        }
        let (span, ranged) = (Span::new(first, span.end - after.len()), through.is_some());
        let mut link = link(gap);
        match atoms.last() {
            Some(last) if last.form != Form::Suffixed => {}
            _ => link.separator = Link::BROKEN,
        }
        atoms.push(Atom {
            span,
            value,
            through: through.unwrap_or(value),
            form,
            ranged,
            in_prose: false,
            link,
        });
        rest = after;
    }
    for line in atoms.chunk_by_mut(|_, next| !next.link.new_line) {
        let in_prose = line.iter().any(|atom| atom.form == Form::Word);
        line.iter_mut().for_each(|atom| atom.in_prose = in_prose);
    }
    atoms
}
