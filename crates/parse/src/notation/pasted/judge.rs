//! Telling a code from a near miss.

use super::Pasted;
use super::atoms::{Atom, Form, Link};
use super::runs::{Run, Verdict};
use crate::lookalike::{is_disguised, look_alike, undisguised};
use crate::notation::{Code, number_count};
use crate::wording::{counted, quoted};
use crate::{Diagnostic, Kind, Span};

/// The most units that one range may cover.
const LONGEST_RANGE: i64 = 10_000;

pub(super) struct Judge<'a> {
    levels: &'a [String],
    text: &'a str,
    atoms: &'a [Atom],
    /// For each level, whether most codes write it as a Roman numeral.
    roman: Vec<bool>,
}

impl<'a> Judge<'a> {
    pub fn new(options: &'a Pasted, text: &'a str, atoms: &'a [Atom], runs: &[Run]) -> Self {
        let is_roman = |run: &&Run, level: usize| {
            run.of(atoms).get(level).is_some_and(|atom| atom.form == Form::Roman)
        };
        let roman = (0..options.levels.len())
            .map(|level| 2 * runs.iter().filter(|run| is_roman(run, level)).count() > runs.len());
        Self { levels: &options.levels, text, atoms, roman: roman.collect() }
    }

    /// Fills `code` from the run, or says what is wrong with it.
    pub fn code(&self, run: &Run, code: &mut Code) -> Result<(), Diagnostic> {
        let (atoms, span) = (run.of(self.atoms), run.span(self.atoms));
        self.grouping(run, span)?;
        for (level, atom) in atoms.iter().enumerate() {
            self.number(atom, level)?;
            // The link of a run's first atom is what stands before the code.
            if level > 0 && run.verdict != Verdict::Labelled {
                self.separator(run, Span::new(atoms[level - 1].span.end, atom.span.start), atom)?;
            }
        }
        code.span = span;
        code.numbers = atoms.iter().map(|atom| atom.value).collect();
        code.spans = atoms.iter().map(|atom| atom.span).collect();
        code.through = atoms.last().filter(|last| last.ranged).map(|last| last.through);
        Ok(())
    }

    fn grouping(&self, run: &Run, span: Span) -> Result<(), Diagnostic> {
        let written = span.of(self.text);
        match run.verdict {
            Verdict::Thousands => {
                let (one, several) = (written.replace(',', ""), written.replace(',', " and "));
                Err(Diagnostic::error(
                    Kind::AmbiguousComma,
                    format!("{} could be one number or several", quoted(written)),
                )
                .at(span, format!("either {one}, or {several}"))
                .help("say which with `--commas thousands` or `--commas separators`"))
            }
            Verdict::Leftover => {
                let message = format!(
                    "the list does not divide into codes of {}",
                    counted(self.levels.len(), "number")
                );
                Err(Diagnostic::error(Kind::NumberCount, message)
                    .at(span, format!("{} left over", counted(run.len, "number")))
                    .help("a number is missing or extra somewhere in the list"))
            }
            _ if run.len == self.levels.len() => Ok(()),
            _ if run.len == self.levels.len() + 1
                && run.of(self.atoms)[1..].iter().position(|atom| atom.link.separator == '-')
                    == Some(run.len - 2) =>
            {
                Err(number_count(span, run.len, self.levels)
                    .help("if this is a range, add `--ranges`"))
            }
            _ => Err(number_count(span, run.len, self.levels)),
        }
    }

    fn number(&self, atom: &Atom, level: usize) -> Result<(), Diagnostic> {
        let written = atom.span.of(self.text);
        let bad_range = |message: &str, label: String| {
            Err(Diagnostic::error(Kind::BadRange, message).at(atom.span, label))
        };
        match atom.form {
            _ if atom.ranged && level + 1 < self.levels.len() => {
                bad_range("only a code's last number can be a range", "a range".to_owned())
            }
            _ if atom.through < atom.value || (atom.ranged && atom.value < 0) => bad_range(
                "the range runs backwards",
                "write the smaller number first, counted from the start".to_owned(),
            ),
            _ if atom.through - atom.value >= LONGEST_RANGE => {
                bad_range("the range is too long", format!("the limit is {LONGEST_RANGE} units"))
            }
            Form::Digits | Form::Suffixed => Ok(()),
            // A lower-case `l` is a slip for 1 far more often than it is fifty.
            Form::Roman
                if written != "l"
                    && (self.roman[level] || written.starts_with(char::is_uppercase)) =>
            {
                Ok(())
            }
            _ => {
                let plain = undisguised(written);
                let disguised = written.char_indices().rfind(|&(_, c)| is_disguised(c));
                Err(
                    match disguised.filter(|_| {
                        plain.trim_start_matches(['-', '−']).bytes().all(|b| b.is_ascii_digit())
                    }) {
                        Some((at, c)) => {
                            look_alike(c, atom.span.start + at).rewrite(atom.span, &plain)
                        }
                        None => Diagnostic::error(
                            Kind::MalformedCode,
                            format!("expected a number, found {}", quoted(written)),
                        )
                        .at(atom.span, format!("the {} number belongs here", self.levels[level])),
                    },
                )
            }
        }
    }

    fn separator(&self, run: &Run, gap: Span, after: &Atom) -> Result<(), Diagnostic> {
        let written = gap.of(self.text);
        match run.verdict {
            Verdict::Foreign(own) if own != after.link.separator => {
                let own = if own == Link::NOTHING { String::new() } else { own.to_string() };
                let name = if own.is_empty() { "no separator".to_owned() } else { quoted(&own) };
                let error = Diagnostic::error(
                    Kind::WrongSeparator,
                    format!("expected {name}, found {}", quoted(written)),
                )
                .at(gap, format!("the other codes have {name}"));
                // Between two lone numbers, it may be a decimal point or a date.
                Err(if run.len > 2 { error.rewrite(gap, &own) } else { error })
            }
            _ if after.link.doubled => {
                let single = written.trim().chars().take(1).collect::<String>();
                Err(Diagnostic::error(Kind::WrongSeparator, format!("`{single}` is doubled"))
                    .at(gap, "one is enough")
                    .rewrite(gap.trimmed(self.text), &single))
            }
            _ => Ok(()),
        }
    }
}
