//! Chapters: telling a book's headings from its table of contents and from stray numerals.

use super::Section;
use super::heading::{LONGEST_TITLE, Style, heading, is_title};
use super::marker::after_labels;
use super::runs::paragraph;
use super::verse::references;
use crate::lexical::{is_blank, line, line_spans};
use crate::{Key, Span};

#[derive(Clone, Copy)]
struct Heading {
    style: Style,
    number: u32,
    /// From the start of the line to the title, or to the end of the line.
    label: Span,
    titled: bool,
}

pub(super) fn chapters(key: Key<'_>, titles: bool) -> Vec<Section> {
    // Gutenberg's licence is no part of the last chapter.
    let key = key.body();
    let (headings, by_reference) = (headings(key), by_reference(key));
    let mut chapters: Vec<(Section, bool)> = if by_reference.len() > headings.len() {
        return by_reference;
    } else if headings.is_empty() {
        by_file(key).into_iter().map(|section| (section, false)).collect()
    } else {
        let sections = after_labels(key, headings.iter().map(|h| (Some(h.number), h.label)));
        sections.into_iter().zip(headings.iter().map(|heading| heading.titled)).collect()
    };
    for (chapter, titled) in &mut chapters {
        let whole = chapter.span.of(key.text);
        let untitled = Some(after_title(whole, *titled)).filter(|rest| *titled || !is_blank(rest));
        let body = untitled.filter(|_| !titles).unwrap_or(whole).trim_end();
        let first =
            line_spans(body, Span::new(0, body.len())).find(|line| !is_blank(line.of(body)));
        chapter.span = Span::locate(key.text, &body[first.map_or(0, |line| line.start)..]);
    }
    chapters.into_iter().map(|(chapter, _)| chapter).collect()
}

/// A chapter's text after its title. `titled` says that the title starts on the heading's line.
fn after_title(text: &str, titled: bool) -> &str {
    match paragraph(text) {
        Ok((rest, title))
            if is_title(title) || (!is_blank(rest) && is_part_of_heading(text, title, titled)) =>
        {
            rest
        }
        _ if titled => line(text).map_or(text, |(rest, _)| rest),
        _ => text,
    }
}

/// Whether a paragraph that ends as a sentence does is a title all the same: one that starts on
/// the heading's line and wraps, or a question or a cry on the line under it.
fn is_part_of_heading(text: &str, paragraph: &str, titled: bool) -> bool {
    let lines: Vec<&str> = paragraph.lines().take(3).collect();
    match lines[..] {
        [first, second] if titled => {
            first.len() > 45
                || first.rsplit(' ').next().is_some_and(|last| {
                    last.starts_with(char::is_lowercase) && last.len() <= 3 && second.len() < 20
                })
        }
        [only] => text.lines().take(2).any(|line| line == only) && only.ends_with(['?', '!']),
        _ => false,
    }
}

/// Whether a titled numeral is followed by a title, rather than by an item of a list.
fn opens_title(style: Style, after_label: &str) -> bool {
    let text = &after_label[..after_label.floor_char_boundary(2 * LONGEST_TITLE)];
    paragraph(text).is_ok_and(|(_, title)| match style {
        Style::TitledRoman => {
            title.lines().count() <= 2
                || is_title(title)
                || title.lines().skip(1).any(|line| heading(line).is_ok())
        }
        Style::TitledArabic => title.lines().count() == 1 && is_title(title),
        _ => true,
    })
}

/// The headings in the book's own style, without those of its table of contents.
fn headings(key: Key<'_>) -> Vec<Heading> {
    let mut after_blank = true;
    let mut found = Vec::new();
    for line in line_spans(key.text, key.scope) {
        let text = line.of(key.text);
        let set_off = std::mem::replace(&mut after_blank, is_blank(text));
        if text.len() <= LONGEST_TITLE
            && let Ok((title, (style, number))) = heading(text)
            && let Some(number) = number.map_or(
                Some(found.last().map_or(1, |last: &Heading| last.number.saturating_add(1))),
                |number| number.try_into().ok(),
            )
            && (set_off || matches!(style, Style::Keyword | Style::Roman))
            && (title.is_empty()
                || opens_title(style, &key.text[line.end - title.len()..key.scope.end]))
        {
            let label = Span::new(line.start, line.end - title.len());
            found.push(Heading { style, number, label, titled: !title.is_empty() });
        }
    }
    let in_style = |style| {
        let headings: Vec<Heading> = found.iter().filter(|h| h.style == style).copied().collect();
        let headings = if style == Style::Keyword { headings } else { in_sequence(&headings) };
        let runs = headings.chunk_by(|a, b| a.number < b.number);
        let (listed, real): (Vec<_>, Vec<_>) = runs.partition(|run| is_contents(key.text, run));
        // With nothing but lists, the last one is the book: its chapters are merely tiny.
        let weight = real.iter().map(|run| run.len()).sum::<usize>()
            * if style == Style::Keyword { 4 } else { 1 };
        (
            weight,
            if real.is_empty() {
                listed.last().map_or(Vec::new(), |run| run.to_vec())
            } else {
                real.concat()
            },
        )
    };
    let styles =
        [Style::TitledArabic, Style::Arabic, Style::TitledRoman, Style::Roman, Style::Keyword]
            .map(in_style);
    styles
        .into_iter()
        .max_by_key(|(weight, all)| (*weight, all.len()))
        .map_or(Vec::new(), |best| best.1)
}

/// Bare numerals are headings only where they count up.
fn in_sequence(headings: &[Heading]) -> Vec<Heading> {
    let mut kept: Vec<Heading> = Vec::new();
    for (at, heading) in headings.iter().enumerate() {
        let step = |from: &Heading, to: &Heading| from.number.checked_add(1) == Some(to.number);
        let follows = kept.last().is_some_and(|last| step(last, heading));
        if follows || headings.get(at + 1).is_some_and(|next| step(heading, next)) {
            kept.push(*heading);
        }
    }
    kept
}

/// Whether most of these headings have nothing but a title before the next.
fn is_contents(text: &str, run: &[Heading]) -> bool {
    let bare = run.windows(2).filter(|pair| {
        let entry = &text[pair[0].label.end..pair[1].label.start];
        let wrapped = pair[0].titled
            && paragraph(entry)
                .is_ok_and(|(rest, title)| is_blank(rest) && title.len() < LONGEST_TITLE);
        entry.len() < 2 * LONGEST_TITLE && (wrapped || is_blank(after_title(entry, pair[0].titled)))
    });
    2 * bare.count() >= run.len()
}

/// Chapters that only `14:5` labels show.
fn by_reference(key: Key<'_>) -> Vec<Section> {
    let mut last = None;
    let openings = references(key)
        .filter(|&((chapter, verse), _)| last.replace(chapter) != Some(chapter) || verse == 1);
    let chapters = after_labels(
        key,
        openings.map(|((chapter, _), label)| (Some(chapter), Span::at(label.start))),
    );
    // One label is more likely a time of day.
    if references(key).nth(1).is_some() { chapters } else { Vec::new() }
}

/// Chapters that the file's table of contents points at, numbered in its order.
fn by_file(key: Key<'_>) -> Vec<Section> {
    let marks = key.marks.chapters.iter().zip(1..);
    let inside = marks.filter(|(at, _)| {
        (key.scope.start..key.scope.end).contains(at) && key.text.is_char_boundary(**at)
    });
    after_labels(key, inside.map(|(&at, number)| (Some(number), Span::at(at))))
}
