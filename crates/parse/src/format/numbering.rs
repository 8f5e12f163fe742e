//! How written numbers become places, and the grammar of corrections.

use std::fmt;

use nom::Parser;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{char, one_of, space0};
use nom::combinator::{all_consuming, opt, rest};
use nom::multi::separated_list1;
use nom::sequence::{delimited, preceded, separated_pair, terminated};

use crate::Numbers;
use crate::lexical::{HUGE, Parsed, bounded, number};

/// A correction of a miscount: the written numbers `from..=to` of one level are `by` too low.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shift {
    /// The level's place in the address, from 0.
    pub level: usize,
    /// The first number corrected.
    pub from: i64,
    /// The last number corrected, unless all later ones are.
    pub to: Option<i64>,
    /// What is added to them.
    pub by: i64,
}

impl Shift {
    /// Whether the shift corrects this written number of this level.
    pub(crate) fn covers(&self, level: usize, number: i64) -> bool {
        self.level == level && (self.from..=self.to.unwrap_or(HUGE)).contains(&number)
    }
}

/// Shows the range and the amount, as in `485..642:+10`.
impl fmt::Display for Shift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}..{}:{:+}",
            self.from,
            self.to.map(|to| to.to_string()).unwrap_or_default(),
            self.by
        )
    }
}

/// How written numbers become places.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Numbering {
    /// For each numbered level, the number of its first unit.
    pub base: Vec<i64>,
    /// For each numbered level, what is added to every number.
    pub add: Vec<i64>,
    /// Whether a number past the end goes round again.
    pub wrap: bool,
    /// Whether each code's first number counts from the last code's.
    pub relative: bool,
    /// Corrections of ranges.
    pub shifts: Vec<Shift>,
    /// Codes with a fixed text.
    pub pins: Vec<(Numbers, String)>,
}

impl Numbering {
    /// Written numbers stop growing here, so one this large is not known exactly.
    pub const LARGEST: i64 = HUGE;

    /// The written `number` of the level at `depth`, with what is added to it and its shift.
    #[inline]
    pub fn corrected(&self, depth: usize, number: i64) -> i64 {
        let shift = self.shifts.iter().find(|shift| shift.covers(depth, number));
        number + self.add[depth] + shift.map_or(0, |shift| shift.by)
    }

    /// A code's `first` number as counted from the key's start, given the `last` code's.
    pub fn absolute(&self, first: i64, last: i64) -> i64 {
        if self.relative { bounded(first + last) } else { first }
    }

    /// The fixed text of the code with these numbers, if it has one.
    #[inline]
    pub fn pinned(&self, numbers: &[i64]) -> Option<&str> {
        self.pins.iter().find(|(code, _)| code.as_slice() == numbers).map(|(_, text)| text.as_str())
    }
}

fn signed(input: &str) -> Parsed<'_, i64> {
    (opt(one_of("+-")), number)
        .map(|(sign, size)| if sign == Some('-') { -size } else { size })
        .parse(input)
}

fn comma(input: &str) -> Parsed<'_, char> {
    delimited(space0, char(','), space0).parse(input)
}

pub(super) fn numbers(text: &str) -> Option<Vec<i64>> {
    all_consuming(separated_list1(comma, signed)).parse(text).ok().map(|(_, numbers)| numbers)
}

/// Shifts with the names of their levels, which are empty where none is given.
pub(super) fn shifts(text: &str) -> Option<Vec<(&str, Shift)>> {
    let level = opt(terminated(take_while1(|c: char| c.is_alphabetic() || c == '-'), char(':')));
    let shift = (level, number, opt(preceded(tag(".."), opt(number))), preceded(char(':'), signed))
        .map(|(name, from, to, by)| {
            (name.unwrap_or_default(), Shift { level: 0, from, to: to.unwrap_or(Some(from)), by })
        });
    all_consuming(separated_list1(comma, shift)).parse(text).ok().map(|(_, shifts)| shifts)
}

pub(super) fn pin(text: &str) -> Option<(Numbers, String)> {
    let (_, (code, text)) =
        separated_pair(separated_list1(one_of(".:"), signed), char('='), rest).parse(text).ok()?;
    Some((code.into(), text.to_owned()))
}
