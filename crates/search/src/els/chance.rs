//! What chance alone gives: expected counts, and p-values from shuffled texts.

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::{Found, Letters, Meeting, Progress, Search, Term};

/// How often to repeat a search on the text's letters in a random order.
#[derive(Clone, Copy, Debug)]
pub struct Shuffles {
    /// How many shuffled texts to search.
    pub count: u64,
    /// The same seed gives the same shuffles.
    pub seed: u64,
}

/// How one result compares with shuffled texts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Odds {
    /// How many shuffled texts did at least as well.
    pub as_good: u64,
    /// The p-value of this result alone.
    pub p: f64,
    /// The p-value times the number of results tested, and at most 1 (Bonferroni).
    pub corrected: f64,
}

impl Search {
    /// The count of `term` to expect if the text's letters were in a random order.
    pub fn expected(&self, text: &Letters, term: &Term) -> f64 {
        let (len, gaps) = (text.count() as f64, term.letters().len() - 1);
        let chance = text.spell(term).map_or(0.0, |ids| {
            ids.iter().map(|&id| text.frequencies[usize::from(id)] as f64 / len).product()
        });
        let (least, most) = (
            *self.skips.start().max(&1) as f64,
            ((text.count() - 1) / gaps).min(*self.skips.end()) as f64,
        );
        if least > most {
            0.0
        } else {
            chance * (most - least + 1.0) * (2.0 * len - gaps as f64 * (least + most))
        }
    }

    /// Repeats the whole search on shuffled texts. Gives the odds of each term's count and then,
    /// if there is a `meeting`, of a meeting as close.
    pub fn odds(
        &self,
        text: &Letters,
        found: &[Found],
        meeting: Option<&Meeting>,
        shuffles: Shuffles,
        progress: Progress<'_>,
    ) -> Vec<Odds> {
        let tests = found.len() + usize::from(meeting.is_some());
        let limit = if meeting.is_some() { self.limit.min(Meeting::MOST_HITS) } else { 0 };
        let trial = |number: u64| {
            let mut ids = text.ids.clone();
            ids.shuffle(&mut StdRng::seed_from_u64(shuffles.seed.rotate_left(32) ^ number));
            let again =
                self.run_on(text, &ids, limit, &|done| progress(done / shuffles.count as f64));
            let as_close = meeting
                .map(|real| self.meet(&again).is_some_and(|other| other.score <= real.score));
            again
                .iter()
                .zip(found)
                .map(|(other, real)| other.count >= real.count)
                .chain(as_close)
                .map(u64::from)
                .collect()
        };
        let add = |sums: Vec<u64>, more: Vec<u64>| {
            sums.iter().zip(more).map(|(sum, one)| sum + one).collect()
        };
        let odds = |as_good: u64| {
            let p = (as_good as f64 + 1.0) / (shuffles.count as f64 + 1.0);
            Odds { as_good, p, corrected: (p * tests as f64).min(1.0) }
        };
        (0..shuffles.count)
            .into_par_iter()
            .map(trial)
            .reduce(|| vec![0; tests], add)
            .into_iter()
            .map(odds)
            .collect()
    }
}
