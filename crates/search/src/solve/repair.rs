//! Finding miscounts: shifts that are constant over ranges of one level's numbers.
//!
//! Each distinct number is scored at each shift with the other pieces held. The best path through
//! that table, charged for every change of shift, is taken; and so on until it settles.

use ottendorf_parse::{Numbers, Shift};
use ottendorf_resolve::Counter;

use super::codes::staleness;
use super::judge::Judge;

/// The largest shift either way.
const REACH: i64 = 20;
const SHIFTS: usize = 2 * REACH as usize + 1;
const UNSHIFTED: usize = REACH as usize;
/// How many pieces on each side a change of one piece bears on.
const WINDOW: usize = 3;
const MOST_ROUNDS: usize = 12;

pub(super) struct Repair {
    pub shifts: Vec<Shift>,
    /// What the codes give once shifted.
    pub symbols: Vec<u16>,
    /// Their staleness once shifted.
    pub stale: Vec<bool>,
    /// The nats that it takes to say what the shifts are.
    pub cost: f32,
}

/// The best shifts for the numbers of the level at `depth`.
pub(super) fn repair(
    counter: &mut Counter<'_>,
    codes: &[Numbers],
    depth: usize,
    judge: Judge<'_>,
) -> Repair {
    let mut numbers: Vec<i64> = codes.iter().map(|code| code[depth]).collect();
    numbers.sort_unstable();
    numbers.dedup();
    let ranks: Vec<usize> =
        codes.iter().map(|code| numbers.partition_point(|&number| number < code[depth])).collect();
    let (text, mut buffer) = (counter.key().text, String::new());
    let moved = |code: &Numbers, shift: usize| {
        let mut moved = code.clone();
        moved[depth] += if code[depth] < 0 { 0 } else { shift as i64 - REACH };
        moved
    };
    let mut shifted = |code: &Numbers, shift: usize| {
        // A number that counts from the end stays, and no other may come to.
        let moved = moved(code, shift);
        let place =
            (moved[depth] >= 0 || code[depth] < 0).then(|| counter.find(&moved).ok()).flatten();
        judge.symbol(place.map(|place| place.of(text)), &mut buffer)
    };
    let options: Vec<[u16; SHIFTS]> =
        codes.iter().map(|code| std::array::from_fn(|shift| shifted(code, shift))).collect();
    let under = |path: &[usize]| -> Vec<u16> {
        options.iter().zip(&ranks).map(|(options, &rank)| options[path[rank]]).collect()
    };
    let change = ((SHIFTS * numbers.len()) as f32).ln().max(8.0) + 1.0;
    let changes = |path: &[usize]| {
        [UNSHIFTED].iter().chain(path).zip(path).filter(|(before, shift)| before != shift).count()
            as f32
    };
    let worth = |path: &[usize]| judge.gain(&under(path)) - change * changes(path);
    let mut path = vec![UNSHIFTED; numbers.len()];
    for _ in 0..MOST_ROUNDS {
        let (mut symbols, mut gains) = (under(&path), vec![[0.0f32; SHIFTS]; numbers.len()]);
        for (at, options) in options.iter().enumerate() {
            let (held, window) =
                (symbols[at], at.saturating_sub(WINDOW)..(at + WINDOW + 1).min(symbols.len()));
            for (gain, &option) in gains[ranks[at]].iter_mut().zip(options) {
                symbols[at] = option;
                *gain += judge.gain(&symbols[window.clone()]);
            }
            symbols[at] = held;
        }
        let next = best_path(&gains, change);
        if worth(&next) <= worth(&path) {
            break;
        }
        path = next;
    }
    let steps: Vec<(i64, usize)> = numbers
        .iter()
        .copied()
        .zip(path.iter().copied())
        .filter(|&(number, _)| number >= 0)
        .collect();
    let runs: Vec<(i64, i64)> =
        steps.chunk_by(|a, b| a.1 == b.1).map(|run| (run[0].0, run[0].1 as i64 - REACH)).collect();
    let shift = |(at, &(from, by)): (usize, &(i64, i64))| Shift {
        level: depth,
        from,
        to: runs.get(at + 1).map(|next| next.0 - 1),
        by,
    };
    Repair {
        shifts: runs.iter().enumerate().map(shift).filter(|shift| shift.by != 0).collect(),
        symbols: under(&path),
        stale: staleness(
            &codes
                .iter()
                .zip(&ranks)
                .map(|(code, &rank)| moved(code, path[rank]))
                .collect::<Vec<_>>(),
        ),
        cost: change * changes(&path),
    }
}

/// Viterbi's algorithm: the shift for each number that gains most, starting unshifted.
fn best_path(gains: &[[f32; SHIFTS]], change: f32) -> Vec<usize> {
    let leader = |totals: &[f32; SHIFTS]| {
        (0..SHIFTS).max_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(UNSHIFTED)
    };
    let mut totals: [f32; SHIFTS] =
        std::array::from_fn(|shift| if shift == UNSHIFTED { 0.0 } else { f32::MIN });
    let mut came_from: Vec<[usize; SHIFTS]> = Vec::with_capacity(gains.len());
    for gains in gains {
        let (best, before) = (leader(&totals), totals);
        came_from.push(std::array::from_fn(|shift| {
            let (from, total) = if before[shift] >= before[best] - change {
                (shift, before[shift])
            } else {
                (best, before[best] - change)
            };
            totals[shift] = total + gains[shift];
            from
        }));
    }
    let mut path: Vec<usize> = came_from
        .iter()
        .rev()
        .scan(leader(&totals), |shift, from| Some(std::mem::replace(shift, from[*shift])))
        .collect();
    path.reverse();
    path
}
