//! The promising choices in one book: from its likely starts, and from every start.
//!
//! Each choice is charged minus the log of its share of the search. The shares add up to one at
//! most, so a score bounds the chance of the whole search, not of one choice.

use std::cmp::Ordering;

use ottendorf_parse::Format;

use super::Reading;
use super::book::{Book, Trial};
use super::codes::Codes;
use super::judge::Gives;
use super::rules::{Reach, Rules, SAMPLE};
use super::sweep::Sweep;
use super::variants::{self, Settings, Variant, apply};

/// The nats that it takes to name any rules at a likely start, as if they shared a tenth of the
/// search equally. No search has as many as a million of them.
const ANY_RULES: f32 = 16.2;

/// A promising choice of rules and start in some book, not yet decoded.
#[derive(Clone, Debug)]
pub struct Lead {
    /// Its score, or what it may reach once miscounts are repaired, if that is more.
    promise: f32,
    cribbed: bool,
    /// The nats that it takes to name this choice among all that were tried in its book.
    pub(super) cost: f32,
    /// Which reading of the codes it takes, and which language.
    pub(super) group: usize,
    pub(super) language: usize,
    pub(super) settings: Settings,
    /// How many units of the key come before the count starts.
    pub(super) start: usize,
}

impl Lead {
    /// Its cost once repaired. The misses that a repair removes no longer count against it.
    pub(super) fn repaired_cost(&self) -> f32 {
        if self.start == 0 { self.cost.min(ANY_RULES) } else { self.cost }
    }

    /// Orders leads from the best, whatever their books.
    pub fn order(&self, other: &Self) -> Ordering {
        other.cribbed.cmp(&self.cribbed).then(other.promise.total_cmp(&self.promise))
    }
}

/// The log of the sum of the exponentials.
fn log_sum(logs: impl Iterator<Item = f32> + Clone) -> f32 {
    let largest = logs.clone().fold(f32::MIN, f32::max);
    largest + logs.map(|log| (log - largest).exp()).sum::<f32>().ln()
}

fn with_share(mut leads: Vec<Lead>, share: f32) -> Vec<Lead> {
    leads.iter_mut().for_each(|lead| {
        (lead.cost, lead.promise) = (lead.cost - share.ln(), lead.promise + share.ln())
    });
    leads
}

impl Book<'_> {
    /// The best `limit` leads of the book, best first.
    pub fn leads(&self, limit: usize) -> Vec<Lead> {
        let mut leads = with_share(self.at_likely_starts(Reach::Near), 0.5);
        leads.extend(with_share(self.at_every_start(), 0.35));
        if leads.iter().all(|lead| f64::from(lead.promise) < Reading::needed(1)) {
            leads.extend(with_share(self.at_likely_starts(Reach::Far), 0.05));
        }
        leads.sort_by(Lead::order);
        leads.truncate(limit);
        leads
    }

    fn lead(
        &self,
        trial: &Trial<'_>,
        (group, language): (usize, usize),
        settings: &Settings,
        start: usize,
    ) -> Lead {
        let repairable = trial
            .judge
            .promise(trial.symbols, trial.stale)
            .map(|gain| {
                gain - if start == 0 { trial.cost.min(ANY_RULES / 2.0) } else { trial.cost }
            })
            .filter(|&gain| gain > 0.0);
        let promise = repairable.into_iter().fold(self.score(trial), f32::max);
        Lead {
            promise,
            cribbed: trial.cribbed.is_some(),
            cost: trial.cost,
            group,
            language,
            settings: settings.clone(),
            start,
        }
    }

    fn at_likely_starts(&self, reach: Reach) -> Vec<Lead> {
        let definition = &self.solver.definition;
        let starts = variants::starts(definition, self.key);
        let search = |(group, codes)| {
            Rules::search(definition, codes, self.key, &starts, reach)
                .into_iter()
                .map(move |(branch, gives)| (group, branch, gives))
        };
        let branches: Vec<_> = self.solver.codes.iter().enumerate().flat_map(search).collect();
        let total = log_sum(branches.iter().map(|(_, branch, _)| branch.weight()));
        let mut leads = Vec::new();
        for (group, branch, gives) in branches {
            let pieces: Vec<Option<&str>> = branch
                .places
                .iter()
                .map(|place| place.map(|place| place.of(self.key.text)))
                .collect();
            let (judges, cribbed) =
                (self.judges.all(gives), self.spells_crib(&self.solver.codes[group], &pieces));
            let cost = total - branch.weight() + (judges.len() as f32).ln();
            for (language, &judge) in judges.iter().enumerate() {
                let symbols = judge.symbols(&pieces);
                let trial = Trial {
                    cribbed,
                    ..Trial::new(judge, &self.solver.codes[group], &symbols, cost)
                };
                leads.push(self.lead(&trial, (group, language), &branch.settings, 0));
            }
        }
        leads
    }

    /// The formats whose every start is tried, for codes of one number.
    fn swept_formats(&self, codes: &Codes) -> Vec<Variant<Format>> {
        let definition = &self.solver.definition;
        let from_zero =
            definition.get("base").is_none() && codes.numbers.iter().any(|code| code[0] == 0);
        let swept = |address: &&Vec<String>| {
            codes.addresses.len() == 1 || ["word", "char"].contains(&address[0].as_str())
        };
        let mut formats = Vec::new();
        for address in codes.addresses.iter().filter(swept) {
            for level in variants::levels(definition, &address[..1])
                .into_iter()
                .filter(|level| !level.value.has_sections())
            {
                let mut settings = vec![("address", address.join("."))];
                settings.extend(
                    from_zero.then(|| ("base", "0".to_owned())).into_iter().chain(level.settings),
                );
                let format = apply(definition, &settings).build().ok();
                formats.extend(format.map(|value| Variant {
                    settings,
                    rarity: level.rarity,
                    value,
                }));
            }
        }
        formats
    }

    fn at_every_start(&self) -> Vec<Lead> {
        let is_open = ["from", "add"].iter().all(|name| self.solver.definition.get(name).is_none());
        let Some(group) =
            self.solver.codes.iter().position(|codes| is_open && codes.format.arity() == 1)
        else {
            return Vec::new();
        };
        let codes = &self.solver.codes[group];
        let formats = self.swept_formats(codes);
        let (total, mut leads) = (log_sum(formats.iter().map(|format| -format.rarity)), Vec::new());
        for format in formats {
            let judges = self.judges.all(Gives::of(&format.value));
            for (language, &judge) in judges.iter().enumerate() {
                let sweep = Sweep::new(&format.value, self.key, codes, judge);
                let crib =
                    self.solver.crib.as_ref().map(|crib| crib.symbols(judge)).unwrap_or_default();
                let cost = total + format.rarity + ((sweep.units * judges.len()) as f32).ln();
                for start in sweep.best_starts(&crib) {
                    let symbols: Vec<u16> = sweep.symbols(start).take(SAMPLE).collect();
                    let spelt =
                        symbols.windows(crib.len().max(1)).position(|window| window == crib);
                    let fresh = |at: usize| {
                        codes.stale[at..at + crib.len()].iter().filter(|&&stale| !stale).count()
                    };
                    let cribbed = spelt.map(|at| fresh(at) as f32 / crib.len() as f32);
                    let trial = Trial { cribbed, ..Trial::new(judge, codes, &symbols, cost) };
                    leads.push(self.lead(&trial, (group, language), &format.settings, start));
                }
            }
        }
        leads
    }
}
