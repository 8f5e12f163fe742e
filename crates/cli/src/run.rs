//! One run of the program: what it has to say, how it says it, and its exit status.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ottendorf_parse::{Diagnostic, Kind, Report};
use serde_json::{Map, Value};

use crate::report::{Sources, harmless, harmless_json};

/// A run that cannot go on. Its cause has been reported.
pub(crate) struct Stop;

pub(crate) type Outcome<T = ()> = Result<T, Stop>;

#[derive(Default)]
pub(crate) struct Run {
    pub json: bool,
    color: Option<bool>,
    status: u8,
    out: String,
    fields: Map<String, Value>,
    diagnostics: Vec<Value>,
    omitted: usize,
    /// The files read so far, which nothing may overwrite.
    pub inputs: Vec<PathBuf>,
}

impl Run {
    pub fn new(json: bool, color: Option<bool>) -> Self {
        Self { json, color, ..Self::default() }
    }

    pub fn colors(&self, stream: &impl IsTerminal) -> bool {
        let is = |name, test: fn(&std::ffi::OsStr) -> bool| {
            std::env::var_os(name).is_some_and(|value| test(&value))
        };
        self.color.unwrap_or_else(|| {
            stream.is_terminal()
                && !is("NO_COLOR", |value| !value.is_empty())
                && !is("TERM", |value| value == "dumb")
        })
    }

    /// Shows a report whose labels point into `sources`.
    pub fn report(&mut self, report: &Report, sources: &Sources<'_>) {
        if report.diagnostics().is_empty() {
            return;
        }
        self.status =
            self.status.max(if report.is_fatal() { 2 } else { report.has_errors().into() });
        if self.json {
            self.diagnostics.extend(sources.json(report));
            self.omitted += report.omitted();
        } else {
            self.say(&sources.render(report, self.colors(&io::stderr())));
        }
    }

    /// The value, or else a stop, once its error has been shown.
    pub fn or_stop<T>(
        &mut self,
        result: Result<T, impl Into<Report>>,
        sources: &Sources<'_>,
    ) -> Outcome<T> {
        result.map_err(|error| {
            self.report(&error.into(), sources);
            Stop
        })
    }

    /// Shows an error that has no labels.
    pub fn fail(&mut self, error: Diagnostic) -> Stop {
        self.report(&error.into(), &Sources::default());
        Stop
    }

    /// Writes to standard error, unless the run prints JSON.
    pub fn say(&self, text: &str) {
        if !self.json {
            // With standard error gone, there is nowhere left to complain.
            let _ = io::stderr().write_all(text.as_bytes());
        }
    }

    /// Adds text of the program's own making to the result.
    pub fn print(&mut self, text: impl Into<String>) {
        match text.into() {
            text if self.out.is_empty() => self.out = text,
            text => self.out += &text,
        }
    }

    /// Adds the user's own text to the result: exact in a file or a pipe, harmless on a terminal.
    pub fn print_exact(&mut self, text: String) {
        self.print(if io::stdout().is_terminal() { harmless(&text) } else { text });
    }

    /// Adds a field to the JSON result.
    pub fn field<V: Into<Value>>(&mut self, name: &str, value: impl FnOnce() -> V) {
        if self.json {
            self.fields.insert(name.to_owned(), value().into());
        }
    }

    /// Writes a file that the user asked for.
    pub fn save(&mut self, path: &Path, contents: &str) -> Outcome {
        let is_input = |input: &PathBuf| same_file::is_same_file(input, path).unwrap_or(false);
        let is_stdin = || {
            path.is_file()
                && same_file::Handle::from_path(path)
                    .ok()
                    .zip(same_file::Handle::stdin().ok())
                    .is_some_and(|(a, b)| a == b)
        };
        let written = match path.is_file() && (self.inputs.iter().any(is_input) || is_stdin()) {
            true => Err(io::Error::other("it is one of this run's inputs")),
            false => std::fs::write(path, contents),
        };
        written.map_err(|error| self.fail(unwritable(&format!("`{}`", path.display()), &error)))
    }

    /// Prints the result.
    pub fn finish(mut self) -> ExitCode {
        if self.json {
            self.fields
                .insert("diagnostics".to_owned(), std::mem::take(&mut self.diagnostics).into());
            self.fields
                .extend((self.omitted > 0).then(|| ("omitted".to_owned(), self.omitted.into())));
            self.out =
                harmless_json(&format!("{}\n", Value::Object(std::mem::take(&mut self.fields))));
        }
        let mut stdout = io::stdout().lock();
        match stdout.write_all(self.out.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                self.json = false;
                self.fail(unwritable("the output", &error));
            }
            _ => {}
        }
        self.status.into()
    }
}

fn unwritable(what: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(
        Kind::UnwritableFile,
        format!("cannot write {what}: {}", crate::files::cause(error)),
    )
}
