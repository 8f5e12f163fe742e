//! One book under search: scoring a reading in it, and finishing a lead.

use std::cell::OnceCell;

use ottendorf_parse::{Definition, Format, Key, Report, Shift};
use ottendorf_resolve::{Counter, Decoder, Units};

use super::codes::Codes;
use super::judge::{Alphabet, Gives, Judge, Judges, MISS_COST, MISSED};
use super::letter_model::LetterModel;
use super::repair::repair;
use super::variants::{Settings, apply, phrase_at};
use super::{Lead, Reading, Solver};

/// Evidence against a reading counts for only this share, so that misses and a crib can rank
/// readings that are not prose.
const TIE_BREAK: f32 = 0.1;

/// A reading to be scored.
pub(super) struct Trial<'a> {
    pub judge: Judge<'a>,
    pub symbols: &'a [u16],
    pub stale: &'a [bool],
    pub repeats: f32,
    /// If its codes spell the crib: the share of those that are not stale.
    pub cribbed: Option<f32>,
    /// The nats that it took to choose it.
    pub cost: f32,
}

impl<'a> Trial<'a> {
    pub fn new(judge: Judge<'a>, codes: &'a Codes, symbols: &'a [u16], cost: f32) -> Self {
        Self { judge, symbols, stale: &codes.stale, repeats: codes.repeats, cribbed: None, cost }
    }
}

pub(super) struct Book<'a> {
    pub solver: &'a Solver<'a>,
    /// The key as it stands, and as the user's settings cut it.
    whole: Key<'a>,
    pub key: Key<'a>,
    pub judges: Judges<'a>,
    /// The crib's evidence, in a reading whose codes spell it.
    surprise: f32,
}

impl Book<'_> {
    /// Lends the book, with English, the sample's language or the key's own as its judges.
    pub fn with<T>(
        solver: &Solver<'_>,
        whole: Key<'_>,
        task: impl FnOnce(&Book<'_>) -> T,
    ) -> Result<T, Report> {
        let key = solver.codes[0].format.cut(whole)?;
        let first = Alphabet::new(&solver.language, key);
        let (known, native) = if solver.sample.is_some() { (1.0, true) } else { first.fit(key) };
        let own = (!native).then(|| LetterModel::trained(key.as_str()));
        let alphabets = (known > 0.5)
            .then_some(first)
            .into_iter()
            .chain(own.as_ref().map(|model| Alphabet::new(model, key)))
            .collect();
        let judges = Judges {
            alphabets,
            word_text: solver.sample.unwrap_or(key.as_str()),
            words: OnceCell::new(),
        };
        let surprise = solver
            .crib
            .as_ref()
            .map_or(0.0, |crib| crib.surprise(key, solver.codes[0].numbers.len()));
        Ok(task(&Book { solver, whole, key, judges, surprise }))
    }

    /// A reading's evidence, less its misses and the cost of having chosen it.
    pub fn score(&self, trial: &Trial<'_>) -> f32 {
        let prose = trial.judge.evidence(trial.symbols, trial.stale, trial.repeats);
        // Whole words spell a crib far more easily than letters do.
        let crib = trial
            .cribbed
            .filter(|_| matches!(trial.judge, Judge::Letters(..)))
            .map_or(0.0, |fresh| fresh * self.surprise);
        // With a crib there are two ways to convince, and each gets half of the odds.
        let evidence = if self.solver.crib.is_some() {
            prose.max(crib) - 2f32.ln() + TIE_BREAK * prose.min(0.0)
        } else {
            prose
        };
        let misses = trial.symbols.iter().filter(|&&symbol| symbol == MISSED).count();
        evidence.max(TIE_BREAK * evidence) - MISS_COST * misses as f32 - trial.cost
    }

    pub fn spells_crib(&self, codes: &Codes, pieces: &[Option<&str>]) -> Option<f32> {
        self.solver.crib.as_ref()?.spelt_by(pieces, &codes.stale)
    }

    /// The setting that starts the count `start` units in: a phrase if there is one, else a number.
    fn start_setting(
        &self,
        definition: &Definition,
        start: usize,
    ) -> Option<(&'static str, String)> {
        let format = definition.build().ok().filter(|_| start > 0)?;
        let word = Units::new(&format.levels[0], self.key)
            .get(start)
            .filter(|_| format.levels[0].is_word());
        // A phrase is looked for before `to` cuts the key, so it must be the only one in all of it.
        let phrase = word.and_then(|word| phrase_at(self.whole, word.start));
        Some(phrase.map_or_else(|| ("add", start.to_string()), |phrase| ("from", phrase)))
    }

    /// A lead's score, and the shifts that raise it, if `repairing` finds any.
    fn weigh(
        &self,
        lead: &Lead,
        format: &Format,
        repairing: bool,
    ) -> Result<(f32, Vec<Shift>), Report> {
        let (codes, judge) =
            (&self.solver.codes[lead.group], self.judges.all(Gives::of(format))[lead.language]);
        let mut counter = Counter::new(format, format.cut(self.whole)?);
        let pieces: Vec<Option<&str>> = codes
            .numbers
            .iter()
            .map(|code| Some(counter.find(code).ok()?.of(self.key.text)))
            .collect();
        let symbols = judge.symbols(&pieces);
        let mut best = (
            self.score(&Trial {
                cribbed: self.spells_crib(codes, &pieces),
                ..Trial::new(judge, codes, &symbols, lead.cost)
            }),
            Vec::new(),
        );
        let counted_by_hand = |&depth: &usize| {
            !format.levels[depth].is_printed()
                && (depth == 0 || !format.levels[depth].is_character())
        };
        for depth in (0..format.arity())
            .filter(counted_by_hand)
            .filter(|_| repairing && format.numbering.shifts.is_empty())
        {
            let repaired = repair(&mut counter, &codes.numbers, depth, judge);
            let cost = lead.repaired_cost() + repaired.cost + (format.arity() as f32).ln();
            let score = self.score(&Trial {
                stale: &repaired.stale,
                ..Trial::new(judge, codes, &repaired.symbols, cost)
            });
            // A repair must make a reading convincing, not merely make a guess look better.
            if score > best.0.max(0.0) {
                best = (score, repaired.shifts);
            }
        }
        Ok(best)
    }

    /// Decodes a lead in full. With `repairing`, it looks for miscounts first.
    pub fn finish(&self, lead: &Lead, repairing: bool) -> Result<Reading, Report> {
        let (solver, mut settings) = (self.solver, lead.settings.clone());
        settings.extend(self.start_setting(&apply(&solver.definition, &settings), lead.start));
        let format = apply(&solver.definition, &settings).build()?;
        let (score, shifts) = self.weigh(lead, &format, repairing)?;
        if let Some(first) = shifts.first() {
            let level = if first.level == 0 {
                String::new()
            } else {
                format!("{}:", format.levels[first.level].name())
            };
            settings.push((
                "shifts",
                shifts.iter().map(|shift| format!("{level}{shift}")).collect::<Vec<_>>().join(","),
            ));
        }
        let decode = |settings: &Settings| {
            let format = apply(&solver.definition, settings).build()?;
            Ok::<_, Report>(Decoder::new(&format).key(self.whole).run(solver.input))
        };
        let decoded = decode(&settings)?;
        // A repair can leave a rule with nothing to do.
        for at in (1..settings.len()).rev().filter(|_| !shifts.is_empty()) {
            let simpler = [&settings[..at], &settings[at + 1..]].concat();
            if decode(&simpler)?.text == decoded.text {
                settings = simpler;
            }
        }
        let definition = apply(&solver.definition, &settings);
        let message = decoded.text.trim_end_matches('\n').to_owned();
        let has_crib = solver.crib.as_ref().is_none_or(|crib| crib.is_in(&message));
        Ok(Reading {
            message,
            score: score.into(),
            has_crib,
            misses: decoded.misses(),
            shifts,
            settings,
            definition,
        })
    }
}
