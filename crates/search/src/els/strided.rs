//! Searching for many terms at once: one automaton, run over the text once for each skip.

use aho_corasick::Anchored;
use aho_corasick::automaton::Automaton;
use aho_corasick::dfa::DFA;
use rayon::prelude::*;

use super::{Hit, Job, Tally, anchored};

/// The terms in one automaton, which bounds its memory.
const BATCH: usize = 20_000;

/// Roughly the nanoseconds that [`search`] takes, unless the alphabet does not fit in a byte.
pub(super) fn cost(job: &Job<'_>, terms: &[&[u16]]) -> Option<f64> {
    let skips = job.skips_for(terms.iter().map(|term| term.len()).min()?).count();
    let (passes, letters) =
        (terms.len().div_ceil(BATCH) * skips, terms.iter().map(|term| term.len()).sum::<usize>());
    (job.frequencies.len() <= 256)
        .then_some(passes as f64 * job.text.len() as f64 * 3.0 + letters as f64 * 1000.0)
}

pub(super) fn search(job: &Job<'_>, terms: &[&[u16]]) -> Vec<Tally> {
    let share = 1.0 / terms.len().div_ceil(BATCH) as f64;
    terms
        .chunks(BATCH)
        .flat_map(|batch| {
            search_batch(job, batch, share).unwrap_or_else(|| anchored::search(job, batch))
        })
        .collect()
}

fn search_batch(job: &Job<'_>, terms: &[&[u16]], share: f64) -> Option<Vec<Tally>> {
    // Pattern 2n is term n, and pattern 2n + 1 is that term backwards.
    let patterns = terms.iter().flat_map(|term| {
        let forwards: Vec<u8> = term.iter().map(|&letter| letter as u8).collect();
        [forwards.clone(), forwards.into_iter().rev().collect()]
    });
    let automaton = DFA::builder().prefilter(false).build(patterns).ok()?;
    let start = automaton.start_state(Anchored::No).ok()?;
    let skips = job.skips_for(terms.iter().map(|term| term.len()).min()?);
    let (share, empty) =
        (share / skips.clone().count() as f64, || vec![Tally::new(job.limit); terms.len()]);
    let tallies = skips.into_par_iter().fold(empty, |mut tallies, skip| {
        // The text is `skip` strands, each with a state of its own.
        let mut states = vec![start; skip];
        for (row, letters) in job.text.chunks(skip).enumerate() {
            for (strand, (state, &letter)) in states.iter_mut().zip(letters).enumerate() {
                *state = automaton.next_state(Anchored::No, *state, letter as u8);
                if automaton.is_match(*state) {
                    let last = row * skip + strand;
                    for pattern in (0..automaton.match_len(*state))
                        .map(|at| automaton.match_pattern(*state, at).as_usize())
                    {
                        let forwards = Hit {
                            start: last - (terms[pattern / 2].len() - 1) * skip,
                            skip: skip as isize,
                        };
                        tallies[pattern / 2].add(if pattern % 2 == 0 {
                            forwards
                        } else {
                            Hit { start: last, skip: -forwards.skip }
                        });
                    }
                }
            }
        }
        (job.progress)(share);
        tallies
    });
    Some(tallies.reduce(empty, |some, others| {
        some.into_iter().zip(others).map(|(one, other)| one.merged(other)).collect()
    }))
}
