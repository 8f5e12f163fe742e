//! The `ottendorf` command, and its reports for use in your own program.
//!
//! ```
//! use ottendorf::{Decoder, Format, Sources};
//!
//! let (format, input) = (Format::named("swc")?, "Tide tables.\n1.1.1 1.x.2\n");
//! let decoded = Decoder::new(&format).run(input);
//! let shown = Sources::default().input("in.txt", input).render(&decoded.report, false);
//! assert!(shown.contains("expected a number, found the letter `x`"));
//! assert!(shown.contains("in.txt:2:9"));
//! # Ok::<(), ottendorf::Report>(())
//! ```

mod args;
mod commands;
mod files;
mod report;
mod run;
mod views;

pub use ottendorf_parse::nom;
pub use ottendorf_resolve::{Decoder, Definition, Encoder, Format, Key, Report};
pub use report::Sources;

#[doc(hidden)]
pub use commands::main;
