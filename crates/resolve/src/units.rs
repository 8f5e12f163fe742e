//! The units of one level in one stretch of a key, indexed only as far as they are asked for.

use ottendorf_parse::{Key, Level, Span};
use rustc_hash::FxHashMap;

/// Text up to this long is simply read again each time. Longer text gets an index.
pub(crate) const LONG: usize = 4096;

/// After this many lookups, the units of a short text are worth listing.
const OFTEN: usize = 2000;

/// A place from which the level's parser can go on, and how many units come before it.
#[derive(Clone, Copy, Default)]
struct Checkpoint {
    units: u32,
    bytes: u32,
}

/// A [`Section`](ottendorf_parse::Section) in half the room.
#[derive(Clone, Copy)]
struct Entry {
    number: u32,
    start: u32,
    end: u32,
}

/// The units of one level in a key of at most [`Key::MAX_LEN`] bytes.
///
/// Each lookup takes bounded time once the index has passed its place, whatever the order of the
/// lookups and however long the units are.
pub struct Units<'a> {
    level: &'a Level,
    key: Key<'a>,
    /// One for each block read so far. The last of all is at the end of the key.
    checkpoints: Vec<Checkpoint>,
    /// The units that take long to parse.
    long: FxHashMap<u32, Span>,
    /// The units of a short key that is asked often, and how often it has been asked.
    listed: Vec<Span>,
    asked: usize,
    sections: Vec<Entry>,
    /// The sections' places in order of number, unless they are in that order already.
    by_number: Vec<u32>,
}

impl<'a> Units<'a> {
    /// Starts counting `level` in `key`.
    #[inline]
    pub fn new(level: &'a Level, key: Key<'a>) -> Self {
        let mut units = Self {
            level,
            key,
            checkpoints: Vec::new(),
            long: FxHashMap::default(),
            listed: Vec::new(),
            asked: 0,
            sections: Vec::new(),
            by_number: Vec::new(),
        };
        if level.has_sections() {
            units.list_sections();
        }
        units
    }

    fn list_sections(&mut self) {
        let sections = self.level.sections(self.key);
        self.sections = sections
            .iter()
            .map(|s| Entry { number: s.number, start: s.span.start as u32, end: s.span.end as u32 })
            .collect();
        if !self.sections.is_sorted_by_key(|entry| entry.number) {
            self.by_number = (0..self.sections.len() as u32).collect();
            self.by_number.sort_by_key(|&at| self.sections[at as usize].number);
        }
    }

    /// The last checkpoint for which `before` holds, after reading as far as one for which it
    /// does not.
    #[inline]
    fn checkpoint(&mut self, before: impl Fn(&Checkpoint) -> bool) -> Checkpoint {
        let text = self.key.as_str();
        if text.len() <= LONG {
            return Checkpoint::default();
        }
        let mut last = self.checkpoints.last().copied().unwrap_or_default();
        while before(&last) && (last.bytes as usize) < text.len() {
            let skip = self.level.skip(&text[last.bytes as usize..], usize::MAX, self.block());
            last = Checkpoint {
                units: last.units + skip.units as u32,
                bytes: last.bytes + skip.bytes as u32,
            };
            self.checkpoints.push(last);
        }
        self.checkpoints
            .partition_point(before)
            .checked_sub(1)
            .map_or_else(Checkpoint::default, |at| self.checkpoints[at])
    }

    /// The bytes between checkpoints. Eight bytes for each 512 keep the index under 2% a level.
    #[inline]
    fn block(&self) -> usize {
        if self.level.counts_blocks() {
            (self.key.scope.len() / 4096).clamp(512, 2048)
        } else {
            512
        }
    }

    /// The unit with `n` units before it.
    #[inline]
    pub fn get(&mut self, n: usize) -> Option<Span> {
        if self.level.has_sections() {
            return self
                .sections
                .get(n)
                .map(|entry| Span::new(entry.start as usize, entry.end as usize));
        }
        self.asked += 1;
        if self.asked > OFTEN && self.key.scope.len() <= LONG {
            if self.listed.is_empty() {
                self.listed = self.level.units(self.key).collect();
            }
            return self.listed.get(n).copied();
        }
        let n = u32::try_from(n).ok()?;
        if !self.long.is_empty()
            && let Some(&known) = self.long.get(&n)
        {
            return Some(known);
        }
        let from = self.checkpoint(|checkpoint| checkpoint.units <= n);
        let text = &self.key.as_str()[from.bytes as usize..];
        let skip = self.level.skip(text, (n - from.units) as usize, usize::MAX);
        let (unit, read) = self.level.unit(&text[skip.bytes..])?;
        let unit = unit.moved(self.key.scope.start + from.bytes as usize + skip.bytes);
        if skip.bytes + read > LONG {
            self.long.insert(n, unit);
        }
        Some(unit)
    }

    /// How many units there are.
    pub fn count(&mut self) -> usize {
        if self.level.has_sections() {
            return self.sections.len();
        }
        let from = self.checkpoint(|_| true);
        from.units as usize
            + self
                .level
                .skip(&self.key.as_str()[from.bytes as usize..], usize::MAX, usize::MAX)
                .units
    }

    /// The number that the key gives the unit at place `n`, if it numbers this level's units.
    #[inline]
    pub fn number(&self, n: usize) -> Option<i64> {
        self.sections.get(n).map(|entry| entry.number.into())
    }

    /// The places of the sections that have this number.
    pub fn numbered(&self, number: i64) -> impl Iterator<Item = usize> {
        let place = |rank: usize| self.by_number.get(rank).map_or(rank, |&at| at as usize);
        let below = |entry: &Entry| i64::from(entry.number) < number;
        let first = match self.by_number.is_empty() {
            true => self.sections.partition_point(below),
            false => self.by_number.partition_point(|&at| below(&self.sections[at as usize])),
        };
        (first..self.sections.len())
            .map(place)
            .take_while(move |&at| self.number(at) == Some(number))
    }

    /// The unit that holds the byte at `offset`, and how many units come before it.
    pub fn holding(&mut self, offset: usize) -> Option<(usize, Span)> {
        let started = if self.level.has_sections() {
            self.sections.partition_point(|entry| entry.start as usize <= offset)
        } else {
            let (text, offset) = (self.key.as_str(), offset.checked_sub(self.key.scope.start)?);
            let from = self.checkpoint(|checkpoint| checkpoint.bytes as usize <= offset);
            // No unit starts further than this from its checkpoint.
            let end = text.ceil_char_boundary((offset + 1).min(from.bytes as usize + LONG));
            from.units as usize
                + self.level.skip(&text[from.bytes as usize..end], usize::MAX, usize::MAX).units
        };
        // Cutting the text short can add or hide a unit at the cut.
        let mut n = started.saturating_sub(1);
        let mut unit = self.get(n);
        while n > 0 && unit.is_none_or(|unit| unit.start > offset) {
            n -= 1;
            unit = self.get(n);
        }
        while unit?.end <= offset {
            n += 1;
            unit = self.get(n);
        }
        unit.filter(|unit| unit.start <= offset).map(|unit| (n, unit))
    }

    /// The bytes that the index takes.
    pub fn index_size(&self) -> usize {
        size_of::<Self>()
            + self.checkpoints.capacity() * size_of::<Checkpoint>()
            + self.long.capacity() * size_of::<(u32, Span)>()
            + self.listed.capacity() * size_of::<Span>()
            + self.sections.capacity() * size_of::<Entry>()
            + self.by_number.capacity() * size_of::<u32>()
    }

    pub(crate) fn level(&self) -> &'a Level {
        self.level
    }

    pub(crate) fn scope(&self) -> Span {
        self.key.scope
    }
}
