//! Choosing a place in the key for each character or word of a message.
//!
//! One pass notes where the wanted symbols stand. A place is turned into an address only when it
//! is drawn, so a short message costs little more than that pass.

use std::borrow::Cow;

use ottendorf_parse::{Format, Key, Level, Numbers, Span, Strategy, characters, one_line};
use rand::RngExt;
use rand::rngs::StdRng;
use rustc_hash::FxHashMap;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::{Counter, each_unit};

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
struct Pool {
    symbol: String,
    /// Offsets not yet drawn: those that every reader finds, then the others.
    unused: [Vec<u32>; 2],
    /// The addresses drawn so far.
    drawn: Vec<Numbers>,
}

#[derive(Default)]
struct Pools {
    pools: Vec<Pool>,
    /// For each wanted symbol in lower case, the pools of its spellings.
    spellings: FxHashMap<String, Vec<usize>>,
}

impl Pools {
    /// The pool for a text found in the key, if it is wanted.
    fn of(&mut self, text: &str) -> Option<usize> {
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

    /// Notes every place of every wanted symbol. `fragile` is sorted.
    fn fill(&mut self, format: &Format, key: Key<'_>, fragile: &[Span]) {
        let mut fragile = fragile.iter().peekable();
        let mut add = |pools: &mut Self, pool: Option<usize>, place: Span| {
            let Some(pool) = pool else { return };
            while fragile.next_if(|stretch| stretch.end <= place.start).is_some() {}
            let tier = usize::from(fragile.peek().is_some_and(|stretch| stretch.start < place.end));
            pools.pools[pool].unused[tier].push(place.start as u32);
        };
        let (numbered, smallest) =
            (&format.levels[..format.arity()], &format.levels[format.levels.len() - 1]);
        let ascii: [Option<usize>; 128] =
            std::array::from_fn(|byte| self.of(char::from(byte as u8).encode_utf8(&mut [0; 4])));
        let pool_of = |pools: &mut Self, text: &str| {
            if let &[byte] = text.as_bytes() { ascii[usize::from(byte)] } else { pools.of(text) }
        };
        if !numbered[numbered.len() - 1].is_character() {
            return each_unit(numbered, key, &mut |unit| {
                let initial =
                    || smallest.unit(unit.of(key.text)).map(|(first, _)| first.moved(unit.start));
                if let Some(place) =
                    if numbered.len() < format.levels.len() { initial() } else { Some(unit) }
                {
                    let pool = pool_of(self, place.of(key.text));
                    add(self, pool, place);
                }
            });
        }
        // Whether a character has an address is left until it is drawn.
        let (bytes, mut at) = (&key.text.as_bytes()[..key.scope.end], key.scope.start);
        while at < bytes.len() {
            let alone =
                (bytes[at] | bytes.get(at + 1).unwrap_or(&0)).is_ascii() && bytes[at] != b'\r';
            let (len, pool) = match alone {
                true => (1, ascii[usize::from(bytes[at])]),
                false => characters(&key.text[at..bytes.len()])
                    .next()
                    .map_or((1, None), |(_, c)| (c.len(), pool_of(self, c))),
            };
            add(self, pool, Span::sized(at, len));
            at += len;
        }
    }
}

/// The stretches of the key whose addresses depend on how hyphens and apostrophes are counted:
/// from the first one inside a word to the end of the unit that words are counted in.
fn fragile_stretches(format: &Format, key: Key<'_>) -> Vec<Span> {
    let mut stretches = Vec::new();
    if let Some(depth) = format
        .levels
        .iter()
        .position(Level::is_word)
        .filter(|_| format.strategy == Strategy::Random)
    {
        each_unit(&format.levels[..depth], key, &mut |parent| {
            stretches.extend(
                Level::joints(key.within(parent)).next().map(|joint| Span::new(joint, parent.end)),
            );
        });
    }
    stretches
}

pub(super) struct Places<'p, 'a> {
    format: &'p Format,
    counter: &'p mut Counter<'a>,
    rng: &'p mut StdRng,
    pools: Pools,
    /// For each symbol of the messages, the pools to draw from, best first.
    choices: FxHashMap<&'p str, Vec<usize>>,
    /// How many codes the message has so far.
    codes: usize,
    latest: Option<Numbers>,
}

impl<'p, 'a> Places<'p, 'a> {
    pub fn new(
        format: &'p Format,
        counter: &'p mut Counter<'a>,
        symbols: impl Iterator<Item = &'p str>,
        rng: &'p mut StdRng,
    ) -> Self {
        let space = format.space().is_none().then_some(" ");
        let mut choices = FxHashMap::default();
        symbols.chain(space).for_each(|symbol| _ = choices.entry(symbol).or_insert_with(Vec::new));
        let mut pools = Pools {
            pools: Vec::new(),
            spellings: choices.keys().map(|symbol| (folded(symbol), Vec::new())).collect(),
        };
        pools.fill(format, counter.key(), &fragile_stretches(format, counter.key()));
        for (symbol, choice) in &mut choices {
            let is_exact = |&pool: &usize| pools.pools[pool].symbol == composed(symbol);
            *choice = pools.spellings[&folded(symbol)]
                .iter()
                .copied()
                .filter(|pool| is_exact(pool) || !format.exact_case)
                .collect();
            choice.sort_by_key(|pool| !is_exact(pool));
        }
        Self { format, counter, rng, pools, choices, codes: 0, latest: None }
    }

    pub fn start_message(&mut self) {
        self.codes = 0;
    }

    /// The code for the place at `offset`, if it has one that can be written.
    fn address(format: &Format, counter: &mut Counter<'_>, offset: u32) -> Option<Numbers> {
        let (numbers, place) = counter.address(offset as usize)?;
        let writable = format.numbering.relative || format.can_write(&numbers);
        (place.start == offset as usize && writable && format.numbering.pinned(&numbers).is_none())
            .then_some(numbers)
    }

    fn draw_from(&mut self, pool: usize) -> Option<Numbers> {
        let Pool { unused, drawn, .. } = &mut self.pools.pools[pool];
        let mut address = |offset| Self::address(self.format, self.counter, offset);
        match self.format.strategy {
            Strategy::Random => {
                for tier in unused {
                    while !tier.is_empty() {
                        if let Some(numbers) =
                            address(tier.swap_remove(self.rng.random_range(0..tier.len())))
                        {
                            drawn.push(numbers.clone());
                            return Some(numbers);
                        }
                    }
                }
                (!drawn.is_empty()).then(|| drawn[self.rng.random_range(0..drawn.len())].clone())
            }
            Strategy::First => {
                drawn.extend(std::mem::take(&mut unused[0]).into_iter().find_map(address));
                drawn.first().cloned()
            }
            Strategy::Halving => {
                drawn.extend(std::mem::take(&mut unused[0]).into_iter().filter_map(address));
                let mut k = self.codes + 1;
                while k > drawn.len() {
                    k /= 2;
                }
                drawn.get(k.checked_sub(1)?).cloned()
            }
        }
    }

    /// A code that gives `symbol`, or failing that the same letters in another case.
    pub fn draw(&mut self, symbol: &str) -> Option<Numbers> {
        let mut tried = 0;
        let numbers = loop {
            let Some(&pool) = self.choices.get(symbol).and_then(|pools| pools.get(tried)) else {
                let pins = &self.format.numbering.pins;
                break pins.iter().find(|(_, text)| folded(text) == folded(symbol))?.0.clone();
            };
            if let Some(numbers) = self.draw_from(pool) {
                break numbers;
            }
            tried += 1;
        };
        self.codes += 1;
        self.latest = Some(numbers.clone());
        Some(numbers)
    }

    /// A code that gives a space: one that just misses, where a miss is a space, or else a space
    /// of the key.
    pub fn space(&mut self) -> Option<Numbers> {
        if self.format.output.miss.as_deref() == Some(" ") {
            let mut numbers =
                self.latest.clone().unwrap_or_else(|| self.format.numbering.base.as_slice().into());
            let last = numbers.len() - 1;
            numbers[last] = i64::from(u32::MAX);
            if let Err(miss) = self.counter.find(&numbers) {
                let past = miss.count as i64 + self.format.numbering.base[last];
                for number in [past + self.rng.random_range(0..3), past, 0] {
                    numbers[last] = number;
                    if self.format.can_write(&numbers) && self.counter.find(&numbers).is_err() {
                        return Some(numbers);
                    }
                }
            }
        }
        self.draw(" ")
    }
}
