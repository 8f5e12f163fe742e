//! Each code beside what it hit.

use ottendorf_parse::{Format, Span};
use ottendorf_resolve::{Outcome, Step};
use serde_json::{Value, json};

use super::{context, table};
use crate::report::{Place, Source, head, places};

pub(crate) struct Trace<'a> {
    pub format: &'a Format,
    pub input: &'a str,
    /// The text that the key is in.
    pub key: Source<'a>,
    pub steps: &'a [Step],
}

impl Trace<'_> {
    pub(super) fn hit(step: &Step) -> Option<Span> {
        if let Outcome::Hit(path) = &step.outcome { path.last().copied() } else { None }
    }

    /// Why a step has no place in the key.
    pub(super) fn remark(&self, step: &Step) -> String {
        match &step.outcome {
            Outcome::Hit(_) => String::new(),
            Outcome::Miss(miss) => format!("miss: {}", miss.reason(self.format, &step.numbers)),
            Outcome::Pinned => "pinned by the format".to_owned(),
            Outcome::Bad => "not a well-formed code".to_owned(),
            Outcome::Text if step.text == " " => "a space".to_owned(),
            Outcome::Text => "passed through".to_owned(),
        }
    }

    fn places(&self) -> Vec<Place> {
        places(
            self.key.text,
            &self
                .steps
                .iter()
                .map(|step| Self::hit(step).map_or(0, |hit| hit.start))
                .collect::<Vec<_>>(),
        )
    }

    /// The context of a hit, kept inside the key when that shares a file with the codes.
    fn context(&self, step: &Step, hit: Span, color: bool) -> String {
        context(
            step.key.of(self.key.text),
            Span::sized(hit.start - step.key.start, hit.len()),
            color,
        )
    }

    pub fn table(&self, color: bool) -> String {
        let heading = ["code", "gives", "line:column", "in the key"].map(str::to_owned);
        let rows = self.steps.iter().zip(self.places()).map(|(step, place)| {
            let (code, piece) =
                (head(step.token.of(self.input), 24), format!("'{}'", head(&step.text, 20)));
            match Self::hit(step) {
                Some(hit) => [
                    code,
                    piece,
                    format!("{}:{}", place.line, place.column),
                    self.context(step, hit, color),
                ],
                None => [code, piece, String::new(), self.remark(step)],
            }
        });
        if self.steps.is_empty() {
            String::new()
        } else {
            table(&[heading].into_iter().chain(rows).collect::<Vec<_>>(), &[]) + "\n"
        }
    }

    pub fn json(&self) -> Vec<Value> {
        let object = |(step, place): (&Step, Place)| {
            let (code, text, case) = (step.token.of(self.input), &step.text, step.case);
            match Self::hit(step) {
                Some(hit) => {
                    json!({ "case": case, "code": code, "text": text, "line": place.line, "column": place.column, "context": self.context(step, hit, false) })
                }
                None => {
                    json!({ "case": case, "code": code, "text": text, "reason": self.remark(step) })
                }
            }
        };
        self.steps.iter().zip(self.places()).map(object).collect()
    }
}
