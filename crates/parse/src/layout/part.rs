//! The grammar of one part of a layout: a line of counts, or a block of lines, words or codes.

use nom::Parser;
use nom::bytes::complete::{take_till1, take_while};
use nom::combinator::all_consuming;
use nom::multi::many0_count;
use nom::sequence::preceded;

use super::{Amount, Block, Count, Part, Progress, Reader, Role, Unit};
use crate::class::is_invisible;
use crate::level::Run;
use crate::lexical::{Parsed, blanks, is_blank, line_end, line_ending, number};
use crate::lookalike::{found_at, is_disguised, look_alike, odd_space, undisguised};
use crate::notation::Code;
use crate::wording::{counted, plural, quoted};
use crate::{Diagnostic, Kind, Span, line_spans};

const EMPTY: &str = "the input is empty";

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

/// The next run of anything but white space.
#[inline]
pub(super) fn token(input: &str) -> Parsed<'_> {
    preceded(take_while(char::is_whitespace), take_till1(char::is_whitespace)).parse(input)
}

#[inline]
pub(super) fn count(token: &str) -> Option<usize> {
    all_consuming(number)
        .parse(token)
        .ok()
        .map(|(_, value)| usize::try_from(value).unwrap_or(usize::MAX))
}

impl Block {
    pub(super) fn noun(&self) -> &'static str {
        match self.unit {
            Unit::Lines => "line",
            Unit::Words => "word",
            Unit::Codes => "code",
            Unit::Messages => "message",
        }
    }

    fn name(&self) -> &'static str {
        match self.role {
            Role::Key => "the key",
            Role::Codes => "the codes",
            Role::Skip => "the part to skip",
        }
    }
}

impl Reader<'_> {
    /// Reads parts, trusting their counts.
    #[inline]
    pub(super) fn parts(&self, progress: &mut Progress, parts: &[Part]) {
        for part in parts {
            match part {
                Part::Counts(counts) => self.counts(progress, counts),
                Part::Block(block) => {
                    let extent = self.extent(
                        progress.at,
                        block,
                        self.declared(progress, block).unwrap_or(0),
                    );
                    self.take(progress, block, extent);
                }
            }
        }
    }

    #[inline]
    pub(super) fn counts(&self, progress: &mut Progress, counts: &[usize]) {
        for (place, &index) in counts.iter().enumerate() {
            let found = token(&self.text[progress.at..])
                .ok()
                .map(|(_, token)| Span::locate(self.text, token));
            match found.and_then(|span| Some((span, count(span.of(self.text))?))) {
                Some((span, value)) => {
                    let gap = Span::new(progress.at, span.start);
                    match gap.of(self.text).char_indices().find(|(_, c)| !c.is_ascii()) {
                        Some((at, c)) => progress
                            .found
                            .push(odd_space(c, Span::sized(gap.start + at, c.len_utf8()))),
                        None => self.check_gap(
                            progress,
                            gap,
                            if place == 0 { "\n" } else { " " },
                            "before a count",
                        ),
                    }
                    if self.reading.check {
                        progress.found.extend(self.format.limits.check_count(
                            &self.layout.counts[index],
                            value,
                            span,
                        ));
                    }
                    (progress.counts[index], progress.at) =
                        (Count { value: Some(value), span }, span.end);
                }
                None => self.bad_count(progress, index, found, place == 0),
            }
        }
    }

    #[cold]
    fn bad_count(&self, progress: &mut Progress, index: usize, found: Option<Span>, first: bool) {
        let name = &self.layout.counts[index];
        let on_its_line = found
            .filter(|span| first || !self.text[progress.at..span.start].contains(['\n', '\r']));
        let Some(span) = on_its_line else {
            let (place, found) = found_at(
                self.text,
                if found.is_some() { progress.at } else { self.text.trim_end().len() },
            );
            let found = if first { "the end of the input".to_owned() } else { found };
            progress.counts[index] = Count { value: None, span: place };
            let message = if is_blank(self.text) {
                EMPTY.to_owned()
            } else {
                format!("expected the count {name}, found {found}")
            };
            return progress.fail(
                Diagnostic::error(Kind::MissingPart, message)
                    .at(place, format!("{name} belongs here")),
            );
        };
        let written = span.of(self.text);
        let plain = undisguised(written);
        let disguised = written.char_indices().find(|&(_, c)| {
            is_disguised(c)
                && (is_invisible(c) || written.contains(char::is_numeric) || written.len() == 1)
        });
        let value = disguised.and_then(|_| count(&plain));
        match disguised.filter(|_| value.is_some()) {
            Some((at, c)) => {
                progress.found.push(look_alike(c, span.start + at).rewrite(span, &plain))
            }
            None => progress.fail(
                Diagnostic::error(
                    Kind::BadCount,
                    format!("expected the count {name}, found {}", quoted(written)),
                )
                .at(span, "not a whole number"),
            ),
        }
        (progress.counts[index], progress.at) = (Count { value, span }, span.end);
    }

    /// How many units the block should have, unless its count was unreadable.
    #[inline]
    pub(super) fn declared(&self, progress: &Progress, block: &Block) -> Option<usize> {
        match block.amount {
            _ if self.is_plain_line(block) => Some(1),
            Amount::Fixed(amount) => Some(amount),
            Amount::Count(index) => progress.counts[index].value,
            Amount::All => Some(usize::MAX),
        }
    }

    /// Whether a line of plain text stands where counted codes would.
    #[inline]
    fn is_plain_line(&self, block: &Block) -> bool {
        self.reading.plain
            && block.role == Role::Codes
            && matches!(block.unit, Unit::Codes | Unit::Words)
    }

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
            _ if matches!(block.amount, Amount::Count(_)) => (rest, 0),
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
            if !closed && block.amount == Amount::All && self.end_marker(line.start).is_some() {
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

    /// Takes a measured block as read, and reports how it differs from its declared size.
    #[inline]
    pub(super) fn take(&self, progress: &mut Progress, block: &Block, extent: Extent) {
        let wanted = self.declared(progress, block).filter(|&wanted| wanted != extent.found);
        match (wanted, block.amount) {
            (None, _) => {}
            (Some(_), Amount::All) if extent.found > 0 => {}
            (Some(_), Amount::Count(count)) if !self.is_plain_line(block) => {
                let error = self.wrong_count(
                    progress,
                    count,
                    extent.found,
                    block.noun(),
                    self.last_unit(block, extent),
                );
                // Two wrong counts are two mistakes, but the end of the input is only one.
                if self.reading.doubt
                    && extent.found > 0
                    && progress.found.last().is_some_and(|last| last.kind == Kind::WrongCount)
                {
                    progress.found.push(error);
                } else {
                    progress.fail(error);
                }
            }
            (Some(wanted), _) => progress.fail(self.missing(block, extent, wanted)),
        }
        if self.is_exact() && extent.found > 0 {
            self.check_block(progress, block, extent);
        }
        match block.role {
            Role::Key => {
                progress.key = Some(extent.span);
                self.check_key(progress, extent.span);
            }
            Role::Codes => progress.codes = Some(extent.span),
            Role::Skip => {}
        }
        progress.at = extent.end;
    }

    fn check_block(&self, progress: &mut Progress, block: &Block, extent: Extent) {
        self.check_gap(
            progress,
            Span::new(progress.at, extent.span.start),
            "\n",
            &format!("before {}", block.name()),
        );
        if block.unit == Unit::Words && block.role != Role::Codes {
            let mut last = None;
            for word in nom::combinator::iterator(extent.span.of(self.text), token)
                .map(|word| Span::locate(self.text, word))
            {
                if let Some(end) = last.replace(word.end) {
                    self.check_gap(
                        progress,
                        Span::new(end, word.start),
                        &block.between,
                        "between words",
                    );
                }
            }
        }
    }

    fn last_unit(&self, block: &Block, extent: Extent) -> Span {
        let text = extent.span.of(self.text);
        let by_line = matches!(block.unit, Unit::Lines | Unit::Messages);
        let last =
            text.rsplit(|c: char| c.is_whitespace() && (!by_line || c == '\n' || c == '\r')).next();
        Span::locate(self.text, last.unwrap_or(text))
    }

    #[cold]
    pub(super) fn wrong_count(
        &self,
        progress: &Progress,
        index: usize,
        found: usize,
        noun: &str,
        end: Span,
    ) -> Diagnostic {
        let (name, span) = (&self.layout.counts[index], progress.counts[index].span);
        let written = quoted(span.of(self.text));
        let (written, verb) =
            (written.trim_matches('`'), if found == 1 { "follows" } else { "follow" });
        let missing = progress.counts[index].value.is_some_and(|value| value > found);
        let other = if missing { "add what is missing" } else { "remove what is extra" };
        Diagnostic::error(
            Kind::WrongCount,
            format!("{name} is {written}, but {} {verb}", counted(found, noun)),
        )
        .at(span, format!("the number of {}", plural(noun)))
        .at(end, format!("the {} end here, after {found}", plural(noun)))
        .help(format!("change {name} to {found}, or {other}"))
    }

    #[cold]
    fn missing(&self, block: &Block, extent: Extent, wanted: usize) -> Diagnostic {
        let name = if self.reading.plain && block.role == Role::Codes {
            "the message"
        } else {
            block.name()
        };
        let message = match extent.found {
            0 if is_blank(self.text) => EMPTY.to_owned(),
            0 => format!("the input ends before {name}"),
            found => format!(
                "the input ends after {} of {name}, which should have {wanted}",
                counted(found, block.noun())
            ),
        };
        let place = if extent.end == 0 { "here" } else { "on the next line" };
        let error = Diagnostic::error(Kind::MissingPart, message)
            .at(Span::at(extent.end), format!("expected {name} {place}"));
        let alone = block.role == Role::Codes
            && extent.end > 0
            && self.layout.block(Role::Key).is_some()
            && !self.layout.repeats();
        if alone {
            error.help(
                "this format reads its key from the input too; to give the key apart, use `-k`",
            )
        } else {
            error
        }
    }
}
