//! The library calls, timed on a text that is in memory already.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use ottendorf::{Decoder, Definition, Encoder, Format, Key};
use ottendorf_resolve::Counter;
use ottendorf_search::els::{Letters, Search, Term};
use ottendorf_search::solve::Solver;

use crate::inputs::message;
use crate::measure::Cost;

/// A call on a text, which returns the bytes of its index if it keeps one.
pub type Call = fn(&str) -> usize;

pub const CALLS: &[(&str, &str, Call)] = &[
    ("library: `Decoder`, bible-code, 6.5 MB", "short-words", |text| {
        assert!(!Decoder::new(&format("bible-code")).run(text).report.has_errors());
        0
    }),
    ("library: `Counter`, word, 100 MB", "ascii", |text| count("word", text)),
    ("library: `Counter`, sentence, 100 MB", "ascii", |text| count("sentence", text)),
    ("library: `Counter`, word, 100 MB, Cyrillic", "cyrillic", |text| count("word", text)),
    ("library: `Encoder`, 1,000 letters, 1 MB", "novel", |text| {
        black_box(encode(text, 1000));
        0
    }),
    ("library: `Solver`, unknown rules, 1 MB", "novel", |text| {
        let codes = encode(text, 100);
        let readings = Solver::new(Definition::default(), &codes)
            .and_then(|solver| solver.solve(Key::new(text), 1));
        assert!(readings.is_ok_and(|readings| readings[0].is_solved(1)));
        0
    }),
    ("library: `Search`, skips to 1,000, 1 MB", "novel", |text| {
        let search =
            Search { terms: vec![Term::new("storm").expect("a term")], skips: 2..=1000, limit: 10 };
        assert!(search.run(&Letters::new(Key::new(text)).expect("letters"), &|_| {})[0].count > 0);
        0
    }),
];

fn format(name: &str) -> Format {
    Format::named(name).expect("a format")
}

fn count(level: &str, text: &str) -> usize {
    let format = format(level);
    let mut counter = Counter::new(&format, Key::new(text));
    assert!(counter.find(&[-1]).is_ok());
    counter.index_size()
}

fn encode(key: &str, letters: usize) -> String {
    let encoded =
        Encoder::new(&format("line.word.char")).key(Key::new(key)).seed(1).run(&message(letters));
    assert!(!encoded.report.has_errors());
    encoded.text
}

/// The best of three wall times for the call, and for splitting the same text into words.
pub fn time(file: &Path, call: Call) -> (Cost, Cost) {
    let text = std::fs::read_to_string(file).expect("an input");
    let best = |call: Call| {
        let runs =
            (0..3).map(|_| (Instant::now(), black_box(call(&text)))).map(|(start, bytes)| Cost {
                seconds: start.elapsed().as_secs_f64(),
                bytes: bytes as f64,
            });
        runs.min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("three runs")
    };
    (best(call), best(|text| text.split_whitespace().count()))
}
