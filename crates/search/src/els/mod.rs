//! Equidistant letter sequences: a term spelt by every n-th letter of a text.
//!
//! ```
//! use ottendorf_resolve::Key;
//! use ottendorf_search::els::{Hit, Letters, Search, Term};
//!
//! let text = Letters::new(Key::new("Silvery haze"))?;
//! let search = Search { terms: vec![Term::new("sea")?], skips: 2..=usize::MAX, limit: 10 };
//! let found = search.run(&text, &|_| {});
//! assert_eq!(found[0].hits, [Hit { start: 0, skip: 4 }]);
//! # Ok::<(), ottendorf_resolve::Report>(())
//! ```

mod anchored;
mod chance;
mod grid;
mod letters;
mod meeting;
mod strided;
mod tally;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

pub use chance::{Odds, Shuffles};
pub use grid::Grid;
pub use letters::{Letters, Term};
pub use meeting::Meeting;
use tally::Tally;

/// Takes the share of the work that has just been done, from any thread.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);

/// One place where a term is spelt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Hit {
    /// The place of the term's first letter among the text's letters, from 0.
    pub start: usize,
    /// The step to each next letter; negative when the term reads backwards.
    pub skip: isize,
}

impl Hit {
    /// The places of the letters of a term this long.
    pub fn places(self, len: usize) -> impl Iterator<Item = usize> + Clone {
        (0..len as isize).map(move |letter| self.start.wrapping_add_signed(letter * self.skip))
    }
}

/// What a search found for one term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// How many hits there are.
    pub count: u64,
    /// The hits of smallest skip, smallest first.
    pub hits: Vec<Hit>,
}

/// What to look for.
#[derive(Clone, Debug)]
pub struct Search {
    /// The terms.
    pub terms: Vec<Term>,
    /// The sizes of skip to try, each in both directions.
    pub skips: RangeInclusive<usize>,
    /// How many hits to keep for each term.
    pub limit: usize,
}

/// A search of one order of letters.
struct Job<'a> {
    text: &'a [u16],
    /// How often each letter is in the text.
    frequencies: &'a [usize],
    skips: RangeInclusive<usize>,
    limit: usize,
    progress: Progress<'a>,
}

impl Job<'_> {
    /// The skips at which a term this long fits in the text.
    fn skips_for(&self, len: usize) -> RangeInclusive<usize> {
        *self.skips.start().max(&1)
            ..=(self.text.len().saturating_sub(1) / (len - 1)).min(*self.skips.end())
    }
}

impl Search {
    /// Searches on all cores. The results are in the order of the terms.
    pub fn run(&self, text: &Letters, progress: Progress<'_>) -> Vec<Found> {
        self.run_on(text, &text.ids, self.limit, progress)
    }

    /// Searches the letters of `text` in the order `ids`.
    fn run_on(
        &self,
        text: &Letters,
        ids: &[u16],
        limit: usize,
        progress: Progress<'_>,
    ) -> Vec<Found> {
        let job = Job {
            text: ids,
            frequencies: &text.frequencies,
            skips: self.skips.clone(),
            limit,
            progress,
        };
        let spelt: Vec<Option<Vec<u16>>> = self.terms.iter().map(|term| text.spell(term)).collect();
        let possible: Vec<&[u16]> = spelt.iter().flatten().map(Vec::as_slice).collect();
        let by_stride = strided::cost(&job, &possible)
            .is_some_and(|cost| cost < anchored::cost(&job, &possible));
        let mut tallies = if by_stride {
            strided::search(&job, &possible)
        } else {
            anchored::search(&job, &possible)
        }
        .into_iter();
        spelt
            .iter()
            .map(|term| {
                term.as_ref().and_then(|_| tallies.next()).unwrap_or(Tally::new(0)).into_found()
            })
            .collect()
    }
}
