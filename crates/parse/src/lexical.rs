//! The smallest parsers, which all the grammars share: characters, lines and numbers.

use std::borrow::Cow;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while1};
use nom::combinator::{eof, iterator, map_opt, not, opt};
use nom::sequence::delimited;
use nom::{IResult, Parser};
use roman_numerals_rs::RomanNumeral;
use unicode_segmentation::UnicodeSegmentation;

use crate::Span;
use crate::class::Classes;

/// A parse that needs no account of why it failed.
pub(crate) type Parsed<'a, T = &'a str> = IResult<&'a str, T, ()>;

/// Numbers saturate here. No key has so many units, and sums of a few cannot overflow.
pub(crate) const HUGE: i64 = 1 << 59;

pub(crate) fn bounded(number: i64) -> i64 {
    number.clamp(-HUGE, HUGE)
}

/// The white space that a contestant's program skips.
#[inline]
pub(crate) fn is_plain_space(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r')
}

/// The text that `parser` consumes. nom's `recognize` comes up short at the end of input.
#[inline(always)]
pub(crate) fn taken<'a>(
    mut parser: impl Parser<&'a str, Error = ()>,
) -> impl FnMut(&'a str) -> Parsed<'a> {
    move |input| {
        let (rest, _) = parser.parse(input)?;
        let (taken, rest) = input.split_at(input.len() - rest.len());
        Ok((rest, taken))
    }
}

/// One character as a reader sees it.
#[inline]
pub(crate) fn cluster(input: &str) -> Parsed<'_> {
    let mut chars = input.chars();
    let first = chars.next().ok_or(nom::Err::Error(()))?;
    let alone = first != '\r'
        && !Classes::FUSING.has(first)
        && chars.next().is_none_or(|next| !Classes::MARK.or(Classes::FUSING).has(next));
    let len =
        if alone { first.len_utf8() } else { input.graphemes(true).next().map_or(0, str::len) };
    let (cluster, rest) = input.split_at(len);
    Ok((rest, cluster))
}

#[inline]
pub(crate) fn line_ending(input: &str) -> Parsed<'_> {
    alt((tag("\n"), tag("\r\n"), tag("\r"))).parse(input)
}

/// Everything up to the next line ending. Lines can be megabytes long, hence memchr.
#[inline]
pub(crate) fn line_text(input: &str) -> Parsed<'_> {
    let end = memchr::memchr2(b'\n', b'\r', input.as_bytes()).unwrap_or(input.len());
    let (text, rest) = input.split_at(end);
    Ok((rest, text))
}

#[inline]
pub(crate) fn line(input: &str) -> Parsed<'_> {
    delimited(not(eof), line_text, opt(line_ending)).parse(input)
}

/// White space within a line.
#[inline]
pub(crate) fn blanks(input: &str) -> Parsed<'_> {
    take_while(|c| Classes::SPACE.has(c)).parse(input)
}

#[inline]
pub(crate) fn line_end(input: &str) -> Parsed<'_> {
    taken((blanks, alt((line_ending, eof))))(input)
}

#[inline]
pub(crate) fn is_blank(text: &str) -> bool {
    !text.chars().any(|c| Classes::VISIBLE.has(c))
}

/// Digits in a radix, saturating at [`HUGE`].
#[inline]
pub(crate) fn digits_value(digits: &str, radix: u32) -> Option<i64> {
    digits.bytes().try_fold(0i64, |value, byte| {
        let digit = i64::from(char::from(byte).to_digit(radix)?);
        Some(value.saturating_mul(radix.into()).saturating_add(digit).min(HUGE))
    })
}

#[inline]
pub(crate) fn number(input: &str) -> Parsed<'_, i64> {
    map_opt(take_while1(|c: char| c.is_ascii_digit()), |digits| digits_value(digits, 10))
        .parse(input)
}

/// A whole word that is a Roman numeral, in either case.
pub(crate) fn roman(input: &str) -> Parsed<'_, i64> {
    let value = |word: &str| {
        let plausible = word.len() <= 15 && word.bytes().all(|b| b"IVXLCDMivxlcdm".contains(&b));
        plausible.then(|| word.parse::<RomanNumeral>().ok())?.map(|n| i64::from(n.as_u16()))
    };
    map_opt(take_while1(char::is_alphanumeric), value).parse(input)
}

/// The characters of `text` as a reader sees them, each with its span.
pub fn characters(text: &str) -> impl Iterator<Item = (Span, &str)> {
    iterator(text, cluster).map(|found| (Span::locate(text, found), found))
}

/// The lines of `scope` in `text`, without their endings (LF, CRLF or CR).
pub fn line_spans(text: &str, scope: Span) -> impl Iterator<Item = Span> {
    iterator(scope.of(text), line).map(|found| Span::locate(text, found))
}

/// `text` with a space for each line ending.
#[inline]
pub fn one_line(text: &str) -> Cow<'_, str> {
    if text.bytes().any(|byte| matches!(byte, b'\n' | b'\r')) {
        text.replace("\r\n", " ").replace(['\n', '\r'], " ").into()
    } else {
        text.into()
    }
}

/// `text` without the one line ending that closes a file.
pub(crate) fn without_final_line_ending(text: &str) -> &str {
    let text = text.strip_suffix('\n').unwrap_or(text);
    text.strip_suffix('\r').unwrap_or(text)
}
