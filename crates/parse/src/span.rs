//! Byte ranges in a text.

/// A range of bytes. Both ends are on character boundaries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
}

impl Span {
    /// The bytes from `start` up to `end`.
    #[inline]
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The empty span at `offset`.
    #[inline]
    pub const fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    /// The `len` bytes from `start`.
    #[inline]
    pub const fn sized(start: usize, len: usize) -> Self {
        Self::new(start, start + len)
    }

    /// Where `part`, which must be a slice of `whole`, stands in it.
    #[inline]
    pub fn locate(whole: &str, part: &str) -> Self {
        Self::sized(nom::Offset::offset(whole, part), part.len())
    }

    /// The number of bytes.
    #[inline]
    pub const fn len(self) -> usize {
        self.end - self.start
    }

    /// Whether the span has no bytes.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// The part of `text` that the span covers.
    #[inline]
    pub fn of(self, text: &str) -> &str {
        &text[self.start..self.end]
    }

    /// From this span's start to the end of `last`.
    #[inline]
    pub const fn to(self, last: Self) -> Self {
        Self::new(self.start, last.end)
    }

    /// The same span, `by` bytes later.
    #[inline]
    pub const fn moved(self, by: usize) -> Self {
        Self::new(self.start + by, self.end + by)
    }

    /// The span without the white space at its ends.
    #[inline]
    pub fn trimmed(self, text: &str) -> Self {
        Self::locate(text, self.of(text).trim_end().trim_start())
    }
}
