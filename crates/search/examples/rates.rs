//! Measures how often `solve` reads a planted message, and how often it calls random codes solved.
//!
//! `cargo run --release --example rates -- KEY.txt MESSAGES.txt [TRIALS]`, with two English books.

use std::error::Error;

use ottendorf_resolve::{Counter, Definition, Encoder, Format, Key, Span};
use ottendorf_search::solve::Solver;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

const ADDRESSES: &[&str] = &[
    "word.initial",
    "word.char",
    "line.char",
    "line.word.initial",
    "line.word.char",
    "paragraph.word.char",
    "paragraph.sentence.word.char",
];
/// The bytes of the book that a puzzle's author works from.
const EXCERPT: usize = 15_000;

struct Books {
    key: String,
    /// The other book's letters.
    letters: String,
}

impl Books {
    /// Whether a planted message is solved and at least 95% right, and whether random codes are
    /// called solved. With `lost`, the solver gets the whole book rather than the excerpt.
    fn trial(&self, length: usize, lost: bool, seed: u64) -> Option<(bool, bool)> {
        let mut rng = StdRng::seed_from_u64(seed);
        let paragraph_after = |at: usize| {
            Some(
                self.key.ceil_char_boundary(at)
                    + self.key[self.key.ceil_char_boundary(at)..].find("\n\n")?
                    + 2,
            )
        };
        let start =
            paragraph_after(rng.random_range(self.key.len() / 10..self.key.len() * 8 / 10))?;
        let excerpt = Key::new(Span::new(start, paragraph_after(start + EXCERPT)?).of(&self.key));
        let mut definition =
            Definition::named(if lost { "word.initial" } else { ADDRESSES.choose(&mut rng)? })
                .ok()?;
        for (setting, values) in [
            ("base", ["0", "1"]),
            ("hyphens", ["join", "split"]),
            ("apostrophes", ["join", "split"]),
        ] {
            definition = definition.set(setting, values.choose(&mut rng)?);
        }
        let format: Format = definition.build().ok()?;
        let encode = |text: &str| Encoder::new(&format).key(excerpt).seed(seed).run(text).text;
        let lacking: Vec<char> =
            ('a'..='z').filter(|letter| encode(&letter.to_string()).is_empty()).collect();
        let message: String = self.letters[rng.random_range(0..self.letters.len() - 2 * length)..]
            .chars()
            .filter(|c| !lacking.contains(c))
            .take(length)
            .collect();
        let mut counter = Counter::new(&format, excerpt);
        let random = std::iter::repeat_with(|| {
            counter
                .address(excerpt.text.floor_char_boundary(rng.random_range(0..excerpt.scope.end)))
        })
        .flatten();
        let noise = format
            .write_codes(
                random.take(length).map(|(numbers, _)| ottendorf_parse::Written::Code(numbers)),
            )
            .ok()?;
        let key = if lost { Key::new(&self.key) } else { excerpt };
        let claim = |codes: &str| {
            Solver::new(Definition::default(), codes)
                .ok()?
                .solve(key, 1)
                .ok()?
                .pop()
                .filter(|best| best.is_solved(1))
        };
        let right = |read: &str| {
            read.to_lowercase().chars().zip(message.chars()).filter(|(a, b)| a == b).count()
        };
        Some((
            claim(&encode(&message)).is_some_and(|best| 20 * right(&best.message) >= 19 * length),
            claim(&noise).is_some(),
        ))
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [key, messages, rest @ ..] = args.as_slice() else {
        return Err("usage: rates KEY.txt MESSAGES.txt [TRIALS]".into());
    };
    let trials: u64 = rest.first().map_or(Ok(200), |trials| trials.parse())?;
    let letters = std::fs::read_to_string(messages)?
        .to_lowercase()
        .chars()
        .filter(char::is_ascii_lowercase)
        .collect();
    let books = Books { key: std::fs::read_to_string(key)?.replace("\r\n", "\n"), letters };
    println!(
        "| Letters | Unknown rules: solved | False claims | Unknown rules and start: solved | False claims |\n|--:|--:|--:|--:|--:|"
    );
    for length in [10, 20, 30, 50, 80, 200] {
        let columns = [false, true].map(|lost| {
            let outcomes: Vec<(bool, bool)> = (0..trials)
                .into_par_iter()
                .filter_map(|trial| books.trial(length, lost, length as u64 * trials + trial))
                .collect();
            let (solved, claims) = (
                outcomes.iter().filter(|outcome| outcome.0).count(),
                outcomes.iter().filter(|outcome| outcome.1).count(),
            );
            format!("{solved} of {0} | {claims} of {0}", outcomes.len())
        });
        println!("| {length} | {} |", columns.join(" | "));
    }
    Ok(())
}
