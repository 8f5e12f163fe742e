//! Verses, numbered as printed: `23.` at the start of a line, or `14:5` anywhere.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, one_of, satisfy};
use nom::combinator::{eof, map_res, opt, peek, value};
use nom::sequence::{delimited, preceded, separated_pair, terminated};

use super::Section;
use super::marker::after_labels;
use crate::lexical::{Parsed, blanks, line_spans, number};
use crate::{Key, Span};

/// A label's number may run this far ahead of the last, where an edition leaves verses out.
const LONGEST_GAP: u32 = 3;

fn label_number(input: &str) -> Parsed<'_, u32> {
    map_res(number, u32::try_from).parse(input)
}

fn label_end(input: &str) -> Parsed<'_, ()> {
    peek(alt((value((), satisfy(char::is_whitespace)), value((), eof)))).parse(input)
}

pub(super) fn verse_label(input: &str) -> Parsed<'_, u32> {
    let bracketed = delimited(one_of("[("), label_number, one_of("])"));
    let plain = terminated(label_number, opt(one_of(".)")));
    preceded(blanks, terminated(alt((bracketed, plain)), label_end)).parse(input)
}

fn reference(input: &str) -> Parsed<'_, (u32, u32)> {
    terminated(separated_pair(label_number, char(':'), label_number), (opt(char('.')), label_end))
        .parse(input)
}

fn follows(number: u32, last: u32) -> bool {
    number > last && number - last <= LONGEST_GAP
}

/// The `chapter:verse` labels of the key. One in the middle of a line must follow on from the
/// last, which keeps out times of day and cross-references.
pub(super) fn references(key: Key<'_>) -> impl Iterator<Item = ((u32, u32), Span)> {
    let text = key.as_str();
    let mut last: Option<(u32, u32)> = None;
    memchr::memchr_iter(b':', text.as_bytes()).filter_map(move |colon| {
        let before = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
        let (rest, (chapter, verse)) = reference(&text[before.len()..]).ok()?;
        let indent = before.trim_end_matches([' ', '\t']);
        let opens_line = indent.is_empty() || indent.ends_with(['\n', '\r', '\x0c']);
        let in_step = last.map(|(c, v)| {
            (chapter == c && follows(verse, v)) || (verse == 1 && follows(chapter, c))
        });
        let accepted = match in_step {
            Some(true) => opens_line || indent.len() < before.len(),
            Some(false) => opens_line && verse == 1,
            None => opens_line,
        };
        last = if accepted { Some((chapter, verse)) } else { last };
        let span = Span::new(before.len(), text.len() - rest.len()).moved(key.scope.start);
        accepted.then_some(((chapter, verse), span))
    })
}

/// The labels that open lines. A wrapped line can start with a number too, so each must be 1,
/// or follow on from the last, or be followed by the next.
fn line_labels(key: Key<'_>) -> Vec<(u32, Span)> {
    let labelled = |line: Span| {
        let (rest, number) = verse_label(line.of(key.text)).ok()?;
        Some((number, Span::new(line.start, line.end - rest.len())))
    };
    let mut found = line_spans(key.text, key.scope).filter_map(labelled).peekable();
    let mut labels: Vec<(u32, Span)> = Vec::new();
    while let Some((number, span)) = found.next() {
        let (last, next) = (labels.last().map(|label| label.0), found.peek().map(|label| label.0));
        let interrupts = last
            .zip(next)
            .is_some_and(|(last, next)| last.checked_add(1) == Some(next) && number != 1);
        let leads = next.is_some() && number.checked_add(1) == next;
        let in_step = last.map_or(number == 1, |last| follows(number, last));
        if (in_step || leads) && !interrupts {
            labels.push((number, span));
        }
    }
    labels
}

pub(super) fn verses(key: Key<'_>) -> Vec<Section> {
    let referenced: Vec<_> = references(key).map(|((_, verse), span)| (verse, span)).collect();
    let labels = std::cmp::max_by_key(line_labels(key), referenced, Vec::len);
    let mut verses =
        after_labels(key, labels.into_iter().map(|(number, span)| (Some(number), span)));
    verses.iter_mut().for_each(|verse| verse.span = verse.span.trimmed(key.text));
    verses
}
