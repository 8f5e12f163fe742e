//! Codes whose numbers name their levels: `p12 l3 w4`, `page 12, line 3, word 4`.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while1};
use nom::character::complete::{char, one_of};
use nom::combinator::opt;
use nom::sequence::preceded;

use super::atoms::{Atom, Form, Link};
use super::runs::{Found, Run, Verdict};
use crate::Span;
use crate::lexical::{Parsed, blanks, number, taken};
use crate::lookalike::is_disguised;

/// Names that are not the start of a level's own.
const ALIASES: &[(&str, &str)] = &[
    ("page", "pg"),
    ("line", "ln"),
    ("word", "wd"),
    ("char", "letter"),
    ("char", "character"),
    ("char", "ltr"),
];

fn names(level: &str, label: &str) -> bool {
    let starts =
        |name: &str| name.get(..label.len()).is_some_and(|start| start.eq_ignore_ascii_case(label));
    starts(level) || ALIASES.iter().any(|&(of, alias)| of == level && starts(alias))
}

fn labelled_number(input: &str) -> Parsed<'_, (&str, i64)> {
    let value = (opt(one_of("-−")), number)
        .map(|(sign, value)| if sign.is_some() { -value } else { value });
    (
        take_while1(char::is_alphabetic),
        preceded((opt(char('"')), opt(one_of(".:=#")), blanks), value),
    )
        .parse(input)
}

fn joint(input: &str) -> Parsed<'_> {
    let marks = take_while(|c| " \t,.:;/-\"".contains(c));
    taken((marks, opt(alt((tag("of "), tag("in "), tag("on "))))))(input)
}

/// For each level, its column, if the text `before` a message ends with a heading such as
/// `word,line` that names the levels in another order.
pub(super) fn columns(levels: &[String], before: &str) -> Option<Vec<usize>> {
    let heading = before.trim_end().rsplit(['\n', '\r']).next()?;
    let labels: Vec<&str> =
        heading.split(|c: char| !c.is_alphanumeric()).filter(|label| !label.is_empty()).collect();
    let column =
        |level: &String| labels.iter().position(|label| label.len() > 2 && names(level, label));
    let columns: Vec<usize> = levels.iter().map(column).collect::<Option<_>>()?;
    let distinct = (0..columns.len()).all(|column| columns.contains(&column));
    (labels.len() == levels.len() && distinct && !columns.is_sorted()).then_some(columns)
}

/// The codes of a message in which most numbers are labelled, their numbers in address order.
pub(super) fn runs(levels: &[String], text: &str, plain: &[Atom]) -> Option<Found<'static>> {
    let (mut atoms, mut runs) = (Vec::new(), Vec::new());
    let (mut done, end) = (0, plain.last()?.span.end);
    let mut labelled = 0;
    for word in plain.iter().filter(|atom| atom.form != Form::Digits) {
        if word.span.start < done {
            continue;
        }
        let mut slots: Vec<Option<Atom>> = vec![None; levels.len()];
        let mut rest = &text[word.span.start..end];
        while let Ok((after, (label, value))) = labelled_number(rest)
            && let Some(level) = (0..levels.len())
                .find(|&level| slots[level].is_none() && names(&levels[level], label))
        {
            // `w1O` is a slip, while `p1l2` goes on with another label.
            let slip =
                after.chars().take_while(|&c| is_disguised(c)).map(char::len_utf8).sum::<usize>();
            let slip = if labelled_number(after).is_ok()
                || after[slip..].starts_with(char::is_alphabetic)
            {
                0
            } else {
                slip
            };
            done = end - after.len() + slip;
            let link = Link { separator: ' ', tight: false, doubled: false, new_line: false };
            let form = if slip > 0 { Form::Word } else { Form::Digits };
            slots[level] = Some(Atom {
                span: Span::new(end - rest.len(), done),
                value,
                through: value,
                form,
                link,
                ..*word
            });
            rest = joint(&after[slip..]).map_or(after, |(rest, _)| rest);
        }
        let first = atoms.len();
        atoms.extend(slots.into_iter().flatten());
        if atoms.len() > first {
            labelled += if atoms.len() - first == levels.len() { levels.len() } else { 0 };
            runs.push(Run { first, len: atoms.len() - first, verdict: Verdict::Labelled });
        }
    }
    // A title such as "Page 3" over a list of bare numbers does not make the list labelled.
    let bare = plain.iter().filter(|atom| atom.has_digits() && !atom.in_prose).count();
    let numbers = plain
        .iter()
        .filter(|atom| atom.span.of(text).contains(|c: char| c.is_ascii_digit()))
        .count();
    let outside = |atom: &&Atom| atom.has_digits() && !atom.in_prose && atom.span.start >= done;
    let wins = 2 * labelled > numbers
        || (labelled > bare
            && levels.len() > 1
            && plain.iter().filter(outside).count() < levels.len());
    wins.then_some(Found { atoms: atoms.into(), runs })
}
