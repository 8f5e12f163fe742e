//! The one lookup: an address in nested levels, to its place in the key and back.

use ottendorf_parse::{Diagnostic, Format, Key, Kind, Level, Numbers, Span};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::units::LONG;
use crate::{Miss, Units};

/// A key, counted as a format counts it.
///
/// ```
/// use ottendorf_resolve::{Counter, Format, Key};
///
/// let (format, text) = (Format::named("line.word")?, "gulls over the harbour\nboats at rest");
/// let mut counter = Counter::new(&format, Key::new(text));
/// assert_eq!(counter.find(&[2, -1]).map(|place| place.of(text)), Ok("rest"));
/// let miss = counter.find(&[2, 9]).unwrap_err();
/// assert_eq!((miss.depth, miss.count), (1, 3));
/// # Ok::<(), ottendorf_resolve::Report>(())
/// ```
pub struct Counter<'a> {
    format: &'a Format,
    key: Key<'a>,
    top: Units<'a>,
    /// The indexes of long units, by the depth of their parts and their own span.
    nested: FxHashMap<(usize, Span), Box<Units<'a>>>,
    path: SmallVec<[Span; 4]>,
}

impl<'a> Counter<'a> {
    /// Starts counting a key that has been through [`Format::cut`].
    #[inline]
    pub fn new(format: &'a Format, key: Key<'a>) -> Self {
        Self {
            format,
            key,
            top: Units::new(&format.levels[0], key),
            nested: FxHashMap::default(),
            path: SmallVec::new(),
        }
    }

    /// The key that is counted.
    pub fn key(&self) -> Key<'a> {
        self.key
    }

    /// Lends the units of the level at `depth` inside `parent`.
    #[inline]
    pub fn with_units<T>(
        &mut self,
        depth: usize,
        parent: Span,
        task: impl FnOnce(&mut Units<'a>) -> T,
    ) -> T {
        let (level, key) = (&self.format.levels[depth], self.key.within(parent));
        let mut short;
        task(match depth {
            0 => &mut self.top,
            _ if parent.len() > LONG => self
                .nested
                .entry((depth, parent))
                .or_insert_with(|| Box::new(Units::new(level, key))),
            _ => {
                short = Units::new(level, key);
                &mut short
            }
        })
    }

    /// The place that a code's written numbers name. Fewer numbers name a larger unit.
    #[inline]
    pub fn find(&mut self, numbers: &[i64]) -> Result<Span, Miss> {
        let numbering = &self.format.numbering;
        let depths = if numbers.len() < self.format.arity() {
            numbers.len()
        } else {
            self.format.levels.len()
        };
        self.path.clear();
        (0..depths).try_fold(self.key.scope, |parent, depth| {
            let number = numbers.get(depth).copied().unwrap_or_default();
            let unit =
                self.with_units(depth, parent, |units| units.pick(numbering, depth, number))?;
            self.path.push(unit);
            Ok(unit)
        })
    }

    /// The error to stop with, if the key has no units at all of a level such as `page`.
    pub fn missing_level(&mut self) -> Option<Diagnostic> {
        let first = self
            .top
            .number(0)
            .map(|number| self.top.written(&self.format.numbering, 0, 0).unwrap_or(number));
        let mut numbers = self.format.numbering.base.clone();
        numbers[0] = first.unwrap_or(numbers[0]);
        self.find(&numbers).err()?.missing_level(self.format, self.key)
    }

    /// The error to stop with, if the key prints every number of the first level more than once,
    /// so that no code can be written.
    pub(crate) fn all_repeated(&mut self) -> Option<Diagnostic> {
        let (format, first) = (self.format, self.top.number(0)?);
        if (0..self.top.count())
            .any(|place| self.top.written(&format.numbering, 0, place).is_some())
        {
            return None;
        }
        let message = format!("the key has each {} number more than once", format.levels[0].noun());
        let miss = self.top.pick(&format.numbering, 0, first).err()?;
        Some(miss.mark_key(
            Diagnostic::error(Kind::RepeatedNumber, message),
            format,
            self.key,
            &[first],
        ))
    }

    /// The units that the last [`Counter::find`] went through, from the largest.
    pub fn path(&self) -> &[Span] {
        &self.path
    }

    /// The numbers to write for the place that holds the byte at `offset`, and that place.
    pub fn address(&mut self, offset: usize) -> Option<(Numbers, Span)> {
        let (format, mut numbers) = (self.format, Numbers::new());
        let place = (0..format.levels.len()).try_fold(self.key.scope, |parent, depth| {
            self.with_units(depth, parent, |units| {
                if depth == format.arity() {
                    return units.get(0);
                }
                let (place, unit) = units.holding(offset)?;
                numbers.push(units.written(&format.numbering, depth, place)?);
                Some(unit)
            })
        })?;
        Some((numbers, place))
    }

    /// The bytes that the index takes.
    pub fn index_size(&self) -> usize {
        let table = self.nested.capacity() * size_of::<((usize, Span), Box<Units<'_>>)>();
        self.top.index_size()
            + table
            + self.nested.values().map(|units| units.index_size()).sum::<usize>()
    }
}

/// Visits every unit of the smallest of `levels`, in order. With no levels, that is the key.
pub fn each_unit(levels: &[Level], key: Key<'_>, visit: &mut impl FnMut(Span)) {
    match levels {
        [] => visit(key.scope),
        [last] => last.units(key).for_each(visit),
        [level, inner @ ..] => {
            level.units(key).for_each(|unit| each_unit(inner, key.within(unit), visit))
        }
    }
}
