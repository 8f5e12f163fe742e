//! Notations: how codes are written, and the tokens that reading them gives.

mod diagnose;
mod pasted;
mod shape;
mod stream;
mod strict;

use std::sync::Arc;

use nom::IResult;
use smallvec::SmallVec;

use crate::wording::counted;
use crate::{Diagnostic, Kind, Span};
pub(crate) use pasted::{Commas, Pasted, Slash};
pub(crate) use shape::Shape;
pub(crate) use strict::{Grammar, Strict};

/// The numbers of one code, from the largest level to the smallest.
pub type Numbers = SmallVec<[i64; 4]>;

pub(crate) type CodeParser = dyn Fn(&str) -> IResult<&str, Vec<i64>> + Send + Sync;
pub(crate) type CodeWriter = dyn Fn(&[i64]) -> String + Send + Sync;

/// One code, as written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code {
    /// The whole code.
    pub span: Span,
    /// One number for each numbered level of the address.
    pub numbers: Numbers,
    /// Where each number stands.
    pub spans: SmallVec<[Span; 4]>,
    /// The last number of a range such as `4:2-5`.
    pub through: Option<i64>,
}

/// One thing found among the codes.
#[derive(Debug)]
pub enum Token<'a> {
    /// A well-formed code.
    Code(&'a Code),
    /// The format's way of writing a space.
    Space(Span),
    /// Text that passes through to the message.
    Text(Span),
    /// What should have been a code, and what is wrong with it.
    Bad(Span, Diagnostic),
    /// A diagnostic that stands for no part of the message.
    Remark(Diagnostic),
}

/// Takes the tokens of a message, in order. Any `FnMut(Token)` is one.
pub trait Sink {
    /// Takes the next token.
    fn token(&mut self, token: Token<'_>);

    /// Whether these numbers lead somewhere in the key. A stream of fixed-width codes uses this
    /// to find its step again after a lost digit.
    fn hits(&mut self, _numbers: &[i64]) -> bool {
        true
    }

    /// Whether more tokens are of any use.
    fn wants_more(&self) -> bool {
        true
    }

    /// Whether such a stream should look for its step at all, rather than keep to its width.
    fn recovers(&self) -> bool {
        true
    }
}

impl<F: FnMut(Token<'_>)> Sink for F {
    fn token(&mut self, token: Token<'_>) {
        self(token);
    }
}

/// One thing to write among the codes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Written<'a> {
    /// A code.
    Code(Numbers),
    /// The format's way of writing a space.
    Space,
    /// Text in the clear.
    Text(&'a str),
}

#[derive(Clone)]
pub(crate) enum Notation {
    Strict(Strict),
    Pasted(Pasted),
}

/// A user's own notation.
#[derive(Clone, Default)]
pub(crate) struct Custom {
    pub parser: Option<Arc<CodeParser>>,
    pub writer: Option<Arc<CodeWriter>>,
}

/// The error for a code of `found` numbers, where `levels` each want one.
fn number_count(span: Span, found: usize, levels: &[String]) -> Diagnostic {
    let message = format!("expected {} in a code, found {found}", counted(levels.len(), "number"));
    let label = if found < levels.len() { "too few" } else { "too many" };
    Diagnostic::error(Kind::NumberCount, message)
        .at(span, format!("{label} for {}", levels.join(".")))
}

/// Whether `c` is a mark that people put between the numbers of a code.
fn is_separator(c: char) -> bool {
    matches!(c, '.' | ':' | '/' | ',' | ';' | '·' | '．' | '：' | '／' | '，' | '；' | '、')
        || is_dash(c)
}

fn is_dash(c: char) -> bool {
    matches!(c, '-' | '‐' | '‑' | '‒' | '–' | '—' | '−')
}
