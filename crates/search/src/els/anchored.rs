//! Searching for one term at a time, hundreds of skips an instruction.
//!
//! Each place of the term's rarest letter is an anchor. A letter `j` steps from the anchor at `p`
//! must stand at `p + j·d`. Its places are kept as bits, in one row for each residue modulo `j`,
//! so that neighbouring bits answer neighbouring skips `d`. ANDing a few letters' rows leaves few
//! skips, and only those are read from the text.

use fearless_simd::{Level as Cpu, dispatch, prelude::*, u8x64, u64x8};
use rayon::prelude::*;

use super::{Hit, Job, Tally};

/// The most letters that get rows.
const MOST_ROWS: usize = 6;
/// Rows are added until no more than this share of skips survives them.
const SURVIVORS: f64 = 4e-5;
/// Bytes after the rows, so that a whole vector can be read from their last bit.
const PADDING: usize = 65;
/// The anchors in one piece of parallel work.
const BATCH: usize = 1024;

/// The places of one letter, as seen from `step` letters of the term away.
struct Rows {
    step: isize,
    /// Eight copies of the rows, each moved down by one more bit, so that any bit starts a byte.
    bytes: Vec<u8>,
    row_bits: usize,
    last_place: usize,
}

impl Rows {
    fn new(step: isize, places: &[u32], text_len: usize) -> Self {
        let row_bits = (text_len / step.unsigned_abs() + 1).next_multiple_of(8);
        let len = (row_bits / 8 * step.unsigned_abs() + PADDING).next_multiple_of(8);
        let mut rows = Self { step, bytes: vec![0; 8 * len], row_bits, last_place: text_len - 1 };
        for &place in places {
            let bit = rows.bit(place as usize);
            rows.bytes[bit / 8] |= 1 << (bit % 8);
        }
        let (first, copies) = rows.bytes.split_at_mut(len);
        let (words, _) = first.as_chunks::<8>();
        for (copy, shift) in copies.chunks_mut(len).zip(1..) {
            for (word, (low, high)) in
                copy.as_chunks_mut().0.iter_mut().zip(words.iter().zip(&words[1..]))
            {
                *word = (u64::from_le_bytes(*low) >> shift
                    | u64::from_le_bytes(*high) << (64 - shift))
                    .to_le_bytes();
            }
        }
        rows
    }

    /// The bit for a place. The place `step · d` further on has the bit `d` further on.
    #[inline(always)]
    fn bit(&self, place: usize) -> usize {
        let place = (if self.step > 0 { place } else { self.last_place - place }) as u32;
        let step = self.step.unsigned_abs() as u32;
        (place % step) as usize * self.row_bits + (place / step) as usize
    }

    /// The bytes whose first bit is `bit`.
    #[inline(always)]
    fn starting_at(&self, bit: usize) -> &[u8] {
        &self.bytes[bit % 8 * (self.bytes.len() / 8) + bit / 8..]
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
        let room = |space: u32, letters: usize| {
            space.checked_div(letters as u32).map_or(most, |room| most.min(room as usize)) as isize
        };
        for &anchor in anchors {
            let rest = self.job.text.len() as u32 - 1 - anchor;
            let forwards = room(anchor, self.before).min(room(rest, self.after));
            let backwards = room(rest, self.before).min(room(anchor, self.after));
            let mut origins = [0; ROWS];
            for (origin, rows) in origins.iter_mut().zip(&self.rows) {
                *origin = rows.bit(anchor as usize);
            }
            // When the rows cover the whole term, the hits that are not kept need only counting.
            let listed = if self.others.is_empty() {
                most.min(tally.wanted_skip()).max(least - 1)
            } else {
                most
            } as isize;
            // A narrow gap between the two directions is quicker read through than stepped over.
            let gap = if least < 256 {
                (listed, listed + 1)
            } else {
                (-(least as isize), least as isize)
            };
            let stretches = [
                (-backwards, -listed - 1, false),
                (-listed, gap.0, true),
                (gap.1, listed, true),
                (listed + 1, forwards, false),
            ];
            for (from, to, list) in stretches {
                let (from, to) = (from.max(-backwards), to.min(forwards));
                if from <= to {
                    self.stretch(
                        simd,
                        (anchor as usize, origins),
                        from,
                        (to - from + 1) as usize,
                        list,
                        tally,
                    );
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
        let last = (count - 1) / 512;
        let mut rows: [&[[u8; 64]]; ROWS] = [&[]; ROWS];
        for (row, chunks) in rows.iter_mut().enumerate() {
            *chunks =
                &self.rows[row].starting_at(origins[row].wrapping_add_signed(first)).as_chunks().0
                    [..=last];
        }
        // The inner loops call nothing, so that the rows stay in registers.
        let mut at = 0;
        if !list {
            let mut counted = u64x8::splat(simd, 0);
            while at < last {
                counted += surviving(simd, &rows, at).count_ones();
                at += 1;
            }
            tally.count += counted.reduce_sum();
        }
        while at <= last {
            while at < last && !surviving(simd, &rows, at).simd_ne(0).any_true() {
                at += 1;
            }
            let skips = surviving(simd, &rows, at);
            self.survivors(skips, anchor, first + 512 * at as isize, count - 512 * at, list, tally);
            at += 1;
        }
    }

    /// Follows up the set bits among the first `count` of `skips`, which stand for those from `first`.
    #[inline(always)]
    fn survivors<S: Simd>(
        &self,
        skips: u64x8<S>,
        anchor: usize,
        first: isize,
        count: usize,
        list: bool,
        tally: &mut Tally,
    ) {
        let (words, mut filled) = (
            skips.to_array(),
            skips.simd_ne(0).to_bitmask() & ((1 << count.div_ceil(64).min(8)) - 1),
        );
        while filled != 0 {
            let at = filled.trailing_zeros() as usize;
            let mut word = u64::from_le(words[at]) & (!0 >> (64 * (at + 1)).saturating_sub(count));
            tally.count += if list { 0 } else { word.count_ones().into() };
            while list && word != 0 {
                let skip = first + (64 * at) as isize + word.trailing_zeros() as isize;
                let spelt = |&(step, letter): &(isize, u16)| {
                    self.job.text[anchor.wrapping_add_signed(step * skip)] == letter
                };
                if self.others.iter().all(spelt)
                    && skip.unsigned_abs() >= *self.job.skips.start().max(&1)
                {
                    tally.add(Hit {
                        start: anchor.wrapping_add_signed(-skip * self.before as isize),
                        skip,
                    });
                }
                word &= word - 1;
            }
            filled &= filled - 1;
        }
    }
}

/// The AND of the rows' 512 bits at `at`.
#[inline(always)]
fn surviving<S: Simd, const ROWS: usize>(
    simd: S,
    rows: &[&[[u8; 64]]; ROWS],
    at: usize,
) -> u64x8<S> {
    let mut skips = u8x64::splat(simd, !0);
    for row in rows {
        skips &= u8x64::load_array_ref(simd, &row[at]);
    }
    skips.bitcast()
}
