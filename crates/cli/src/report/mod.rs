//! Reports, as miette draws them and as JSON.

mod clean;
mod place;
mod snippets;

use std::fmt::{self, Write};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};
use ottendorf_parse::wording::counted;
use ottendorf_parse::{Diagnostic, Origin, Report, Severity};
use serde_json::{Value, json};

pub(crate) use clean::{clean, harmless, harmless_json, head, tail, width};
pub(crate) use place::{Place, places};
use snippets::Snippets;

/// How many diagnostics a terminal report shows. The rest are counted.
const SHOWN: usize = 10;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

/// The named texts that a report's labels point into.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sources<'a>([Source<'a>; 3]);

impl<'a> Sources<'a> {
    fn with(mut self, origin: Origin, name: &'a str, text: &'a str) -> Self {
        self.0[origin as usize] = Source { name, text };
        self
    }

    /// Names the input.
    #[must_use]
    pub fn input(self, name: &'a str, text: &'a str) -> Self {
        self.with(Origin::Input, name, text)
    }

    /// Names a key that was given apart from the input.
    #[must_use]
    pub fn key(self, name: &'a str, text: &'a str) -> Self {
        self.with(Origin::Key, name, text)
    }

    /// Names the format file.
    #[must_use]
    pub fn format(self, name: &'a str, text: &'a str) -> Self {
        self.with(Origin::Format, name, text)
    }

    pub(crate) fn get(&self, origin: Origin) -> Source<'a> {
        self.0[origin as usize]
    }

    /// For each diagnostic, the places of its labels. A label outside its source has none.
    fn locate(&self, diagnostics: &[Diagnostic]) -> Vec<Vec<Option<Place>>> {
        let labels = || diagnostics.iter().flat_map(|diagnostic| &diagnostic.labels);
        let mut found = [Origin::Input, Origin::Key, Origin::Format].map(|origin| {
            let offsets: Vec<usize> = labels()
                .filter(|label| label.origin == origin)
                .map(|label| label.span.start)
                .collect();
            places(self.get(origin).text, &offsets).into_iter()
        });
        let mut place = |label: &ottendorf_parse::Label| {
            let inside =
                self.get(label.origin).text.get(label.span.start..label.span.end).is_some();
            found[label.origin as usize].next().filter(|_| inside)
        };
        diagnostics
            .iter()
            .map(|diagnostic| diagnostic.labels.iter().map(&mut place).collect())
            .collect()
    }

    /// Draws the first few diagnostics of a report, and counts the rest.
    pub fn render(&self, report: &Report, color: bool) -> String {
        let theme =
            if color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let handler =
            GraphicalReportHandler::new_themed(theme).with_context_lines(1).with_wrap_lines(false);
        let shown = &report.diagnostics()[..report.diagnostics().len().min(SHOWN)];
        let mut out = String::new();
        for (diagnostic, places) in shown.iter().zip(self.locate(shown)) {
            let mut drawn = String::new();
            // Writing to a `String` cannot fail, and every label is inside its snippet.
            let _ = handler.render_report(
                &mut drawn,
                &Drawn { diagnostic, snippets: Snippets::new(self, &diagnostic.labels, &places) },
            );
            drawn
                .lines()
                .filter(|line| !line.is_empty())
                .for_each(|line| _ = writeln!(out, "{}", line.trim_end()));
            out.push('\n');
        }
        out + &summary(report, shown)
    }

    /// The diagnostics of a report as JSON objects.
    pub(crate) fn json(&self, report: &Report) -> Vec<Value> {
        let diagnostics = report.diagnostics();
        let object = |(diagnostic, places): (&Diagnostic, Vec<Option<Place>>)| {
            let labels = diagnostic.labels.iter().zip(places).filter_map(|(label, place)| {
                let (source, place) = (self.get(label.origin), place?);
                let length = label.span.of(source.text).chars().count();
                Some(json!({ "file": source.name, "line": place.line, "column": place.column, "length": length, "text": label.text }))
            });
            json!({
                "code": diagnostic.kind.code(),
                "severity": severity_name(diagnostic.severity),
                "message": diagnostic.message,
                "help": diagnostic.help,
                "fixable": diagnostic.fix.is_some(),
                "labels": labels.collect::<Vec<_>>(),
            })
        };
        diagnostics.iter().zip(self.locate(diagnostics)).map(object).collect()
    }
}

fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

/// The closing line of a report that has errors or warnings in the input.
fn summary(report: &Report, shown: &[Diagnostic]) -> String {
    let tally = |severity| {
        Some(report.count(severity))
            .filter(|&count| count > 0)
            .map(|count| counted(count, severity_name(severity)))
    };
    let counts: Vec<String> =
        [Severity::Error, Severity::Warning].into_iter().filter_map(tally).collect();
    let hidden = report.diagnostics().len() + report.omitted() - shown.len();
    let Some(first) = shown
        .first()
        .filter(|first| hidden > 0 || (report.has_errors() && !first.labels.is_empty()))
    else {
        return String::new();
    };
    let mut line = counts.join(" and ");
    if hidden > 0 {
        line += &format!("; the first {SHOWN} are shown");
    }
    if report.repairs() > 0 {
        line += &format!("; `check --fix` makes {}", counted(report.repairs(), "repair"));
    }
    format!("{line}; see `ottendorf explain {}`\n", first.kind.code())
}

/// A diagnostic in the form that miette draws.
#[derive(Debug)]
struct Drawn<'a> {
    diagnostic: &'a Diagnostic,
    snippets: Snippets,
}

impl fmt::Display for Drawn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&clean(&self.diagnostic.message))
    }
}

impl std::error::Error for Drawn<'_> {}

impl miette::Diagnostic for Drawn<'_> {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(format!(
            "{}[{}]",
            severity_name(self.diagnostic.severity),
            self.diagnostic.kind.code()
        )))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.diagnostic.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Note => miette::Severity::Advice,
        })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(clean(self.diagnostic.help.as_deref()?)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.snippets)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.snippets.labels.iter().cloned()))
    }
}
