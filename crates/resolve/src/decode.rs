//! Decoding a whole input: its cases, their keys and their messages.

use ottendorf_parse::{
    Cases, Diagnostic, Format, Key, Kind, Numbers, Origin, ReadAs, Report, Span,
};

use crate::message::{Message, Tally};
use crate::{Counter, Miss, causes};

/// What became of one token of the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The code led through these units, from the largest to the one it names.
    Hit(Vec<Span>),
    /// The code points at nothing.
    Miss(Miss),
    /// The format gives the code a fixed text.
    Pinned,
    /// The code is malformed.
    Bad,
    /// A space, or text that passed through.
    Text,
}

/// One token of the input and its part of the message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Where it is in the input.
    pub token: Span,
    /// Its numbers, if it is a code.
    pub numbers: Numbers,
    /// What it gave.
    pub text: String,
    /// How it gave that.
    pub outcome: Outcome,
    /// The key that it was looked up in.
    pub key: Span,
    /// The message that it belongs to, from 1.
    pub case: usize,
}

/// The result of decoding.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Decoded {
    /// The messages, each on a line of its own. A bad code shows as `?`.
    pub text: String,
    /// Everything that was wrong or worth noting.
    pub report: Report,
    /// Each token's part, if [`Decoder::trace`] asked for it.
    pub steps: Vec<Step>,
    pub(crate) tally: Tally,
}

impl Decoded {
    /// How many codes missed, whether or not the format makes that an error.
    pub fn misses(&self) -> usize {
        self.tally.misses
    }
}

/// When a reading stops. One that only tests a theory stops once that has failed.
#[derive(Clone, Copy)]
pub(crate) enum Patience {
    Endless,
    NoErrors,
    Misses(usize),
}

/// Turns codes into their message.
///
/// ```
/// use ottendorf_resolve::{Decoder, Format};
///
/// let format = Format::named("pokechat")?;
/// let decoded = Decoder::new(&format).run("nopu\n002003009001\n");
/// assert_eq!(decoded.text, "op?n\n");
/// assert_eq!(decoded.report.to_string(), "miss: `009` misses: the key has only 4 characters");
/// # Ok::<(), ottendorf_resolve::Report>(())
/// ```
#[derive(Clone, Copy)]
pub struct Decoder<'a> {
    pub(crate) format: &'a Format,
    pub(crate) key: Option<Key<'a>>,
    pub(crate) check: bool,
    pub(crate) trace: bool,
    pub(crate) patience: Patience,
}

impl<'a> Decoder<'a> {
    /// A decoder that takes the key from the input, or from the format.
    pub fn new(format: &'a Format) -> Self {
        Self { format, key: None, check: false, trace: false, patience: Patience::Endless }
    }

    /// Uses this key. The input then holds only the codes.
    #[must_use]
    pub fn key(self, key: impl Into<Option<Key<'a>>>) -> Self {
        Self { key: key.into(), ..self }
    }

    /// Also warns of every departure from the format's exact layout and limits.
    #[must_use]
    pub fn check(self, check: bool) -> Self {
        Self { check, ..self }
    }

    /// Also records a [`Step`] for each token.
    #[must_use]
    pub fn trace(self, trace: bool) -> Self {
        Self { trace, ..self }
    }

    /// Decodes every case of `input`, going on after each mistake.
    pub fn run(&self, input: &str) -> Decoded {
        let mut decoded = self.pass(input, false);
        if decoded.report.has_errors()
            && !decoded.report.is_fatal()
            && self.key.is_none()
            && self.format.has_counts()
        {
            decoded = self.pass(input, true);
        } else if decoded.tally.irregular {
            causes::doubtful_counts(self, input, &mut decoded);
        }
        causes::explain(self, input, &mut decoded);
        decoded.report.sort();
        decoded
    }

    /// `input` with every unambiguous repair applied, and how many those were.
    pub fn repair(&self, input: &str) -> (String, usize) {
        // One repair can uncover another, as swapping two lines does.
        const ROUNDS: usize = 5;
        let (mut text, mut repairs) = (input.to_owned(), 0);
        for _ in 0..ROUNDS {
            let report = self.run(&text).report;
            if report.repairs() == 0 {
                break;
            }
            (text, repairs) = (report.repaired(&text), repairs + report.repairs());
        }
        (text, repairs)
    }

    #[inline]
    pub(crate) fn gives_up(&self, decoded: &Decoded) -> bool {
        match self.patience {
            Patience::Endless => false,
            Patience::NoErrors => decoded.report.has_errors(),
            Patience::Misses(most) => decoded.tally.misses > most,
        }
    }

    /// One reading of the input, with no search for common causes.
    pub(crate) fn pass(&self, input: &str, doubt: bool) -> Decoded {
        let mut decoded = Decoded::default();
        if let Err(fatal) = self.cases(input, doubt, &mut decoded) {
            return Decoded { report: fatal.into(), ..Decoded::default() };
        }
        decoded
    }

    fn cases(&self, input: &str, doubt: bool, decoded: &mut Decoded) -> Result<(), Diagnostic> {
        let mut keys = Keys::new(self.format, self.key, input, &mut decoded.report)?;
        if self.check
            && let Some(key) = self.key
        {
            decoded.report.extend(self.format.check_key(key));
        }
        let reading =
            ReadAs { without_key: self.key.is_some(), plain: false, doubt, check: self.check };
        let mut cases = Cases::new(self.format, input, reading);
        while !self.gives_up(decoded)
            && let Some(case) = cases.next(&mut decoded.report)
        {
            Message::new(self, input, keys.counter(case.key)?, decoded).decode(case)?;
        }
        decoded.tally.irregular = cases.is_irregular();
        if decoded.tally.cases == 0 && self.key.is_some() {
            decoded.report.push(crate::message::no_codes(Span::at(0)));
        }
        Ok(())
    }
}

/// The error for a format that neither reads a key nor has one, when none is given.
pub fn missing_key() -> Diagnostic {
    Diagnostic::error(Kind::MissingKey, "this format needs a key")
        .help("give the book with `-k FILE` or `--key-text TEXT`")
}

/// The key of each case: one given apart, one fixed in the format, or one in the input.
pub(crate) struct Keys<'a> {
    format: &'a Format,
    input: &'a str,
    /// The counter in use, and where its key is in the input.
    current: Option<(Counter<'a>, Option<Span>)>,
}

impl<'a> Keys<'a> {
    pub fn new(
        format: &'a Format,
        given: Option<Key<'a>>,
        input: &'a str,
        report: &mut Report,
    ) -> Result<Self, Diagnostic> {
        let current = match given.or(format.key.as_deref().map(Key::new)) {
            Some(key) => {
                report.extend(causes::gutenberg_header(format, key));
                Some((Counter::new(format, format.cut(key)?), None))
            }
            None if format.reads_key() => None,
            None => return Err(missing_key()),
        };
        Ok(Self { format, input, current })
    }

    /// The counter for a case whose key is at `span`.
    #[inline]
    pub fn counter(&mut self, span: Option<Span>) -> Result<&mut Counter<'a>, Diagnostic> {
        let kept = self
            .current
            .as_ref()
            .is_some_and(|(counter, known)| *known == span || counter.key().origin == Origin::Key);
        let current = match (&mut self.current, kept) {
            (Some(current), true) => current,
            (slot, _) => slot.insert((
                Counter::new(
                    self.format,
                    self.format.cut(Key::in_input(self.input, span.unwrap_or_default()))?,
                ),
                span,
            )),
        };
        Ok(&mut current.0)
    }
}
