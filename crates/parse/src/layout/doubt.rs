//! Reading a case whose counts may be wrong.
//!
//! Each counted block is tried at its declared size, and at the sizes that the look of the text
//! suggests. The reading that takes the fewest mistakes to explain wins.

use nom::combinator::iterator;

use super::extent::Extent;
use super::part::{count, token};
use super::{Amount, Block, Part, Progress, Reader, Role, Unit};
use crate::lexical::{is_blank, line_end, line_text};
use crate::notation::Code;
use crate::{Span, line_spans};

/// After this many doubtful cases, counts are trusted again, which keeps the time linear.
pub(super) const MOST_DOUBTED: usize = 100;

/// The penalty of one mistake: a wrong count, or a malformed code.
const MISTAKE: usize = 10;
/// Of a block that starts or ends in the middle of a line.
const MID_LINE: usize = 7;
/// Of a key word or line that looks like a code.
const NUMERIC_KEY: usize = 6;
/// Of overruling a count with codes from several lines.
const RAGGED: usize = 4;
/// Of leaving something that cannot be the start of a case.
const DEAD_END: usize = 12;

impl Reader<'_> {
    /// Reads one case. Returns whether its declared sizes were in doubt.
    pub(super) fn read_doubting(&self, progress: &mut Progress) -> bool {
        let declared = self.best(progress.clone(), &self.layout.case, false);
        let doubted = declared.penalty > 0;
        *progress =
            if doubted { self.best(progress.clone(), &self.layout.case, true) } else { declared };
        doubted
    }

    fn best(&self, mut progress: Progress, parts: &[Part], explore: bool) -> Progress {
        let Some((part, later)) = parts.split_first() else {
            progress.penalty += self.sequel_penalty(progress.at);
            return progress;
        };
        let block = match part {
            Part::Counts(counts) => {
                self.counts(&mut progress, counts);
                return self.best(progress, later, explore);
            }
            Part::Block(block) => block,
        };
        let declared = self.declared(&progress, block);
        let mut amounts = vec![declared.unwrap_or(0)];
        if explore && matches!(block.amount, Amount::Count(_)) {
            amounts.extend(
                self.likely_amounts(progress.at, block)
                    .into_iter()
                    .filter(|&amount| Some(amount) != declared),
            );
            amounts.dedup();
        }
        let readings = amounts.into_iter().map(|amount| {
            let (mut progress, extent) =
                (progress.clone(), self.extent(progress.at, block, amount));
            let overruled = declared.is_none_or(|declared| declared != extent.found)
                && block.amount != Amount::All;
            let guessed = usize::from(overruled && extent.found == 0)
                + usize::from(extent.found < amount && overruled);
            let ragged = overruled
                && block.unit == Unit::Codes
                && extent.span.of(self.text).contains(['\n', '\r']);
            progress.penalty += RAGGED * usize::from(ragged);
            progress.penalty +=
                MISTAKE * usize::from(overruled) + guessed + self.block_penalty(block, extent);
            self.take(&mut progress, block, extent);
            self.best(progress, later, explore)
        });
        readings.min_by_key(|reading| reading.penalty).unwrap_or(progress)
    }

    pub(super) fn looks_like_code(&self, word: &str) -> bool {
        word.starts_with(|c: char| c.is_ascii_digit())
            || matches!(self.format.step(word, &mut Code::default()), Some((span, true)) if span.start == 0)
    }

    pub(super) fn is_mostly_codes(&self, line: &str) -> bool {
        let words = iterator(line, token).take(20).map(|word| self.looks_like_code(word));
        let (codes, all) =
            words.fold((0, 0), |(codes, all), is_code| (codes + usize::from(is_code), all + 1));
        2 * codes > all
    }

    /// Whether the text has come in lines so far. In an input typed on one line, no part ends one.
    fn has_lines(&self, at: usize) -> bool {
        at > self.first_line_end
    }

    #[inline]
    pub(super) fn ends_mid_line(&self, at: usize) -> bool {
        self.has_lines(at) && line_end(&self.text[at..]).is_err()
    }

    fn block_penalty(&self, block: &Block, extent: Extent) -> usize {
        let (text, mid_line) = (extent.span.of(self.text), self.ends_mid_line(extent.end));
        let last_line = text.rsplit(['\n', '\r']).next().unwrap_or_default();
        let is_counted_key = block.role == Role::Key && matches!(block.amount, Amount::Count(_));
        let numeric_key = is_counted_key
            && match block.unit {
                Unit::Words => last_line
                    .rsplit(char::is_whitespace)
                    .next()
                    .is_some_and(|word| self.looks_like_code(word)),
                _ => self.is_mostly_codes(last_line),
            };
        // Codes that fill their line exactly bear out their count, however many have slips.
        let borne_out = extent.bad < extent.found
            && !mid_line
            && last_line == text
            && self.has_lines(extent.end);
        let slips =
            if borne_out { (MISTAKE - 1).min(3 * extent.bad) } else { MISTAKE * extent.bad };
        let takes_end = !text.is_empty()
            && self.end_marker(extent.span.end - last_line.len()).is_some()
            && self.end_marker(extent.end).is_none();
        let signs = [
            (mid_line, MID_LINE),
            (numeric_key, NUMERIC_KEY),
            (numeric_key && mid_line, MISTAKE),
            (takes_end, DEAD_END),
        ];
        slips + signs.iter().filter(|sign| sign.0).map(|sign| sign.1).sum::<usize>()
    }

    /// How unlike the end of the input or the start of a case the text after `at` is.
    fn sequel_penalty(&self, at: usize) -> usize {
        let rest = &self.text[at..];
        match self.layout.case.as_slice() {
            _ if self.is_at_end(at) => 0,
            _ if !self.layout.repeats() => DEAD_END,
            [Part::Counts(counts), later @ ..] => {
                let mut words = iterator(rest, token);
                let counted =
                    (&mut words).take(counts.len()).filter_map(count).count() == counts.len();
                let key_next =
                    matches!(later.first(), Some(Part::Block(block)) if block.role == Role::Key);
                let numeric_key = key_next && words.next().is_none_or(|word| count(word).is_some());
                let last = iterator(rest, token)
                    .take(counts.len())
                    .last()
                    .map_or(0, |last| Span::locate(rest, last).end);
                let cut_across =
                    MID_LINE * usize::from(rest[..last].trim_start().contains(['\n', '\r']));
                if counted {
                    (MISTAKE + 1) * usize::from(numeric_key) + cut_across
                } else {
                    DEAD_END
                }
            }
            [Part::Block(block), ..] if block.role == Role::Key => {
                NUMERIC_KEY
                    * usize::from(
                        line_text(rest.trim_start())
                            .is_ok_and(|(_, line)| self.is_mostly_codes(line)),
                    )
            }
            _ => 0,
        }
    }

    /// The sizes that the look of the text after `at` suggests for a block.
    fn likely_amounts(&self, at: usize, block: &Block) -> Vec<usize> {
        let rest = self.text[at..].trim_start();
        let lines = || line_spans(rest, Span::new(0, rest.len())).map(|line| line.of(rest));
        let filled = || lines().filter(|line| !is_blank(line));
        match (block.role, block.unit) {
            (Role::Codes, Unit::Codes | Unit::Words) => {
                let mut code = Code::default();
                let steps = std::iter::successors(Some((0, true)), |&(done, _)| {
                    self.format
                        .step(&rest[done..], &mut code)
                        .map(|(span, good)| (done + span.end, good))
                });
                let line_len = lines().next().map_or(0, str::len);
                let (mut on_line, mut well_formed, mut unbroken) = (0, 0, true);
                for (end, good) in steps.skip(1) {
                    unbroken &= good;
                    if !unbroken && end > line_len {
                        break;
                    }
                    (on_line, well_formed) = (
                        on_line + usize::from(end <= line_len),
                        well_formed + usize::from(unbroken),
                    );
                }
                // The numbers may run on into the next case's counts, or into the end marker.
                let header = if let Some(Part::Counts(counts)) = self.layout.case.first() {
                    counts.len()
                } else {
                    0
                };
                [on_line]
                    .into_iter()
                    .chain(well_formed.saturating_sub(header)..=well_formed)
                    .collect()
            }
            (Role::Codes, _) => {
                let coded = filled()
                    .take_while(|line| self.is_mostly_codes(line) || !self.layout.repeats())
                    .count();
                vec![coded, coded.saturating_sub(1)]
            }
            (_, Unit::Words) => {
                let words = |text| iterator(text, token);
                let before_line = lines()
                    .take_while(|line| !self.is_mostly_codes(line))
                    .map(|line| words(line).count())
                    .sum();
                let before_list = lines()
                    .take_while(|line| !self.is_mostly_codes(line) || words(line).nth(1).is_none());
                let before_word =
                    words(rest).take_while(|word| !self.looks_like_code(word)).count();
                vec![before_line, before_word, before_list.map(|line| words(line).count()).sum()]
            }
            _ => vec![lines().take_while(|line| !self.is_mostly_codes(line)).count()],
        }
    }
}
