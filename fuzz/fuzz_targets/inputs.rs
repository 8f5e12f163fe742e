//! The grammars of codes and layouts. The first character picks a format; `§` starts a key.
#![no_main]

use std::sync::LazyLock;

use ottendorf::{Definition, Format};

static FORMATS: LazyLock<Vec<Format>> = LazyLock::new(|| {
    let examples = [
        include_str!("../../docs/formats/counted-list.toml"),
        include_str!("../../docs/formats/line-picker.toml"),
        include_str!("../../docs/formats/pager.toml"),
        include_str!("../../docs/formats/letter-grid.toml"),
    ];
    let files = ottendorf_parse::BUILT_IN[..4].iter().map(|(_, text)| *text).chain(examples);
    let pasted = ["word", "line.word", "line.word.char"].into_iter().flat_map(|address| {
        let plain =
            Definition::named(address).unwrap().set("key", "one pale moon\nover dark water");
        let switched = ["ranges", "letters", "relative", "wrap"]
            .iter()
            .fold(plain.clone(), |on, name| on.set(name, "true"));
        [plain, switched.set("commas", "thousands")].map(|definition| definition.build().unwrap())
    });
    files.map(|text| Format::from_toml(text).unwrap()).chain(pasted).collect()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut chars = text.chars();
    let format = &FORMATS[chars.next().map_or(0, |c| c as usize % FORMATS.len())];
    let (input, key) = chars
        .as_str()
        .split_once('§')
        .map_or((chars.as_str(), None), |(input, key)| (input, Some(key)));
    ottendorf_fuzz::exercise(format, input, key);
});
