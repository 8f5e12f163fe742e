//! Trying every address, base and counting rule from the likely starts, one level at a time, and
//! giving up on a branch as soon as too many codes miss.

use ottendorf_parse::{Definition, Key, Level, Numbering, Span};
use ottendorf_resolve::Units;
use rustc_hash::FxHashMap;

use super::codes::{Codes, LEVELS};
use super::judge::{Gives, MISS_COST};
use super::variants::{self, Settings, Variant};

/// The codes that rules are tried on.
pub(super) const SAMPLE: usize = 200;
/// The nats by which counting from 0 is rarer than from 1, and a change of base between levels.
const ZERO_BASE: f32 = 1.5;
const MIXED_BASES: f32 = 2.0;
/// The most nats that a branch gains because its units are no larger than the numbers need.
const SNUG: f32 = 6.0;

/// The most by which every first number may be off, as when front matter has been left out.
const OFFSET: i64 = 20;
/// The rarest rules that are tried together with such an offset.
const OFFSET_RARITY: f32 = 2.6;

/// How far a search goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// Rules under which few codes miss.
    Near,
    /// Also offsets of the first number, and rules that miscounts may have spoilt.
    Far,
}

/// A choice of rules, as far as some level, and where it takes each code.
#[derive(Clone)]
pub(super) struct Branch {
    pub settings: Settings,
    /// How much rarer its choices are than the defaults, in nats.
    pub rarity: f32,
    /// The nats that it gains because the numbers use up most of their units.
    snug: f32,
    /// Each level's base, or -1 where that is not a choice.
    bases: Vec<i64>,
    /// What is added to every first number.
    offset: i64,
    pub places: Vec<Option<Span>>,
}

impl Branch {
    pub fn misses(&self) -> usize {
        self.places.iter().filter(|place| place.is_none()).count()
    }

    /// The log weight of the branch, from its rules and its fit alone. No letter bears on it.
    pub fn weight(&self) -> f32 {
        self.snug.min(SNUG) - self.rarity - MISS_COST * self.misses() as f32
    }
}

pub(super) struct Rules<'a> {
    definition: &'a Definition,
    codes: &'a Codes,
    key: Key<'a>,
    reach: Reach,
    found: Vec<(Branch, Gives)>,
}

impl<'a> Rules<'a> {
    pub fn search(
        definition: &'a Definition,
        codes: &'a Codes,
        key: Key<'a>,
        starts: &[Variant<Key<'_>>],
        reach: Reach,
    ) -> Vec<(Branch, Gives)> {
        let mut rules = Self { definition, codes, key, reach, found: Vec::new() };
        // For codes of one number, every start is tried anyway.
        if reach == Reach::Far && (codes.format.arity() == 1 || definition.get("add").is_some()) {
            return Vec::new();
        }
        let branch = |start: &Variant<Key<'_>>| Branch {
            settings: start.settings.clone(),
            rarity: start.rarity,
            snug: 0.0,
            bases: Vec::new(),
            offset: 0,
            places: vec![Some(start.value.scope); codes.numbers.len().min(SAMPLE)],
        };
        let mut addresses: Vec<&[String]> = codes.addresses.iter().map(Vec::as_slice).collect();
        addresses.sort_unstable();
        rules.descend(0, &addresses, &starts.iter().map(branch).collect::<Vec<_>>());
        rules.found
    }

    /// Goes on from `branches`, which have settled the first `depth` levels of sorted `addresses`.
    fn descend(&mut self, depth: usize, addresses: &[&[String]], branches: &[Branch]) {
        for alike in addresses.chunk_by(|a, b| a.get(depth) == b.get(depth)) {
            let Some(name) = alike[0].get(depth) else {
                branches.iter().for_each(|branch| self.finish(alike[0], branch.clone()));
                continue;
            };
            let rarity = LEVELS.iter().find(|level| level.0 == name).map_or(0.0, |level| level.1);
            let mut next: Vec<Branch> = Vec::new();
            for variant in variants::levels(self.definition, &alike[0][..=depth]) {
                for mut child in branches
                    .iter()
                    .filter(|branch| {
                        branch.offset == 0 || branch.rarity + variant.rarity <= OFFSET_RARITY
                    })
                    .flat_map(|branch| self.children(depth, branch, &variant.value))
                {
                    child.settings.extend(variant.settings.iter().cloned());
                    child.rarity += rarity + variant.rarity;
                    // Of rules that make no difference, keep the simplest.
                    match next.iter_mut().find(|other| other.places == child.places) {
                        Some(other) if child.rarity < other.rarity => *other = child,
                        Some(_) => {}
                        None => next.push(child),
                    }
                }
            }
            if !next.is_empty() {
                self.descend(depth + 1, alike, &next);
            }
        }
    }

    /// `branch` taken one level further, at each base.
    fn children(&self, depth: usize, branch: &Branch, level: &Level) -> Vec<Branch> {
        let given = &self.codes.format.numbering;
        let is_open = self.definition.get("base").is_none()
            && depth < given.base.len()
            && !level.is_printed();
        let bases =
            if is_open { vec![1, 0] } else { vec![given.base.get(depth).copied().unwrap_or(1)] };
        let mut units: FxHashMap<Span, Units<'_>> = FxHashMap::default();
        let offsets = (-OFFSET..=OFFSET)
            .filter(|&offset| offset != 0 && depth == 0 && self.reach == Reach::Far);
        let choices: Vec<(i64, i64)> = bases
            .iter()
            .map(|&base| (base, 0))
            .chain(offsets.map(|offset| (bases[0], offset)))
            .collect();
        let child = |(base, offset): (i64, i64)| {
            let mut numbering: Numbering = given.clone();
            numbering.base.fill(base);
            numbering.add[0] += offset;
            let number = |code: usize| self.codes.numbers[code].get(depth).copied().unwrap_or(0);
            let roomy = 3.0 * (0..branch.places.len()).map(number).max().unwrap_or(0).max(1) as f32;
            let mut child =
                Branch { places: Vec::with_capacity(branch.places.len()), ..branch.clone() };
            child.offset += offset;
            let is_open = is_open && offset == 0;
            let share = match self.reach {
                Reach::Near => 4,
                Reach::Far if child.offset == 0 => 2,
                Reach::Far => 10,
            };
            let mut spare = (branch.places.len() / share).max(1);
            for (code, parent) in branch.places.iter().enumerate() {
                let place = parent.and_then(|parent| {
                    let units = units
                        .entry(parent)
                        .or_insert_with(|| Units::new(level, self.key.within(parent)));
                    let place = units.pick(&numbering, depth, number(code)).ok()?;
                    if (1..given.base.len()).contains(&depth) && code < 8 {
                        child.snug += (roomy / units.count() as f32).ln().max(0.0) / 2.0;
                    }
                    Some(place)
                });
                spare = spare.checked_sub(usize::from(place.is_none()))?;
                child.places.push(place);
            }
            if is_open {
                let last = child.bases.iter().rfind(|&&base| base >= 0);
                child.rarity += last.map_or(ZERO_BASE * f32::from(base == 0), |&last| {
                    MIXED_BASES * f32::from(last != base)
                });
            }
            child.bases.extend((depth < given.base.len()).then_some(if is_open {
                base
            } else {
                -1
            }));
            Some(child).filter(|child| child.misses() < child.places.len())
        };
        choices.into_iter().filter_map(child).collect()
    }

    fn finish(&mut self, address: &[String], mut branch: Branch) {
        let is_near = branch.offset == 0 && branch.misses() <= (branch.places.len() / 4).max(1);
        if self.reach == Reach::Far && is_near {
            return;
        }
        if branch.bases.contains(&0) {
            let mixed = branch.bases.contains(&1) || branch.offset != 0;
            let bases: Vec<String> =
                branch.bases.iter().map(|base| base.abs().to_string()).collect();
            branch
                .settings
                .insert(0, ("base", if mixed { bases.join(",") } else { "0".to_owned() }));
        }
        if branch.offset != 0 {
            branch.settings.push(("add", branch.offset.to_string()));
            branch.rarity += (2.0 * OFFSET as f32).ln();
        }
        branch.settings.insert(0, ("address", address.join(".")));
        let gives = match address[address.len() - 1].as_str() {
            "initial" => Gives::Initial,
            "char" => Gives::Character,
            _ => Gives::Word,
        };
        self.found.push((branch, gives));
    }
}
