//! A key: the text that codes point into, and the marks that its file gave it.

use crate::lexical::without_final_line_ending;
use crate::{Origin, Span};

/// The start of a page that the key's file declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PageMark {
    /// The byte that the page starts at.
    pub offset: usize,
    /// The page's number. Front matter with no Arabic number has none.
    pub number: Option<u32>,
}

/// What a PDF or an EPUB knows about its text, in order of place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// Where pages start.
    pub pages: Vec<PageMark>,
    /// Where the entries of the table of contents point.
    pub chapters: Vec<usize>,
}

/// The text that codes point into.
#[derive(Clone, Copy, Debug)]
pub struct Key<'a> {
    /// The whole text that the key stands in. Spans count from its start.
    pub text: &'a str,
    /// The part of the text that is counted.
    pub scope: Span,
    /// Which text that is.
    pub origin: Origin,
    /// The marks that the key's file gave it.
    pub marks: &'a Marks,
}

impl<'a> Key<'a> {
    /// The largest key, in bytes. Indexes hold 32-bit offsets.
    pub const MAX_LEN: usize = u32::MAX as usize;

    /// A key of its own. One line ending at its end is not part of it.
    pub fn new(text: &'a str) -> Self {
        let scope = Span::new(0, without_final_line_ending(text).len());
        Self { origin: Origin::Key, ..Self::in_input(text, scope) }
    }

    /// A key that stands at `scope` in an input.
    #[inline]
    pub fn in_input(text: &'a str, scope: Span) -> Self {
        static NONE: Marks = Marks { pages: Vec::new(), chapters: Vec::new() };
        Self { text, scope, origin: Origin::Input, marks: &NONE }
    }

    /// The same key with its file's marks.
    #[must_use]
    pub fn with_marks(self, marks: &'a Marks) -> Self {
        Self { marks, ..self }
    }

    /// A part of the key, as a key.
    #[must_use]
    #[inline]
    pub fn within(self, scope: Span) -> Self {
        Self { scope, ..self }
    }

    /// The text that is counted.
    #[inline]
    pub fn as_str(&self) -> &'a str {
        self.scope.of(self.text)
    }
}
