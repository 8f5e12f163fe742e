//! Sections that a mark or a pattern sets off: pages, and the levels of a format file.

use nom::Parser;
use regex::Regex;

use super::Section;
use crate::lexical::{is_blank, line_end, number, roman};
use crate::{Key, Span};

/// Sections that run from each `(number, label)` to the next label, or to the key's end.
pub(super) fn after_labels(
    key: Key<'_>,
    labels: impl Iterator<Item = (Option<u32>, Span)>,
) -> Vec<Section> {
    let mut labels = labels.peekable();
    let mut sections = Vec::new();
    while let Some((number, label)) = labels.next() {
        let span = Span::new(label.end, labels.peek().map_or(key.scope.end, |next| next.1.start));
        sections.extend(number.map(|number| Section { number, span }));
    }
    sections
}

fn in_order(spans: impl Iterator<Item = Span>) -> Vec<Section> {
    spans.zip(1..).map(|(span, number)| Section { number, span }).collect()
}

/// `span` without the rest of a label's line, when nothing else is on it.
fn from_next_line(text: &str, span: Span) -> Span {
    line_end(span.of(text))
        .map_or(span, |(_, ending)| Span::new(span.start + ending.len(), span.end))
}

/// The pages that the file declares or, failing that, those between form feeds.
pub(super) fn pages(key: Key<'_>) -> Vec<Section> {
    let (Span { start, end }, marks) = (key.scope, &key.marks.pages);
    if !marks.is_empty() {
        let first = marks.partition_point(|page| page.offset <= start).saturating_sub(1);
        let inside = marks[first..].iter().take_while(|page| page.offset <= end);
        let inside = inside.filter(|page| key.text.is_char_boundary(page.offset));
        return after_labels(
            key,
            inside.map(|page| (page.number, Span::at(page.offset.max(start)))),
        );
    }
    let text = key.as_str();
    if !text.contains('\x0c') {
        return Vec::new();
    }
    let text = text.strip_suffix('\x0c').unwrap_or(text);
    in_order(text.split('\x0c').map(|page| {
        let span = Span::locate(key.text, page);
        // A form feed on a line of its own does not add a blank line to the next page.
        if span.start > start && page.starts_with(['\n', '\r']) {
            from_next_line(key.text, span)
        } else {
            span
        }
    }))
}

/// The sections that `pattern` opens. Its first group, if it has one, is their printed number;
/// if it has none, text before the first match is a section too.
pub(super) fn marked(key: Key<'_>, pattern: &Regex) -> Vec<Section> {
    let printed = pattern.captures_len() > 1;
    let mut labels = pattern
        .captures_iter(key.as_str())
        .map(|found| {
            let value = found.get(1).and_then(|group| number.or(roman).parse(group.as_str()).ok());
            let number = value.and_then(|(_, value)| u32::try_from(value).ok());
            (
                if printed { number } else { Some(0) },
                Span::locate(key.text, found.get_match().as_str()),
            )
        })
        .peekable();
    let Some(&(_, first)) = labels.peek() else { return Vec::new() };
    let mut sections = after_labels(key, labels);
    sections.iter_mut().for_each(|section| section.span = from_next_line(key.text, section.span));
    if printed {
        return sections;
    }
    let opening = Span::new(key.scope.start, first.start);
    sections.pop_if(|last| is_blank(last.span.of(key.text)));
    let opening = (!is_blank(opening.of(key.text))).then_some(opening);
    in_order(opening.into_iter().chain(sections.into_iter().map(|section| section.span)))
}

/// Every match of `pattern`, as a unit.
pub(super) fn matched(key: Key<'_>, pattern: &Regex) -> Vec<Section> {
    in_order(pattern.find_iter(key.as_str()).map(|found| Span::locate(key.text, found.as_str())))
}
