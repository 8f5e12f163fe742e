//! Flattens Lingua's English n-grams into the dense table that `solve` reads.
//!
//! Lingua counts n-grams inside words, but a message has no spaces. How often an n-gram starts a
//! word, ends one or is one follows from those counts, and gives the n-grams across words.

use std::error::Error;

use fst::Streamer;
use lingua_english_language_model::ENGLISH_MODELS_DIRECTORY;

#[path = "src/solve/grams.rs"]
mod grams;
use grams::{ORDER, index};

/// For each n-gram, by [`index`]: how often it is inside a word, starts one, ends one or is one.
struct Frequencies {
    inside: Vec<f64>,
    starts: Vec<f64>,
    ends: Vec<f64>,
    whole: Vec<f64>,
    words: f64,
}

fn frequencies() -> Result<Frequencies, Box<dyn Error>> {
    let file = ENGLISH_MODELS_DIRECTORY.get_file("ngrams.fst").ok_or("Lingua has no n-grams")?;
    let map = fst::Map::new(file.contents())?;
    let (mut inside, mut found) = (vec![0.0; grams::SIZE], Vec::new());
    // Each value is the log probability of the last letter, and prefixes come first.
    let mut stream = map.stream();
    while let Some((text, bits)) = stream.next() {
        if text.len() <= ORDER && text.iter().all(u8::is_ascii_lowercase) {
            let gram: Vec<u8> = text.iter().map(|letter| letter - b'a').collect();
            let prefix = if gram.len() == 1 { 1.0 } else { inside[index(&gram[..gram.len() - 1])] };
            inside[index(&gram)] = prefix * f64::from_bits(bits).exp();
            found.push(gram);
        }
    }
    let (mut starts, mut ends, mut whole) = (inside.clone(), inside.clone(), inside.clone());
    for gram in found.iter().filter(|gram| gram.len() > 1) {
        let (often, last) = (inside[index(gram)], gram.len() - 1);
        starts[index(&gram[1..])] -= often;
        ends[index(&gram[..last])] -= often;
        whole[index(&gram[1..])] -= often;
        whole[index(&gram[..last])] -= often;
        if last > 1 {
            whole[index(&gram[1..last])] += often;
        }
    }
    for value in [&mut starts, &mut ends, &mut whole].into_iter().flatten() {
        *value = value.max(0.0);
    }
    let words = (0..26).map(|letter| ends[index(&[letter])]).sum();
    Ok(Frequencies { inside, starts, ends, whole, words })
}

impl Frequencies {
    /// The chance that running text goes on with `gram` from the start of a word.
    fn opening(&self, gram: &[u8]) -> f64 {
        let after_word =
            (1..gram.len()).map(|cut| self.whole[index(&gram[..cut])] * self.opening(&gram[cut..]));
        (self.starts[index(gram)] + after_word.sum::<f64>()) / self.words
    }

    /// How often `gram` is in running text without its spaces.
    fn running(&self, gram: &[u8]) -> f64 {
        let across =
            (1..gram.len()).map(|cut| self.ends[index(&gram[..cut])] * self.opening(&gram[cut..]));
        self.inside[index(gram)] + across.sum::<f64>()
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let frequencies = frequencies()?;
    // Lingua's text is news. A share from the shorter context makes room for names and old words.
    let table = grams::table(26, |gram| frequencies.running(gram), |_, _| 0.95);
    std::fs::write(std::path::Path::new(&std::env::var("OUT_DIR")?).join("english.bin"), table)?;
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=src/solve/grams.rs");
    Ok(())
}
