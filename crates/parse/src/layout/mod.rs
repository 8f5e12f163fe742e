//! Layouts: where the counts, the key and the codes of each case stand in an input.

mod cases;
mod doubt;
mod extent;
mod part;
mod write;

use smallvec::SmallVec;

use crate::lexical::{is_blank, line_text};
use crate::limits::spacing;
use crate::{Diagnostic, Format, Report, Span};
pub use cases::Cases;

/// How many of something a layout reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Amount {
    Fixed(usize),
    /// The value of the count with this index.
    Count(usize),
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Key,
    Codes,
    Skip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Lines,
    Words,
    Codes,
    /// Lines that are each a message of their own.
    Messages,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub role: Role,
    pub unit: Unit,
    pub amount: Amount,
    /// The line or word that closes the block.
    pub until: Option<String>,
    /// What an exact input has between words.
    pub between: String,
}

#[derive(Clone, Debug)]
pub(crate) enum Part {
    /// Counts on one line, by index.
    Counts(Vec<usize>),
    Block(Block),
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// The names of the counts.
    pub counts: Vec<String>,
    pub header: Vec<Part>,
    pub case: Vec<Part>,
    pub cases: Amount,
    pub end: Option<String>,
    /// Whether the key and the codes may share one line, with a space between them.
    pub one_line: bool,
}

impl Layout {
    pub fn block(&self, role: Role) -> Option<&Block> {
        self.header.iter().chain(&self.case).find_map(|part| match part {
            Part::Block(block) if block.role == role => Some(block),
            _ => None,
        })
    }

    pub fn repeats(&self) -> bool {
        self.cases != Amount::Fixed(1)
    }

    /// Whether an input holds several messages, each on one line.
    pub fn has_message_lines(&self) -> bool {
        self.block(Role::Codes).is_some_and(|codes| {
            codes.unit == Unit::Messages
                || (self.repeats() && (codes.unit, codes.amount) == (Unit::Lines, Amount::Fixed(1)))
        })
    }
}

/// How to read an input.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadAs {
    /// The key comes from elsewhere, so the input holds only messages.
    pub without_key: bool,
    /// Messages are plain text to encode, not codes.
    pub plain: bool,
    /// Weigh each count against what follows it, rather than trust it. This is for a second
    /// reading, once the first has found errors.
    pub doubt: bool,
    /// Warn of every departure from the format's exact layout and limits.
    pub check: bool,
}

/// One message of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    /// Its key, if that is in the input.
    pub key: Option<Span>,
    /// Its codes.
    pub codes: Span,
    /// Whether part of the key is missing, which has been reported and explains any miss.
    pub key_is_short: bool,
}

/// A count as it stands in the input.
#[derive(Clone, Copy, Debug, Default)]
struct Count {
    value: Option<usize>,
    span: Span,
}

/// What has been read so far. Doubting a count tries several of these side by side.
#[derive(Clone, Debug, Default)]
struct Progress {
    /// The end of the last thing read.
    at: usize,
    counts: SmallVec<[Count; 4]>,
    key: Option<Span>,
    codes: Option<Span>,
    /// How implausible this reading is.
    penalty: usize,
    /// Whether an error has been found, so that what follows from it is not reported.
    failed: bool,
    /// Whether that error is a wrong count, and whether the key is shorter than its count.
    miscounted: bool,
    key_is_short: bool,
    /// Whether some case's counts cut across its lines.
    irregular: bool,
    found: Report,
}

impl Progress {
    fn fail(&mut self, error: Diagnostic) {
        if !std::mem::replace(&mut self.failed, true) {
            self.found.push(error);
        }
    }
}

/// The parser of one input's parts.
#[derive(Clone, Copy)]
struct Reader<'a> {
    format: &'a Format,
    layout: &'a Layout,
    text: &'a str,
    first_line_end: usize,
    reading: ReadAs,
}

impl Reader<'_> {
    /// The end marker, if it is the next thing after `at`.
    #[inline]
    fn end_marker(&self, at: usize) -> Option<Span> {
        let marker = self.layout.end.as_deref()?;
        let start = self.text[at..].trim_start();
        let rest = marker.split_ascii_whitespace().try_fold(start, |rest, word| {
            rest.trim_start()
                .strip_prefix(word)
                .filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
        })?;
        let by_words = matches!(self.layout.case.first(), Some(Part::Counts(_)));
        let whole_line = by_words || line_text(rest).is_ok_and(|(_, after)| is_blank(after));
        whole_line.then(|| Span::new(self.text.len() - start.len(), self.text.len() - rest.len()))
    }

    #[inline]
    fn is_at_end(&self, at: usize) -> bool {
        // Editors under DOS closed a file with Ctrl-Z.
        self.text[at..].chars().all(|c| c.is_whitespace() || c == '\x1a')
            || self.end_marker(at).is_some()
    }

    #[inline]
    fn check_key(&self, progress: &mut Progress, key: Span) {
        if self.reading.check && !progress.failed {
            progress
                .found
                .extend(self.format.limits.check_key(crate::Key::in_input(self.text, key)));
        }
    }

    #[inline]
    fn is_exact(&self) -> bool {
        self.reading.check && self.format.limits.exact
    }

    #[inline]
    fn check_gap(&self, progress: &mut Progress, gap: Span, expected: &str, place: &str) {
        if self.is_exact() && !progress.failed {
            progress.found.extend(spacing(
                self.text,
                gap,
                if gap.start == 0 { "" } else { expected },
                place,
            ));
        }
    }
}
