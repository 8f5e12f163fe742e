//! All the diagnostics of one run.

use std::fmt;

use crate::{Diagnostic, Edit, Severity};

/// The diagnostics of one run, with their repairs.
///
/// The first [`Report::KEPT`] of each severity are kept whole. The rest are counted, so that a
/// hopeless input costs no more memory than its repairs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    kept: Vec<Diagnostic>,
    counts: [usize; 3],
    omitted: [usize; 3],
    /// The repairs of errors, and of warnings.
    edits: [Vec<Edit>; 2],
}

impl Report {
    /// How many diagnostics of each severity are kept whole.
    pub const KEPT: usize = 1000;

    /// Adds a diagnostic.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let of_warning = usize::from(diagnostic.severity != Severity::Error);
        self.edits[of_warning].extend(diagnostic.fix.as_deref().cloned());
        self.keep(diagnostic);
    }

    /// Adds an error that has no repair, wording it only if it will be kept.
    pub fn push_with(&mut self, error: impl FnOnce() -> Diagnostic) {
        let errors = Severity::Error as usize;
        if self.counts[errors] - self.omitted[errors] < Self::KEPT {
            return self.push(error());
        }
        self.counts[errors] += 1;
        self.omitted[errors] += 1;
    }

    fn keep(&mut self, diagnostic: Diagnostic) {
        let severity = diagnostic.severity as usize;
        if self.counts[severity] - self.omitted[severity] < Self::KEPT {
            self.kept.push(diagnostic);
        } else {
            self.omitted[severity] += 1;
        }
        self.counts[severity] += 1;
    }

    /// Adds everything in another report.
    pub(crate) fn append(&mut self, other: Self) {
        other.kept.into_iter().for_each(|diagnostic| self.keep(diagnostic));
        self.edits.iter_mut().zip(other.edits).for_each(|(own, more)| own.extend(more));
        for (severity, omitted) in other.omitted.into_iter().enumerate() {
            self.counts[severity] += omitted;
            self.omitted[severity] += omitted;
        }
    }

    /// The diagnostics that were kept whole.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.kept
    }

    /// The errors that were kept whole.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.kept.iter().filter(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// How many diagnostics have this severity, kept or not.
    pub fn count(&self, severity: Severity) -> usize {
        self.counts[severity as usize]
    }

    /// How many diagnostics were counted but not kept.
    pub fn omitted(&self) -> usize {
        self.omitted.iter().sum()
    }

    /// Whether there is an error.
    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// Whether an error makes the call, a file or the format unusable.
    pub fn is_fatal(&self) -> bool {
        self.errors().any(|error| error.kind.is_fatal())
    }

    /// Replaces the kept errors that `explained` picks by their one cause, keeping their repairs.
    /// If it picks every kept error, the cause stands for the counted ones too.
    pub fn merge(&mut self, explained: impl Fn(&Diagnostic) -> bool, cause: Diagnostic) {
        self.kept.retain(|d| d.severity != Severity::Error || !explained(d));
        let (left, errors) = (self.errors().count(), Severity::Error as usize);
        if left == 0 {
            self.omitted[errors] = 0;
        }
        self.counts[errors] = left + self.omitted[errors] + 1;
        self.kept.insert(0, cause);
    }

    /// Forgets every repair.
    pub fn forget_repairs(&mut self) {
        self.edits = Default::default();
        self.kept.iter_mut().for_each(|diagnostic| diagnostic.fix = None);
    }

    /// Makes every warning an error.
    pub fn deny_warnings(&mut self) {
        if !self.has_errors() {
            self.edits.swap(0, 1);
        }
        for warning in self.kept.iter_mut().filter(|d| d.severity == Severity::Warning) {
            warning.severity = Severity::Error;
        }
        for tally in [&mut self.counts, &mut self.omitted] {
            tally[Severity::Error as usize] +=
                std::mem::take(&mut tally[Severity::Warning as usize]);
        }
    }

    /// Puts errors before warnings and notes, each in the order of their places.
    pub fn sort(&mut self) {
        self.kept.sort_by_key(|d| (d.severity, d.labels.first().map(|l| (l.origin, l.span.start))));
    }

    /// The repairs to make now. While there are errors, a warning may stem from one, so its repair
    /// waits.
    fn edits(&self) -> &[Edit] {
        &self.edits[usize::from(!self.has_errors())]
    }

    /// How many repairs there are to make now.
    pub fn repairs(&self) -> usize {
        self.edits().len()
    }

    /// The input with the repairs applied. Of two that overlap, the earlier is applied.
    pub fn repaired(&self, input: &str) -> String {
        let mut edits: Vec<&Edit> = self.edits().iter().collect();
        edits.sort_by_key(|edit| edit.span);
        let (mut text, mut done) = (String::with_capacity(input.len()), 0);
        for edit in edits {
            if edit.span.start >= done {
                text.extend([&input[done..edit.span.start], &edit.text]);
                done = edit.span.end;
            }
        }
        text + &input[done..]
    }
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Self {
        let mut report = Self::default();
        report.push(diagnostic);
        report
    }
}

impl Extend<Diagnostic> for Report {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.kept.iter().map(|d| format!("{}: {}", d.kind.code(), d.message));
        f.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Report {}
