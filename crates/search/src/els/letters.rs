//! A text and its terms as plain letters.

use ottendorf_parse::wording::quoted;
use ottendorf_parse::{Diagnostic, Key, Kind};

use crate::fold::{fold, letters};

/// The most letters in a term.
const LONGEST_TERM: usize = 1000;

/// A term's plain letters, of which there are at least two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term(Vec<char>);

impl Term {
    /// Folds a term as a text is folded.
    pub fn new(written: &str) -> Result<Self, Diagnostic> {
        let (letters, term) = (letters(written), quoted(written));
        let error = |problem: &str, help: &str| {
            Err(Diagnostic::error(Kind::BadTerm, format!("the term {term} has {problem}"))
                .help(help))
        };
        match letters.len() {
            0 => error("no letters", "digits, punctuation and spaces are left out of the search"),
            1 => error(
                "only one letter",
                "a skip is the step between letters, so it takes at least two",
            ),
            2..=LONGEST_TERM => Ok(Self(letters)),
            _ => Err(Diagnostic::error(
                Kind::TooLarge,
                format!("the term {term} has more than {LONGEST_TERM} letters"),
            )),
        }
    }

    /// The letters.
    pub fn letters(&self) -> &[char] {
        &self.0
    }
}

/// The letters of a key, without case, accents, Hebrew points or final forms.
pub struct Letters {
    alphabet: Vec<char>,
    pub(super) ids: Vec<u16>,
    pub(super) frequencies: Vec<usize>,
    offsets: Vec<u32>,
    /// For each character up to the highest met, its place in the alphabet plus one.
    lookup: Vec<u16>,
}

impl Letters {
    /// Folds a key that has been through [`Format::cut`](ottendorf_parse::Format::cut).
    pub fn new(key: Key<'_>) -> Result<Self, Diagnostic> {
        let mut text = Self {
            alphabet: Vec::new(),
            ids: Vec::new(),
            frequencies: Vec::new(),
            offsets: Vec::new(),
            lookup: vec![0; 128],
        };
        for (at, c) in key.as_str().char_indices() {
            // A character that is in the alphabet is folded already.
            match text.id(c) {
                Some(id) => text.push(id, key.scope.start + at),
                None => fold(c, |letter| {
                    let id = text.id(letter).unwrap_or_else(|| text.learn(letter));
                    text.push(id, key.scope.start + at);
                }),
            }
            if text.alphabet.len() > 65_000 {
                return Err(Diagnostic::error(
                    Kind::TooLarge,
                    "the key has more than 65,000 different letters",
                ));
            }
        }
        if text.ids.is_empty() {
            Err(Diagnostic::error(Kind::NoText, "the key has no letters"))
        } else {
            Ok(text)
        }
    }

    #[inline]
    fn id(&self, letter: char) -> Option<u16> {
        self.lookup.get(letter as usize)?.checked_sub(1)
    }

    fn learn(&mut self, letter: char) -> u16 {
        self.alphabet.push(letter);
        self.frequencies.push(0);
        self.lookup.resize(self.lookup.len().max(letter as usize + 1), 0);
        self.lookup[letter as usize] = self.alphabet.len() as u16;
        self.alphabet.len() as u16 - 1
    }

    #[inline]
    fn push(&mut self, id: u16, offset: usize) {
        self.ids.push(id);
        self.offsets.push(offset as u32);
        self.frequencies[usize::from(id)] += 1;
    }

    /// A term in this text's alphabet, unless the text lacks one of its letters.
    pub(super) fn spell(&self, term: &Term) -> Option<Vec<u16>> {
        term.0.iter().map(|&letter| self.id(letter)).collect()
    }

    /// How many letters there are.
    pub fn count(&self) -> usize {
        self.ids.len()
    }

    /// The letter at a place.
    pub fn letter(&self, place: usize) -> char {
        self.alphabet[usize::from(self.ids[place])]
    }

    /// The byte of the key's text that the letter at a place came from.
    pub fn offset(&self, place: usize) -> usize {
        self.offsets[place] as usize
    }

    /// Whether most of the letters are Hebrew or Arabic.
    pub fn is_right_to_left(&self) -> bool {
        let counts = self.alphabet.iter().zip(&self.frequencies);
        2 * counts
            .filter(|(letter, _)| ('\u{590}'..='\u{8ff}').contains(letter))
            .map(|(_, count)| count)
            .sum::<usize>()
            > self.count()
    }
}
