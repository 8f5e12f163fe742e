//! The grammars of the key: every level, against its block count and its index.
#![no_main]

use std::sync::LazyLock;

use ottendorf::{Definition, Format, Key};
use ottendorf_resolve::Units;

static FORMATS: LazyLock<Vec<Format>> = LazyLock::new(|| {
    let levels = ["char", "word", "line", "paragraph", "sentence", "verse", "chapter", "page"];
    let others = [
        ("chars", "letters"),
        ("words", "spaced"),
        ("blank-lines", "skip"),
        ("sentences", "two-spaces"),
        ("titles", "count"),
        ("page-lines", "2"),
    ];
    let both = |level| {
        let plain = Definition::named(level).unwrap();
        [others.iter().fold(plain.clone(), |other, (name, value)| other.set(name, value)), plain]
    };
    levels.into_iter().flat_map(both).map(|definition| definition.build().unwrap()).collect()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let key = Key::new(text);
    assert!(key.body().as_str().len() <= text.len());
    for level in FORMATS.iter().map(|format| &format.levels[0]) {
        let (parsed, mut units) = (level.units(key).collect::<Vec<_>>(), Units::new(level, key));
        assert_eq!(units.count(), parsed.len(), "{level:?}");
        for (place, &unit) in parsed.iter().enumerate().step_by(1 + parsed.len() / 8) {
            assert_eq!(units.get(place), Some(unit), "{level:?}");
            assert!(
                unit.of(text).is_empty() || units.holding(unit.start) == Some((place, unit)),
                "{level:?}"
            );
        }
    }
});
