//! Cutting a message into the pieces that single codes can give.

use std::collections::BTreeSet;

use ottendorf_parse::{Format, Key, Level, Span, characters, one_line};
use rustc_hash::FxHashSet;

use crate::each_unit;

#[derive(Clone, Copy, Debug)]
pub(super) enum Piece {
    /// A character, a word or a larger unit.
    Symbol(Span),
    /// A space, or a line ending.
    Space(Span),
}

pub(super) fn split(
    format: &Format,
    key: Key<'_>,
    input: &str,
    messages: &[Span],
) -> Vec<Vec<Piece>> {
    let (smallest, join) = (&format.levels[format.levels.len() - 1], format.output.join.as_str());
    if smallest.is_character() {
        let unjoined = |piece: &Piece| matches!(piece, Piece::Space(span) | Piece::Symbol(span) if span.of(input) != join);
        return messages
            .iter()
            .map(|&message| by_character(input, message).filter(unjoined).collect())
            .collect();
    }
    if smallest.is_word() && join == " " {
        return messages.iter().map(|&message| by_word(smallest, input, message)).collect();
    }
    let mut units = FxHashSet::default();
    each_unit(&format.levels, key, &mut |unit| {
        units.insert(one_line(unit.of(key.text)));
    });
    let lengths: BTreeSet<usize> =
        units.iter().map(|unit| unit.len()).filter(|&len| len > 0).collect();
    messages
        .iter()
        .map(|&message| by_unit(input, message, join, &lengths, |text| units.contains(text)))
        .collect()
}

fn by_character(input: &str, span: Span) -> impl Iterator<Item = Piece> {
    characters(span.of(input)).map(move |(at, c)| match c {
        " " | "\n" | "\r\n" | "\r" | "\t" | "\u{a0}" => Piece::Space(at.moved(span.start)),
        _ => Piece::Symbol(at.moved(span.start)),
    })
}

/// Words as the key's own are counted. The spaces between them need no codes.
fn by_word(level: &Level, input: &str, message: Span) -> Vec<Piece> {
    let (mut pieces, mut done) = (Vec::new(), message.start);
    for word in level.units(Key::in_input(input, message)).chain([Span::at(message.end)]) {
        pieces.extend(
            by_character(input, Span::new(done, word.start))
                .filter(|piece| matches!(piece, Piece::Symbol(_))),
        );
        pieces.extend((!word.is_empty()).then_some(Piece::Symbol(word)));
        done = word.end;
    }
    pieces
}

/// Whole lines, sentences and the like: any way of covering the message with units of the key.
/// What cannot be covered is left as one last piece, to be reported.
fn by_unit(
    input: &str,
    message: Span,
    join: &str,
    lengths: &BTreeSet<usize>,
    is_unit: impl Fn(&str) -> bool,
) -> Vec<Piece> {
    let text = message.of(input);
    // For each place where a unit can start, the unit before it.
    let mut before: Vec<Option<Span>> = vec![None; text.len() + 1];
    let mut furthest = 0;
    for start in 0..text.len() {
        if start > 0 && before[start].is_none() {
            continue;
        }
        for unit in lengths.range(..=text.len() - start).map(|&len| Span::sized(start, len)) {
            let next = if unit.end == text.len() { unit.end } else { unit.end + join.len() };
            let joined = unit.end == text.len() || text.get(unit.end..next) == Some(join);
            if joined && text.get(start..unit.end).is_some_and(&is_unit) {
                before[next].get_or_insert(unit);
                furthest = furthest.max(next);
            }
        }
    }
    let rest = (furthest < text.len()).then_some(Span::new(furthest, text.len()));
    let covered = std::iter::successors(before[furthest], |unit| before[unit.start]);
    let mut pieces: Vec<Piece> = rest
        .into_iter()
        .chain(covered)
        .map(|span| Piece::Symbol(span.moved(message.start)))
        .collect();
    pieces.reverse();
    pieces
}
