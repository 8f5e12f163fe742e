//! A statement's rules and limits, which only `check` enforces.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use crate::charset::CharSet;
use crate::lookalike::describe;
use crate::wording::counted;
use crate::{Diagnostic, Key, Kind, Origin, Report, Span, characters, line_spans};

pub(crate) type Bounds = RangeInclusive<usize>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Limits {
    /// Whether white space must be exactly as the layout writes it.
    pub exact: bool,
    pub counts: Vec<(String, Bounds)>,
    pub key_length: Option<Bounds>,
    pub line_length: Option<Bounds>,
    pub word_length: Option<Bounds>,
    pub codes_length: Option<Bounds>,
    pub characters: Option<CharSet>,
    pub unique: bool,
    /// Whether the key is sentences: one space between words, two after a terminator, and a
    /// terminator at the end.
    pub sentence_spacing: bool,
}

/// The limit that `value` breaks, in words.
fn broken(bounds: &Bounds, value: usize) -> Option<String> {
    match value {
        _ if bounds.contains(&value) => None,
        _ if value < *bounds.start() => Some(format!("at least {}", bounds.start())),
        _ => Some(format!("at most {}", bounds.end())),
    }
}

fn check_length(
    bounds: &Option<Bounds>,
    subject: &str,
    text: &str,
    origin: Origin,
    span: Span,
) -> Option<Diagnostic> {
    let bounds = bounds.as_ref()?;
    if *bounds.start() == 0 && span.len() <= *bounds.end() {
        return None;
    }
    let length = span.of(text).chars().count();
    let limit = broken(bounds, length)?;
    let warning = Diagnostic::warning(
        Kind::OverLimit,
        format!("{subject} {}, but the format allows {limit}", counted(length, "character")),
    );
    Some(match span.of(text).char_indices().nth(*bounds.end()) {
        Some((at, _)) => {
            warning.label(origin, Span::new(span.start + at, span.end), "past the limit from here")
        }
        None => warning.label(origin, span, "too short"),
    })
}

impl Limits {
    pub fn check_count(&self, name: &str, value: usize, span: Span) -> Option<Diagnostic> {
        let limit = broken(&self.counts.iter().find(|(known, _)| known == name)?.1, value)?;
        Some(
            Diagnostic::warning(Kind::OverLimit, format!("{name} must be {limit}"))
                .at(span, "outside the format's limit"),
        )
    }

    pub fn check_codes(&self, text: &str, codes: Span, report: &mut Report) {
        report.extend(check_length(
            &self.codes_length,
            "the codes take",
            text,
            Origin::Input,
            codes,
        ));
    }

    pub fn check_key(&self, key: Key<'_>) -> Vec<Diagnostic> {
        let Key { text, scope, origin, .. } = key;
        let mut found =
            Vec::from_iter(check_length(&self.key_length, "the key has", text, origin, scope));
        if self.line_length.is_some() {
            let long = line_spans(text, scope).filter_map(|line| {
                check_length(&self.line_length, "a line of the key has", text, origin, line)
            });
            found.extend(long.take(Report::KEPT));
        }
        if self.word_length.is_some() {
            let words = key.as_str().split_whitespace().map(|word| Span::locate(text, word));
            found.extend(
                words
                    .filter_map(|word| {
                        check_length(&self.word_length, "a word has", text, origin, word)
                    })
                    .take(Report::KEPT),
            );
        }
        found.extend(self.characters.iter().flat_map(|allowed| forbidden(key, allowed)));
        found.extend(self.unique.then(|| repeated(key)).into_iter().flatten());
        found.extend(self.sentence_spacing.then(|| sentence_spacing(key)).into_iter().flatten());
        found
    }
}

/// One warning for each kind of character that the set lacks.
fn forbidden(key: Key<'_>, allowed: &CharSet) -> Vec<Diagnostic> {
    let plain: [bool; 128] = std::array::from_fn(|byte| {
        b"\n\r".contains(&(byte as u8)) || allowed.has(byte as u8 as char)
    });
    let is_plain = |byte: u8| plain.get(usize::from(byte)) == Some(&true);
    if key.as_str().bytes().all(is_plain) {
        return Vec::new();
    }
    let mut seen = std::collections::HashSet::new();
    let outside = key
        .as_str()
        .char_indices()
        .filter(|&(_, c)| !plain.get(c as usize).copied().unwrap_or_else(|| allowed.has(c)));
    let warning = |(at, c): (usize, char)| {
        Diagnostic::warning(Kind::ForbiddenCharacter, format!("the key has {}", describe(c))).label(
            key.origin,
            Span::sized(key.scope.start + at, c.len_utf8()),
            format!("not in `{}`", allowed.source),
        )
    };
    outside.filter(|&(_, c)| seen.insert(c)).map(warning).collect()
}

/// One warning for each character that comes again.
fn repeated(key: Key<'_>) -> Vec<Diagnostic> {
    let mut first: HashMap<&str, Option<Span>> = HashMap::new();
    let again = characters(key.as_str()).filter(|(_, c)| !c.starts_with(['\n', '\r'])).filter_map(
        |(span, c)| {
            let span = span.moved(key.scope.start);
            let earlier =
                first.entry(c).or_insert(Some(span)).take_if(|earlier| *earlier != span)?;
            let warning = Diagnostic::warning(
                Kind::RepeatedCharacter,
                format!("the key has {} more than once", describe(c.chars().next()?)),
            );
            Some(warning.label(key.origin, span, "again here").label(
                key.origin,
                earlier,
                "first here",
            ))
        },
    );
    again.collect()
}

fn sentence_spacing(key: Key<'_>) -> Vec<Diagnostic> {
    let (text, terminators) = (key.as_str(), ['.', '?', '!']);
    let gaps =
        text.split(|c| c != ' ').filter(|gap| !gap.is_empty()).map(|gap| Span::locate(text, gap));
    let mut found: Vec<Diagnostic> = gaps
        .filter_map(|gap| {
            let (expected, place) = match text[..gap.start].ends_with(terminators) {
                _ if gap.start == 0 || gap.end == text.len() => ("", "at either end of the text"),
                _ if gap.len() == 1 => return None,
                true => ("  ", "between sentences"),
                false => (" ", "between words"),
            };
            let mut warning = spacing(key.text, gap.moved(key.scope.start), expected, place)?;
            warning.labels[0].origin = key.origin;
            // Two spaces after a word may be a sentence that lacks its terminator.
            if key.origin != Origin::Input || expected == " " {
                warning.fix = None;
            }
            Some(warning)
        })
        .take(Report::KEPT)
        .collect();
    if !text.trim_end().ends_with(terminators) {
        let end = Span::at(key.scope.start + text.trim_end().len());
        let warning = Diagnostic::warning(Kind::MissingEnd, "the last sentence has no terminator");
        found.push(warning.label(key.origin, end, "expected `.`, `?` or `!`"));
    }
    found
}

/// The line ending that `text` uses.
pub(crate) fn line_ending_of(text: &str) -> &'static str {
    let head = &text.as_bytes()[..text.len().min(4096)];
    if memchr::memmem::find(head, b"\r\n").is_some() { "\r\n" } else { "\n" }
}

/// A warning unless the white space at `gap` is `expected`, in which `\n` is any line ending.
#[inline]
pub(crate) fn spacing(text: &str, gap: Span, expected: &str, place: &str) -> Option<Diagnostic> {
    let found = gap.of(text);
    if found == expected || (expected == "\n" && matches!(found, "\r\n" | "\r")) {
        return None;
    }
    let name = |gap: &str| {
        let lines = gap.replace("\r\n", "\n").matches(['\n', '\r']).count();
        let spaces = gap.matches(' ').count();
        match gap.chars().find(|c| !" \n\r".contains(*c)) {
            Some(odd) => describe(odd),
            None if gap.is_empty() => "nothing".to_owned(),
            None if lines == 0 => counted(spaces, "space"),
            None if spaces == 0 => counted(lines, "line ending"),
            None => format!("{} and {}", counted(spaces, "space"), counted(lines, "line ending")),
        }
    };
    let warning = Diagnostic::warning(
        Kind::Spacing,
        format!("expected {} {place}, found {}", name(expected), name(found)),
    );
    Some(
        warning
            .at(gap, format!("should be {}", name(expected)))
            .fix(gap, expected.replace('\n', line_ending_of(text))),
    )
}
