//! Flat lists: numbers with one separator running through them, cut into codes.

use super::atoms::{Atom, Link};
use super::runs::{LIST, Run, Verdict};
use super::{Commas, Pasted};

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
        let listed =
            rest.iter().all(|atom| matches!(atom.link.separator, ',' | ';' | '，' | '；' | '、'));
        // Slashes break words, except in a date on a line of its own.
        let is_date =
            runs.len() > 1 && first.link.new_line && rest.len() == 2 && rest[1].span.len() == 4;
        let slashed = !is_date && rest.iter().all(|atom| atom.link.separator == '/');
        if options.commas.is_none()
            && could_be_one
            && (!wrapped || longest < 3 && runs.len() > 1 || padded())
        {
            singles.push(Run { verdict: Verdict::Thousands, ..*run });
        } else if (!uniform && (slashed || listed || one_list))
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
