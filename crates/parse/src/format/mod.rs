//! Formats: everything about a cipher except its key and its codes.

mod address;
mod build;
mod definition;
mod file;
mod layout_table;
mod notation;
mod numbering;
mod settings;
mod table;

use crate::charset::CharSet;
use crate::cut::Cut;
use crate::layout::{Amount, Layout, Part, Role};
use crate::limits::Limits;
use crate::notation::{Custom, Grammar, Notation, Shape, Slash, Strict};
use crate::{Code, Diagnostic, Key, Level, Report, Sink, Span, Written};
pub use definition::{BUILT_IN, Definition};
pub use numbering::{Numbering, Shift};
pub use settings::{SETTINGS, Setting, Topic, Value};

/// A change of case in the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LetterCase {
    /// As in the key.
    Keep,
    /// Capitals.
    Upper,
    /// Small letters.
    Lower,
}

/// How a message is printed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// What stands between two pieces.
    pub join: String,
    /// What stands before each message; `{case}` is its number.
    pub prefix: String,
    /// The case of its letters.
    pub letter_case: LetterCase,
    /// What a miss prints, if a miss is no error.
    pub miss: Option<String>,
    /// What a miss or a malformed code prints, if neither is an error.
    pub bad_code: Option<String>,
    /// What a whole message prints when it has a miss or a malformed code, if that is no error.
    pub bad_message: Option<String>,
}

/// How an encoder chooses among the places that have a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// At random, using no place twice while others are left.
    Random,
    /// Always the first place.
    First,
    /// The k-th place for the k-th code, halving k while there are too few.
    Halving,
}

/// A checked format, ready to read and write with. Build one from a [`Definition`].
#[derive(Clone)]
pub struct Format {
    /// The levels of the address, from large to small. `initial` is a character level.
    pub levels: Vec<Level>,
    /// How written numbers become places.
    pub numbering: Numbering,
    /// How a message is printed.
    pub output: Output,
    /// How an encoder chooses places.
    pub strategy: Strategy,
    /// Whether an encoder must keep to the message's case.
    pub exact_case: bool,
    /// The key, if the format fixes it.
    pub key: Option<String>,
    pub(crate) cut: Cut,
    pub(crate) notation: Notation,
    pub(crate) custom: Custom,
    pub(crate) literals: Option<CharSet>,
    pub(crate) layout: Option<Layout>,
    pub(crate) limits: Limits,
}

impl Format {
    /// A built-in format, or a bare address such as `line.word.char`.
    pub fn named(name: &str) -> Result<Self, Report> {
        Definition::named(name)?.build()
    }

    /// The format that a format file defines.
    pub fn from_toml(text: &str) -> Result<Self, Report> {
        Definition::from_toml(text)?.build()
    }

    /// The address, such as `line.word.initial`.
    pub fn address(&self) -> String {
        self.levels.iter().map(Level::name).collect::<Vec<_>>().join(".")
    }

    /// How many numbers a code has.
    #[inline]
    pub fn arity(&self) -> usize {
        self.numbering.base.len()
    }

    /// Whether an input holds its key.
    pub fn reads_key(&self) -> bool {
        self.layout.as_ref().is_some_and(|layout| layout.block(Role::Key).is_some())
    }

    /// Whether an input can hold more than one message.
    pub fn has_cases(&self) -> bool {
        self.layout.as_ref().is_some_and(|layout| layout.repeats() || layout.has_message_lines())
    }

    /// Whether an input has counts, which [`ReadAs::doubt`](crate::ReadAs::doubt) can weigh.
    pub fn has_counts(&self) -> bool {
        self.layout.as_ref().is_some_and(|layout| !layout.counts.is_empty())
    }

    /// Whether an input is just two lines, the key and the codes.
    pub fn has_two_lines(&self) -> bool {
        let is_line =
            |part: &Part| matches!(part, Part::Block(block) if block.amount == Amount::Fixed(1));
        self.layout.as_ref().is_some_and(|layout| {
            !layout.repeats() && layout.case.len() == 2 && layout.case.iter().all(is_line)
        })
    }

    /// Whether the format says where in a key counting starts.
    pub fn cuts_start(&self) -> bool {
        self.cut.body.is_some() || self.cut.from.is_some()
    }

    /// The part of `key` that is counted.
    #[inline]
    pub fn cut<'a>(&self, key: Key<'a>) -> Result<Key<'a>, Diagnostic> {
        self.cut.apply(key)
    }

    /// The same format for a key that has been cut already.
    #[must_use]
    pub fn uncut(&self) -> Self {
        Self { cut: Cut::default(), ..self.clone() }
    }

    /// Warnings for a key that departs from the format's limits.
    pub fn check_key(&self, key: Key<'_>) -> Vec<Diagnostic> {
        self.limits.check_key(key)
    }

    /// Reads a text that holds only codes.
    pub fn read_codes(&self, text: &str, sink: &mut dyn FnMut(crate::Token<'_>)) {
        self.read_codes_at(text, Span::new(0, text.len()), false, &mut &mut *sink);
    }

    /// Reads the codes at `span`. With `check`, inexact spacing is remarked on too.
    #[inline]
    pub fn read_codes_at(&self, text: &str, span: Span, check: bool, sink: &mut dyn Sink) {
        match &self.notation {
            Notation::Strict(strict) => strict.read(text, span, check && self.limits.exact, sink),
            Notation::Pasted(pasted) => pasted.read(text, span, sink),
        }
    }

    #[inline]
    pub(crate) fn step(&self, input: &str, code: &mut Code) -> Option<(Span, bool)> {
        match &self.notation {
            Notation::Strict(strict) => strict.step(input, code),
            Notation::Pasted(_) => None,
        }
    }

    /// Whether the notation can write a code with these numbers.
    #[inline]
    pub fn can_write(&self, numbers: &[i64]) -> bool {
        match &self.notation {
            Notation::Strict(strict) => strict.fits(numbers),
            Notation::Pasted(_) => true,
        }
    }

    /// What the notation writes for a space, if it has a way.
    pub fn space(&self) -> Option<&str> {
        match &self.notation {
            Notation::Strict(strict) => strict.space.as_deref(),
            Notation::Pasted(pasted) => (pasted.slash == Slash::Space).then_some("/"),
        }
    }

    /// Whether the format asks for `c` to be written in the clear.
    pub fn is_literal(&self, c: char) -> bool {
        self.literals.as_ref().is_some_and(|literals| literals.has(c))
    }

    /// Writes one message in the format's notation.
    pub fn write_codes<'a>(
        &self,
        items: impl IntoIterator<Item = Written<'a>>,
    ) -> Result<String, Diagnostic> {
        let dotted = Grammar::Shape(Shape::dotted(self.arity(), "."));
        let (grammar, between, pasted) = match &self.notation {
            Notation::Strict(strict) => (&strict.grammar, strict.between.as_str(), false),
            Notation::Pasted(_) => (&dotted, " ", true),
        };
        let (mut out, mut after_code) = (String::new(), false);
        for item in items {
            let is_code = matches!(item, Written::Code(_));
            // A visible separator stands between all things, and a blank one only between codes.
            if (after_code && is_code)
                || ((pasted || !between.trim().is_empty()) && !out.is_empty())
            {
                out.push_str(between);
            }
            after_code = is_code;
            match (item, grammar) {
                (Written::Code(numbers), Grammar::Shape(shape)) => shape.write(&numbers, &mut out),
                (Written::Code(numbers), Grammar::Custom(_)) => {
                    out += &self.custom.writer.as_ref().ok_or_else(Strict::no_writer)?(&numbers)
                }
                (Written::Space, _) => out += self.space().unwrap_or_default(),
                (Written::Text(text), _) => out += text,
            }
        }
        Ok(out)
    }

    /// `key` as the format's layout holds it, or `None` if the format has no layout.
    pub fn shaped_key(&self, key: &str) -> Option<String> {
        Some(self.layout.as_ref()?.shaped_key(key))
    }

    /// A whole input for a [shaped key](Format::shaped_key) and some messages, each given as its
    /// written codes and how many those are. `None` if the format has no layout.
    pub fn write_input(&self, key: &str, messages: &[(String, usize)]) -> Option<String> {
        Some(self.layout.as_ref()?.write(key, messages))
    }
}

impl std::fmt::Debug for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Format").field("levels", &self.levels).finish_non_exhaustive()
    }
}
