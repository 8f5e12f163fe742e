//! Seeded properties of decoding, repair, encoding and reports, through the libraries.

use ottendorf::{Decoder, Definition, Encoder, Format, Key, Report, Sources};
use ottendorf_parse::{BUILT_IN, Origin, Severity};
use ottendorf_resolve::{Counter, each_unit};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

const BOOK: &str = include_str!("../examples/harbour.txt");
const EXAMPLES: &[&str] = &[
    include_str!("../docs/formats/counted-list.toml"),
    include_str!("../docs/formats/line-picker.toml"),
    include_str!("../docs/formats/pager.toml"),
    include_str!("../docs/formats/letter-grid.toml"),
];

fn format(name: &str) -> Format {
    Format::named(name).expect("a known format")
}

fn definitions() -> Vec<&'static str> {
    BUILT_IN.iter().map(|(_, text)| *text).chain(EXAMPLES.iter().copied()).collect()
}

/// Text with many of the things that the grammars care about.
fn noise() -> impl Strategy<Value = String> {
    let pieces = [
        "0",
        "1",
        "2",
        "12",
        "001",
        "99999999999999999999",
        ".",
        ".",
        " ",
        " ",
        "\n",
        "\n",
        "\r\n",
        "\t",
        ",",
        ":",
        "-",
        "/",
        "(",
        ")",
        "O",
        "l",
        "IV",
        "ab",
        "A",
        "p",
        "w",
        "_",
        "\u{a0}",
        "\u{200b}",
        "１",
        "漢",
        "ש",
        "e\u{301}",
        "\x1b",
        "0 0",
        "1.1.1 ",
    ];
    prop::collection::vec(select(pieces.to_vec()), 0..40).prop_map(|pieces| pieces.concat())
}

fn assert_sound(report: &Report, input: &str, key: &str) {
    for label in report.diagnostics().iter().flat_map(|diagnostic| &diagnostic.labels) {
        let text = if label.origin == Origin::Key { key } else { input };
        assert!(text.get(label.span.start..label.span.end).is_some(), "{label:?} in {text:?}");
    }
    let shown = Sources::default()
        .input("in", input)
        .key("key", key)
        .format("format", input)
        .render(report, false);
    assert!(
        !shown.contains(|c: char| c.is_control() && c != '\n') && !shown.contains("Failed to read"),
        "{shown}"
    );
}

/// A valid judge input, as its format, what comes before the codes, the codes, what is between
/// them, and what comes after.
fn judge_input()
-> impl Strategy<Value = (&'static str, String, Vec<String>, &'static str, &'static str)> {
    let swc = prop::collection::vec("[12]\\.[1-4]\\.[1-3]", 8..20).prop_map(|codes| {
        ("swc", "Gulls wheel over water.  Boats lie very still.\n".to_owned(), codes, " ", "\n")
    });
    let ids = prop::collection::vec((11..=26u32).prop_map(|id| format!("{id:03}")), 8..20);
    let indexes = prop::collection::vec("1[0-9]", 8..20);
    prop_oneof![
        swc,
        ids.prop_map(|codes| (
            "pokechat",
            "abcdefghijklmnopqrstuvwxyz\n".to_owned(),
            codes,
            "",
            "\n"
        )),
        indexes.prop_map(|codes| (
            "bible-code",
            format!("3 {}\nharbour\nlanterns\nflicker\n", codes.len()),
            codes,
            " ",
            "\n0 0\n"
        )),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_input_panics_and_spans_stay_sound(input in noise(), key in noise(), ranges: bool) {
        for text in definitions() {
            let format = Format::from_toml(text).expect("a valid format");
            let decoder = Decoder::new(&format).check(true).trace(true);
            assert_sound(&decoder.run(&input).report, &input, format.key.as_deref().unwrap_or_default());
            assert_sound(&decoder.key(Key::new(&key)).run(&input).report, &input, &key);
            assert_sound(&Encoder::new(&format).key(Key::new(&key)).run(&input).report, &input, &key);
            decoder.repair(&input);
        }
        let flag = ranges.to_string();
        let pasted = Definition::named("line.word").expect("an address").set("ranges", &flag).set("letters", &flag).build().expect("a format");
        assert_sound(&Decoder::new(&pasted).key(Key::new(&key)).run(&input).report, &input, &key);
    }

    #[test]
    fn no_damaged_format_file_panics(text in select(definitions()), at: Index, lost in 0..6usize, added in noise()) {
        let cut = at.index(text.len());
        let damaged = [&text[..cut], &added[..added.floor_char_boundary(3)], &text[(cut + lost).min(text.len())..]].concat();
        match Format::from_toml(&damaged) {
            Ok(format) => prop_assert!(Decoder::new(&format).key(Key::new("")).run("").report.has_errors()),
            Err(report) => assert_sound(&report, &damaged, ""),
        }
    }

    #[test]
    fn one_damaged_code_gives_one_error((name, before, mut codes, between, after) in judge_input(), which: Index, damage in 0..3) {
        let damaged = which.get_mut(&mut codes);
        match damage {
            0 => damaged.replace_range(1..2, "x"),
            1 => damaged.replace_range(..1, "9999"),
            _ => damaged.push('?'),
        }
        // A number that is too large is a space in swc, and is several ids in pokechat.
        prop_assume!(damage != 1 || name == "bible-code");
        let report = Decoder::new(&format(name)).run(&format!("{before}{}{after}", codes.join(between))).report;
        prop_assert_eq!(report.count(Severity::Error), 1, "{}", report);
    }

    #[test]
    fn fixed_input_checks_clean((name, before, codes, between, after) in judge_input(), slips in prop::collection::vec((any::<Index>(), 0..5), 1..3)) {
        let mut slipped = codes.clone();
        for (which, slip) in slips {
            let (old, new) = [("1", "l"), ("0", "O"), ("1", "１"), (".", ","), (".", "..")][slip as usize];
            slipped[which.index(codes.len())] = which.get(&codes).replacen(old, new, 1);
        }
        let format = format(name);
        let decoder = Decoder::new(&format).check(true);
        let (fixed, _) = decoder.repair(&format!("{before}{}{after}", slipped.join(between)));
        prop_assert_eq!(&fixed, &format!("{before}{}{after}", codes.join(between)));
        prop_assert_eq!(decoder.run(&fixed).report, Report::default());
    }

    #[test]
    fn decoding_inverts_encoding(
        address in select(vec!["word.initial", "char", "line.char", "word.char", "chapter.paragraph.sentence.word.char", "page.line.word.char"]),
        settings in prop::sample::subsequence(vec![
            ("base", "0"), ("hyphens", "split"), ("chars", "letters"), ("blank-lines", "skip"), ("add", "-2"), ("relative", "true"),
            ("shifts", "2..3:+1"), ("strategy", "halving"), ("from", "The last ferry"), ("wrap", "true"),
        ], 0..4),
        message in "[abfhlmorstw]{1,8}( [abfhlmorstw]{1,8}){0,4}",
        seed: u64,
    ) {
        let definition = Definition::named(address).expect("an address").set("page-lines", "9");
        let format = settings.iter().fold(definition, |definition, (name, value)| definition.set(name, value)).build().expect("a format");
        let encoded = Encoder::new(&format).key(Key::new(BOOK)).seed(seed).run(&message);
        prop_assert_eq!(encoded.report, Report::default());
        prop_assert_eq!(Decoder::new(&format).key(Key::new(BOOK)).run(&encoded.text).text, message + "\n");
    }

    #[test]
    fn a_full_input_passes_its_checks_and_decodes(which in 0..8usize, message in "[a-e]{1,30}", seed: u64) {
        let (format, sentence) = (Format::from_toml([&definitions()[..4], EXAMPLES].concat()[which]).expect("a format"), "Faded cabs.  Be calm!");
        let key = [sentence, "edcba", sentence, sentence, "abcde", "a\nb\nc", "", "a b c\nd e f\ng h i\nj k l\nm n o"][which];
        let message = if which == 5 { message.replace(['d', 'e'], "a") } else { message };
        let encoded = Encoder::new(&format).key((!key.is_empty()).then(|| Key::new(key))).seed(seed).full_input(true).run(&message);
        let decoded = Decoder::new(&format).check(true).run(&encoded.text);
        prop_assert_eq!((encoded.report, decoded.report, decoded.text), (Report::default(), Report::default(), message + "\n"));
    }
}

/// The index against simply walking the key, on units both shorter and far longer than a block.
#[test]
fn lookups_agree_with_walking_the_key() {
    let book = BOOK.replace("Chapter", "Part");
    let text = [
        book.repeat(6),
        book.replace(['\n', '.'], " é").repeat(5),
        " ".repeat(9000),
        book.repeat(3),
    ]
    .concat();
    for address in
        ["word", "char", "line.word", "paragraph.line", "sentence.word", "paragraph.sentence.char"]
    {
        let (format, key, mut units) = (format(address), Key::new(&text), Vec::new());
        each_unit(&format.levels, key, &mut |unit| units.push(unit));
        let mut counter = Counter::new(&format, key);
        for &unit in units.iter().rev().step_by(7).filter(|unit| !unit.is_empty()) {
            let (numbers, place) = counter.address(unit.start).expect("an address");
            assert_eq!((place, counter.find(&numbers)), (unit, Ok(unit)), "{address} {numbers:?}");
        }
        assert!(counter.index_size() < text.len() / 10, "{address}: {}", counter.index_size());
    }
}
