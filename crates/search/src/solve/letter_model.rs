//! How likely each letter is after the three before it, in English or in a sample's language.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::grams::{self, ORDER, SIZE, STEPS};
use crate::fold::{fold, letters};

/// What a piece of a message is: a letter of a model's alphabet below 31, or one of these.
pub(super) const SPACE: u8 = 32;
pub(super) const OTHER: u8 = 33;
pub(super) const MISS: u8 = 34;

/// A model is trained on at most this many bytes.
const TRAINING: usize = 2 << 20;
/// The context of a message's first letter.
pub(super) const NO_CONTEXT: usize = SIZE - 1;

pub(super) struct LetterModel {
    /// The letters with symbols of their own.
    alphabet: Vec<char>,
    /// Whether one more symbol stands for all other letters.
    open: bool,
    ascii: [u8; 128],
    costs: Cow<'static, [u8]>,
}

impl LetterModel {
    fn new(alphabet: Vec<char>, open: bool, costs: Cow<'static, [u8]>) -> Self {
        let mut model = Self { alphabet, open, ascii: [0; 128], costs };
        model.ascii = std::array::from_fn(|byte| model.wide_symbol(char::from(byte as u8)));
        model
    }

    pub fn english() -> Self {
        Self::new(
            ('a'..='z').collect(),
            false,
            include_bytes!(concat!(env!("OUT_DIR"), "/english.bin")).into(),
        )
    }

    /// A model of the language of `text`, smoothed by Witten and Bell's rule.
    pub fn trained(text: &str) -> Self {
        let letters = letters(&text[..text.floor_char_boundary(TRAINING)]);
        let mut frequencies: FxHashMap<char, usize> = FxHashMap::default();
        letters.iter().for_each(|&letter| *frequencies.entry(letter).or_default() += 1);
        let mut alphabet: Vec<char> = frequencies.keys().copied().collect();
        alphabet.sort_by_key(|letter| (std::cmp::Reverse(frequencies[letter]), *letter));
        alphabet.truncate(30);
        let mut model = Self::new(alphabet, true, Cow::Borrowed(&[]));
        let symbols: Vec<u8> = letters.iter().map(|&letter| model.letter_symbol(letter)).collect();
        let mut counts = vec![0u32; SIZE];
        (1..=ORDER)
            .flat_map(|length| symbols.windows(length))
            .for_each(|gram| counts[grams::index(gram)] += 1);
        // Text other than the sample repeats its n-grams less than the sample does itself.
        let trust = |total: f64, kinds: usize| total / (total + 3.0 * kinds as f64);
        model.costs =
            grams::table(model.size() as u8, |gram| counts[grams::index(gram)].into(), trust)
                .into();
        model
    }

    /// How many symbols are letters.
    pub fn size(&self) -> usize {
        self.alphabet.len() + usize::from(self.open)
    }

    fn letter_symbol(&self, letter: char) -> u8 {
        let rest = self.open.then_some(self.alphabet.len());
        self.alphabet
            .iter()
            .position(|&known| known == letter)
            .or(rest)
            .map_or(OTHER, |symbol| symbol as u8)
    }

    fn wide_symbol(&self, c: char) -> u8 {
        let mut symbol = None;
        fold(c, |letter| _ = symbol.get_or_insert_with(|| self.letter_symbol(letter)));
        symbol.unwrap_or(if c.is_whitespace() { SPACE } else { OTHER })
    }

    #[inline]
    pub fn symbol(&self, c: char) -> u8 {
        self.ascii.get(c as usize).copied().unwrap_or_else(|| self.wide_symbol(c))
    }

    /// The cost of `letter` in nats, after `context`, which then takes it in.
    #[inline]
    pub fn cost(&self, context: &mut usize, letter: u8) -> f32 {
        *context = (*context << 5 | usize::from(letter)) % SIZE;
        f32::from(self.costs[*context]) * (1.0 / STEPS as f32)
    }
}
