//! How closely terms meet, when the text is written in rows around a cylinder.

use super::{Found, Hit, Search};

/// The closest meeting of some terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Meeting {
    /// One hit for each term.
    pub hits: Vec<Hit>,
    /// The letters in a row.
    pub width: usize,
    /// The squared lengths of the skips, and of the gaps between the hits. Smaller is closer.
    pub score: u64,
}

impl Meeting {
    /// The most terms in a meeting.
    pub const MOST_TERMS: usize = 20;
    /// How many of each term's hits are tried.
    pub const MOST_HITS: usize = 100;
}

/// The squared length of a gap of so many letters, in rows of `width`.
fn squared(gap: usize, width: usize) -> u64 {
    let (rows, columns, width) = ((gap / width) as u64, (gap % width) as u64, width as u64);
    let (down, across) =
        if 2 * columns <= width { (rows, columns) } else { (rows + 1, width - columns) };
    down.saturating_mul(down).saturating_add(across * across)
}

impl Search {
    /// The closest meeting among the hits that were kept, if every term has one.
    ///
    /// Each hit in turn is the centre, at the widths that make its skip one to ten rows. Every
    /// other term adds its hit that is closest to the centre.
    pub fn meet(&self, found: &[Found]) -> Option<Meeting> {
        let hits = |term: usize| found[term].hits.iter().copied().take(Meeting::MOST_HITS);
        let places = |term: usize, hit: Hit| hit.places(self.terms[term].letters().len());
        let around = |centre_term: usize, centre: Hit, width: usize| {
            let own = |hit: Hit| squared(hit.skip.unsigned_abs(), width);
            let closest = |term: usize| {
                let gap = |hit| {
                    places(term, hit)
                        .flat_map(|a| {
                            places(centre_term, centre).map(move |b| squared(a.abs_diff(b), width))
                        })
                        .min()
                };
                if term == centre_term {
                    Some((own(centre), centre))
                } else {
                    hits(term)
                        .map(|hit| (own(hit).saturating_add(gap(hit).unwrap_or(0)), hit))
                        .min()
                }
            };
            let chosen: Vec<(u64, Hit)> = (0..found.len()).map(closest).collect::<Option<_>>()?;
            let score = chosen.iter().fold(0u64, |sum, (score, _)| sum.saturating_add(*score));
            Some(Meeting { hits: chosen.into_iter().map(|(_, hit)| hit).collect(), width, score })
        };
        let centres = (0..found.len()).flat_map(|term| hits(term).map(move |hit| (term, hit)));
        let widths = |hit: Hit| {
            (1..=10).map(move |rows| ((2 * hit.skip.unsigned_abs() + rows) / (2 * rows)).max(1))
        };
        centres
            .flat_map(|(term, hit)| widths(hit).filter_map(move |width| around(term, hit, width)))
            .min_by_key(|meeting| meeting.score)
    }
}
