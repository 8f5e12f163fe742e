//! Finding a message's one notation, and grouping its numbers into codes by it.

use std::borrow::Cow;

use super::atoms::{Atom, Form, Link};
use super::{Pasted, labelled};
use crate::Span;
use crate::notation::is_separator;

/// A line with this many numbers is a wrapped list, not one long code.
pub(super) const LIST: usize = 7;

/// What grouping already knows about a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Plain,
    Labelled,
    /// The right count of numbers, but not the message's separator, which is this.
    Foreign(char),
    /// `1,005` among numbers that spaces separate.
    Thousands,
    /// What is left when a flat list has been read in groups.
    Leftover,
}

/// Neighbouring atoms that are meant as one code.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub first: usize,
    pub len: usize,
    pub verdict: Verdict,
}

impl Run {
    pub fn plain(first: usize, len: usize) -> Self {
        Self { first, len, verdict: Verdict::Plain }
    }

    pub fn of<'a>(&self, atoms: &'a [Atom]) -> &'a [Atom] {
        &atoms[self.first..self.first + self.len]
    }

    pub fn span(&self, atoms: &[Atom]) -> Span {
        // Labelled numbers can be written in any order.
        self.of(atoms).iter().fold(atoms[self.first].span, |all, atom| {
            Span::new(all.start.min(atom.span.start), all.end.max(atom.span.end))
        })
    }
}

pub(super) struct Found<'a> {
    pub atoms: Cow<'a, [Atom]>,
    pub runs: Vec<Run>,
}

/// The runs of the whole text, before the message's extent is known.
pub(super) fn runs<'a>(options: &Pasted, text: &str, atoms: &'a [Atom]) -> Found<'a> {
    let arity = options.levels.len();
    if let Some(found) = labelled::runs(&options.levels, text, atoms) {
        return found;
    }
    let runs = match vote(atoms, arity) {
        Some(notation) if arity > 1 => in_notation(text, atoms, arity, notation),
        // With nothing but line endings between numbers, they are a flat list.
        None if arity > 1 => chains(atoms, |a, b| is_bare(a) && is_bare(b))
            .filter(|run| is_bare(&atoms[run.first]))
            .collect(),
        _ => chains(atoms, |a, b| {
            // A slash next to other separators is between words.
            let slash_between = b.link.separator == '/'
                && a.link.tight
                && a.link.separator != '/'
                && is_separator(a.link.separator);
            a.has_digits()
                && b.has_digits()
                && b.link.tight
                && is_separator(b.link.separator)
                && !slash_between
        })
        .filter(|run| atoms[run.first].has_digits() || is_garbled(text, &atoms[run.first]))
        .collect(),
    };
    Found { atoms: atoms.into(), runs }
}

fn is_bare(atom: &Atom) -> bool {
    atom.has_digits() && !atom.in_prose
}

fn is_tight(link: Link) -> bool {
    link.tight && link.separator != Link::BROKEN
}

/// `1x2`: letters inside a number.
fn is_garbled(text: &str, atom: &Atom) -> bool {
    atom.form == Form::Word && atom.span.of(text).starts_with(|c: char| c.is_ascii_digit())
}

/// The longest stretches of atoms in which each is `linked` to the next.
fn chains<'a>(
    atoms: &'a [Atom],
    linked: impl FnMut(&Atom, &Atom) -> bool + 'a,
) -> impl Iterator<Item = Run> + 'a {
    atoms.chunk_by(linked).scan(0, |next, chain| {
        Some(Run::plain(std::mem::replace(next, *next + chain.len()), chain.len()))
    })
}

/// Whether the atom can be a number of a code, linked to its neighbour by `link`.
fn is_numeric(atom: &Atom, link: Link) -> bool {
    atom.has_digits() || (atom.form == Form::Roman && (link.tight || !atom.in_prose))
}

/// The separator inside codes, and whether it has no spaces around it. Links count for more
/// when they are tight, on lines without words, and in runs of the right length.
fn vote(atoms: &[Atom], arity: usize) -> Option<(char, bool)> {
    let numeric_link = |at: usize| {
        let (before, atom) = (atoms.get(at.checked_sub(1)?)?, atoms.get(at)?);
        let (link, usable) =
            (atom.link, atom.link.separator != Link::BROKEN && !atom.link.new_line);
        (usable && is_numeric(before, link) && is_numeric(atom, link))
            .then_some((link.separator, link.tight))
    };
    // A spaced link beside a tight one stands between codes.
    let ballot = |at: usize| {
        numeric_link(at).filter(|&(_, tight)| {
            tight
                || ![at - 1, at + 1]
                    .into_iter()
                    .any(|near| matches!(numeric_link(near), Some((_, true))))
        })
    };
    let mut tally: Vec<((char, bool), usize)> = Vec::new();
    let mut at = 1;
    while at < atoms.len() {
        let Some(notation) = ballot(at) else {
            at += 1;
            continue;
        };
        let links = (at..).take_while(|&next| ballot(next) == Some(notation)).count();
        let weight = [(notation.1, 3), (!atoms[at].in_prose, 4), (links + 1 == arity, 2)];
        let votes = weight
            .iter()
            .fold(links, |votes, &(holds, factor)| if holds { votes * factor } else { votes });
        match tally.iter_mut().find(|(known, _)| *known == notation) {
            Some((_, total)) => *total += votes,
            None => tally.push((notation, votes)),
        }
        at += links;
    }
    // A date in a title must not outvote a list with one number a line.
    let alone = |at: usize| {
        is_bare(&atoms[at]) && numeric_link(at).is_none() && numeric_link(at + 1).is_none()
    };
    let best = tally.into_iter().rev().max_by_key(|&(_, votes)| votes)?;
    (best.1 >= (0..atoms.len()).filter(|&at| alone(at)).count()).then_some(best.0)
}

/// The runs of two numbers or more that `separator` links. Lone numbers are left as text.
fn in_notation(
    text: &str,
    atoms: &[Atom],
    arity: usize,
    (separator, tight): (char, bool),
) -> Vec<Run> {
    let linked = |a: &Atom, b: &Atom| {
        let both = is_numeric(a, b.link) && is_numeric(b, b.link);
        b.link.separator == separator && !b.link.new_line && (b.link.tight || (!tight && both))
    };
    let mut pieces =
        chains(atoms, linked).filter_map(|run| without_words(text, atoms, run, arity)).peekable();
    let mut runs = Vec::new();
    while let Some(mut run) = pieces.next() {
        // Short pieces that add up to one code: `1, 2,3` is sloppy, and `1.2,3` is a slip.
        let mut parts = vec![];
        while run.len < arity
            && let Some(next) = pieces.next_if(|next| {
                let link = atoms[next.first].link;
                let bracketed = text[..atoms[run.first].span.start].ends_with(['(', '['])
                    && link.separator != Link::BROKEN;
                let joins =
                    !link.new_line && (is_tight(link) || link.separator == separator || bracketed);
                next.first == run.first + run.len && run.len + next.len <= arity && joins
            })
        {
            parts.push(if parts.is_empty() { [Some(run), Some(next)] } else { [None, Some(next)] });
            run.len += next.len;
            if atoms[next.first].link.separator != separator {
                run.verdict = Verdict::Foreign(separator);
            }
        }
        // `4:2-5` is a range or a slip, not a code and a negative number.
        let dashed = |next: &Run| {
            next.len == 1
                && next.first == run.first + run.len
                && atoms[next.first].link.tight
                && atoms[next.first].link.separator == '-'
        };
        if run.len == arity && pieces.next_if(dashed).is_some() {
            run.len += 1;
        }
        if run.len < arity && run.verdict != Verdict::Plain {
            runs.extend(parts.into_iter().flatten().flatten().filter(|part| part.len > 1));
        } else if run.len > 1
            || (!tight && ends_list(atoms, run, runs.last()))
            || is_stump(text, &atoms[run.first], separator)
        {
            runs.push(run);
        }
    }
    // `5:3.1 6:1.2` keeps to one notation, though it has two separators.
    let pattern = |run: &Run| run.of(atoms)[1..].iter().map(|atom| atom.link.separator);
    if runs.iter().all(|run| run.verdict != Verdict::Plain && pattern(run).eq(pattern(&runs[0]))) {
        runs.iter_mut().for_each(|run| run.verdict = Verdict::Plain);
    }
    runs
}

/// `6:` or `:1` among codes with colons, or a row `,1`: what is left of a code, not a lone number.
/// Elsewhere, commas and full stops are ordinary punctuation.
fn is_stump(text: &str, atom: &Atom, separator: char) -> bool {
    let (before, after) = (&text[..atom.span.start], &text[atom.span.end..]);
    let dangles = before.ends_with(separator) || after.starts_with(separator);
    let empty_cell = before
        .strip_suffix(separator)
        .is_some_and(|line| line.is_empty() || line.ends_with(['\n', '\r']));
    !atom.in_prose
        && ((":·|".contains(separator) && dangles) || (",;".contains(separator) && empty_cell))
}

/// Whether a lone number is the last line of a wrapped list.
fn ends_list(atoms: &[Atom], lone: Run, before: Option<&Run>) -> bool {
    before.is_some_and(|before| before.len >= LIST && before.first + before.len == lone.first)
        && atoms[lone.first].link.new_line
}

/// A chain without the words at its ends (`1.2.3.onion`), unless they stand where numbers should
/// (`1.2.x`). `None` if it is only text.
fn without_words(text: &str, atoms: &[Atom], mut run: Run, arity: usize) -> Option<Run> {
    let chain = run.of(atoms);
    let digits = chain.iter().filter(|atom| atom.has_digits()).count();
    if digits == 0 {
        let numerals = chain.iter().all(|atom| atom.form == Form::Roman && !atom.in_prose);
        return (numerals && run.len == arity).then_some(run);
    }
    // A whole row of a spreadsheet is meant as a code, whatever is in its cells.
    let ends_line = atoms.get(run.first + run.len).is_none_or(|next| next.link.new_line);
    let is_row = run.len > 1
        && ends_line
        && chain[0].link.new_line
        && ",;".contains(chain[1].link.separator);
    let is_slip = |atom: &Atom| {
        let word = atom.span.of(text);
        is_row || word.chars().count() <= digits.min(2) || word.contains(char::is_numeric)
    };
    let is_text = |atom: &Atom, len: usize| match atom.form {
        Form::Word => len != arity || !is_slip(atom),
        Form::Roman => len > arity && atom.span.of(text).starts_with(char::is_lowercase),
        _ => false,
    };
    while is_text(&atoms[run.first + run.len - 1], run.len) {
        run.len -= 1;
    }
    while is_text(&atoms[run.first], run.len) {
        (run.first, run.len) = (run.first + 1, run.len - 1);
    }
    Some(run)
}
