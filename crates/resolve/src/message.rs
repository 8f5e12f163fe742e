//! Decoding one message, token by token.

use ottendorf_parse::{
    Case, Code, Diagnostic, Kind, LetterCase, Numbers, Origin, Output, Sink, Span, Token, one_line,
};

use crate::{Counter, Decoded, Decoder, Miss, Outcome, Step, Why};

/// Counts over a whole input, from which common causes are worked out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub cases: usize,
    /// The depths whose level is known to be somewhere in the key, one bit each.
    present: u64,
    /// Whether counts cut across lines.
    pub irregular: bool,
    /// Codes, good or bad.
    pub codes: usize,
    pub malformed: usize,
    pub misses: usize,
    /// Misses by a number below the base.
    pub too_low: usize,
    /// Misses past the end of the whole key.
    pub past_key: usize,
    /// Of those, the one that goes furthest: its first number and its error.
    pub furthest: Option<Box<(i64, Diagnostic)>>,
    /// If the key proved to be one unit only: its first stop before a space, or an empty span.
    pub run_on: Option<(Origin, Span)>,
    /// The first code that hit the key.
    pub first_hit: Option<Span>,
}

pub(crate) fn no_codes(place: Span) -> Diagnostic {
    Diagnostic::error(Kind::MissingPart, "the input has no codes").at(place, "expected them here")
}

pub(crate) struct Message<'m, 'a> {
    decoder: &'m Decoder<'m>,
    output: &'m Output,
    input: &'m str,
    counter: &'m mut Counter<'a>,
    decoded: &'m mut Decoded,
    /// Where the message starts in the output, after its prefix.
    start: usize,
    /// Where the last token ended in the input, and whether it was text. `None` after a space.
    last: Option<(usize, bool)>,
    /// The last code's first number, for codes that count from it.
    position: i64,
    spoilt: bool,
    key_is_short: bool,
    fatal: Option<Box<Diagnostic>>,
}

impl<'m, 'a> Message<'m, 'a> {
    #[inline]
    pub fn new(
        decoder: &'m Decoder<'m>,
        input: &'m str,
        counter: &'m mut Counter<'a>,
        decoded: &'m mut Decoded,
    ) -> Self {
        let output = &decoder.format.output;
        decoded.tally.cases += 1;
        if !output.prefix.is_empty() {
            decoded.text += &output.prefix.replace("{case}", &decoded.tally.cases.to_string());
        }
        let start = decoded.text.len();
        Self {
            decoder,
            output,
            input,
            counter,
            decoded,
            start,
            last: None,
            position: 0,
            spoilt: false,
            key_is_short: false,
            fatal: None,
        }
    }

    /// Appends the line for a case's codes.
    #[inline]
    pub fn decode(mut self, case: Case) -> Result<(), Diagnostic> {
        let span = case.codes;
        self.key_is_short = case.key_is_short;
        let (format, before) = (self.decoder.format, self.decoded.report.diagnostics().len());
        format.read_codes_at(self.input, span, self.decoder.check, &mut self);
        if span.is_empty()
            && self.decoder.key.is_some()
            && self.decoded.report.diagnostics().len() == before
        {
            self.decoded.report.push(no_codes(span));
        }
        let text = &mut self.decoded.text;
        let replacement = match (&self.output.bad_message, self.output.letter_case) {
            (Some(bad), _) if self.spoilt => Some(bad.clone()),
            (_, LetterCase::Upper) => Some(text[self.start..].to_uppercase()),
            (_, LetterCase::Lower) => Some(text[self.start..].to_lowercase()),
            (_, LetterCase::Keep) => None,
        };
        if let Some(replacement) = replacement {
            text.replace_range(self.start.., &replacement);
        }
        text.push('\n');
        self.fatal.map_or(Ok(()), |fatal| Err(*fatal))
    }

    /// Appends a token's piece. Text that touches a code in the input touches it here too.
    #[inline]
    fn put(
        &mut self,
        token: Span,
        numbers: &[i64],
        piece: &str,
        outcome: impl FnOnce(&Self) -> Outcome,
    ) {
        let is_text = numbers.is_empty() && piece != "?";
        if !self.output.join.is_empty()
            && self.last.is_some_and(|(end, was_text)| end != token.start || !(is_text || was_text))
        {
            self.decoded.text += &self.output.join;
        }
        self.decoded.text += piece;
        self.last = Some((token.end, is_text));
        if self.decoder.trace {
            let step = Step {
                token,
                numbers: numbers.into(),
                text: piece.to_owned(),
                outcome: outcome(self),
                key: self.counter.key().scope,
                case: self.decoded.tally.cases,
            };
            self.decoded.steps.push(step);
        }
    }

    /// Looks up one address. Returns whether it led anywhere.
    #[inline]
    fn address(&mut self, code: &Code, numbers: &[i64]) -> bool {
        self.decoded.tally.codes += 1;
        if let Some(text) = self.decoder.format.numbering.pinned(numbers) {
            self.put(code.span, numbers, text, |_| Outcome::Pinned);
            return true;
        }
        match self.counter.find(numbers) {
            Ok(place) => {
                self.decoded.tally.first_hit.get_or_insert(code.span);
                let piece = one_line(place.of(self.counter.key().text));
                self.put(code.span, numbers, &piece, |message| {
                    Outcome::Hit(message.counter.path().to_vec())
                });
                true
            }
            Err(miss) => {
                self.miss(code, numbers, miss);
                false
            }
        }
    }

    #[cold]
    fn miss(&mut self, code: &Code, numbers: &[i64], miss: Miss) {
        let (format, key, output) = (self.decoder.format, self.counter.key(), self.output);
        if miss.count == 0 && self.decoded.tally.present >> miss.depth & 1 == 0 {
            self.decoded.tally.present |= 1 << miss.depth;
            self.fatal = self.fatal.take().or(miss.missing_level(format, key).map(Box::new));
        }
        let diagnostic = || miss.diagnostic(format, key, self.input, code, numbers);
        let tally = &mut self.decoded.tally;
        tally.misses += 1;
        tally.too_low += usize::from(miss.why == Why::BeforeStart);
        if miss.depth == 0 && miss.why == Why::PastEnd {
            tally.past_key += 1;
            if miss.count == 1 && tally.run_on.is_none() {
                let stop =
                    [". ", "? ", "! "].iter().filter_map(|stop| key.as_str().find(stop)).min();
                tally.run_on = Some((
                    key.origin,
                    stop.map_or_else(Span::default, |at| Span::sized(key.scope.start + at, 2)),
                ));
            }
            if tally.furthest.as_ref().is_none_or(|furthest| furthest.0 < numbers[0]) {
                tally.furthest = Some(Box::new((numbers[0], diagnostic())));
            }
        }
        let quiet = output
            .miss
            .as_deref()
            .or(output.bad_code.as_deref())
            .filter(|_| !matches!(miss.why, Why::Twice(_)));
        self.spoilt |= quiet.is_none();
        if quiet.is_none() && output.bad_message.is_none() && !self.key_is_short {
            self.decoded.report.push_with(diagnostic);
        }
        self.put(code.span, numbers, quiet.unwrap_or("?"), |_| Outcome::Miss(miss));
    }

    fn tolerates_bad_codes(&self) -> bool {
        self.output.bad_code.is_some() || self.output.bad_message.is_some()
    }
}

impl Sink for Message<'_, '_> {
    #[inline]
    fn token(&mut self, token: Token<'_>) {
        match token {
            Token::Code(code)
                if code.through.is_none() && !self.decoder.format.numbering.relative =>
            {
                self.address(code, &code.numbers);
            }
            Token::Code(code) => {
                let (mut numbers, last): (Numbers, _) =
                    (code.numbers.clone(), code.numbers.len() - 1);
                let more = code.through.map_or(0, |through| through - numbers[last]);
                numbers[0] = self.decoder.format.numbering.absolute(numbers[0], self.position);
                // A range that runs off the end is one mistake.
                let end = numbers[last] + more;
                while self.address(code, &numbers) && numbers[last] < end {
                    numbers[last] += 1;
                }
                self.position = numbers[0];
            }
            Token::Space(span) => {
                self.last = None;
                self.put(span, &[], " ", |_| Outcome::Text);
                self.last = None;
            }
            Token::Text(span) => self.put(span, &[], span.of(self.input), |_| Outcome::Text),
            Token::Bad(span, error) => {
                self.decoded.tally.codes += 1;
                self.decoded.tally.malformed += 1;
                self.spoilt |= self.output.bad_code.is_none();
                if !self.tolerates_bad_codes() {
                    self.decoded.report.push(error);
                }
                self.put(span, &[], self.output.bad_code.as_deref().unwrap_or("?"), |_| {
                    Outcome::Bad
                });
            }
            Token::Remark(remark) => self.decoded.report.push(remark),
        }
    }

    #[inline]
    fn hits(&mut self, numbers: &[i64]) -> bool {
        // Where a miss is an ordinary thing, it is no sign of a slip.
        let ordinary = self.output.miss.is_some() || self.decoder.format.numbering.relative;
        ordinary
            || self.decoder.format.numbering.pinned(numbers).is_some()
            || self.counter.find(numbers).is_ok()
    }

    fn recovers(&self) -> bool {
        // With more errors than are kept, finding the step again no longer helps anyone.
        !self.tolerates_bad_codes() && self.decoded.report.omitted() == 0
    }

    #[inline]
    fn wants_more(&self) -> bool {
        !self.decoder.gives_up(self.decoded)
    }
}
