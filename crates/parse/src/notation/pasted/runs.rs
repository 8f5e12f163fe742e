//! Finding a message's one notation, and grouping its numbers into codes by it.

use std::borrow::Cow;

use super::atoms::{Atom, Form, Link};
use super::{Commas, Pasted, labelled};
use crate::Span;

/// A line with this many numbers is a wrapped list, not one long code.
const LIST: usize = 7;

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
    fn plain(first: usize, len: usize) -> Self {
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
            a.has_digits() && b.has_digits() && is_tight(b.link) && b.link.separator != '/'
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
                let joins = !link.new_line && (is_tight(link) || link.separator == separator);
                next.first == run.first + run.len && run.len + next.len <= arity && joins
            })
        {
            parts.push(if parts.is_empty() { [Some(run), Some(next)] } else { [None, Some(next)] });
            run.len += next.len;
            if atoms[next.first].link.separator != separator {
                run.verdict = Verdict::Foreign(separator);
            }
        }
        if run.len < arity && run.verdict != Verdict::Plain {
            runs.extend(parts.into_iter().flatten().flatten().filter(|part| part.len > 1));
        } else if run.len > 1 || (!tight && ends_list(atoms, run, runs.last())) {
            runs.push(run);
        }
    }
    runs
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

/// The message's runs, with a flat list cut into codes.
pub(super) fn regrouped(options: &Pasted, text: &str, atoms: &[Atom], runs: Vec<Run>) -> Vec<Run> {
    let arity = options.levels.len();
    if runs.iter().all(|run| run.len == arity || run.verdict == Verdict::Labelled) {
        return runs;
    }
    if arity == 1 {
        return single_numbers(options, text, atoms, &runs);
    }
    let separator =
        runs.iter().find(|run| run.len > 1).map(|run| atoms[run.first + 1].link.separator);
    let long = matches!(separator, Some(' ' | ',' | ';')) && runs.iter().any(|run| run.len >= LIST);
    let continues = |a: &Run, b: &Run| {
        let link = atoms[b.first].link;
        let same = Some(link.separator) == separator && link.separator != ' ';
        a.first + a.len == b.first && link.new_line && (same || (long && link.separator == ' '))
    };
    let lists: Vec<Run> = runs
        .chunk_by(continues)
        .map(|list| Run { len: list.iter().map(|run| run.len).sum(), ..list[0] })
        .collect();
    let mostly_right = 2 * runs.iter().filter(|run| run.len == arity).count() > runs.len();
    if mostly_right || !(long || (lists.len() == 1 && lists[0].len >= 2 * arity)) {
        return runs;
    }
    let groups = |list: Run| {
        (0..list.len).step_by(arity).map(move |at| match list.len - at {
            left if left < arity => {
                Run { first: list.first + at, len: left, verdict: Verdict::Leftover }
            }
            _ => Run::plain(list.first + at, arity),
        })
    };
    lists.into_iter().flat_map(groups).collect()
}

/// For an address of one number: cuts up the runs that are lists, and leaves the rest to fail.
fn single_numbers(options: &Pasted, text: &str, atoms: &[Atom], runs: &[Run]) -> Vec<Run> {
    let longest = runs.iter().map(|run| run.len).max().unwrap_or(0);
    let uniform = runs.len() > 1 && longest < LIST && runs.iter().all(|run| run.len == longest);
    let breaks = || runs.iter().skip(1).map(|run| atoms[run.first].link);
    let wrapped = breaks().all(|link| link.new_line || link.separator == '/');
    // Short lines such as `28-4-17` are codes of several numbers, not a wrapped list.
    let one_list = wrapped && (longest >= LIST || breaks().all(|link| link.separator == '/'));
    let mut singles = Vec::new();
    for run in runs {
        let (first, rest) = (&atoms[run.first], &run.of(atoms)[1..]);
        let grouped = |atom: &Atom| atom.link.separator == ',' && atom.span.len() == 3;
        let could_be_one =
            !rest.is_empty() && rest.len() < 3 && first.span.len() <= 3 && rest.iter().all(grouped);
        let padded =
            || rest.iter().any(|atom| atom.span.of(text).starts_with('0')) && first.span.len() < 3;
        let listed = rest.iter().all(|atom| matches!(atom.link.separator, ',' | ';'));
        if options.commas.is_none()
            && could_be_one
            && (!wrapped || longest < 3 && runs.len() > 1 || padded())
        {
            singles.push(Run { verdict: Verdict::Thousands, ..*run });
        } else if (!uniform && (listed || one_list))
            || (listed && options.commas == Some(Commas::Separators))
            || rest.iter().all(|atom| atom.link.separator == Link::NOTHING)
        {
            singles.extend((run.first..run.first + run.len).map(|at| Run::plain(at, 1)));
        } else {
            singles.push(*run);
        }
    }
    singles
}
