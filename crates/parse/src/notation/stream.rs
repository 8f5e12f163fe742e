//! Streams of fixed-width codes with nothing between them, and finding the step again after a
//! character is lost or added.

use std::collections::BTreeSet;

use nom::character::complete::satisfy;

use super::{Code, Sink, Strict, is_separator};
use crate::class::is_invisible;
use crate::lookalike::{describe, odd_space};
use crate::wording::{counted, quoted};
use crate::{Diagnostic, Kind, Span};

/// How many codes after a bad one are tried, to tell which step is right.
const LOOK_AHEAD: usize = 8;
/// How many codes before a bad one could hide the slip.
const LOOK_BEHIND: usize = 4;
/// How many slips in one message are searched for a repair.
const MOST_REPAIRS: usize = 200;

pub(super) struct Stream<'a> {
    notation: &'a Strict,
    text: &'a str,
    end: usize,
    width: usize,
    /// The latest stretch of codes that made sense.
    good: Span,
    slips: usize,
}

impl<'a> Stream<'a> {
    pub fn new(notation: &'a Strict, text: &'a str, span: Span, width: usize) -> Self {
        Self { notation, text, end: span.end, width, good: Span::at(span.start), slips: 0 }
    }

    /// If the stream falls out of step at `start`, where `parsed` is the code if it is
    /// well-formed: the characters to pass over, and the error.
    #[inline]
    pub fn slip(
        &mut self,
        start: usize,
        parsed: Option<&Code>,
        sink: &mut dyn Sink,
    ) -> Option<(Span, Diagnostic)> {
        if self.good.end != start {
            self.good = Span::at(start);
        }
        match parsed {
            _ if self.width == 1 => None,
            Some(code) if sink.hits(&code.numbers) => {
                self.good.end = code.span.end;
                None
            }
            _ => sink.recovers().then(|| self.resynchronise(start, sink))?,
        }
    }

    /// The error for a comma or the like at `start`, between two codes that are in step.
    #[inline]
    pub fn stray_separator(&self, start: usize) -> Option<Diagnostic> {
        let (rest, c) = satisfy::<_, _, ()>(is_separator)(&self.text[start..self.end]).ok()?;
        let is_code =
            |text: &str| self.notation.code(text, text.len(), &mut Code::default()).is_ok();
        let (span, in_step) =
            (Span::sized(start, c.len_utf8()), self.good.end == start && !self.good.is_empty());
        let follows = rest.trim().is_empty() || rest.starts_with(' ') || is_code(rest);
        (in_step && follows && !is_code(&self.text[start..self.end])).then(|| {
            Diagnostic::error(
                Kind::WrongSeparator,
                format!("expected nothing between codes, found {}", describe(c)),
            )
            .at(span, "between two codes")
            .help("delete it")
            .fix(span, "")
        })
    }

    #[cold]
    fn resynchronise(&mut self, start: usize, sink: &mut dyn Sink) -> Option<(Span, Diagnostic)> {
        let rest = &self.text[start..self.end];
        // The ends of the first characters, as far as the run of codes goes.
        let in_run = |&(at, c): &(usize, char)| {
            at == 0 || is_invisible(c) || self.notation.filler(&rest[at..]).is_err()
        };
        let ends: Vec<usize> = rest
            .char_indices()
            .take(self.width + 1)
            .take_while(in_run)
            .map(|(at, c)| at + c.len_utf8())
            .collect();
        let taken = if ends.len() < self.width {
            // A run's last characters are a slip only if they are part of a code.
            let digits = rest[..*ends.last()?].chars().all(|c| c.is_ascii_digit());
            if digits && self.good.is_empty() {
                let (span, padded) = (
                    Span::sized(start, ends.len()),
                    format!("{:0>1$}", &rest[..ends.len()], self.width),
                );
                let message = format!(
                    "expected {} in a code, found {}",
                    counted(self.width, "digit"),
                    ends.len()
                );
                let error = Diagnostic::error(Kind::LostDigit, message).at(span, "too short");
                let hits = self.sense(&padded, sink) == LOOK_AHEAD;
                return Some((
                    span,
                    if hits {
                        error.help(format!("if it only lacks its zeros, write {}", quoted(&padded)))
                    } else {
                        error
                    },
                ));
            }
            (digits && (ends.len() == 1 || ends.len() + 1 == self.width)).then_some(ends.len())?
        } else {
            let mut sense =
                |taken: usize| ends.get(taken - 1).map_or(0, |&end| self.sense(&rest[end..], sink));
            let in_step = sense(self.width);
            let slipped = [self.width - 1, self.width + 1].map(|taken| (sense(taken), taken));
            let (best, taken) = slipped[usize::from(slipped[1].0 > slipped[0].0)];
            (best > in_step && 2 * best > LOOK_AHEAD).then_some(taken)?
        };
        let span = Span::sized(start, ends[taken - 1]);
        let lost = taken + 1 == self.width;
        let stray = span.of(self.text).char_indices().find(|&(_, c)| !c.is_ascii_digit());
        let each = format!("every code has {}", counted(self.width, "character"));
        let error = match stray {
            Some((at, c)) if is_invisible(c) => {
                return Some((span, odd_space(c, Span::sized(start + at, c.len_utf8()))));
            }
            _ if lost => Diagnostic::error(Kind::LostDigit, "a digit is missing from the codes")
                .at(span, "they fall out of step here"),
            Some((at, c)) if !c.is_ascii_uppercase() => Diagnostic::error(
                Kind::ExtraDigit,
                format!("{} has strayed into the codes", describe(c)),
            )
            .at(Span::sized(start + at, c.len_utf8()), "they fall out of step here"),
            _ => Diagnostic::error(Kind::ExtraDigit, "the codes have a digit too many")
                .at(span, "they fall out of step here"),
        };
        self.slips += 1;
        let repair =
            (self.slips <= MOST_REPAIRS).then(|| self.only_repair(span, lost, sink)).flatten();
        Some((
            span,
            match repair {
                Some((old, new)) => error
                    .help(format!("write {} for {}", quoted(&new), quoted(old.of(self.text))))
                    .fix(old, new),
                None => error.help(format!("{each}; the slip is in this code or just before it")),
            },
        ))
    }

    /// How many of the next few codes make sense. A run that ends with a whole code does.
    fn sense<'b>(&'b self, mut rest: &'b str, sink: &mut dyn Sink) -> usize {
        let (mut good, mut code) = (0, Code::default());
        for tried in 0..LOOK_AHEAD {
            rest = match self.notation.code(rest, rest.len(), &mut code) {
                Ok((after, ())) => {
                    good += usize::from(sink.hits(&code.numbers));
                    after
                }
                Err(_) if rest.is_empty() || self.notation.filler(rest).is_ok() => {
                    return if good == tried { LOOK_AHEAD } else { good };
                }
                Err(_) => match rest.char_indices().nth(self.width) {
                    Some((next, _)) => &rest[next..],
                    None => break,
                },
            };
        }
        good
    }

    /// The repair, if just one insertion or deletion near `span` makes every code there hit.
    fn only_repair(&self, span: Span, lost: bool, sink: &mut dyn Sink) -> Option<(Span, String)> {
        let behind =
            self.good.of(self.text).char_indices().rev().take(LOOK_BEHIND * self.width).last();
        let window = Span::new(behind.map_or(span.start, |(at, _)| self.good.start + at), span.end);
        let old = window.of(self.text);
        let mut repairs: BTreeSet<String> = if lost {
            let places = (0..=old.len()).filter(|&at| old.is_char_boundary(at));
            let symbols = ('0'..='9').chain('A'..='Z').chain('a'..='z');
            places
                .flat_map(|at| {
                    symbols.clone().map(move |c| format!("{}{c}{}", &old[..at], &old[at..]))
                })
                .collect()
        } else {
            old.char_indices()
                .map(|(at, c)| [&old[..at], &old[at + c.len_utf8()..]].concat())
                .collect()
        };
        repairs.retain(|repair| self.sense(repair, sink) == LOOK_AHEAD);
        let only = repairs.pop_first().filter(|_| repairs.is_empty())?;
        let unchanged = span.start - window.start;
        Some(match only.strip_prefix(&old[..unchanged]) {
            Some(tail) => (span, tail.to_owned()),
            None => (window, only),
        })
    }
}
