//! Counting the run levels 64 bytes at a time.
//!
//! A chunk becomes bit masks, one bit a byte, and a few additions turn those into the places where
//! units start. The parsers in `runs` are the definition; property tests hold this equal to them.

use fearless_simd::{Level as Cpu, dispatch, prelude::*, u8x16, u8x64};

use super::{Run, Skip};
use crate::class::{ASCII, Classes};

/// Classes, with their ASCII members as a table that a byte shuffle can read: entry `low` has
/// bit `high` set when the byte `high << 4 | low` is a member.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Set {
    pub classes: Classes,
    nibbles: [u8; 16],
}

impl Set {
    pub const fn new(classes: Classes) -> Self {
        let (mut nibbles, mut byte) = ([0; 16], 0);
        while byte < 128 {
            nibbles[byte & 15] |= (classes.meets(ASCII[byte]) as u8) << (byte >> 4);
            byte += 1;
        }
        Self { classes, nibbles }
    }
}

/// What a chunk holds. A character's class is on its first byte.
#[derive(Clone, Copy)]
struct Masks {
    members: [u64; 2],
    /// Marks, and the later bytes of every character.
    attached: u64,
    fusing: bool,
    cr: u64,
    lf: u64,
}

/// Finds what comes next after some bytes, from one chunk into the following one.
struct After(u64);

impl After {
    /// For each of `seeds`, the first later place that is not in `through`.
    #[inline(always)]
    fn next(&mut self, seeds: u64, through: u64) -> u64 {
        let from = seeds << 1 | self.0;
        let (sum, overflow) = (from & through).overflowing_add(through);
        self.0 = seeds >> 63 | u64::from(overflow);
        (sum | from) & !through
    }
}

/// As [`Level::skip`](super::Level::skip), or `None` if characters that fuse are in the way.
#[inline]
pub(super) fn skip(run: &Run, text: &str, units: usize, bytes: usize) -> Option<Skip> {
    dispatch!(Cpu::new(), simd => skip_run(simd, run, text, (units, bytes), |_, _| {}))
}

/// For a run of words: gives `visit` the offsets at which they start, a batch at a time.
pub(super) fn word_starts(run: &Run, text: &str, visit: &mut dyn FnMut(&[usize])) {
    let mut starts = Vec::with_capacity(1024);
    let each_chunk = |base: usize, mut bits: u64| {
        while bits != 0 {
            starts.push(base + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
        if starts.len() > 900 {
            visit(&starts);
            starts.clear();
        }
    };
    dispatch!(Cpu::new(), simd => skip_run(simd, run, text, (usize::MAX, usize::MAX), each_chunk));
    visit(&starts);
}

#[inline(always)]
fn skip_run<S: Simd>(
    simd: S,
    run: &Run,
    text: &str,
    limits: (usize, usize),
    mut visit: impl FnMut(usize, u64),
) -> Option<Skip> {
    const VISIBLE: Set = Set::new(Classes::VISIBLE);
    let (mut after_cr, mut first, mut second) = (After(0), After(0), After(0));
    // The LF of a CRLF is neither a character nor a line ending of its own.
    macro_rules! paired_lf {
        ($masks:ident) => {
            $masks.lf & after_cr.next($masks.cr, 0)
        };
    }
    macro_rules! scan {
        ($sets:expr, $masks:ident => $starts:expr) => {
            scan(
                simd,
                text,
                $sets,
                limits,
                &mut visit,
                #[inline(always)]
                |$masks: Masks| $starts,
            )
        };
    }
    match run {
        Run::Char(set) if set.classes.meets(Classes::BREAK) => {
            scan!([set, set], m => (!m.fusing).then_some(m.members[0] & !paired_lf!(m)))
        }
        Run::Char(set) => scan!([set, set], m => (!m.fusing).then_some(m.members[0])),
        Run::Word { letters, joiners } if joiners.classes == Classes::NONE => {
            scan!([letters, letters], m => Some(m.members[0] & !first.next(m.members[0], m.attached)))
        }
        Run::Word { letters, joiners } => scan!([letters, joiners], m => {
            let after_letter = first.next(m.members[0], m.attached);
            let after_joiner = second.next(m.members[1] & after_letter, m.attached);
            Some(m.members[0] & !after_letter & !after_joiner)
        }),
        Run::Line => {
            first = After(1);
            scan!([&VISIBLE; 2], m => {
                let paired = paired_lf!(m);
                Some(first.next((m.cr | m.lf) & !paired, paired))
            })
        }
        Run::FilledLine => {
            first = After(1);
            let skip = scan!([&VISIBLE; 2], m => Some(first.next(m.cr | m.lf, !m.members[0])));
            skip.map(|skip| back_to_line_start(text, skip))
        }
        Run::Paragraph => {
            second = After(1);
            let skip = scan!([&VISIBLE; 2], m => {
                let (breaks, unseen) = ((m.cr | m.lf) & !paired_lf!(m), !m.members[0]);
                let blank_line_ends = breaks & first.next(breaks, unseen & !breaks);
                Some(second.next(blank_line_ends, unseen))
            });
            skip.map(|skip| back_to_line_start(text, skip))
        }
    }
}

/// Filled lines and paragraphs are found by their first visible character.
fn back_to_line_start(text: &str, skip: Skip) -> Skip {
    if skip.bytes == text.len() {
        return skip;
    }
    let ending = memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..skip.bytes]);
    Skip { bytes: ending.map_or(0, |at| at + 1), ..skip }
}

#[inline(always)]
fn scan<S: Simd>(
    simd: S,
    text: &str,
    sets: [&Set; 2],
    (mut units, bytes): (usize, usize),
    visit: &mut impl FnMut(usize, u64),
    mut starts_in: impl FnMut(Masks) -> Option<u64>,
) -> Option<Skip> {
    const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];
    let bits = u8x64::block_splat(u8x16::load_array(simd, BITS));
    let tables = [
        u8x64::block_splat(u8x16::load_array(simd, sets[0].nibbles)),
        u8x64::block_splat(u8x16::load_array(simd, sets[1].nibbles)),
    ];
    let (mut count, mut base) = (0, 0);
    while base < text.len() {
        let rest = &text.as_bytes()[base..];
        let (chunk, inside) = match rest.first_chunk() {
            Some(chunk) => (u8x64::load_array_ref(simd, chunk), !0),
            None => {
                let mut padded = [b' '; 64];
                padded[..rest.len()].copy_from_slice(rest);
                (u8x64::load_array(simd, padded), (1u64 << rest.len()) - 1)
            }
        };
        let (low, high) = (chunk & 15, bits.swizzle_dyn_within_blocks(chunk >> 4));
        let ascii = Masks {
            members: [
                (tables[0].swizzle_dyn_within_blocks(low) & high).simd_ne(0).to_bitmask(),
                (tables[1].swizzle_dyn_within_blocks(low) & high).simd_ne(0).to_bitmask(),
            ],
            attached: 0,
            fusing: false,
            cr: chunk.simd_eq(b'\r').to_bitmask(),
            lf: chunk.simd_eq(b'\n').to_bitmask(),
        };
        // Two calls, so that the first is compiled knowing that nothing is attached.
        let starts = match chunk.simd_ge(0x80).to_bitmask() {
            0 => starts_in(ascii),
            wide => {
                let leads = chunk.simd_ge(0xc0).to_bitmask();
                starts_in(with_wide(
                    Masks { attached: wide & !leads, ..ascii },
                    leads,
                    text,
                    base,
                    sets,
                ))
            }
        };
        let starts = starts? & inside;
        visit(base, starts);
        if base >= bytes {
            units = units.min(count.max(1));
        }
        let found = starts.count_ones() as usize;
        if count + found > units {
            return Some(Skip { units, bytes: base + nth_bit(starts, (units - count) as u32) });
        }
        count += found;
        base += 64;
    }
    Some(Skip { units: count, bytes: text.len() })
}

/// Adds the characters outside ASCII, which start at the bits of `leads`.
#[inline(always)]
fn with_wide(mut masks: Masks, mut leads: u64, text: &str, base: usize, sets: [&Set; 2]) -> Masks {
    while leads != 0 {
        let bit = leads.trailing_zeros();
        let class = text[base + bit as usize..].chars().next().map_or(Classes::NONE, Classes::of);
        masks.members[0] |= u64::from(class.meets(sets[0].classes)) << bit;
        masks.members[1] |= u64::from(class.meets(sets[1].classes)) << bit;
        masks.attached |= u64::from(class.meets(Classes::MARK)) << bit;
        masks.fusing |= class.meets(Classes::FUSING);
        leads &= leads - 1;
    }
    masks
}

/// The place of the set bit that has `n` set bits below it.
#[inline(always)]
fn nth_bit(bits: u64, mut n: u32) -> usize {
    let mut at = 0;
    for width in [32, 16, 8, 4, 2, 1] {
        let below = (bits >> at & ((1 << width) - 1)).count_ones();
        let higher = u32::from(n >= below);
        n -= below * higher;
        at += width * higher;
    }
    at as usize
}
