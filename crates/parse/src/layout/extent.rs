//! The grammar of a block: so many lines, words or codes, or all of them up to a marker.

use nom::Parser;
use nom::multi::many0_count;

use super::part::token;
use super::{Amount, Block, Reader, Role, Unit};
use crate::level::Run;
use crate::lexical::{blanks, is_blank, line_end, line_ending};
use crate::notation::Code;
use crate::{Span, line_spans};

/// What a block turned out to hold.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub span: Span,
    pub found: usize,
    /// How many of its codes are malformed.
    pub bad: usize,
    /// Where the next part starts looking: after the closing marker, if there is one.
    pub end: usize,
}

impl Reader<'_> {
    /// Measures up to `amount` units of the block that follows `at`.
    #[inline]
    pub(super) fn extent(&self, at: usize, block: &Block, amount: usize) -> Extent {
        match block.unit {
            _ if amount == 0 => Extent { span: Span::at(at), found: 0, bad: 0, end: at },
            Unit::Words | Unit::Codes if !self.is_plain_line(block) => match &block.until {
                Some(marker) => self.until_word(at, marker),
                None if block.unit == Unit::Words => self.words(at, amount),
                None => self.codes(at, amount),
            },
            _ => self.lines(at, block, amount),
        }
    }

    #[inline]
    fn words(&self, at: usize, amount: usize) -> Extent {
        let rest = self.text[at..].trim_start();
        let skip = Run::SPACED_WORD.skip(rest, amount, usize::MAX);
        let words = rest[..skip.bytes].trim_end();
        let span = if words.is_empty() { Span::at(at) } else { Span::locate(self.text, words) };
        Extent { span, found: skip.units, bad: 0, end: span.end }
    }

    #[inline]
    fn codes(&self, at: usize, amount: usize) -> Extent {
        let (mut extent, mut code) =
            (Extent { span: Span::at(at), found: 0, bad: 0, end: at }, Code::default());
        while extent.found < amount
            && let Some((span, good)) = self.format.step(&self.text[extent.end..], &mut code)
        {
            let span = span.moved(extent.end);
            let start = if extent.found == 0 {
                self.text.len() - self.text[at..].trim_start().len()
            } else {
                extent.span.start
            };
            extent = Extent {
                span: Span::new(start.min(span.start), span.end),
                found: extent.found + 1,
                bad: extent.bad + usize::from(!good),
                end: span.end,
            };
        }
        extent
    }

    fn until_word(&self, at: usize, marker: &str) -> Extent {
        let mut extent = Extent { span: Span::at(at), found: 0, bad: 0, end: at };
        for word in nom::combinator::iterator(&self.text[at..], token) {
            let span = Span::locate(self.text, word);
            extent.end = span.end;
            if word == marker {
                break;
            }
            (extent.span, extent.found) =
                (if extent.found == 0 { span } else { extent.span.to(span) }, extent.found + 1);
        }
        extent
    }

    fn lines(&self, at: usize, block: &Block, amount: usize) -> Extent {
        let rest = &self.text[at..];
        // After a count or a word, the block starts on the next line, or else after the blanks.
        let rest = if at == 0 {
            rest
        } else {
            line_end.or(blanks).parse(rest).map_or(rest, |(rest, _)| rest)
        };
        let (rest, _) = match block.role {
            Role::Codes => many0_count((blanks, line_ending)).parse(rest).unwrap_or((rest, 0)),
            // A line of spaces can be a key, and so can an empty line that a count has announced.
            _ if matches!(block.amount, Amount::Count(_)) || block.role == Role::Skip => (rest, 0),
            _ => many0_count(line_ending).parse(rest).unwrap_or((rest, 0)),
        };
        let mut extent = Extent { span: Span::at(at), found: 0, bad: 0, end: at };
        let counts = |line: &Span| {
            block.role != Role::Codes
                || !is_blank(line.of(self.text))
                || block.until.as_deref() == Some("")
        };
        for line in line_spans(self.text, Span::new(self.text.len() - rest.len(), self.text.len()))
            .filter(counts)
            .take(amount)
        {
            let closed =
                block.until.as_deref().is_some_and(|marker| line.of(self.text).trim() == marker);
            if !closed
                && block.amount == Amount::All
                && !is_blank(line.of(self.text))
                && self.end_marker(line.start).is_some()
            {
                break;
            }
            let line = if block.role == Role::Codes && !self.reading.plain {
                line.trimmed(self.text)
            } else {
                line
            };
            extent.end = line.end;
            if closed {
                break;
            }
            (extent.span, extent.found) =
                (if extent.found == 0 { line } else { extent.span.to(line) }, extent.found + 1);
        }
        extent
    }
}
