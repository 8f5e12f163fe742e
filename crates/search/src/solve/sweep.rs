//! Trying every starting unit for codes of one number.
//!
//! The key becomes a strip of one symbol a unit. Code `n` from start `s` reads symbol `s + n`,
//! which is contiguous in `s`, so a rough score of letter pairs is taken for 64 starts at once.
//! Only the starts that stand out get the full model.

use fearless_simd::{Level as Cpu, dispatch, prelude::*, u8x64, u16x32};
use ottendorf_parse::{Format, Key, Level, Span, one_line};

use super::codes::Codes;
use super::judge::{Alphabet, Gives, Judge, MISSED};
use super::letter_model::{NO_CONTEXT, SPACE};
use super::word_model::WordModel;

/// The codes that a start is scored on.
const SAMPLE: usize = 128;
/// The pairs of whole words that the rough score looks at.
const WORD_PAIRS: usize = 32;
/// How many standard deviations above the mean a rough score must be.
const STANDS_OUT: f32 = 2.2;
/// How many starts are kept, and again how many of those that spell the crib.
const KEPT: usize = 2;
/// The starts scored at a time.
const BLOCK: usize = 1 << 14;

pub(super) struct Sweep<'a> {
    judge: Judge<'a>,
    /// A symbol for each unit, and then misses as far as any code can reach.
    strip: Vec<u16>,
    pub units: usize,
    /// For each code, how many units from the start it points.
    reaches: Vec<usize>,
    /// The reaches of neighbouring codes.
    pairs: Vec<(usize, usize)>,
}

impl<'a> Sweep<'a> {
    pub fn new(format: &Format, key: Key<'_>, codes: &Codes, judge: Judge<'a>) -> Self {
        let mut strip = strip(format, key, judge);
        let (units, numbering) = (strip.len(), &format.numbering);
        let reach = |number: i64| {
            usize::try_from(numbering.corrected(0, number) - numbering.base[0])
                .map_or(units, |reach| reach.min(units))
        };
        let reaches: Vec<usize> = codes.numbers.iter().map(|code| reach(code[0])).collect();
        let fresh = reaches
            .windows(2)
            .zip(&codes.stale[1..])
            .filter(|&(pair, stale)| !stale && !pair.contains(&units));
        let pairs = fresh.map(|(pair, _)| (pair[0], pair[1])).take(SAMPLE).collect();
        strip.resize(units + reaches.iter().copied().max().unwrap_or(0) + 64, MISSED);
        Self { judge, strip, units, reaches, pairs }
    }

    /// The symbols that the codes give from a start.
    pub fn symbols(&self, start: usize) -> impl Iterator<Item = u16> {
        self.reaches.iter().map(move |reach| self.strip[start + reach])
    }

    /// The most promising starts, and the best of those that spell `crib`.
    pub fn best_starts(&self, crib: &[u16]) -> Vec<usize> {
        let (mut best, mut cribbed) = (Best::default(), Best::default());
        let classes = if let Judge::Letters(alphabet, gives) = self.judge {
            Some(Classes::new(alphabet, gives, &self.strip))
        } else {
            None
        };
        let mut scores = vec![0; BLOCK];
        for first in (0..self.units).step_by(BLOCK) {
            let scores = &mut scores[..(self.units - first).min(BLOCK).next_multiple_of(64)];
            match (&classes, self.judge) {
                (Some(classes), _) => {
                    dispatch!(Cpu::new(), simd => classes.score(simd, &self.pairs, first, scores))
                }
                (None, Judge::Words(model)) => self.score_words(model, first, scores),
                (None, Judge::Letters(..)) => {}
            }
            let scores = &scores[..(self.units - first).min(BLOCK)];
            let bar = bar(scores);
            scores
                .iter()
                .zip(first..)
                .filter(|&(&score, _)| score > bar)
                .for_each(|(_, start)| best.offer(self, start));
        }
        self.spelling(crib).for_each(|start| cribbed.offer(self, start));
        best.starts.into_iter().chain(cribbed.starts).map(|(_, start)| start).collect()
    }

    fn score_words(&self, model: &WordModel, first: usize, scores: &mut [u16]) {
        scores.fill(1 << 15);
        for &(a, b) in self.pairs.iter().take(WORD_PAIRS) {
            for (score, (&a, &b)) in
                scores.iter_mut().zip(self.strip[first + a..].iter().zip(&self.strip[first + b..]))
            {
                *score = score.wrapping_add_signed(model.gain(a, b).into());
            }
        }
    }

    /// The starts from which some neighbouring codes give `crib`.
    fn spelling(&self, crib: &[u16]) -> impl Iterator<Item = usize> {
        let (strip, count) = (&self.strip[..self.units], |&at: &usize| {
            self.strip.iter().take(1 << 16).filter(|&&symbol| symbol == crib[at]).count()
        });
        let rarest = (0..crib.len()).min_by_key(count);
        let anchors = rarest.into_iter().flat_map(move |rarest| {
            (0..strip.len())
                .filter(move |&unit| strip[unit] == crib[rarest])
                .map(move |unit| (rarest, unit))
        });
        anchors.flat_map(move |(rarest, unit)| {
            self.reaches[..self.reaches.len().min(2 * SAMPLE)].windows(crib.len()).filter_map(
                move |reaches| {
                    unit.checked_sub(reaches[rarest]).filter(|start| {
                        reaches
                            .iter()
                            .zip(crib)
                            .all(|(reach, &symbol)| self.strip[start + reach] == symbol)
                    })
                },
            )
        })
    }
}

/// A symbol for each unit of the format's first level.
fn strip(format: &Format, key: Key<'_>, judge: Judge<'_>) -> Vec<u16> {
    let (mut buffer, level, initial) = (String::new(), &format.levels[0], format.levels.get(1));
    if level.is_character() && key.as_str().is_ascii() {
        // Each byte is a character, so the level need only be asked about each byte once.
        let symbols: [Option<u16>; 128] = std::array::from_fn(|byte| {
            let text = char::from(byte as u8).to_string();
            level.unit(&text).map(|_| judge.symbol(Some(&text), &mut buffer))
        });
        return one_line(key.as_str())
            .bytes()
            .filter_map(|byte| symbols[usize::from(byte)])
            .collect();
    }
    let mut symbol = |unit: Span| {
        let text = unit.of(key.text);
        let first = |level: &Level| Some(level.unit(text)?.0.of(text));
        let opens_with_letter = text.as_bytes().first().is_some_and(u8::is_ascii_alphabetic);
        judge.symbol(initial.filter(|_| !opens_with_letter).map_or(Some(text), first), &mut buffer)
    };
    if initial.is_none() || !level.is_word() {
        return level.units(key).map(symbol).collect();
    }
    // The initial of a word that starts with a letter needs no parsing.
    let mut strip = Vec::with_capacity(key.scope.len() / 5);
    level.each_start(key, |start| {
        let word = || Some(level.unit(&key.text[start..key.scope.end])?.0.moved(start));
        let is_plain = key.text.as_bytes()[start].is_ascii_alphabetic();
        strip.extend(if is_plain { Some(Span::sized(start, 1)) } else { word() }.map(&mut symbol));
    });
    strip
}

/// The rough score that a start must beat. In a short key, every start is worth the full model.
fn bar(scores: &[u16]) -> u16 {
    let sample = || scores.iter().step_by(7).map(|&score| f32::from(score));
    let mean = sample().sum::<f32>() / sample().count() as f32;
    let variance =
        sample().map(|score| (score - mean).powi(2)).sum::<f32>() / sample().count() as f32;
    if scores.len() < 2048 { 0 } else { (mean + STANDS_OUT * variance.sqrt()) as u16 }
}

#[derive(Default)]
struct Best {
    starts: Vec<(f32, usize)>,
    symbols: Vec<u16>,
}

impl Best {
    fn offer(&mut self, sweep: &Sweep<'_>, start: usize) {
        self.symbols.clear();
        self.symbols.extend(sweep.symbols(start).take(SAMPLE));
        let gain = sweep.judge.gain(&self.symbols);
        let rank = self.starts.partition_point(|&(better, _)| better >= gain);
        if rank < KEPT && self.starts.iter().all(|&(_, known)| known != start) {
            self.starts.insert(rank, (gain, start));
            self.starts.truncate(KEPT);
        }
    }
}

/// The strip in sixteen classes, and a four-bit score for each pair of classes.
struct Classes {
    strip: Vec<u8>,
    scores: [[u8; 64]; 4],
}

impl Classes {
    fn new(alphabet: &Alphabet<'_>, gives: Gives, strip: &[u16]) -> Self {
        let (model, shares) = (alphabet.model, alphabet.pool(gives).shares);
        let chance = |letters: &[u8]| {
            let mut context = NO_CONTEXT;
            (-letters.iter().map(|&letter| model.cost(&mut context, letter)).sum::<f32>()).exp()
        };
        // The commonest letters have a class each. The rest share one, and non-letters another.
        let mut letters: Vec<u8> = (0..model.size() as u8).collect();
        letters.sort_by(|&a, &b| chance(&[b]).total_cmp(&chance(&[a])));
        let mut class_of = [15u8; SPACE as usize + 1];
        letters
            .iter()
            .zip(0u8..)
            .for_each(|(&letter, rank)| class_of[usize::from(letter)] = rank.min(14));
        let (mut language, mut random) = ([0.0f32; 256], [0.0f32; 256]);
        for (&a, &b) in letters.iter().flat_map(|a| letters.iter().map(move |b| (a, b))) {
            let pair = usize::from(class_of[usize::from(a)] << 4 | class_of[usize::from(b)]);
            language[pair] += chance(&[a, b]);
            random[pair] += chance(&[a]) * shares[usize::from(b)];
        }
        let score = |pair: usize| {
            if random[pair] > 0.0 {
                (9.5 + 3.0 * (language[pair] / random[pair]).ln()).clamp(0.0, 15.0) as u8
            } else {
                8
            }
        };
        Self {
            strip: strip
                .iter()
                .map(|&symbol| class_of[usize::from(symbol.min(SPACE.into()))])
                .collect(),
            scores: std::array::from_fn(|quarter| {
                std::array::from_fn(|at| score(64 * quarter + at))
            }),
        }
    }

    #[inline(always)]
    fn score<S: Simd>(&self, simd: S, pairs: &[(usize, usize)], first: usize, scores: &mut [u16]) {
        let table = |quarter: usize| u8x64::load_array(simd, self.scores[quarter]);
        let tables = [table(0), table(1), table(2), table(3)];
        for (scores, start) in scores.chunks_exact_mut(64).zip((first..).step_by(64)) {
            let (mut low, mut high) = (u16x32::splat(simd, 1), u16x32::splat(simd, 1));
            // Sixteen scores of four bits fit in a byte.
            for pairs in pairs.chunks(16) {
                let mut sum = u8x64::splat(simd, 0);
                for &(a, b) in pairs {
                    let pair = u8x64::from_slice(simd, &self.strip[start + a..][..64]) << 4
                        | u8x64::from_slice(simd, &self.strip[start + b..][..64]);
                    let halves = (
                        tables[0].concat_swizzle_dyn(tables[1], pair & 127),
                        tables[2].concat_swizzle_dyn(tables[3], pair & 127),
                    );
                    sum += pair.simd_lt(128).select(halves.0, halves.1);
                }
                let wide = simd.widen_u8x64(sum);
                (low, high) = (low + wide.0, high + wide.1);
            }
            low.store_slice(&mut scores[..32]);
            high.store_slice(&mut scores[32..]);
        }
    }
}
