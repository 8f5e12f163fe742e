//! Levels: the ways of dividing a text into units that can be counted.

mod blocks;
mod chapter;
mod heading;
mod marker;
mod runs;
mod sentence;
#[cfg(test)]
mod tests;
mod verse;

use std::fmt;
use std::sync::Arc;

use nom::{IResult, Parser};
use regex::Regex;

use crate::class::Classes;
use crate::{Key, Span};
pub(crate) use blocks::Set;
pub(crate) use runs::Run;
pub(crate) use sentence::Sentences;

pub(crate) type UnitParser = dyn Fn(&str) -> IResult<&str, &str> + Send + Sync;

#[derive(Clone)]
pub(crate) enum Rule {
    Run(Run),
    Sentence(Sentences),
    /// Pages of so many lines.
    Lines {
        count: usize,
        skip_blank: bool,
    },
    Custom(Arc<UnitParser>),
    Page,
    Chapter {
        titles: bool,
    },
    Verse,
    Marker(Regex),
    Match(Regex),
}

/// One way of dividing a text into units: words, lines, chapters.
#[derive(Clone)]
pub struct Level {
    name: String,
    pub(crate) rule: Rule,
}

/// A unit of a level that is found by reading the whole text, as chapters are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Section {
    /// The number that the key prints for it, or else its place from 1.
    pub number: u32,
    /// Its text, without its label.
    pub span: Span,
}

/// How far [`Level::skip`] got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Skip {
    /// The units passed.
    pub units: usize,
    /// The byte from which the next unit can be parsed; the text's length when it has no more.
    pub bytes: usize,
}

impl Level {
    pub(crate) fn new(name: &str, rule: Rule) -> Self {
        Self { name: name.to_owned(), rule }
    }

    /// The level's name in an address.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What one unit is called in a sentence.
    pub fn noun(&self) -> &str {
        if self.is_character() { "character" } else { &self.name }
    }

    /// Whether the units are single characters.
    pub fn is_character(&self) -> bool {
        matches!(self.rule, Rule::Run(Run::Char(_)))
    }

    /// Whether the units are words.
    pub fn is_word(&self) -> bool {
        matches!(self.rule, Rule::Run(Run::Word { .. }))
    }

    /// Whether the level offers a block count, which makes [`Level::skip`] many times faster.
    pub fn counts_blocks(&self) -> bool {
        matches!(self.rule, Rule::Run(_))
    }

    /// Whether the units come from [`Level::sections`] rather than [`Level::unit`].
    #[inline]
    pub fn has_sections(&self) -> bool {
        matches!(
            self.rule,
            Rule::Page | Rule::Chapter { .. } | Rule::Verse | Rule::Marker(_) | Rule::Match(_)
        )
    }

    /// Whether the key prints the units' numbers, so that a base does not apply to them.
    pub fn is_printed(&self) -> bool {
        match &self.rule {
            Rule::Marker(pattern) => pattern.captures_len() > 1,
            rule => matches!(rule, Rule::Chapter { .. } | Rule::Verse),
        }
    }

    /// Whether a sentence ends only before two spaces.
    pub fn needs_two_spaces(&self) -> bool {
        matches!(self.rule, Rule::Sentence(Sentences::TwoSpaces))
    }

    /// Parses the first unit of `text`: its span, and the byte where the next one may start.
    #[inline]
    pub fn unit(&self, text: &str) -> Option<(Span, usize)> {
        let (rest, unit) = match &self.rule {
            Rule::Run(run) => run.unit(text).ok()?,
            Rule::Sentence(rule) => sentence::sentence(*rule).parse(text).ok()?,
            Rule::Lines { count, skip_blank } => runs::lines(*count, *skip_blank, text).ok()?,
            Rule::Custom(parser) => return custom_unit(parser.as_ref(), text),
            _ => return None,
        };
        Some((Span::locate(text, unit), text.len() - rest.len()))
    }

    /// Passes `units` units of `text`, or fewer once about `bytes` bytes are behind.
    #[inline]
    pub fn skip(&self, text: &str, units: usize, bytes: usize) -> Skip {
        match &self.rule {
            Rule::Run(run) => run.skip(text, units, bytes),
            _ => skip_by_parsing(text, units, bytes, |rest| Some(self.unit(rest)?.1)),
        }
    }

    /// The sections of the key, in order of place. Empty unless [`Level::has_sections`].
    pub fn sections(&self, key: Key<'_>) -> Vec<Section> {
        match &self.rule {
            Rule::Page => marker::pages(key),
            Rule::Chapter { titles } => chapter::chapters(key, *titles),
            Rule::Verse => verse::verses(key),
            Rule::Marker(pattern) => marker::marked(key, pattern),
            Rule::Match(pattern) => marker::matched(key, pattern),
            _ => Vec::new(),
        }
    }

    /// Every unit of the key, in order.
    pub fn units<'a>(&'a self, key: Key<'a>) -> impl Iterator<Item = Span> + 'a {
        let mut at = key.scope.start;
        let parsed = std::iter::from_fn(move || {
            let (unit, next) = self.unit(&key.text[at..key.scope.end])?;
            let unit = unit.moved(at);
            at += next;
            Some(unit)
        });
        self.sections(key).into_iter().map(|section| section.span).chain(parsed)
    }

    /// Gives `visit` the offset of each unit in the key, in order. For words this is several times
    /// as fast as [`Level::units`].
    pub fn each_start(&self, key: Key<'_>, mut visit: impl FnMut(usize)) {
        match &self.rule {
            Rule::Run(run) if self.is_word() => {
                blocks::word_starts(run, key.as_str(), &mut |starts| {
                    starts.iter().for_each(|start| visit(key.scope.start + start))
                })
            }
            _ => self.units(key).for_each(|unit| visit(unit.start)),
        }
    }

    /// The places in the key where a hyphen or an apostrophe stands between two letters, so that
    /// readers may count words differently from there on.
    pub fn joints(key: Key<'_>) -> impl Iterator<Item = usize> {
        let text = key.as_str();
        let joiners = Classes::HYPHEN.or(Classes::APOSTROPHE);
        // In ASCII there are only two joiners to look for.
        let ascii = text.is_ascii();
        let quick = memchr::memchr2_iter(b'-', b'\'', if ascii { text.as_bytes() } else { &[] });
        let slow = (if ascii { "" } else { text }).char_indices().map(|(at, _)| at);
        quick
            .chain(slow)
            .filter(move |&at| {
                let mut after = text[at..].chars();
                after.next().is_some_and(|c| joiners.has(c))
                    && after.next().is_some_and(|c| Classes::ALNUM.has(c))
                    && text[..at].ends_with(|c| Classes::ALNUM.or(Classes::MARK).has(c))
            })
            .map(move |at| at + key.scope.start)
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A user's parser may consume nothing, or return text from elsewhere; neither may hang or panic.
fn custom_unit(parser: &UnitParser, text: &str) -> Option<(Span, usize)> {
    let (rest, unit) = parser(text).ok()?;
    let next = text.len().checked_sub(rest.len()).filter(|&next| next > 0)?;
    let consumed = text.get(..next)?;
    let inside = consumed.as_bytes().as_ptr_range().contains(&unit.as_ptr());
    let span =
        if inside { Span::locate(text, unit) } else { Span::sized(0, unit.len().min(1) * next) };
    Some((span, next))
}

#[inline]
fn skip_by_parsing(
    text: &str,
    units: usize,
    bytes: usize,
    unit_len: impl Fn(&str) -> Option<usize>,
) -> Skip {
    let mut done = Skip::default();
    while done.units < units && (done.bytes < bytes || done.units == 0) {
        match unit_len(&text[done.bytes..]) {
            Some(len) => done = Skip { units: done.units + 1, bytes: done.bytes + len },
            None => return Skip { bytes: text.len(), ..done },
        }
    }
    done
}
