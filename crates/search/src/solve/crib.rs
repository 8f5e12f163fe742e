//! A fragment that is known to be in the message.

use ottendorf_parse::Key;

use super::judge::Judge;
use crate::fold::fold;

/// The bytes of a key that the frequencies of a crib's characters are taken from.
const SAMPLE: usize = 1 << 16;

/// Letters and digits alone, folded. A key seldom has a crib's punctuation, so a message often
/// carries that in the clear or leaves it out.
fn squashed(text: &str) -> String {
    let mut plain = String::new();
    text.chars().for_each(|c| {
        if c.is_numeric() { plain.push(c) } else { fold(c, |letter| plain.push(letter)) }
    });
    plain
}

pub(super) struct Crib {
    written: String,
    plain: String,
}

impl Crib {
    /// `None` if it has no letter or digit.
    pub fn new(written: &str) -> Option<Self> {
        Some(Self { written: written.to_owned(), plain: squashed(written) })
            .filter(|crib| !crib.plain.is_empty())
    }

    pub fn is_in(&self, message: &str) -> bool {
        squashed(message).contains(&self.plain)
    }

    /// If the pieces spell it: the share of those that do which are not stale.
    pub fn spelt_by(&self, pieces: &[Option<&str>], stale: &[bool]) -> Option<f32> {
        let (mut text, mut fresh) = (String::new(), Vec::new());
        for (piece, stale) in pieces.iter().zip(stale) {
            text += &piece.map_or_else(|| "?".to_owned(), squashed);
            fresh.resize(text.len(), !stale);
        }
        let at = text.find(&self.plain)?;
        Some(
            fresh[at..at + self.plain.len()].iter().filter(|&&fresh| fresh).count() as f32
                / self.plain.len() as f32,
        )
    }

    /// The symbols of the codes that spell it.
    pub fn symbols(&self, judge: Judge<'_>) -> Vec<u16> {
        let mut buffer = String::new();
        match judge {
            Judge::Letters(..) => self
                .plain
                .chars()
                .map(|c| judge.symbol(Some(c.encode_utf8(&mut [0; 4])), &mut buffer))
                .collect(),
            Judge::Words(_) => self
                .written
                .split_whitespace()
                .map(|word| judge.symbol(Some(word), &mut buffer))
                .collect(),
        }
    }

    /// Minus the log of the chance that so many random letters of the key spell it somewhere.
    pub fn surprise(&self, key: Key<'_>, codes: usize) -> f32 {
        let text = &key.as_str()[..key.as_str().floor_char_boundary(SAMPLE)];
        let initials: String =
            text.split_whitespace().filter_map(|word| squashed(word).chars().next()).collect();
        let pools = [squashed(text), initials];
        let share = |c: char| {
            pools
                .iter()
                .map(|pool| {
                    (pool.matches(c).count() + 1) as f32 / (pool.chars().count() + 1) as f32
                })
                .fold(0.0, f32::max)
        };
        -self.plain.chars().map(|c| share(c).ln()).sum::<f32>() - (codes as f32).ln()
    }
}
