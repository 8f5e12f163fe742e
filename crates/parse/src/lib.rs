//! The grammars of book ciphers, on [nom].
//!
//! A [`Key`] is a text, counted in nested [`Level`]s. A [`Code`] is an address in those levels.
//! A [`Format`] says where the key and the codes stand in an input and how both are read.
//! Every parse gives a value *and* a [`Report`] of what was wrong, with byte [`Span`]s.
//!
//! ```
//! use ottendorf_parse::{Format, Token};
//!
//! let format = Format::named("line.word")?;
//! let mut codes = Vec::new();
//! format.read_codes("(1, 2) (2, -1)", &mut |token| {
//!     if let Token::Code(code) = token {
//!         codes.push(code.numbers.to_vec());
//!     }
//! });
//! assert_eq!(codes, [[1, 2], [2, -1]]);
//! # Ok::<(), ottendorf_parse::Report>(())
//! ```

mod charset;
mod class;
mod cut;
mod diagnostic;
mod format;
mod gutenberg;
mod key;
mod kind;
mod layout;
mod level;
mod lexical;
mod limits;
mod lookalike;
mod notation;
mod report;
mod span;
pub mod wording;

pub use nom;

pub use cut::phrase_places;
pub use diagnostic::{Diagnostic, Edit, Label, Origin, Severity};
pub use format::{
    BUILT_IN, Definition, Format, LetterCase, Numbering, Output, SETTINGS, Setting, Shift,
    Strategy, Topic, Value,
};
pub use key::{Key, Marks, PageMark};
pub use kind::Kind;
pub use layout::{Case, Cases, ReadAs};
pub use level::{Level, Section, Skip};
pub use lexical::{characters, line_spans, one_line};
pub use notation::{Code, Numbers, Sink, Token, Written};
pub use report::Report;
pub use span::Span;
