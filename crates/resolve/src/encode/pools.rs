//! Where the symbols of a message stand in the key.
//!
//! For a random choice among characters, the key is read a stretch at a time, in a random order
//! and only as far as is needed. A short message then costs little more than counting the key.

use std::borrow::Cow;

use ottendorf_parse::{Format, Key, Level, Numbers, Span, Strategy, characters, one_line};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::each_unit;

/// The bytes in a stretch, and how many stretches are read before anything is drawn.
const STRETCH: usize = 1024;
const FIRST_STRETCHES: usize = 128;

fn composed(text: &str) -> Cow<'_, str> {
    match one_line(text) {
        text if text.is_ascii() || is_nfc(&text) => text,
        text => text.nfc().collect::<String>().into(),
    }
}

pub(super) fn folded(text: &str) -> String {
    composed(text).to_lowercase()
}

/// The places of one exact symbol.
#[derive(Default)]
pub(super) struct Pool {
    symbol: String,
    /// Offsets not yet drawn: those that every reader finds, then the others.
    pub unused: [Vec<u32>; 2],
    /// The addresses drawn so far.
    pub drawn: Vec<Numbers>,
}

pub(super) struct Pools<'a> {
    key: Key<'a>,
    pub pools: Vec<Pool>,
    /// For each wanted symbol in lower case, the pools of its spellings.
    spellings: FxHashMap<String, Vec<usize>>,
    ascii: [Option<usize>; 128],
    /// The stretches whose addresses depend on how hyphens and apostrophes are counted, in order.
    fragile: Vec<Span>,
    unread: Vec<Span>,
}

/// From the first hyphen or apostrophe inside a word to the end of the unit that words are
/// counted in.
fn fragile_stretches(format: &Format, key: Key<'_>) -> Vec<Span> {
    let mut stretches = Vec::new();
    if let Some(depth) = format
        .levels
        .iter()
        .position(Level::is_word)
        .filter(|_| format.strategy == Strategy::Random)
    {
        let mut joints = Level::joints(key).peekable();
        each_unit(&format.levels[..depth], key, &mut |parent| {
            while joints.next_if(|&joint| joint < parent.start).is_some() {}
            stretches.extend(
                joints
                    .next_if(|&joint| joint < parent.end)
                    .map(|joint| Span::new(joint, parent.end)),
            );
        });
    }
    stretches
}

/// The key in stretches that each end before a space, where no character is cut in two.
fn stretches(key: Key<'_>) -> impl Iterator<Item = Span> {
    let (bytes, end) = (key.text.as_bytes(), key.scope.end);
    let from = move |start: usize| {
        let least = end.min(start + STRETCH);
        (start < end).then(|| {
            Span::new(
                start,
                bytes[least..end]
                    .iter()
                    .position(|&byte| byte == b' ')
                    .map_or(end, |at| least + at),
            )
        })
    };
    std::iter::successors(from(key.scope.start), move |last| from(last.end))
}

impl<'a> Pools<'a> {
    pub fn new<'s>(
        format: &Format,
        key: Key<'a>,
        symbols: impl Iterator<Item = &'s str>,
        rng: &mut StdRng,
    ) -> Self {
        let spellings = symbols.map(|symbol| (folded(symbol), Vec::new())).collect();
        let mut pools = Self {
            key,
            pools: Vec::new(),
            spellings,
            ascii: [None; 128],
            fragile: fragile_stretches(format, key),
            unread: Vec::new(),
        };
        pools.ascii =
            std::array::from_fn(|byte| pools.of(char::from(byte as u8).encode_utf8(&mut [0; 4])));
        let (numbered, initial) = format.levels.split_at(format.arity());
        if !numbered[numbered.len() - 1].is_character() {
            each_unit(numbered, key, &mut |unit| {
                let first =
                    |level: &Level| Some(level.unit(unit.of(key.text))?.0.moved(unit.start));
                initial
                    .first()
                    .map_or(Some(unit), first)
                    .into_iter()
                    .for_each(|place| pools.note(place));
            });
        } else if format.strategy == Strategy::Random {
            pools.unread = stretches(key).collect();
            pools.unread.shuffle(rng);
            (0..FIRST_STRETCHES).for_each(|_| _ = pools.read_more());
        } else {
            pools.read(key.scope);
        }
        pools
    }

    /// The pool for a text, if it is wanted in some case.
    pub fn of(&mut self, text: &str) -> Option<usize> {
        let text = composed(text);
        let lower = if text.chars().any(char::is_uppercase) {
            text.to_lowercase().into()
        } else {
            Cow::from(&*text)
        };
        let spellings = self.spellings.get_mut(&*lower)?;
        spellings.iter().copied().find(|&pool| self.pools[pool].symbol == text).or_else(|| {
            spellings.push(self.pools.len());
            self.pools.push(Pool { symbol: text.into_owned(), ..Pool::default() });
            spellings.last().copied()
        })
    }

    /// The pools of a symbol in every case that has been met.
    pub fn spellings(&self, symbol: &str) -> Vec<usize> {
        self.spellings.get(&folded(symbol)).cloned().unwrap_or_default()
    }

    #[inline]
    fn note(&mut self, place: Span) {
        let text = place.of(self.key.text);
        let pool = if let &[byte] = text.as_bytes() {
            self.ascii[usize::from(byte)]
        } else {
            self.of(text)
        };
        let next = self.fragile.partition_point(|stretch| stretch.end <= place.start);
        self.add(pool, place, next);
    }

    /// Adds a place, given the first fragile stretch that does not end before it.
    #[inline]
    fn add(&mut self, pool: Option<usize>, place: Span, next_fragile: usize) {
        if let Some(pool) = pool {
            let tier =
                self.fragile.get(next_fragile).is_some_and(|stretch| stretch.start < place.end);
            self.pools[pool].unused[usize::from(tier)].push(place.start as u32);
        }
    }

    /// Notes the characters of a stretch. Whether one has an address is left until it is drawn.
    fn read(&mut self, stretch: Span) {
        let (text, mut at) = (&self.key.text[..stretch.end], stretch.start);
        let (bytes, mut next) =
            (text.as_bytes(), self.fragile.partition_point(|fragile| fragile.end <= at));
        while at < bytes.len() {
            let alone =
                (bytes[at] | bytes.get(at + 1).unwrap_or(&0)).is_ascii() && bytes[at] != b'\r';
            let (len, pool) = match alone {
                true => (1, self.ascii[usize::from(bytes[at])]),
                false => {
                    characters(&text[at..]).next().map_or((1, None), |(_, c)| (c.len(), self.of(c)))
                }
            };
            while self.fragile.get(next).is_some_and(|fragile| fragile.end <= at) {
                next += 1;
            }
            self.add(pool, Span::sized(at, len), next);
            at += len;
        }
    }

    /// Reads another stretch. Returns whether there was one.
    pub fn read_more(&mut self) -> bool {
        self.unread.pop().map(|stretch| self.read(stretch)).is_some()
    }
}
