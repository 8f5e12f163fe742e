//! Where the message starts and ends among the prose around it.

use super::atoms::Atom;
use super::runs::{Run, Verdict};
use crate::lexical::is_blank;
use crate::{Span, line_spans};

/// The signed text of a PGP message, or else all of `span`.
pub(super) fn without_armour(text: &str, span: Span) -> Span {
    let find =
        |within: Span, marker: &str| within.of(text).find(marker).map(|at| within.start + at);
    let start = find(span, "-----BEGIN PGP SIGNED MESSAGE-----").and_then(|header| {
        let mut lines = line_spans(text, Span::new(header, span.end)).skip(1);
        lines.find(|line| !line.of(text).trim_start().starts_with("Hash:")).map(|line| line.start)
    });
    let body = Span::new(start.unwrap_or(span.start), span.end);
    Span::new(body.start, find(body, "-----BEGIN PGP SIGNATURE-----").unwrap_or(span.end))
}

/// Whether a line closes a block of Markdown code.
fn is_fence(line: &str) -> bool {
    ["```", "~~~"].contains(&line.trim())
}

/// Whether a line is a date such as `12 March 1885`, or a time such as `10:15 am`.
fn is_date(line: &str) -> bool {
    const WORDS: &[&str] = &[
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
        "am",
        "pm",
    ];
    let mut words = line
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase);
    let known = |word: String| {
        WORDS.iter().any(|known| *known == word || (word.len() >= 3 && known.starts_with(&word)))
    };
    words.next().is_some_and(known) && words.next().is_none()
}

/// The message and its runs: from the first line that is mostly codes (failing that, has any) to
/// the end of the paragraph with the last such line.
pub(super) fn message(
    text: &str,
    body: Span,
    atoms: &[Atom],
    mut runs: Vec<Run>,
) -> Option<(Span, Vec<Run>)> {
    let letters = |span: Span| span.of(text).chars().filter(|c| c.is_alphanumeric()).count();
    let (mut mostly, mut any): (Option<Span>, Option<Span>) = (None, None);
    // A slip in the first line looks like another notation; it counts if the message follows.
    let mut slips: Option<usize> = None;
    let mut pending = runs.iter().peekable();
    for line in line_spans(text, body) {
        let (mut own, mut foreign, mut count) = (0, 0, 0);
        while let Some(run) = pending.next_if(|run| atoms[run.first].span.start < line.end) {
            let is_foreign = matches!(run.verdict, Verdict::Foreign(_));
            *(if is_foreign { &mut foreign } else { &mut own }) += letters(run.span(atoms));
            count += 1;
        }
        let grown = |so_far: Option<Span>| {
            Span::new(so_far.map_or(slips.unwrap_or(line.start), |span| span.start), line.end)
        };
        let all = if own + foreign > 0 { letters(line) } else { usize::MAX };
        if own > 0 {
            any = Some(grown(any));
            let is_mostly = 2 * (own + foreign) >= all && !(count < 3 && is_date(line.of(text)));
            mostly = if is_mostly { Some(grown(mostly)) } else { mostly };
        }
        slips = (own == 0 && foreign == all).then(|| slips.unwrap_or(line.start));
    }
    let lines = mostly.or(any)?;
    let after = line_spans(text, Span::new(lines.end, body.end)).skip(1);
    let message = lines.to(after
        .take_while(|line| !is_blank(line.of(text)) && !is_fence(line.of(text)))
        .last()
        .unwrap_or(lines));
    runs.retain(|run| run.span(atoms).start >= message.start && run.span(atoms).end <= message.end);
    Some((message, runs))
}
