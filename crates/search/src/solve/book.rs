//! The search of one book: first for leads, then for the finished reading of a lead.

use std::cell::OnceCell;

use ottendorf_parse::{Definition, Format, Key, Report, Shift};
use ottendorf_resolve::{Counter, Decoder, Units};

use super::codes::Codes;
use super::judge::{Alphabet, Gives, Judge, Judges, MISS_COST, MISSED};
use super::letter_model::LetterModel;
use super::repair::repair;
use super::rules::Rules;
use super::sweep::Sweep;
use super::variants::{self, Settings, apply, phrase_at};
use super::{Lead, Reading, Solver};

/// Below this, evidence only breaks ties, so that misses can rank readings that are not prose.
const TIE_BREAK: f32 = 0.1;

pub(super) struct Book<'a> {
    solver: &'a Solver<'a>,
    /// The key as it stands, and as the user's settings cut it.
    whole: Key<'a>,
    key: Key<'a>,
    judges: Judges<'a>,
    /// The crib's evidence, in a reading whose codes spell it.
    surprise: f32,
}

impl<'a> Book<'a> {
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

    /// A reading's score: its evidence, less its misses and the `cost` of having chosen it.
    fn score(
        &self,
        judge: Judge<'_>,
        codes: &Codes,
        (symbols, stale): (&[u16], &[bool]),
        cribbed: bool,
        cost: f32,
    ) -> f32 {
        let prose = judge.evidence(symbols, stale, codes.repeats);
        // Whole words spell a crib far more easily than letters do.
        let crib = if cribbed && matches!(judge, Judge::Letters(..)) { self.surprise } else { 0.0 };
        let evidence = if self.solver.crib.is_some() {
            prose.max(crib) - 2f32.ln() + TIE_BREAK * prose.min(0.0)
        } else {
            prose
        };
        evidence.max(TIE_BREAK * evidence)
            - MISS_COST * symbols.iter().filter(|&&symbol| symbol == MISSED).count() as f32
            - cost
    }

    fn spells_crib(&self, pieces: impl Iterator<Item = Option<&'a str>>) -> bool {
        self.solver.crib.as_ref().is_some_and(|crib| {
            crib.is_in(&pieces.map(|piece| piece.unwrap_or("0")).collect::<String>())
        })
    }

    /// The best leads of the book, best first.
    pub fn leads(&self) -> Vec<Lead> {
        let (mut leads, swept) = (self.from_likely_starts(), self.from_every_start());
        if !leads.is_empty() && !swept.is_empty() {
            // Each kind of search has half of the odds to spend.
            leads.extend(swept);
            leads.iter_mut().for_each(|lead| {
                (lead.cost, lead.score) = (lead.cost + 2f32.ln(), lead.score - 2f32.ln())
            });
        } else {
            leads.extend(swept);
        }
        leads.sort_by(Lead::order);
        leads.truncate(Solver::LEADS);
        leads
    }

    fn from_likely_starts(&self) -> Vec<Lead> {
        let definition = &self.solver.definition;
        let starts = variants::starts(definition, self.key);
        let search = |(group, codes)| {
            Rules::search(definition, codes, self.key, &starts)
                .into_iter()
                .map(move |(branch, gives)| (group, branch, gives))
        };
        let branches: Vec<_> = self.solver.codes.iter().enumerate().flat_map(search).collect();
        let heaviest =
            branches.iter().map(|(_, branch, _)| branch.weight()).fold(f32::MIN, f32::max);
        let total = heaviest
            + branches
                .iter()
                .map(|(_, branch, _)| (branch.weight() - heaviest).exp())
                .sum::<f32>()
                .ln();
        let (mut leads, mut buffer) = (Vec::new(), String::new());
        for (group, branch, gives) in branches {
            let pieces =
                || branch.places.iter().map(|place| place.map(|place| place.of(self.key.text)));
            let (judges, cribbed) = (self.judges.all(gives), self.spells_crib(pieces()));
            let cost = total - branch.weight() + (judges.len() as f32).ln();
            for (language, &judge) in judges.iter().enumerate() {
                let symbols: Vec<u16> =
                    pieces().map(|piece| judge.symbol(piece, &mut buffer)).collect();
                let score = self.score(
                    judge,
                    &self.solver.codes[group],
                    (&symbols, &self.solver.codes[group].stale),
                    cribbed,
                    cost,
                );
                leads.push(Lead {
                    score,
                    cribbed,
                    cost,
                    group,
                    language,
                    settings: branch.settings.clone(),
                    start: 0,
                });
            }
        }
        leads
    }

    fn from_every_start(&self) -> Vec<Lead> {
        let definition = &self.solver.definition;
        let fixed_start = ["from", "add"].iter().any(|name| definition.get(name).is_some());
        let Some((group, codes)) = self
            .solver
            .codes
            .iter()
            .enumerate()
            .find(|(_, codes)| codes.format.arity() == 1 && !fixed_start)
        else {
            return Vec::new();
        };
        let from_zero =
            definition.get("base").is_none() && codes.numbers.iter().any(|code| code[0] == 0);
        let swept = |address: &&Vec<String>| {
            codes.addresses.len() == 1 || ["word", "char"].contains(&address[0].as_str())
        };
        let mut formats: Vec<(Settings, Format, f32)> = Vec::new();
        for address in codes.addresses.iter().filter(swept) {
            for variant in variants::levels(definition, &address[..1])
                .into_iter()
                .filter(|variant| !variant.value.has_sections())
            {
                let settings: Settings = [("address", address.join("."))]
                    .into_iter()
                    .chain(from_zero.then(|| ("base", "0".to_owned())))
                    .chain(variant.settings)
                    .collect();
                formats.extend(
                    apply(definition, &settings)
                        .build()
                        .ok()
                        .map(|format| (settings, format, variant.rarity)),
                );
            }
        }
        let total = formats.iter().map(|(_, _, rarity)| (-rarity).exp()).sum::<f32>().ln();
        let mut leads = Vec::new();
        for (settings, format, rarity) in formats {
            let judges = self.judges.all(Gives::of(&format));
            for (language, &judge) in judges.iter().enumerate() {
                let sweep = Sweep::new(&format, self.key, codes, judge);
                let crib =
                    self.solver.crib.as_ref().map(|crib| crib.symbols(judge)).unwrap_or_default();
                let cost = total + rarity + ((sweep.units * judges.len()) as f32).ln();
                for start in sweep.best_starts(&crib) {
                    let symbols: Vec<u16> =
                        sweep.symbols(start).take(super::rules::SAMPLE).collect();
                    let cribbed = !crib.is_empty()
                        && symbols.windows(crib.len()).any(|window| window == crib);
                    let score = self.score(judge, codes, (&symbols, &codes.stale), cribbed, cost);
                    leads.push(Lead {
                        score,
                        cribbed,
                        cost,
                        group,
                        language,
                        settings: settings.clone(),
                        start,
                    });
                }
            }
        }
        leads
    }

    /// The setting that starts the count `start` units in: a phrase if there is one, else a number.
    fn start_setting(
        &self,
        definition: &Definition,
        start: usize,
    ) -> Option<(&'static str, String)> {
        let format = definition.build().ok().filter(|_| start > 0)?;
        let offset = Units::new(&format.levels[0], self.key)
            .get(start)
            .filter(|_| format.levels[0].is_word());
        // A phrase is looked for before `to` cuts the key, so it must be the only one in all of it.
        Some(
            offset
                .and_then(|unit| phrase_at(self.whole, unit.start))
                .map_or_else(|| ("add", start.to_string()), |phrase| ("from", phrase)),
        )
    }

    /// Decodes a lead in full. With `repairing`, it looks for miscounts first.
    pub fn finish(&self, lead: &Lead, repairing: bool) -> Result<Reading, Report> {
        let (solver, mut settings) = (self.solver, lead.settings.clone());
        settings.extend(self.start_setting(&apply(&solver.definition, &settings), lead.start));
        let mut format = apply(&solver.definition, &settings).build()?;
        let (codes, judge) =
            (&solver.codes[lead.group], self.judges.all(Gives::of(&format))[lead.language]);
        let (mut counter, mut buffer) =
            (Counter::new(&format, format.cut(self.whole)?), String::new());
        let pieces: Vec<Option<&str>> = codes
            .numbers
            .iter()
            .map(|code| counter.find(code).ok().map(|place| place.of(self.key.text)))
            .collect();
        let symbols: Vec<u16> =
            pieces.iter().map(|&piece| judge.symbol(piece, &mut buffer)).collect();
        let cribbed = self.spells_crib(pieces.into_iter());
        let (mut score, mut shifts) = (
            self.score(judge, codes, (&symbols, &codes.stale), cribbed, lead.cost),
            Vec::<Shift>::new(),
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
            let better = self.score(
                judge,
                codes,
                (&repaired.symbols, &repaired.stale),
                false,
                lead.cost + repaired.cost + (format.arity() as f32).ln(),
            );
            // A repair must make a reading convincing, not merely make a guess look better.
            if better > score.max(0.0) {
                (score, shifts) = (better, repaired.shifts);
            }
        }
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
            format = apply(&solver.definition, &settings).build()?;
        }
        let decoded = Decoder::new(&format).key(self.whole).run(solver.input);
        let message = decoded.text.trim_end_matches('\n').to_owned();
        let has_crib = solver.crib.as_ref().is_none_or(|crib| crib.is_in(&message));
        let definition = apply(&solver.definition, &settings);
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
