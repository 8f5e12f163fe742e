//! Codes as people post them: any one notation, among prose, titles and mail armour.
//!
//! `atoms` cuts the text into words and numbers, `runs` finds the notation and groups the numbers
//! by it, `lists` cuts up flat lists, `extent` finds where the message starts and ends, and `gaps` decides what the text
//! between codes means.

mod atoms;
mod enumeration;
mod extent;
mod gaps;
mod judge;
mod labelled;
mod lists;
mod runs;

use super::{Code, Sink, Token};
use crate::wording::{counted, quoted};
use crate::{Diagnostic, Kind, Span};
use gaps::Gaps;

/// What a `/` between codes is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slash {
    Space,
    Text,
    Skip,
}

/// What the comma in `1,005` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Commas {
    Thousands,
    Separators,
}

#[derive(Clone, Debug)]
pub(crate) struct Pasted {
    /// The names of the numbered levels.
    pub levels: Vec<String>,
    pub slash: Slash,
    pub commas: Option<Commas>,
    pub ranges: bool,
    pub letters: bool,
}

impl Pasted {
    pub fn read(&self, text: &str, span: Span, sink: &mut dyn Sink) {
        let body = extent::without_armour(text, span);
        let mut atoms = atoms::atoms(self, text, body);
        let numbered = enumeration::remove(text, &mut atoms, self.levels.len());
        let found = runs::runs(self, text, &atoms);
        let Some((message, runs)) = extent::message(text, body, &found.atoms, found.runs) else {
            let mut example = String::new();
            super::Shape::dotted(self.levels.len(), ".")
                .write(&(1..=self.levels.len() as i64).collect::<Vec<_>>(), &mut example);
            let error = Diagnostic::error(Kind::MissingPart, "the input has no codes").at(
                Span::at(body.trimmed(text).start),
                format!("expected codes such as {}", quoted(&example)),
            );
            return sink.token(Token::Remark(error));
        };
        let (atoms, runs) = (&found.atoms, lists::regrouped(self, text, &found.atoms, runs));
        let judge = judge::Judge::new(self, text, atoms, &runs);
        let mut gaps =
            Gaps::new(self.slash, numbered, text, runs.iter().map(|run| run.span(atoms)));
        let columns = labelled::columns(&self.levels, &text[body.start..message.start]);
        let (mut done, mut code) = (message.start, Code::default());
        for run in &runs {
            let place = run.span(atoms);
            gaps.read(Span::new(done, place.start), done > message.start, sink);
            sink.token(match judge.code(run, &mut code) {
                Ok(()) => {
                    if let Some(columns) =
                        columns.as_ref().filter(|_| run.verdict != runs::Verdict::Labelled)
                    {
                        code.numbers = columns.iter().map(|&column| code.numbers[column]).collect();
                        code.spans = columns.iter().map(|&column| code.spans[column]).collect();
                    }
                    Token::Code(&code)
                }
                Err(error) => Token::Bad(place, error),
            });
            done = place.end;
        }
        gaps.read(Span::new(done, message.end), true, sink);
        let around = [Span::new(span.start, message.start), Span::new(message.end, span.end)];
        if let Some(note) = summary(text, around, numbered, gaps.passed) {
            sink.token(Token::Remark(note));
        }
    }
}

/// One note on what was skipped around the message and passed through inside it.
fn summary(
    text: &str,
    around: [Span; 2],
    numbered: bool,
    passed: Option<(Span, usize)>,
) -> Option<Diagnostic> {
    let filled = |span| {
        crate::line_spans(text, span).map(|line| line.trimmed(text)).filter(|line| !line.is_empty())
    };
    let skipped = around.iter().zip(["before", "after"]).filter_map(|(&span, side)| {
        Some(filled(span).count())
            .filter(|&lines| lines > 0)
            .map(|lines| format!("{} {side}", counted(lines, "line")))
    });
    let skipped: Vec<String> = skipped.collect();
    let mut parts = Vec::from_iter(
        (!skipped.is_empty()).then(|| format!("skipped {} the codes", skipped.join(" and "))),
    );
    parts.extend(numbered.then(|| "skipped the numbers of the list".to_owned()));
    parts.extend(
        passed.map(|(_, count)| format!("passed {} of text through", counted(count, "piece"))),
    );
    let note = Diagnostic::note(Kind::SkippedText, parts.join("; "));
    match passed {
        Some((first, 1)) => Some(note.at(first, "copied into the message")),
        Some((first, _)) => Some(note.at(first, "the first text copied into the message")),
        None => match around.into_iter().flat_map(filled).next() {
            Some(line) => Some(note.at(line, "not read as codes")),
            None => numbered.then_some(note),
        },
    }
}
