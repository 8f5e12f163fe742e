//! Letters without their case, accents or final forms.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// The usual form of a letter that is written only at the end of a word.
fn medial(c: char) -> Option<char> {
    let forms = [('ך', 'כ'), ('ם', 'מ'), ('ן', 'נ'), ('ף', 'פ'), ('ץ', 'צ'), ('ς', 'σ')];
    forms.into_iter().find(|form| form.0 == c).map(|form| form.1)
}

/// Gives the plain letters of `c`: none for a digit or a mark, two for a ligature.
#[inline]
pub(crate) fn fold(c: char, mut letter: impl FnMut(char)) {
    if c.is_ascii() {
        return if c.is_ascii_alphabetic() {
            letter(c.to_ascii_lowercase())
        };
    }
    if let Some(plain) = medial(c) {
        return letter(plain);
    }
    if is_combining_mark(c) || !c.is_alphabetic() {
        return;
    }
    decompose_compatible(c, |part| {
        let is_letter = |c: &char| c.is_alphabetic() && !is_combining_mark(*c) && *c != 'ʼ';
        for small in part.to_lowercase().filter(is_letter) {
            letter(medial(small).unwrap_or(small));
        }
    });
}

/// The plain letters of a text.
pub(crate) fn letters(text: &str) -> Vec<char> {
    let mut letters = Vec::new();
    text.chars().for_each(|c| fold(c, |letter| letters.push(letter)));
    letters
}
