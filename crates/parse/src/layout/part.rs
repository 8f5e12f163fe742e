//! Reading one part of a layout, and saying how it differs from what was declared.

use nom::Parser;
use nom::bytes::complete::{take_till1, take_while};
use nom::combinator::all_consuming;
use nom::sequence::preceded;

use super::extent::Extent;
use super::{Amount, Block, Count, Part, Progress, Reader, Role, Unit};
use crate::class::is_invisible;
use crate::lexical::{Parsed, is_blank, number};
use crate::lookalike::{found_at, is_disguised, look_alike, odd_space, undisguised};
use crate::wording::{counted, plural, quoted};
use crate::{Diagnostic, Kind, Span};

const EMPTY: &str = "the input is empty";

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
            Role::Skip => "the text that the format skips",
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
                    progress.irregular |= place > 0
                        && gap.of(self.text) != " "
                        && gap.of(self.text).contains(['\n', '\r']);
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
            let marker =
                self.layout.end.as_deref().filter(|_| found == "the end of the input" && !first);
            let found = if first { "the end of the input".to_owned() } else { found };
            progress.counts[index] = Count { value: None, span: place };
            let message = if is_blank(self.text) {
                EMPTY.to_owned()
            } else {
                format!("expected the count {name}, found {found}")
            };
            let mut error = Diagnostic::error(Kind::MissingPart, message)
                .at(place, format!("{name} belongs here"));
            error.help = marker.map(|marker| format!("to end the input, write {}", quoted(marker)));
            return progress.fail(error);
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
    pub(super) fn is_plain_line(&self, block: &Block) -> bool {
        self.reading.plain
            && block.role == Role::Codes
            && matches!(block.unit, Unit::Codes | Unit::Words)
    }

    /// Takes a measured block as read, and reports how it differs from its declared size.
    #[inline]
    pub(super) fn take(&self, progress: &mut Progress, block: &Block, extent: Extent) {
        let wanted = self.declared(progress, block).filter(|&wanted| wanted != extent.found);
        match (wanted, block.amount) {
            (None, _) => {}
            (Some(_), Amount::All) if extent.found > 0 => {}
            // What there is to skip may be missing at the end of the input.
            (Some(_), Amount::Fixed(_)) if block.role == Role::Skip && progress.codes.is_some() => {
            }
            // A malformed code, such as `1,5`, probably holds the missing ones.
            (Some(wanted), Amount::Count(_))
                if extent.bad > 0
                    && extent.found < wanted
                    && self.reading.doubt
                    && extent.span.of(self.text).contains([',', ';']) => {}
            (Some(_), Amount::Count(count)) if !self.is_plain_line(block) => {
                let error = self.wrong_count(
                    progress,
                    count,
                    extent.found,
                    block.noun(),
                    self.last_unit(block, extent),
                );
                // Two wrong counts are two mistakes, but the end of the input is only one.
                if self.reading.doubt && extent.found > 0 && progress.miscounted {
                    progress.found.push(error);
                } else {
                    progress.miscounted |= !progress.failed;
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
                progress.key_is_short =
                    progress.failed && wanted.is_some_and(|wanted| wanted > extent.found);
                self.check_key(progress, extent.span);
            }
            Role::Codes => progress.codes = Some(extent.span),
            Role::Skip => {}
        }
        progress.irregular |=
            matches!(block.amount, Amount::Count(_)) && self.ends_mid_line(extent.end);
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
            && self.is_mostly_codes(self.text)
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
