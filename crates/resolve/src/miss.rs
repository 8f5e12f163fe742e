//! A code that points at nothing, and how to say so.

use ottendorf_parse::wording::{counted, plural, quoted};
use ottendorf_parse::{Code, Diagnostic, Format, Key, Kind, Level, Numbering, Span};

/// The most bytes of a unit that a label marks.
const LABELLED: usize = 60;

/// Why a number names no unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    /// It is below the first unit's.
    BeforeStart,
    /// There are too few units.
    PastEnd,
    /// The key's printed numbers pass over it.
    Skipped,
    /// The key prints it for both of these units.
    Twice([Span; 2]),
}

/// A lookup that failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Miss {
    /// The place in the address of the level that failed, from 0.
    pub depth: usize,
    /// How it failed.
    pub why: Why,
    /// How many units of that level there were.
    pub count: usize,
    /// The last of them; the first, if the number was too low.
    pub edge: Option<Span>,
    /// The unit that they were counted in.
    pub parent: Span,
}

/// A unit by its number: `word 7`.
fn named(level: &Level, number: i64) -> String {
    match number.abs() {
        Numbering::LARGEST.. => format!("a {} too far to count", level.noun()),
        _ => format!("{} {number}", level.noun()),
    }
}

impl Miss {
    /// What the units were counted in: `the key`, or `word 2 of line 7`.
    fn owner(&self, format: &Format, numbers: &[i64]) -> String {
        let named = (0..self.depth)
            .rev()
            .map(|depth| format!("{} {}", format.levels[depth].noun(), numbers[depth]));
        if self.depth == 0 { "the key".to_owned() } else { named.collect::<Vec<_>>().join(" of ") }
    }

    /// The miss in a few words, for the code with these numbers.
    pub fn reason(&self, format: &Format, numbers: &[i64]) -> String {
        let (owner, noun) = (self.owner(format, numbers), format.levels[self.depth].noun());
        let number = numbers.get(self.depth).copied().unwrap_or(1);
        match self.why {
            _ if self.count == 0 => format!("{owner} has no {}", plural(noun)),
            Why::Twice(_) => format!("{owner} has more than one {noun} {number}"),
            Why::PastEnd if !format.levels[self.depth].is_printed() => {
                format!("{owner} has only {}", counted(self.count, noun))
            }
            _ => format!("{owner} has no {noun} {number}"),
        }
    }

    /// Adds a label where the units end in `key`, or where they start.
    pub(crate) fn mark_key(
        &self,
        error: Diagnostic,
        format: &Format,
        key: Key<'_>,
        numbers: &[i64],
    ) -> Diagnostic {
        let (owner, level) = (self.owner(format, numbers), &format.levels[self.depth]);
        let (noun, count) = (level.noun(), counted(self.count, level.noun()));
        let end_of = |unit: Span| {
            let text = unit.of(key.text).trim_end();
            let text = &text[text.floor_char_boundary(text.len().saturating_sub(LABELLED))..];
            let last = text.rsplit(char::is_whitespace).next().filter(|last| !last.is_empty());
            last.map_or(unit, |last| Span::locate(key.text, last))
        };
        let (place, text) = match (self.why, self.edge) {
            (Why::Twice([first, second]), _) => {
                return error
                        .label(key.origin, Span::at(first.start), "one starts here")
                        .label(key.origin, Span::at(second.start), "and another here")
.help("cut the key to one part with `--from` and `--to`, or add a level for the parts");
            }
            (Why::BeforeStart, Some(first)) => {
                let text = first.of(key.text);
                let word = text[..text.floor_char_boundary(LABELLED)].split_whitespace().next();
                (
                    word.map_or(first, |word| Span::locate(key.text, word)),
                    format!("the first {noun} of {owner}"),
                )
            }
            (_, Some(last)) => (end_of(last), format!("{owner} ends here, after {count}")),
            (_, None) => (self.parent, format!("{owner} is here")),
        };
        error.label(key.origin, place, text)
    }

    /// The error for `code`, whose text is in `input` and whose numbers, once made absolute, are
    /// `numbers`. It marks both the code and the place in `key`.
    pub fn diagnostic(
        &self,
        format: &Format,
        key: Key<'_>,
        input: &str,
        code: &Code,
        numbers: &[i64],
    ) -> Diagnostic {
        let level = &format.levels[self.depth];
        let (kind, verb) = match self.why {
            Why::Twice(_) => (Kind::RepeatedNumber, "is ambiguous"),
            _ => (Kind::Miss, "misses"),
        };
        let message =
            format!("{} {verb}: {}", quoted(code.span.of(input)), self.reason(format, numbers));
        let asked = numbers.get(self.depth).map_or_else(
            || "asks for an initial".to_owned(),
            |&number| format!("asks for {}", named(level, number)),
        );
        let error = Diagnostic::error(kind, message)
            .at(code.spans.get(self.depth).copied().unwrap_or(code.span), asked);
        let error = self.mark_key(error, format, key, numbers);
        match self.why {
            Why::BeforeStart
                if numbers[self.depth] == 0
                    && !level.is_printed()
                    && format.numbering.base[self.depth] > 0 =>
            {
                error.help(format!(
                    "{} count from {}; if all these codes count from 0, add `--base 0`",
                    plural(level.noun()),
                    format.numbering.base[self.depth]
                ))
            }
            _ => error,
        }
    }

    /// The error to stop with, if the miss is because the whole key lacks the level.
    pub(crate) fn missing_level(&self, format: &Format, key: Key<'_>) -> Option<Diagnostic> {
        let level: &Level = &format.levels[self.depth];
        if self.count > 0
            || !level.has_sections()
            || (self.depth > 0 && !level.sections(key).is_empty())
        {
            return None;
        }
        let help = match level.name() {
            "page" => "say where pages start with `--page-lines N` or `--page-marker PATTERN`",
            "chapter" => {
                "a chapter starts at a line such as `Chapter 3` or `III`; a format file can define other headings"
            }
            "verse" => "a verse starts with a label such as `23.` or `14:5`",
            _ => "the level's pattern matches nowhere in the key",
        };
        Some(
            Diagnostic::error(
                Kind::MissingLevel,
                format!("the key has no {}", plural(level.noun())),
            )
            .help(help),
        )
    }
}
