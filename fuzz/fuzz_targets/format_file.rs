//! The format-file reader, and whatever format it accepts. `§` starts an input.
#![no_main]

use ottendorf::Definition;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (file, input) = text.split_once('§').unwrap_or((text, "2 1\nab\ncd\n1\n"));
    match Definition::from_toml(file).and_then(|definition| Ok((definition.build()?, definition))) {
        Ok((format, definition)) => {
            ottendorf_fuzz::exercise(&format, input, None);
            assert!(ottendorf::Format::from_toml(&definition.to_toml()).is_ok());
        }
        Err(report) => ottendorf_fuzz::assert_sound(&report, file, ""),
    }
});
