//! Searching for one term at a time, hundreds of skips an instruction.
//!
//! Each place of the term's rarest letter is an anchor. A letter `j` steps from the anchor at `p`
//! must stand at `p + j·d`. Its places are kept as bits, in one row for each residue modulo `j`,
//! so that neighbouring bits answer neighbouring skips `d`. ANDing a few letters' rows leaves few
//! skips, and only those are read from the text.

use fearless_simd::{Level as Cpu, dispatch, prelude::*};
use rayon::prelude::*;

use super::{Hit, Job, Tally};

/// The most letters that get rows.
const MOST_ROWS: usize = 6;
/// Rows are added until no more than this share of skips survives them.
const SURVIVORS: f64 = 4e-5;
/// Words after each row, so that the widest vector can be read at its last bit.
const PADDING: usize = 10;
/// The anchors in one piece of parallel work.
const BATCH: usize = 1024;

/// The places of one letter, as seen from `step` letters of the term away.
struct Rows {
    step: isize,
    words: Vec<u64>,
    row_bits: usize,
    last_place: usize,
}

impl Rows {
    fn new(step: isize, places: &[u32], text_len: usize) -> Self {
        let row_bits = (text_len / step.unsigned_abs() / 64 + PADDING) * 64;
        let mut rows = Self {
            step,
            words: vec![0; row_bits / 64 * step.unsigned_abs()],
            row_bits,
            last_place: text_len - 1,
        };
        for &place in places {
            let bit = rows.bit(place as usize);
            rows.words[bit / 64] |= 1 << (bit % 64);
        }
        rows
    }

    /// The bit for a place. The place `step · d` further on has the bit `d` further on.
    #[inline(always)]
    fn bit(&self, place: usize) -> usize {
        let (place, step) = (
            (if self.step > 0 { place } else { self.last_place - place }) as u32,
            self.step.unsigned_abs() as u32,
        );
        (place % step) as usize * self.row_bits + (place / step) as usize
    }
}

/// How one term is searched.
struct Plan<'a> {
    job: &'a Job<'a>,
    /// The letters of the term before its anchor, and after it.
    before: usize,
    after: usize,
    rows: Vec<Rows>,
    /// The letters that have no rows, with their steps from the anchor.
    others: Vec<(isize, u16)>,
}

/// The positions in a term, rarest letter first.
fn by_rarity(job: &Job<'_>, term: &[u16]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..term.len()).collect();
    order.sort_by_key(|&at| job.frequencies[usize::from(term[at])]);
    order
}

fn term_cost(job: &Job<'_>, term: &[u16]) -> f64 {
    let anchors =
        term.iter().map(|&letter| job.frequencies[usize::from(letter)]).min().unwrap_or(0);
    anchors as f64 * (25.0 + job.skips_for(term.len()).count() as f64 / 150.0)
        + job.text.len() as f64 * 0.4
}

/// Roughly the nanoseconds that [`search`] takes.
pub(super) fn cost(job: &Job<'_>, terms: &[&[u16]]) -> f64 {
    terms.iter().map(|term| term_cost(job, term)).sum()
}

pub(super) fn search(job: &Job<'_>, terms: &[&[u16]]) -> Vec<Tally> {
    let mut places: Vec<Option<Vec<u32>>> = vec![None; job.frequencies.len()];
    for &letter in terms.iter().copied().flatten() {
        places[usize::from(letter)]
            .get_or_insert_with(|| Vec::with_capacity(job.frequencies[usize::from(letter)]));
    }
    for (place, &letter) in job.text.iter().enumerate() {
        places[usize::from(letter)].iter_mut().for_each(|places| places.push(place as u32));
    }
    let (places, whole) = (
        |letter: u16| places[usize::from(letter)].as_deref().unwrap_or_default(),
        cost(job, terms),
    );
    let search_term = |term: &&[u16]| {
        let order = by_rarity(job, term);
        let (anchors, mut surviving) = (places(term[order[0]]), 1.0);
        let mut plan = Plan {
            job,
            before: order[0],
            after: term.len() - 1 - order[0],
            rows: Vec::new(),
            others: Vec::new(),
        };
        for (step, letter) in
            order[1..].iter().map(|&at| (at as isize - order[0] as isize, term[at]))
        {
            if surviving > SURVIVORS && plan.rows.len() < MOST_ROWS {
                plan.rows.push(Rows::new(step, places(letter), job.text.len()));
                surviving *= places(letter).len() as f64 / job.text.len() as f64;
            } else {
                plan.others.push((step, letter));
            }
        }
        let share = term_cost(job, term) / whole / anchors.len() as f64;
        let batches = anchors.par_chunks(BATCH).fold(
            || Tally::new(job.limit),
            |mut tally, batch| {
                dispatch!(Cpu::new(), simd => plan.batch(simd, batch, &mut tally));
                (job.progress)(share * batch.len() as f64);
                tally
            },
        );
        batches.reduce(|| Tally::new(job.limit), Tally::merged)
    };
    terms.par_iter().map(search_term).collect()
}

impl Plan<'_> {
    #[inline(always)]
    fn batch<S: Simd>(&self, simd: S, anchors: &[u32], tally: &mut Tally) {
        match self.rows.len() {
            1 => self.anchors::<S, 1>(simd, anchors, tally),
            2 => self.anchors::<S, 2>(simd, anchors, tally),
            3 => self.anchors::<S, 3>(simd, anchors, tally),
            4 => self.anchors::<S, 4>(simd, anchors, tally),
            5 => self.anchors::<S, 5>(simd, anchors, tally),
            _ => self.anchors::<S, MOST_ROWS>(simd, anchors, tally),
        }
    }

    #[inline(always)]
    fn anchors<S: Simd, const ROWS: usize>(&self, simd: S, anchors: &[u32], tally: &mut Tally) {
        let (least, most) = self.job.skips_for(self.before + self.after + 1).into_inner();
        for &anchor in anchors {
            let (anchor, rest) = (anchor as usize, self.job.text.len() - 1 - anchor as usize);
            let room =
                |space: usize, letters: usize| space.checked_div(letters).unwrap_or(usize::MAX);
            let forwards = most.min(room(anchor, self.before)).min(room(rest, self.after));
            let backwards = most.min(room(rest, self.before)).min(room(anchor, self.after));
            let origins: [usize; ROWS] = std::array::from_fn(|row| self.rows[row].bit(anchor));
            for (sign, most) in [(1, forwards), (-1, backwards)] {
                // When the rows cover the whole term, the hits that are not kept need only counting.
                let listed =
                    if self.others.is_empty() { most.min(tally.wanted_skip()) } else { most };
                for (from, to, list) in
                    [(least, listed, true), (least.max(listed + 1), most, false)]
                {
                    if from <= to {
                        let first = if sign > 0 { from as isize } else { -(to as isize) };
                        self.stretch(simd, (anchor, origins), first, to - from + 1, list, tally);
                    }
                }
            }
        }
    }

    /// Tries `count` skips from `first` up, at one anchor.
    #[inline(always)]
    fn stretch<S: Simd, const ROWS: usize>(
        &self,
        simd: S,
        (anchor, origins): (usize, [usize; ROWS]),
        first: isize,
        count: usize,
        list: bool,
        tally: &mut Tally,
    ) {
        let lanes = S::u64s::LEN;
        let words = count.div_ceil(64 * lanes) * lanes;
        let rows: [(&[u64], u32); ROWS] = std::array::from_fn(|row| {
            let bit = origins[row].wrapping_add_signed(first);
            (&self.rows[row].words[bit / 64..][..words + 1], (bit % 64) as u32)
        });
        let mut counted = S::u64s::splat(simd, 0);
        for at in (0..words).step_by(lanes) {
            let mut skips = S::u64s::splat(simd, !0);
            for (row, shift) in rows {
                let window = &row[at..at + lanes + 1];
                let (low, high) = (
                    S::u64s::from_slice(simd, &window[..lanes]),
                    S::u64s::from_slice(simd, &window[1..]),
                );
                skips &= low >> shift | high << 1 << (63 - shift);
            }
            if !list && at + lanes < words {
                counted += skips.count_ones();
            } else if skips.simd_ne(0).any_true() {
                self.survivors(
                    skips.as_slice(),
                    anchor,
                    first + 64 * at as isize,
                    count - 64 * at,
                    list,
                    tally,
                );
            }
        }
        tally.count += if list { 0 } else { counted.reduce_sum() };
    }

    /// Follows up the set bits among the first `count` of `words`, which stand for skips from `first`.
    #[inline(always)]
    fn survivors(
        &self,
        words: &[u64],
        anchor: usize,
        first: isize,
        count: usize,
        list: bool,
        tally: &mut Tally,
    ) {
        for (at, &word) in words.iter().enumerate().take(count.div_ceil(64)) {
            let mut word = word & (!0 >> (64 * (at + 1)).saturating_sub(count));
            tally.count += if list { 0 } else { word.count_ones().into() };
            while list && word != 0 {
                let skip = first + (64 * at) as isize + word.trailing_zeros() as isize;
                if self.others.iter().all(|&(step, letter)| {
                    self.job.text[anchor.wrapping_add_signed(step * skip)] == letter
                }) {
                    tally.add(Hit {
                        start: anchor.wrapping_add_signed(-skip * self.before as isize),
                        skip,
                    });
                }
                word &= word - 1;
            }
        }
    }
}
