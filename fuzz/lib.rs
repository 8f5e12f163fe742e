//! What the fuzz targets share.

use ottendorf::{Decoder, Encoder, Format, Key, Report};
use ottendorf_parse::Origin;

/// Fails unless every label is inside its text and on character boundaries.
pub fn assert_sound(report: &Report, input: &str, key: &str) {
    for label in report.diagnostics().iter().flat_map(|diagnostic| &diagnostic.labels) {
        let text = if label.origin == Origin::Key { key } else { input };
        assert!(text.get(label.span.start..label.span.end).is_some(), "{label:?}");
    }
}

/// Decodes, repairs and encodes `input`, with `key` apart if there is one.
pub fn exercise(format: &Format, input: &str, key: Option<&str>) {
    let text = key.or(format.key.as_deref()).unwrap_or_default();
    let decoder = Decoder::new(format).key(key.map(Key::new)).check(true);
    assert_sound(&decoder.run(input).report, input, text);
    decoder.repair(input);
    for full in [false, true] {
        let encoder = Encoder::new(format).key(key.map(Key::new)).seed(1).full_input(full);
        assert_sound(&encoder.run(input).report, input, text);
    }
}
