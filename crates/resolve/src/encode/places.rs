//! Choosing a place in the key for each character or word of a message.

use ottendorf_parse::{Format, Numbers, Strategy};
use rand::RngExt;
use rand::rngs::StdRng;
use rustc_hash::FxHashMap;

use super::pools::{Pools, folded};
use crate::Counter;

pub(super) struct Places<'p, 'a> {
    format: &'p Format,
    counter: &'p mut Counter<'a>,
    rng: &'p mut StdRng,
    pools: Pools<'a>,
    /// For each symbol of the messages, the pool of its exact spelling.
    exact: FxHashMap<&'p str, Option<usize>>,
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
        let mut exact = FxHashMap::default();
        symbols
            .chain(format.space().is_none().then_some(" "))
            .for_each(|symbol| _ = exact.insert(symbol, None));
        let mut pools = Pools::new(format, counter.key(), exact.keys().copied(), rng);
        exact.iter_mut().for_each(|(symbol, pool)| *pool = pools.of(symbol));
        Self { format, counter, rng, pools, exact, codes: 0, latest: None }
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

    fn draw_at_random(&mut self, pool: usize) -> Option<Numbers> {
        loop {
            while self.pools.pools[pool].unused[0].is_empty() && self.pools.read_more() {}
            let pool = &mut self.pools.pools[pool];
            let Some(tier) = pool.unused.iter_mut().find(|tier| !tier.is_empty()) else {
                return (!pool.drawn.is_empty())
                    .then(|| pool.drawn[self.rng.random_range(0..pool.drawn.len())].clone());
            };
            let offset = tier.swap_remove(self.rng.random_range(0..tier.len()));
            if let Some(numbers) = Self::address(self.format, self.counter, offset) {
                pool.drawn.push(numbers.clone());
                return Some(numbers);
            }
        }
    }

    fn draw_from(&mut self, pool: usize) -> Option<Numbers> {
        let most = match self.format.strategy {
            Strategy::Random => return self.draw_at_random(pool),
            Strategy::First => 1,
            Strategy::Halving => usize::MAX,
        };
        let pool = &mut self.pools.pools[pool];
        let places = std::mem::take(&mut pool.unused[0]).into_iter();
        pool.drawn.extend(
            places.filter_map(|offset| Self::address(self.format, self.counter, offset)).take(most),
        );
        let mut k = self.codes + 1;
        while k > pool.drawn.len() {
            k /= 2;
        }
        pool.drawn.get(k.checked_sub(1)?).cloned()
    }

    /// A code that gives `symbol`, or failing that the same letters in another case.
    pub fn draw(&mut self, symbol: &str) -> Option<Numbers> {
        let exact = self.exact.get(symbol).copied().flatten().and_then(|pool| self.draw_from(pool));
        let numbers = exact.or_else(|| {
            let pinned =
                self.format.numbering.pins.iter().find(|(_, text)| folded(text) == folded(symbol));
            let others =
                if self.format.exact_case { Vec::new() } else { self.pools.spellings(symbol) };
            others
                .into_iter()
                .find_map(|pool| self.draw_from(pool))
                .or_else(|| Some(pinned?.0.clone()))
        })?;
        self.codes += 1;
        self.latest = Some(numbers.clone());
        Some(numbers)
    }

    /// A code that gives a space: a pinned one, one that just misses, where a miss is a space, or else a space
    /// of the key.
    pub fn space(&mut self) -> Option<Numbers> {
        if let Some((code, _)) = self.format.numbering.pins.iter().find(|(_, text)| text == " ") {
            return Some(code.clone());
        }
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
