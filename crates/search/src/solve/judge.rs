//! Weighing a reading: how much likelier it is as language than as random picks from the key.
//!
//! That ratio bounds the odds. Random codes reach a ratio of `t` with a chance of at most `1/t`,
//! whatever the model, so no simulation is needed to say what a search gets from chance.

use std::cell::OnceCell;

use ottendorf_parse::{Format, Key};

use super::letter_model::{LetterModel, MISS, NO_CONTEXT, OTHER, SPACE};
use super::word_model::WordModel;

/// The symbol of a code that misses. Word symbols are all below it.
pub(super) const MISSED: u16 = u16::MAX;
/// The nats that a miss costs, and a digit or a punctuation mark among letters.
pub(super) const MISS_COST: f32 = 3.0;
const OTHER_COST: f32 = 2.0;

/// The share of letters taken to be wrong in a reading that has yet to be repaired.
const WRONG: f32 = 0.5;

/// A key's statistics come from this many stretches of this many bytes.
const STRETCHES: (usize, usize) = (16, 4096);
/// Text that gains less than this, in nats a letter, is not taken for English.
const ENGLISH: f32 = 0.25;

/// What a code gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gives {
    Character,
    Initial,
    Word,
}

impl Gives {
    pub fn of(format: &Format) -> Self {
        match format.levels.last() {
            _ if format.levels.len() > format.arity() => Self::Initial,
            Some(level) if level.is_character() => Self::Character,
            _ => Self::Word,
        }
    }
}

/// The share of each letter among a key's letters, or among its initials.
#[derive(Clone)]
pub(super) struct Pool {
    pub shares: [f32; 32],
    costs: [f32; 32],
}

impl Pool {
    fn new(symbols: impl Iterator<Item = u8>, size: usize) -> Self {
        let mut counts: [f32; 32] =
            std::array::from_fn(|symbol| if symbol < size { 0.5 } else { 1e-6 });
        symbols
            .filter(|&symbol| symbol < SPACE)
            .for_each(|symbol| counts[usize::from(symbol)] += 1.0);
        let total: f32 = counts.iter().sum();
        let shares = counts.map(|count| count / total);
        Self { shares, costs: shares.map(|share| -share.ln()) }
    }
}

/// A letter model, and what random picks from one key look like to it.
pub(super) struct Alphabet<'a> {
    pub model: &'a LetterModel,
    letters: Pool,
    initials: Pool,
}

/// Stretches from all over the key, or all of a short one.
fn stretches<'a>(key: Key<'a>) -> impl Iterator<Item = &'a str> + Clone {
    let (text, (count, size)) = (key.as_str(), STRETCHES);
    let step = (text.len() / count).max(size);
    (0..text.len())
        .step_by(step)
        .map(move |at| &text[text.floor_char_boundary(at)..text.floor_char_boundary(at + size)])
}

impl<'a> Alphabet<'a> {
    pub fn new(model: &'a LetterModel, key: Key<'_>) -> Self {
        let symbols = || stretches(key).flat_map(str::chars).map(|c| model.symbol(c));
        let initials = symbols().scan(SPACE, |last, symbol| {
            Some(if std::mem::replace(last, symbol) < SPACE { SPACE } else { symbol })
        });
        Self {
            model,
            letters: Pool::new(symbols(), model.size()),
            initials: Pool::new(initials, model.size()),
        }
    }

    /// For each symbol, the log of how much likelier it is as language than as a random pick.
    #[inline]
    fn gains(&self, gives: Gives, symbols: &[u16]) -> impl Iterator<Item = f32> {
        let (costs, mut context) = (&self.pool(gives).costs, NO_CONTEXT);
        symbols.iter().map(move |&symbol| match symbol.min(MISS.into()) as u8 {
            SPACE => 0.0,
            letter @ ..SPACE => costs[usize::from(letter)] - self.model.cost(&mut context, letter),
            other => {
                context = NO_CONTEXT;
                if other == OTHER { -OTHER_COST } else { -MISS_COST }
            }
        })
    }

    /// What random codes pick from.
    pub fn pool(&self, gives: Gives) -> &Pool {
        if gives == Gives::Initial { &self.initials } else { &self.letters }
    }

    /// The share of the key's letters that the model knows, and whether they read as its language.
    pub fn fit(&self, key: Key<'_>) -> (f32, bool) {
        let letters =
            || stretches(key).flat_map(str::chars).filter(|c| c.is_alphabetic()).take(1 << 14);
        let known: Vec<u16> = letters()
            .map(|c| self.model.symbol(c))
            .filter(|&symbol| symbol < SPACE)
            .map(u16::from)
            .collect();
        let share = known.len() as f32 / letters().count().max(1) as f32;
        (
            share,
            share > 0.5
                && Judge::Letters(self, Gives::Character).gain(&known)
                    > ENGLISH * known.len() as f32,
        )
    }
}

/// The models for one key. The word model is trained only if it is asked for.
pub(super) struct Judges<'a> {
    pub alphabets: Vec<Alphabet<'a>>,
    pub word_text: &'a str,
    pub words: OnceCell<WordModel>,
}

impl Judges<'_> {
    pub fn all(&self, gives: Gives) -> Vec<Judge<'_>> {
        match gives {
            Gives::Word => {
                vec![Judge::Words(self.words.get_or_init(|| WordModel::trained(self.word_text)))]
            }
            _ => self.alphabets.iter().map(|alphabet| Judge::Letters(alphabet, gives)).collect(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Judge<'a> {
    Letters(&'a Alphabet<'a>, Gives),
    Words(&'a WordModel),
}

impl Judge<'_> {
    /// The symbol for what a code gave.
    #[inline]
    pub fn symbol(self, piece: Option<&str>, buffer: &mut String) -> u16 {
        match (self, piece) {
            (_, None) => MISSED,
            (Self::Letters(alphabet, _), Some(piece)) => {
                piece.chars().next().map_or(SPACE, |c| alphabet.model.symbol(c)).into()
            }
            (Self::Words(model), Some(piece)) => model.symbol(piece, buffer),
        }
    }

    pub fn symbols(self, pieces: &[Option<&str>]) -> Vec<u16> {
        let mut buffer = String::new();
        pieces.iter().map(|&piece| self.symbol(piece, &mut buffer)).collect()
    }

    /// A quick log ratio, for comparing readings. Misses are charged.
    #[inline]
    pub fn gain(self, symbols: &[u16]) -> f32 {
        let (alphabet, gives) = match self {
            Self::Letters(alphabet, gives) => (alphabet, gives),
            Self::Words(model) => {
                let misses = symbols.iter().filter(|&&symbol| symbol == MISSED).count();
                let pairs = symbols.windows(2).filter(|pair| !pair.contains(&MISSED));
                return pairs.map(|pair| model.nats(pair[0], pair[1])).sum::<f32>()
                    - MISS_COST * misses as f32;
            }
        };
        alphabet.gains(gives, symbols).sum()
    }

    /// The log ratio of a reading in which any letter may be wrong, as miscounts leave it.
    pub fn promise(self, symbols: &[u16], stale: &[bool]) -> Option<f32> {
        let Self::Letters(alphabet, gives) = self else { return None };
        let fresh = alphabet.gains(gives, symbols).zip(stale).filter(|&(_, stale)| !stale);
        Some(fresh.map(|(gain, _)| ((1.0 - WRONG) * gain.exp() + WRONG).ln()).sum())
    }

    /// The log ratio that a verdict rests on. Codes that are `stale` add nothing, nor do misses.
    /// `repeats` is the share of codes that were used before.
    pub fn evidence(self, symbols: &[u16], stale: &[bool], repeats: f32) -> f32 {
        let counts = |at: usize| !stale.get(at).is_some_and(|&stale| stale);
        let (alphabet, gives) = match self {
            Self::Letters(alphabet, gives) => (alphabet, gives),
            Self::Words(model) => return model.evidence(symbols, MISSED, counts),
        };
        // Small character numbers pick mostly initials, so both pools must be beaten.
        let pools = [alphabet.pool(gives), &alphabet.initials];
        let (mut language, mut chance, mut context) = (0.0, [0.0f32; 4], NO_CONTEXT);
        let (mut seen, mut letters) = ([0.0f32; 32], 0.0f32);
        for (at, &symbol) in
            symbols.iter().enumerate().filter(|&(_, &symbol)| symbol != SPACE.into())
        {
            if symbol > SPACE.into() {
                (context, language) =
                    (NO_CONTEXT, language + if symbol == MISSED { 0.0 } else { OTHER_COST });
                continue;
            }
            let (cost, letter) =
                (alphabet.model.cost(&mut context, symbol as u8), usize::from(symbol));
            if counts(at) {
                language += cost;
                // A code that comes again gives a letter that has been seen, which is no surprise.
                let again = repeats.min(letters / (letters + 1.0));
                for (pool, chance) in pools.iter().zip(chance.chunks_mut(2)) {
                    chance[0] += pool.costs[letter];
                    chance[1] -= ((1.0 - again) * pool.shares[letter]
                        + again * seen[letter] / letters.max(1.0))
                    .ln();
                }
            }
            (seen[letter], letters) = (seen[letter] + 1.0, letters + 1.0);
        }
        chance.into_iter().fold(f32::MAX, f32::min) - language
    }
}
