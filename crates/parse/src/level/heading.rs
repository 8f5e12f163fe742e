//! The grammar of a chapter's heading and title.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_while, take_while1};
use nom::character::complete::{char, one_of, satisfy};
use nom::combinator::{eof, map_opt, not, opt, peek, verify};
use nom::sequence::{delimited, preceded, terminated};

use super::verse::verse_label;
use crate::lexical::{Parsed, blanks, number, roman};

/// The longest title, in bytes: about four printed lines.
pub(super) const LONGEST_TITLE: usize = 320;

const KEYWORDS: &[&str] = &[
    "chapter",
    "chap",
    "chapitre",
    "kapitel",
    "capítulo",
    "capitulo",
    "capitolo",
    "hoofdstuk",
    "rozdział",
    "глава",
    "פרק",
    "stave",
    "canto",
    "psalm",
];
/// Words that may stand before a titled Roman numeral.
const KINDS: &[&str] = &["adventure", "story", "tale", "essay", "lecture"];
const UNITS: &[&str] = &[
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: &[&str] =
    &["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

/// The ways of writing a heading. A book keeps to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// `Chapter 30`, with or without a title.
    Keyword,
    /// `XXVIII` alone on its line.
    Roman,
    /// `IV. The Title`.
    TitledRoman,
    /// `12` alone on its line.
    Arabic,
    /// `12. The Title`, as a paragraph of its own.
    TitledArabic,
}

fn word_in<'a>(words: &'static [&str]) -> impl Parser<&'a str, Output = i64, Error = ()> {
    map_opt(take_while1(char::is_alphabetic), |word: &str| {
        let same = |known: &&str| {
            let folded =
                || !word.is_ascii() && word.chars().flat_map(char::to_lowercase).eq(known.chars());
            known.len() == word.len() && (word.eq_ignore_ascii_case(known) || folded())
        };
        words.iter().position(same).map(|at| at as i64)
    })
}

fn number_word(input: &str) -> Parsed<'_, i64> {
    let unit = || word_in(UNITS).map(|at| at + 1);
    let tens = (word_in(TENS), opt(preceded(one_of("- "), verify(unit(), |&unit| unit < 10))));
    alt((tens.map(|(at, unit)| 20 + 10 * at + unit.unwrap_or(0)), unit())).parse(input)
}

/// The punctuation between a label and its title.
fn label_tail(input: &str) -> Parsed<'_> {
    take_while(|c: char| c.is_whitespace() || ".:-–—".contains(c)).parse(input)
}

/// A heading's label, at the start of one line. What is left of the line is a title.
/// `Chapter the Last` has no number.
pub(super) fn heading(line: &str) -> Parsed<'_, (Style, Option<i64>)> {
    let capital_roman = || preceded(peek(satisfy(|c| c.is_ascii_uppercase())), roman);
    let alone = || (opt(char('.')), blanks, eof);
    let digits = terminated(number, not(satisfy(char::is_alphanumeric)));
    let numeral =
        alt((alt((digits, roman, number_word)).map(Some), word_in(&["last"]).map(|_| None)));
    let keyword = (word_in(KEYWORDS), opt(char('.')), blanks, opt(tag_no_case("the ")));
    // "Chapter 3 says, ..." in running prose is no heading.
    let not_prose = not(satisfy(|c| c.is_lowercase() || ",;)".contains(c)));
    let label = alt((
        terminated(preceded(keyword, numeral), (label_tail, not_prose))
            .map(|n| (Style::Keyword, n)),
        terminated(capital_roman(), alone()).map(|n| (Style::Roman, Some(n))),
        delimited(opt((word_in(KINDS), blanks)), capital_roman(), (one_of(".:—"), label_tail))
            .map(|n| (Style::TitledRoman, Some(n))),
        terminated(number, alone()).map(|n| (Style::Arabic, Some(n))),
        terminated(number, (char('.'), satisfy(char::is_whitespace), blanks))
            .map(|n| (Style::TitledArabic, Some(n))),
    ));
    preceded(take_while(|c: char| c.is_whitespace() || c == '#'), label).parse(line)
}

/// Whether a paragraph straight after a heading is a title: short, and in capitals or not ending
/// as a sentence does.
pub(super) fn is_title(paragraph: &str) -> bool {
    if paragraph.len() > LONGEST_TITLE || verse_label(paragraph).is_ok() {
        return false;
    }
    let capitals =
        paragraph.chars().any(char::is_uppercase) && !paragraph.chars().any(char::is_lowercase);
    let bare =
        paragraph.trim_end_matches(|c: char| c.is_whitespace() || "\"'’”»)]_*」』".contains(c));
    capitals || !bare.ends_with(['.', '?', '!', '…', '。', '？', '！', '׃'])
}
