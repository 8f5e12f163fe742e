//! The levels that are runs of a character class: char, word, line and paragraph.
//!
//! Each parser passes over what is not counted and returns the next unit.

use nom::Parser;
use nom::bytes::complete::{take_till, take_while};
use nom::character::complete::satisfy;
use nom::combinator::verify;
use nom::multi::{fold_many_m_n, many0_count};
use nom::sequence::preceded;

use super::blocks::{self, Set};
use super::{Skip, skip_by_parsing};
use crate::class::Classes;
use crate::lexical::{Parsed, cluster, is_blank, line, taken, without_final_line_ending};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Run {
    Char(Set),
    Word { letters: Set, joiners: Set },
    Line,
    FilledLine,
    Paragraph,
}

impl Run {
    /// Words that only white space separates.
    pub const SPACED_WORD: Self =
        Self::Word { letters: Set::new(Classes::VISIBLE), joiners: Set::new(Classes::NONE) };

    #[inline]
    pub fn unit<'a>(&self, input: &'a str) -> Parsed<'a> {
        match self {
            Self::Char(counted) => character(counted.classes, input),
            Self::Word { letters, joiners } => word(letters.classes, joiners.classes, input),
            Self::Line => line(input),
            Self::FilledLine => filled_line(input),
            Self::Paragraph => paragraph(input),
        }
    }

    /// As [`Level::skip`](super::Level::skip). The parser does what the block count cannot.
    #[inline]
    pub fn skip(&self, text: &str, units: usize, bytes: usize) -> Skip {
        if units == 0 {
            return Skip::default();
        }
        blocks::skip(self, text, units, bytes).unwrap_or_else(|| {
            let unit_len = |rest: &str| Some(rest.len() - self.unit(rest).ok()?.0.len());
            skip_by_parsing(text, units, bytes, unit_len)
        })
    }
}

#[inline]
fn character(counted: Classes, input: &str) -> Parsed<'_> {
    let counts = move |cluster: &str| cluster.starts_with(|c| counted.has(c));
    let uncounted = verify(cluster, |cluster: &str| !counts(cluster));
    // The first character nearly always counts, so it is tried before the loop is set up.
    verify(cluster, counts).or(preceded(many0_count(uncounted), cluster)).parse(input)
}

#[inline]
fn word(letters: Classes, joiners: Classes, input: &str) -> Parsed<'_> {
    let letter = move |c| letters.has(c);
    let stem = || (satisfy(letter), take_while(move |c| letters.or(Classes::MARK).has(c)));
    let joiner = (satisfy(move |c| joiners.has(c)), take_while(|c| Classes::MARK.has(c)));
    preceded(take_till(letter), taken((stem(), many0_count((joiner, stem()))))).parse(input)
}

fn blank_line(input: &str) -> Parsed<'_> {
    verify(line, is_blank).parse(input)
}

fn text_line(input: &str) -> Parsed<'_> {
    verify(line, |text: &str| !is_blank(text)).parse(input)
}

fn filled_line(input: &str) -> Parsed<'_> {
    text_line.or(preceded(many0_count(blank_line), text_line)).parse(input)
}

pub(super) fn paragraph(input: &str) -> Parsed<'_> {
    preceded(many0_count(blank_line), taken((text_line, many0_count(text_line))))
        .map(without_final_line_ending)
        .parse(input)
}

/// A page of `count` lines; the last page may be shorter.
pub(super) fn lines(count: usize, skip_blank: bool, input: &str) -> Parsed<'_> {
    let one = if skip_blank { filled_line } else { line };
    taken(fold_many_m_n(1, count, one, || (), |(), _| ()))(input)
}
