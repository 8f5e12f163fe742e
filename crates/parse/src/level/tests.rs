//! The block counts against the parsers, and the parsers against plain models.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::{Definition, Key, Level, Span};

const RULES: &[(&str, &str, &str)] = &[
    ("char", "chars", "all"),
    ("char", "chars", "visible"),
    ("char", "chars", "alnum"),
    ("char", "chars", "letters"),
    ("word", "hyphens", "join"),
    ("word", "hyphens", "split"),
    ("word", "apostrophes", "split"),
    ("word", "words", "spaced"),
    ("line", "blank-lines", "count"),
    ("line", "blank-lines", "skip"),
    ("paragraph", "base", "1"),
];

fn level(name: &str, setting: &str, value: &str) -> Level {
    Definition::named(name).unwrap().set(setting, value).build().unwrap().levels.remove(0)
}

fn units<'a>(level: &Level, text: &'a str) -> Vec<&'a str> {
    level.units(Key::in_input(text, Span::new(0, text.len()))).map(|unit| unit.of(text)).collect()
}

fn text(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(
        (prop::sample::select(pieces), prop_oneof![9 => Just(1usize), 1 => 1..70usize]),
        0..120,
    )
    .prop_map(|pieces| pieces.into_iter().map(|(piece, times)| piece.repeat(times)).collect())
}

const PLAIN: &[&str] = &[
    "a",
    "Z",
    "7",
    " ",
    " ",
    "\t",
    "\n",
    "\n",
    "\r",
    "\r\n",
    "-",
    "'",
    "_",
    ".",
    "’",
    "‑",
    "—",
    "é",
    "\u{301}",
    "ж",
    "ש\u{5b8}",
    "漢",
    "\u{a0}",
    "\u{ad}",
    "\u{200e}",
    "😀",
    "\x0c",
];
const FUSING: &[&str] =
    &["a", " ", "\n", "🇩", "👩", "\u{200d}", "ᄒ", "ᅡ", "ᆫ", "한", "क", "\u{94d}", "\u{600}", "1"];

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn block_counts_agree_with_the_parsers(text in prop_oneof![4 => text(PLAIN), 1 => text(FUSING)], bytes in 1..300usize) {
        for (name, setting, value) in RULES {
            let level = level(name, setting, value);
            let parsed: Vec<Span> = level.units(Key::in_input(&text, Span::new(0, text.len()))).collect();
            prop_assert_eq!(level.skip(&text, usize::MAX, usize::MAX).units, parsed.len(), "{} {}", name, value);
            let mut starts = Vec::new();
            level.each_start(Key::in_input(&text, Span::new(0, text.len())), |start| starts.push(start));
            prop_assert_eq!(starts, parsed.iter().map(|unit| unit.start).collect::<Vec<_>>());
            let stops = (0..=parsed.len()).step_by(7).map(|units| level.skip(&text, units, usize::MAX));
            for skip in stops.chain([level.skip(&text, usize::MAX, bytes)]) {
                let next = level.unit(&text[skip.bytes..]).map(|(unit, _)| unit.moved(skip.bytes));
                prop_assert_eq!(next, parsed.get(skip.units).copied(), "{} {}", name, value);
            }
        }
    }

    #[test]
    fn characters_are_grapheme_clusters(text in text(FUSING)) {
        let clusters: Vec<&str> = crate::characters(&text).map(|(_, cluster)| cluster).collect();
        prop_assert_eq!(clusters, text.graphemes(true).collect::<Vec<_>>());
    }

    #[test]
    fn accents_count_alike_composed_or_not(text in text(&["é", "a", "й", "≠", " ", "-", "한", "\n", "É. "])) {
        let decomposed: String = text.nfd().collect();
        for (name, setting, value) in RULES.iter().chain(&[("sentence", "base", "1")]) {
            let level = level(name, setting, value);
            let recomposed: Vec<String> = units(&level, &decomposed).iter().map(|unit| unit.nfc().collect()).collect();
            prop_assert_eq!(recomposed, units(&level, &text));
        }
    }
}

#[test]
fn one_joiner_stays_inside_a_word() {
    let words = units(&level("word", "hyphens", "join"), "well-known isn’t a--b c_d 'tis e- f");
    assert_eq!(words, ["well-known", "isn’t", "a", "b", "c", "d", "tis", "e", "f"]);
}

#[test]
fn sentences_follow_their_rule() {
    let text = "Mr. J. Hale paid 3.50.  \"Why?\" So did I. It wasn't. No stop\n\nLast";
    let prose =
        ["Mr. J. Hale paid 3.50.", "\"Why?\"", "So did I.", "It wasn't.", "No stop", "Last"];
    assert_eq!(units(&level("sentence", "sentences", "prose"), text), prose);
    assert_eq!(units(&level("sentence", "sentences", "two-spaces"), text).len(), 2);
    assert_eq!(
        units(&level("sentence", "sentences", "every"), text)[..3],
        ["Mr.", "J.", "Hale paid 3."]
    );
}

fn numbered(name: &str, text: &str) -> Vec<(u32, String)> {
    let sections = level(name, "base", "1").sections(Key::new(text));
    sections.iter().map(|section| (section.number, section.span.of(text).to_owned())).collect()
}

#[test]
fn chapters_leave_out_contents_labels_and_titles() {
    let text = "Contents\n\nI. Ebb\nII. Flood\n\nA preface.\n\nI\n\nEBB.\n\nIt fell.\n\nII\n\nFlood\n\nIt rose.\nI\nsaw it.";
    assert_eq!(
        numbered("chapter", text),
        [(1, "It fell.".to_owned()), (2, "It rose.\nI\nsaw it.".to_owned())]
    );
    let words = "Chapter Twenty-One: Salt\nBrine.\n\nChapter 3 says no more.";
    assert_eq!(numbered("chapter", words), [(21, "Brine.\n\nChapter 3 says no more.".to_owned())]);
}

#[test]
fn verses_are_numbered_as_printed() {
    let wrapped = "1. Sown in\n1840. Reaped.\n2. Milled.\n4. Baked.";
    assert_eq!(
        numbered("verse", wrapped).iter().map(|verse| verse.0).collect::<Vec<_>>(),
        [1, 2, 4]
    );
    let run_in = "3:1 Up at 6:30 sharp. 3:2 Out.\n4:1 Home.";
    assert_eq!(numbered("verse", run_in)[0], (1, "Up at 6:30 sharp.".to_owned()));
    assert_eq!(
        numbered("chapter", run_in).iter().map(|chapter| chapter.0).collect::<Vec<_>>(),
        [3, 4]
    );
}
