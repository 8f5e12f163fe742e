//! Encoding a whole input, and proving that the result reads back.

mod pieces;
mod places;
mod pools;

use ottendorf_parse::wording::{counted, describe, quoted};
use ottendorf_parse::{
    Case, Cases, Diagnostic, Format, Key, Kind, Origin, ReadAs, Report, Severity, Span, Written,
    line_spans,
};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::decode::Keys;
use crate::{Counter, Decoder};
use pieces::Piece;
use places::Places;

/// The result of encoding.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Encoded {
    /// The codes, a line for each message. Empty unless everything could be encoded.
    pub text: String,
    /// Everything that was wrong or worth noting.
    pub report: Report,
}

/// Turns a message into codes.
///
/// ```
/// use ottendorf_resolve::{Decoder, Encoder, Format, Key};
///
/// let (format, key) = (Format::named("word.char")?, Key::new("gulls over the harbour"));
/// let codes = Encoder::new(&format).key(key).run("the boat").text;
/// assert_eq!(Decoder::new(&format).key(key).run(&codes).text, "the boat\n");
/// # Ok::<(), ottendorf_resolve::Report>(())
/// ```
#[derive(Clone, Copy)]
pub struct Encoder<'a> {
    format: &'a Format,
    key: Option<Key<'a>>,
    seed: Option<u64>,
    full_input: bool,
}

/// One message's codes, and how many they are.
type Codes = (String, usize);

impl<'a> Encoder<'a> {
    /// An encoder that takes the key from the input, or from the format.
    pub fn new(format: &'a Format) -> Self {
        Self { format, key: None, seed: None, full_input: false }
    }

    /// Uses this key. The input then holds only the message.
    #[must_use]
    pub fn key(self, key: impl Into<Option<Key<'a>>>) -> Self {
        Self { key: key.into(), ..self }
    }

    /// Makes the same choices on every run, rather than draw on the system's randomness.
    #[must_use]
    pub fn seed(self, seed: impl Into<Option<u64>>) -> Self {
        Self { seed: seed.into(), ..self }
    }

    /// Writes a whole input in the format's layout, key and counts included, that passes its checks.
    #[must_use]
    pub fn full_input(self, full_input: bool) -> Self {
        Self { full_input, ..self }
    }

    /// Encodes every message of `input`.
    pub fn run(&self, input: &str) -> Encoded {
        let mut report = Report::default();
        let text = if self.full_input {
            self.write_input(input, &mut report)
        } else {
            self.write_codes(input, &mut report)
        };
        let text = text.map_err(|error| report.push(error)).ok().filter(|_| !report.has_errors());
        report.sort();
        Encoded { text: text.unwrap_or_default(), report }
    }

    fn cases(&self, input: &str, report: &mut Report) -> Vec<Case> {
        let without_key = self.key.is_some() || self.format.key.is_some();
        let mut cases = Cases::new(
            self.format,
            input,
            ReadAs { without_key, plain: true, ..ReadAs::default() },
        );
        std::iter::from_fn(|| cases.next(report)).collect()
    }

    fn rng(&self) -> StdRng {
        self.seed.map_or_else(|| StdRng::from_rng(&mut rand::rng()), StdRng::seed_from_u64)
    }

    fn write_codes(&self, input: &str, report: &mut Report) -> Result<String, Diagnostic> {
        let mut keys = Keys::new(self.format, self.key, input, report)?;
        let cases = self.cases(input, report);
        let (mut text, mut rng) = (String::new(), self.rng());
        for sharing in cases.chunk_by(|a, b| a.key == b.key) {
            let messages: Vec<Span> = sharing.iter().map(|case| case.codes).collect();
            for (codes, _) in
                self.messages(keys.counter(sharing[0].key)?, input, &messages, &mut rng, report)?
            {
                text.extend([codes.as_str(), "\n"]);
            }
        }
        if cases.is_empty() && !report.has_errors() { Err(empty(Span::at(0))) } else { Ok(text) }
    }

    fn write_input(&self, input: &str, report: &mut Report) -> Result<String, Diagnostic> {
        let unwritable = |message: &str| Diagnostic::error(Kind::Unwritable, message);
        let no_layout = || unwritable("this format has no layout, so its input is only the codes");
        let cases = self.cases(input, report);
        let first = cases.first().ok_or_else(|| empty(Span::at(0)))?;
        if cases.iter().any(|case| case.key != first.key) {
            return Err(unwritable("a full input is written from one key")
                .help("give it with `-k`, and a message on each line"));
        }
        let given = self
            .key
            .map(|key| key.as_str())
            .filter(|_| self.format.reads_key())
            .or(self.format.key.as_deref());
        let key = self
            .format
            .shaped_key(given.or(first.key.map(|key| key.of(input))).unwrap_or_default())
            .ok_or_else(no_layout)?;
        let mut messages: Vec<Span> = cases.iter().map(|case| case.codes).collect();
        if self.format.has_cases() {
            messages = messages
                .iter()
                .flat_map(|&span| line_spans(input, span))
                .filter(|line| !line.is_empty())
                .collect();
        }
        let mut counter = Counter::new(self.format, self.format.cut(Key::new(&key))?);
        let messages = self.messages(&mut counter, input, &messages, &mut self.rng(), report)?;
        let text = self.format.write_input(&key, &messages).ok_or_else(no_layout)?;
        if report.has_errors() {
            return Ok(text);
        }
        let checked = Decoder::new(self.format).check(true).run(&text).report;
        for departure in checked
            .diagnostics()
            .iter()
            .filter(|found| found.severity != Severity::Note)
            .take(if checked.has_errors() { 1 } else { usize::MAX })
        {
            report.push(unwritable(&format!(
                "the input would not pass `check --strict`: {}",
                departure.message
            )));
        }
        Ok(text)
    }

    /// Encodes messages that share a key.
    fn messages(
        &self,
        counter: &mut Counter<'_>,
        input: &str,
        messages: &[Span],
        rng: &mut StdRng,
        report: &mut Report,
    ) -> Result<Vec<Codes>, Diagnostic> {
        let (format, key) = (self.format, counter.key());
        if let Some(error) = counter.missing_level().or_else(|| counter.all_repeated()) {
            return Err(error);
        }
        let pieces = pieces::split(format, key, input, messages);
        let wanted = pieces.iter().flatten().filter_map(|piece| {
            if let Piece::Symbol(span) = piece { Some(span.of(input)) } else { None }
        });
        let mut places = Places::new(format, counter, wanted, rng);
        let encoded = messages.iter().zip(&pieces).map(|(&span, pieces)| {
            if span.is_empty() {
                report.push(empty(span));
            }
            let written = self.choose(&mut places, input, pieces, report);
            let count = written.iter().filter(|item| matches!(item, Written::Code(_))).count();
            let risky = format.numbering.relative
                || written.iter().any(|item| matches!(item, Written::Text(_)));
            let codes = format.write_codes(written)?;
            if risky && !report.has_errors() {
                report.extend(self.misreading(key, &codes, input, span));
            }
            Ok((codes, count))
        });
        encoded.collect()
    }

    fn choose<'i>(
        &self,
        places: &mut Places<'_, '_>,
        input: &'i str,
        pieces: &[Piece],
        report: &mut Report,
    ) -> Vec<Written<'i>> {
        let (mut written, mut dropped, mut position) =
            (Vec::with_capacity(pieces.len()), None::<(Span, usize)>, 0);
        places.start_message();
        for &piece in pieces {
            let numbers = match piece {
                Piece::Space(_) if self.format.space().is_some() => {
                    written.push(Written::Space);
                    continue;
                }
                Piece::Space(_) => places.space(),
                Piece::Symbol(span) => places.draw(span.of(input)),
            };
            let (Piece::Space(span) | Piece::Symbol(span)) = piece;
            let text = span.of(input);
            match numbers {
                Some(mut numbers) => {
                    if self.format.numbering.relative {
                        let absolute = numbers[0];
                        numbers[0] -= std::mem::replace(&mut position, absolute);
                    }
                    written.push(Written::Code(numbers));
                }
                None if text.chars().all(|c| self.format.is_literal(c))
                    && !text.contains(['\n', '\r']) =>
                {
                    push_text(&mut written, input, span);
                }
                None if matches!(piece, Piece::Space(_)) => dropped.get_or_insert((span, 0)).1 += 1,
                None => report.push_with(|| self.not_in_key(text, span)),
            }
        }
        report.extend(dropped.map(|(first, count)| {
            Diagnostic::warning(
                Kind::DroppedSpace,
                format!(
                    "dropped {}, which this format and key have no way to write",
                    counted(count, "space")
                ),
            )
            .at(first, if count == 1 { "dropped" } else { "the first one" })
        }));
        written
    }

    fn not_in_key(&self, text: &str, span: Span) -> Diagnostic {
        let mut chars = text.chars();
        let what =
            chars.next().filter(|_| chars.next().is_none()).map_or_else(|| quoted(text), describe);
        Diagnostic::error(Kind::NotInKey, format!("no {} address in the key gives {what}", self.format.address()))
            .at(span, "cannot be encoded")
            .help("reword the message, use a longer key, or let it through in the clear with `--literals`")
    }

    /// Text in the clear can be mistaken for codes, and a step can be too wide for its field.
    fn misreading(
        &self,
        key: Key<'_>,
        codes: &str,
        input: &str,
        message: Span,
    ) -> Option<Diagnostic> {
        let uncut = self.format.uncut();
        let back = Decoder::new(&uncut)
            .key(Key { origin: Origin::Key, ..key })
            .trace(true)
            .pass(codes, false);
        let bare = |text: &str| {
            pools::folded(
                &text
                    .replace(self.format.space().unwrap_or(" "), " ")
                    .replace(char::is_whitespace, ""),
            )
        };
        let read: String = back.steps.iter().map(|step| step.text.as_str()).collect();
        if back.report.has_errors() || bare(&read) != bare(message.of(input)) {
            let error = Diagnostic::error(
                Kind::Unwritable,
                "these codes would not read back as the message",
            );
            return Some(error.at(message, format!("would read as {}", quoted(&read))).help(
                "digits, and marks that separate codes, cannot go in the clear in this notation",
            ));
        }
        let mark = self.format.space().filter(|mark| !mark.trim().is_empty())?;
        let place = Span::sized(message.start + message.of(input).find(mark)?, mark.len());
        Some(
            Diagnostic::warning(
                Kind::Unwritable,
                format!("{} is how this format writes a space", quoted(mark)),
            )
            .at(place, "will read back as a space"),
        )
    }
}

/// Adds text in the clear. What is one piece in the message stays one piece among the codes.
fn push_text<'i>(written: &mut Vec<Written<'i>>, input: &'i str, span: Span) {
    match written.last_mut() {
        Some(Written::Text(last)) if Span::locate(input, last).end == span.start => {
            *last = Span::locate(input, last).to(span).of(input);
        }
        _ => written.push(Written::Text(span.of(input))),
    }
}

fn empty(place: Span) -> Diagnostic {
    Diagnostic::error(Kind::MissingPart, "there is no message to encode")
        .at(place, "expected it here")
}
