//! How much likelier each word is after another than anywhere, learnt from a text.

use rustc_hash::{FxHashMap, FxHashSet};

/// The commonest words have symbols of their own; symbol 0 is any other word.
const SYMBOLS: usize = 1024;
/// The gains are kept in this many steps to the nat.
const STEPS: f32 = 16.0;
/// A model is trained on at most this many bytes.
const TRAINING: usize = 4 << 20;
/// How many of a reading's words each of its pairs is compared with.
const PEERS: usize = 100;
/// What is taken from the count of each pair that was seen, for the pairs that were not.
const DISCOUNT: f32 = 0.8;

pub(super) struct WordModel {
    symbols: FxHashMap<String, u16>,
    gains: Vec<i8>,
}

/// A word in lower case, without the punctuation around it.
fn plain<'a>(word: &str, buffer: &'a mut String) -> &'a str {
    buffer.clear();
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    if word.is_ascii() {
        buffer.push_str(word);
        buffer.make_ascii_lowercase();
    } else {
        buffer.extend(word.chars().flat_map(char::to_lowercase));
    }
    buffer
}

impl WordModel {
    pub fn trained(text: &str) -> Self {
        let (mut ids, mut counts, mut buffer) =
            (FxHashMap::<String, u32>::default(), Vec::<u32>::new(), String::new());
        let words = text[..text.floor_char_boundary(TRAINING)]
            .split(|c: char| c.is_whitespace() || c == '—')
            .filter(|word| word.contains(char::is_alphabetic));
        let id_of = |word| {
            let word = plain(word, &mut buffer);
            let id = ids.get(word).copied().unwrap_or_else(|| {
                counts.push(0);
                *ids.entry(word.to_owned()).or_insert(counts.len() as u32 - 1)
            });
            counts[id as usize] += 1;
            id
        };
        let sequence: Vec<u32> = words.map(id_of).collect();
        // A word seen once says nothing about what follows it.
        let mut common: Vec<usize> = (0..counts.len()).filter(|&id| counts[id] > 1).collect();
        common.sort_by_key(|&id| std::cmp::Reverse(counts[id]));
        let mut symbol_of = vec![0u16; counts.len()];
        common.iter().zip(1..SYMBOLS as u16).for_each(|(&id, symbol)| symbol_of[id] = symbol);
        let sequence: Vec<usize> =
            sequence.iter().map(|&id| symbol_of[id as usize].into()).collect();
        let symbols = ids
            .into_iter()
            .map(|(word, id)| (word, symbol_of[id as usize]))
            .filter(|&(_, symbol)| symbol > 0)
            .collect();
        Self { symbols, gains: gains(&sequence) }
    }

    pub fn symbol(&self, word: &str, buffer: &mut String) -> u16 {
        self.symbols.get(plain(word, buffer)).copied().unwrap_or(0)
    }

    /// The log of how much likelier `second` is after `first` than anywhere, in [`STEPS`].
    #[inline]
    pub fn gain(&self, first: u16, second: u16) -> i8 {
        self.gains[usize::from(first) % SYMBOLS * SYMBOLS + usize::from(second) % SYMBOLS]
    }

    /// The same in nats.
    #[inline]
    pub fn nats(&self, first: u16, second: u16) -> f32 {
        f32::from(self.gain(first, second)) / STEPS
    }

    /// The log ratio of a reading, from the pairs that end where `counts` holds.
    ///
    /// Words from one stretch of a book go together in any order, so a pair counts once, and only
    /// as far as it beats the same word followed by the reading's other words.
    pub fn evidence(&self, symbols: &[u16], missed: u16, counts: impl Fn(usize) -> bool) -> f32 {
        let mut seen = FxHashSet::default();
        let pairs = symbols
            .windows(2)
            .zip(1..)
            .filter(|&(pair, at)| counts(at) && !pair.contains(&missed) && seen.insert(pair));
        let weigh = |(pair, at): (&[u16], usize)| {
            let others = symbols
                .iter()
                .enumerate()
                .take(PEERS)
                .filter(|&(other, &symbol)| other != at && symbol != missed);
            let (sum, count) = others.fold((0.0, 0.0), |(sum, count), (_, &other)| {
                (sum + self.nats(pair[0], other).exp(), count + 1.0)
            });
            self.nats(pair[0], pair[1]) - f32::max(sum / count, 1.0).ln()
        };
        pairs.map(weigh).sum()
    }
}

/// The table of gains, by absolute discounting.
fn gains(sequence: &[usize]) -> Vec<i8> {
    let (mut alone, mut pairs) = (vec![0f32; SYMBOLS], vec![0u32; SYMBOLS * SYMBOLS]);
    sequence.iter().for_each(|&symbol| alone[symbol] += 1.0 / sequence.len() as f32);
    sequence.windows(2).for_each(|pair| pairs[pair[0] * SYMBOLS + pair[1]] += 1);
    let mut gains = vec![0; SYMBOLS * SYMBOLS];
    for (counts, gains) in pairs.chunks(SYMBOLS).zip(gains.chunks_mut(SYMBOLS)) {
        let total = counts.iter().sum::<u32>() as f32;
        if total > 0.0 {
            let spare = DISCOUNT * counts.iter().filter(|&&count| count > 0).count() as f32 / total;
            let in_steps = |ratio: f32| (ratio.ln() * STEPS).floor() as i8;
            gains.fill(in_steps(spare));
            for (second, &count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
                gains[second] = in_steps((count as f32 - DISCOUNT) / total / alone[second] + spare);
            }
        }
    }
    gains
}
