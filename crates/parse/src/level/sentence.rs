//! Sentences, by three rules.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{take_till, take_while, take_while1};
use nom::character::complete::{anychar, satisfy};
use nom::combinator::{eof, peek, value};
use nom::multi::many0_count;

use crate::class::Classes;
use crate::lexical::{Parsed, blanks, line_ending};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sentences {
    Prose,
    TwoSpaces,
    Every,
}

/// Words whose full stop does not end a sentence.
const ABBREVIATIONS: &[&str] = &[
    "Mr", "Mrs", "Ms", "Messrs", "Dr", "Prof", "Rev", "Hon", "St", "Mt", "Jr", "Sr", "Capt", "Col",
    "Gen", "Lt", "Sgt", "Gov", "Mme", "Mlle", "MM", "vs", "viz", "cf",
];

fn is_terminator(c: char) -> bool {
    matches!(c, '.' | '?' | '!') || is_wide_terminator(c)
}

/// Terminators of other scripts, which need no space after them.
fn is_wide_terminator(c: char) -> bool {
    matches!(c, '。' | '？' | '！' | '׃' | '؟' | '।')
}

fn terminators(input: &str) -> Parsed<'_> {
    take_while1(is_terminator).parse(input)
}

fn closers(input: &str) -> Parsed<'_> {
    take_while(|c| "\"'’”»›)]}_*」』）".contains(c)).parse(input)
}

fn space(input: &str) -> Parsed<'_, ()> {
    alt((value((), line_ending), value((), satisfy(char::is_whitespace)))).parse(input)
}

/// Text in which no sentence can end: up to a line ending, or the first byte of a terminator.
fn plain(input: &str) -> Parsed<'_> {
    let notable =
        |b: &u8| matches!(b, b'.' | b'?' | b'!' | b'\n' | b'\r' | 0xd7 | 0xd8 | 0xe0 | 0xe3 | 0xef);
    let at = input.as_bytes().iter().position(notable).unwrap_or(input.len());
    let (plain, rest) = input.split_at(at);
    Ok((rest, plain))
}

/// Whether a full stop after `before` closes a title or an initial. "I." ends sentences more
/// often than it shortens a name.
fn is_abbreviated(before: &str) -> bool {
    let word_start = before
        .char_indices()
        .rev()
        .take(7)
        .take_while(|&(_, c)| Classes::ALNUM.or(Classes::MARK).has(c));
    let (earlier, word) = before.split_at(word_start.last().map_or(before.len(), |(at, _)| at));
    let mut letters = word.chars().filter(|&c| !Classes::MARK.has(c));
    match (letters.next(), letters.next()) {
        (Some(_), None) if earlier.ends_with(|c| Classes::APOSTROPHE.has(c)) => false,
        (Some(only), None) if earlier.ends_with('.') => only.is_alphabetic(),
        (Some(only), None) => only.is_uppercase() && only != 'I',
        _ => ABBREVIATIONS.iter().any(|known| {
            word == *known
                || (word.eq_ignore_ascii_case(known)
                    && word.bytes().all(|b| b.is_ascii_uppercase()))
        }),
    }
}

/// The end of a sentence whose text so far is `before`.
fn sentence_end<'a>(rule: Sentences, before: &str, input: &'a str) -> Parsed<'a, ()> {
    let paragraph_end = || value((), peek((line_ending, blanks, line_ending)));
    match rule {
        Sentences::TwoSpaces => value((), (terminators, peek((space, space)))).parse(input),
        Sentences::Every => value((), (terminators, closers)).or(paragraph_end()).parse(input),
        Sentences::Prose => {
            let Ok((rest, (stop, closing))) = (terminators, closers).parse(input) else {
                return paragraph_end().parse(input);
            };
            if stop == "." && closing.is_empty() && is_abbreviated(before) {
                Err(nom::Err::Error(()))
            } else if stop.ends_with(is_wide_terminator) {
                Ok((rest, ()))
            } else {
                peek(space).parse(rest)
            }
        }
    }
}

/// The next sentence, with its terminator and without the white space around it.
pub(super) fn sentence<'a>(rule: Sentences) -> impl FnMut(&'a str) -> Parsed<'a> {
    move |input| {
        let (start, _) = (take_till(|c| Classes::VISIBLE.has(c)), peek(anychar)).parse(input)?;
        let before = |rest: &str| &start[..start.len() - rest.len()];
        let inner_stop = |rest: &'a str| match sentence_end(rule, before(rest), rest) {
            Ok(_) => Err(nom::Err::Error(())),
            Err(_) => alt((value((), terminators), value((), line_ending), value((), anychar)))
                .parse(rest),
        };
        let (rest, _) = (plain, many0_count((inner_stop, plain))).parse(start)?;
        let end = |rest| sentence_end(rule, before(rest), rest);
        let (rest, ()) = value((), eof).or(end).parse(rest)?;
        Ok((rest, before(rest).trim_end()))
    }
}
