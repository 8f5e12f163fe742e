//! Generated inputs, each made when a command first names it.

use std::fs;
use std::path::{Path, PathBuf};

use ottendorf::{Definition, Encoder, Key};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const STORY: &str = include_str!("../../../../examples/harbour.txt");
const MB: usize = 1_000_000;

fn vocabulary() -> Vec<&'static str> {
    STORY
        .split(|c: char| !c.is_ascii_alphabetic() && c != '-' && c != '\'')
        .filter(|word| !word.is_empty() && *word != "Chapter")
        .collect()
}

/// English of about this many bytes, in lower case and without punctuation.
pub fn message(bytes: usize) -> String {
    let words: Vec<String> =
        vocabulary().iter().map(|word| word.to_lowercase().replace(['-', '\''], "")).collect();
    let mut text = String::new();
    for word in words.iter().cycle().skip(22) {
        if text.len() >= bytes {
            break;
        }
        text += &format!("{word} ");
    }
    text.trim_end().to_owned() + "\n"
}

/// The story's words in a random order, in wrapped sentences, paragraphs and chapters.
fn prose(bytes: usize, seed: u64) -> String {
    let (words, mut rng, mut text) = (vocabulary(), StdRng::seed_from_u64(seed), String::new());
    for paragraph in 0.. {
        if paragraph % 40 == 0 {
            text += &format!("Chapter {}\n\n", paragraph / 40 + 1);
        }
        for word in 1..=rng.random_range(3..12) * 13 {
            text += words.choose(&mut rng).expect("words");
            text += if word % 13 == 0 {
                ".\n"
            } else {
                [" ", " ", " ", " ", " ", " ", ", "].choose(&mut rng).expect("gaps")
            };
        }
        if text.len() >= bytes {
            break;
        }
        text.push('\n');
    }
    text
}

/// A megabyte of prose in another script, repeated.
fn transliterated(bytes: usize, letter: impl Fn(u32) -> String) -> String {
    let spell = |c: char| {
        if c.is_ascii_alphabetic() { letter(u32::from(c as u8 & 31) - 1) } else { c.to_string() }
    };
    let block: String = prose(MB, 1).chars().map(spell).collect();
    block.repeat(bytes.div_ceil(block.len()))
}

/// A bible-code input and its answer.
fn bible_code(
    cases: usize,
    words: usize,
    lengths: std::ops::RangeInclusive<usize>,
    indexes: usize,
) -> (String, String) {
    let (mut rng, mut input, mut answer) = (StdRng::seed_from_u64(1), String::new(), String::new());
    let pool: String = (0..1 << 16).map(|_| rng.random_range('a'..='z')).collect();
    for _ in 0..cases {
        let list: Vec<&str> = (0..words)
            .map(|_| &pool[rng.random_range(0..65_000)..][..rng.random_range(lengths.clone())])
            .collect();
        let joined = list.concat();
        let picks: Vec<usize> = (0..indexes).map(|_| rng.random_range(0..joined.len())).collect();
        let numbers: Vec<String> = picks.iter().map(|pick| (pick + 1).to_string()).collect();
        input += &format!("{words} {indexes}\n{}\n{}\n", list.join("\n"), numbers.join(" "));
        answer.extend(picks.iter().map(|&pick| &joined[pick..=pick]).chain(["\n"]));
    }
    (input + "0 0\n", answer)
}

pub struct Folder {
    path: PathBuf,
    scale: usize,
}

impl Folder {
    pub fn new(path: &Path, scale: usize) -> Self {
        fs::create_dir_all(path.join("shelf")).expect("a folder");
        Self { path: path.to_owned(), scale }
    }

    /// The folder, once it has every input that `command` names.
    pub fn with(&self, command: &str) -> &Path {
        for name in command
            .split_whitespace()
            .filter(|&name| name == "shelf" || !self.path.join(name).exists())
        {
            if let Some(text) = self.make(name) {
                self.write(name, &text);
            }
        }
        &self.path
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path.join(name), text).expect("room on the disk");
    }

    fn encoded(&self, address: &str, add: &str, message: &str) -> String {
        let format = Definition::named(address)
            .and_then(|definition| definition.set("add", add).build())
            .expect("a format");
        // Only the start of the novel is used, so that the codes fit it at either scale.
        Encoder::new(&format).key(Key::new(&prose(MB, 1))).seed(1).run(message).text
    }

    fn make(&self, name: &str) -> Option<String> {
        let (scale, mut rng) = (self.scale, StdRng::seed_from_u64(2));
        let answered = |(input, answer): (String, String)| {
            self.write(&format!("{name}.answer"), &answer);
            input
        };
        // Counting from the end makes the whole key be counted, however many units it has.
        let mut codes = |count: usize, most: usize, around: (&str, &str)| {
            (0..count)
                .map(|_| format!("{}{}{} ", around.0, rng.random_range(1..most), around.1))
                .collect::<String>()
        };
        let letters = |count: usize, len: usize| {
            let text: String = message(2000).chars().filter(char::is_ascii_alphabetic).collect();
            let mut rng = StdRng::seed_from_u64(3);
            (0..count)
                .map(|term| {
                    (0..len + term % 4)
                        .map(|_| &text[rng.random_range(0..text.len())..][..1])
                        .chain(["\n"])
                        .collect::<String>()
                })
                .collect()
        };
        Some(match name {
            "sample" => include_str!("../../../../examples/swc.txt").to_owned(),
            "long-words" => answered(bible_code(1, MB * scale, 100..=100, 100)),
            "short-words" => answered(bible_code(1, MB * scale, 1..=10, 100)),
            "tiny-cases" => answered(bible_code(100_000 * scale, 3, 1..=8, 3)),
            "ids" => answered((
                format!("abcdefghijkl\n{}\n", "003001012011".repeat(250_000 * scale)),
                "calk".repeat(250_000 * scale) + "\n",
            )),
            "errors" => format!("Tide.\n{}\n", "1.x.1 1.1.1 ".repeat(100_000 * scale).trim_end()),
            "ascii" => prose(100 * MB * scale, 1),
            "curly" => prose(MB, 1).replace(", ", ",” “").repeat(88 * scale),
            "curly-novel" => prose(MB * scale, 1).replace(", ", ",” “"),
            "cyrillic" => transliterated(100 * MB * scale, |letter| {
                String::from_iter(char::from_u32(0x430 + letter))
            }),
            "hebrew" => transliterated(100 * MB * scale, |letter| {
                [0x5d0 + letter, 0x5b0 + letter % 10]
                    .into_iter()
                    .filter_map(char::from_u32)
                    .collect()
            }),
            "one-line" => prose(10 * MB * scale, 1).replace('\n', " "),
            "novel" => prose(MB * scale, 1),
            "saga" => prose(3 * MB * scale, 1),
            "pamphlet" => prose(300_000, 1),
            "ones" => codes(10_000 * scale, 5 * MB * scale, ("-", "")),
            "pairs" => codes(10_000 * scale, 150_000 * scale, ("-", ".1")),
            "million" => codes(MB * scale, MB * scale, ("1.", "")),
            "note" => message(1000 * scale),
            "letter" => message(MB * scale),
            "letter.codes" => self.encoded("line.word.char", "0", &message(MB * scale)),
            "puzzle" => self.encoded("paragraph.line.word.char", "0", &message(100)),
            "beale" => self.encoded("word.initial", "5000", &message(200).replace(['x', 'z'], "")),
            "terms" => letters(20 * scale, 5),
            "lexicon" => letters(10_000, 5),
            "shelf" => {
                (1..=10 * scale as u64)
                    .for_each(|book| self.write(&format!("shelf/{book}"), &prose(MB, book)));
                return None;
            }
            _ => return None,
        })
    }
}
