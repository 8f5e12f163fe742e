//! The report renderer, with any text and any labels in it.
#![no_main]

use ottendorf::Sources;
use ottendorf_parse::{Diagnostic, Kind, Origin, Span};

libfuzzer_sys::fuzz_target!(|data: ([(u8, u8, bool); 3], &str)| {
    let (labels, text) = data;
    let words: String = text.chars().take(20).collect();
    let error = labels.iter().fold(
        Diagnostic::error(Kind::Miss, &words).help(&words),
        |error, &(start, len, in_key)| {
            let start = text.floor_char_boundary(start.into());
            let span = Span::new(start, text.floor_char_boundary(start + usize::from(len)));
            error.label(if in_key { Origin::Key } else { Origin::Input }, span, &words)
        },
    );
    let shown =
        Sources::default().input(&words, text).key("key", text).render(&error.into(), false);
    assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown}");
    // This is how miette says that a label is outside its source.
    assert!(text.contains("OutOfBounds") || !shown.contains("OutOfBounds"), "{shown}");
});
