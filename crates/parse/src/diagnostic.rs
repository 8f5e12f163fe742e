//! One finding about an input: its kind, its places, its wording and its repair.

use crate::{Kind, Span};

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The result is wrong or missing.
    Error,
    /// The result stands, but the input departs from its format or looks unintended.
    Warning,
    /// Something that the reader may want to know.
    Note,
}

/// The text that a span points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The input, and a key that stands in it.
    Input,
    /// A key given apart from the input, or fixed in the format.
    Key,
    /// The format file.
    Format,
}

/// A marked place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The text that it is in.
    pub origin: Origin,
    /// Where it is.
    pub span: Span,
    /// What to say there.
    pub text: String,
}

/// A change to the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// What to take out.
    pub span: Span,
    /// What to put in its place.
    pub text: String,
}

/// An error, a warning or a note.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What it is about.
    pub kind: Kind,
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// The places involved; the first is the primary one.
    pub labels: Vec<Label>,
    /// What to do about it.
    pub help: Option<String>,
    /// The repair, when only one is plausible.
    pub fix: Option<Box<Edit>>,
}

impl Diagnostic {
    /// An error with no place yet.
    pub fn error(kind: Kind, message: impl Into<String>) -> Self {
        let (severity, message) = (Severity::Error, message.into());
        Self { kind, severity, message, labels: Vec::new(), help: None, fix: None }
    }

    /// A warning with no place yet.
    pub fn warning(kind: Kind, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(kind, message) }
    }

    /// A note with no place yet.
    pub fn note(kind: Kind, message: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::error(kind, message) }
    }

    /// Marks a place in the input.
    #[must_use]
    pub fn at(self, span: Span, text: impl Into<String>) -> Self {
        self.label(Origin::Input, span, text)
    }

    /// Marks a place in any text.
    #[must_use]
    pub fn label(mut self, origin: Origin, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { origin, span, text: text.into() });
        self
    }

    /// Says what to do.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Gives the only plausible repair: `text` in place of `span`.
    #[must_use]
    pub fn fix(mut self, span: Span, text: impl Into<String>) -> Self {
        self.fix = Some(Box::new(Edit { span, text: text.into() }));
        self
    }

    /// Gives a repair and shows it as the help.
    #[must_use]
    pub(crate) fn rewrite(self, span: Span, text: &str) -> Self {
        self.help(format!("write {}", crate::wording::quoted(text))).fix(span, text)
    }
}
