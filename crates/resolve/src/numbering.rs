//! From a written number to a unit, and back.

use ottendorf_parse::Numbering;

use crate::{Miss, Span, Units, Why};

/// What the base adds to a number that counts from 1. Printed numbers have no base.
#[inline]
fn offset(numbering: &Numbering, depth: usize, units: &Units<'_>) -> i64 {
    if units.level().is_printed() { 0 } else { numbering.base[depth] - 1 }
}

impl Units<'_> {
    /// The unit that the written `number` names, for the level at `depth` of an address.
    /// Past the address's numbers, that is the first unit.
    #[inline]
    pub fn pick(&mut self, numbering: &Numbering, depth: usize, number: i64) -> Result<Span, Miss> {
        if depth >= numbering.base.len() {
            return self.get(0).ok_or_else(|| self.miss(depth, Why::PastEnd));
        }
        let wanted = numbering.corrected(depth, number) - offset(numbering, depth, self);
        let from_end = number < 0 && !(numbering.relative && depth == 0);
        let place = if from_end {
            self.count() as i64 + number
        } else if self.level().has_sections() {
            let mut places = self.numbered(wanted);
            match (places.next(), places.next()) {
                (Some(only), None) => only as i64,
                (Some(first), Some(second)) => {
                    drop(places);
                    let both = [first, second].map(|place| self.get(place).unwrap_or_default());
                    return Err(self.miss(depth, Why::Twice(both)));
                }
                _ if numbering.wrap => wanted - 1,
                _ => {
                    drop(places);
                    return Err(self.unnumbered(depth, wanted));
                }
            }
        } else {
            wanted - 1
        };
        if let Some(unit) = usize::try_from(place).ok().and_then(|place| self.get(place)) {
            return Ok(unit);
        }
        let wrapped = place
            .checked_rem_euclid(self.count() as i64)
            .filter(|_| numbering.wrap && number.abs() < Numbering::LARGEST);
        wrapped.and_then(|place| self.get(place as usize)).ok_or_else(|| {
            self.miss(depth, if place < 0 && !from_end { Why::BeforeStart } else { Why::PastEnd })
        })
    }

    fn unnumbered(&mut self, depth: usize, wanted: i64) -> Miss {
        let last = self.count().checked_sub(1).and_then(|last| self.number(last));
        match (self.number(0), last) {
            (Some(first), _) if wanted < first => self.miss(depth, Why::BeforeStart),
            (_, Some(last)) if wanted < last => self.miss(depth, Why::Skipped),
            _ => self.miss(depth, Why::PastEnd),
        }
    }

    #[cold]
    fn miss(&mut self, depth: usize, why: Why) -> Miss {
        let count = self.count();
        let edge = self.get(if why == Why::BeforeStart { 0 } else { count.saturating_sub(1) });
        Miss { depth, why, count, edge, parent: self.scope() }
    }

    /// The number to write for the unit at `place`, unless none leads to it.
    #[inline]
    pub fn written(&self, numbering: &Numbering, depth: usize, place: usize) -> Option<i64> {
        let own = self.number(place);
        if own.is_some_and(|own| self.numbered(own).nth(1).is_some()) {
            return None;
        }
        let wanted = own.unwrap_or(place as i64 + 1) + offset(numbering, depth, self);
        let plain = wanted - numbering.add[depth];
        let candidates =
            [plain].into_iter().chain(numbering.shifts.iter().map(|shift| plain - shift.by));
        candidates
            .into_iter()
            .find(|&number| number >= 0 && numbering.corrected(depth, number) == wanted)
    }
}
