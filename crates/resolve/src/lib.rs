//! Book cipher lookup: from addresses to text with a [`Decoder`], and back with an [`Encoder`].
//!
//! ```
//! use ottendorf_resolve::{Decoder, Format, Key};
//!
//! let format = Format::named("line.word")?;
//! let key = Key::new("gulls over the harbour\nboats at rest");
//! let decoded = Decoder::new(&format).key(key).run("2.1 1.2 1.4");
//! assert_eq!(decoded.text, "boats over harbour\n");
//! assert!(!decoded.report.has_errors());
//! # Ok::<(), ottendorf_resolve::Report>(())
//! ```

mod causes;
mod counter;
mod decode;
mod encode;
mod message;
mod miss;
mod numbering;
mod units;

pub use ottendorf_parse::{Definition, Format, Key, Report, Span};

pub use causes::gutenberg_header;
pub use counter::{Counter, each_unit};
pub use decode::{Decoded, Decoder, Outcome, Step, missing_key};
pub use encode::{Encoded, Encoder};
pub use miss::{Miss, Why};
pub use units::Units;
