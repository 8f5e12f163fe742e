//! The results of a search for letter sequences: as text, as JSON and as a bible-code input.

use ottendorf_parse::wording::counted;
use ottendorf_parse::{Format, Span, Written};
use ottendorf_search::els::{Found, Hit, Letters, Meeting, Odds, Search};
use serde_json::{Value, json};

use super::{context, table};
use crate::report::{Place, clean, places};

/// The most letters in a word of a bible-code input.
const LONGEST_WORD: usize = 100;

pub(crate) struct Hits<'a> {
    pub key: &'a str,
    pub text: &'a Letters,
    pub search: &'a Search,
    /// The terms as they were written.
    pub terms: &'a [&'a str],
    pub found: &'a [Found],
    pub meeting: Option<&'a Meeting>,
    /// The number of shuffles, and the odds of each term and then of the meeting.
    pub odds: Option<(u64, Vec<Odds>)>,
}

/// Three figures of a small number, and one decimal of a large one.
fn rounded(number: f64) -> String {
    match number {
        0.0 => "0".to_owned(),
        ..0.001 => format!("{number:.1e}"),
        ..1.0 => format!("{number:.3}"),
        _ => format!("{number:.1}"),
    }
}

impl Hits<'_> {
    /// For each term, where its hits start in the key.
    fn places(&self) -> Vec<Vec<Place>> {
        let offsets: Vec<usize> = self
            .found
            .iter()
            .flat_map(|found| &found.hits)
            .map(|hit| self.text.offset(hit.start))
            .collect();
        let mut places = places(self.key, &offsets).into_iter();
        self.found.iter().map(|found| places.by_ref().take(found.hits.len()).collect()).collect()
    }

    /// A term as written, and as searched if it lost digits on the way.
    fn title(&self, term: usize) -> String {
        let (written, letters) =
            (clean(self.terms[term]), String::from_iter(self.search.terms[term].letters()));
        if written.contains(char::is_numeric) {
            format!("{written} (as {letters})")
        } else {
            written
        }
    }

    fn expected(&self, term: usize) -> f64 {
        self.search.expected(self.text, &self.search.terms[term])
    }

    fn odds_line(&self, test: usize, what: &str) -> String {
        let Some((shuffles, odds)) = &self.odds else { return String::new() };
        let Odds { as_good, p, corrected } = odds[test];
        let correction = if odds.len() > 1 {
            format!(", or {corrected:.4} corrected for {} tests", odds.len())
        } else {
            String::new()
        };
        format!("  {as_good} of {shuffles} shuffled texts have {what}: p = {p:.4}{correction}\n")
    }

    pub fn text(&self, color: bool) -> String {
        let most = *self.search.skips.end();
        let range = match *self.search.skips.start() {
            least if least == most => format!("skip {least}"),
            least if most >= self.text.count() => format!("every skip from {least}"),
            least => format!("skips {least} to {most}"),
        };
        let mut out = format!("{}; {range}, both ways\n", counted(self.text.count(), "letter"));
        for (term, (found, places)) in self.found.iter().zip(self.places()).enumerate() {
            out += &format!(
                "\n{}: {} found, {} expected by chance\n",
                self.title(term),
                found.count,
                rounded(self.expected(term))
            );
            out += &self.odds_line(term, "as many");
            let row = |(hit, place): (&Hit, Place)| {
                let offset = self.text.offset(hit.start);
                let letter = ottendorf_parse::characters(&self.key[offset..])
                    .next()
                    .map_or(Span::at(offset), |(span, _)| span.moved(offset));
                [
                    String::new(),
                    hit.skip.to_string(),
                    (hit.start + 1).to_string(),
                    format!("{}:{}", place.line, place.column),
                    context(self.key, letter, color),
                ]
            };
            let heading = (!found.hits.is_empty())
                .then(|| ["", "skip", "start", "line:column", "first letter"].map(str::to_owned));
            out += &table(
                &heading
                    .into_iter()
                    .chain(found.hits.iter().zip(places).map(row))
                    .collect::<Vec<_>>(),
                &[1, 2],
            );
        }
        if let Some(meeting) = self.meeting {
            out += &format!(
                "\nclosest meeting: score {} in rows of {} (smaller is closer)\n",
                meeting.score, meeting.width
            );
            out += &self.odds_line(self.found.len(), "one as close");
        }
        out
    }

    fn with_odds(&self, test: usize, mut object: Value) -> Value {
        if let Some((_, odds)) = &self.odds {
            (object["p"], object["p_corrected"]) =
                (odds[test].p.into(), odds[test].corrected.into());
        }
        object
    }

    pub fn terms_json(&self) -> Vec<Value> {
        let hit = |(hit, place): (&Hit, Place)| json!({ "start": hit.start + 1, "skip": hit.skip, "line": place.line, "column": place.column });
        let term = |(term, (found, places)): (usize, (&Found, Vec<Place>))| {
            let mut object = json!({ "term": self.terms[term], "count": found.count, "expected": self.expected(term) });
            object["hits"] = found.hits.iter().zip(places).map(hit).collect();
            self.with_odds(term, object)
        };
        self.found.iter().zip(self.places()).enumerate().map(term).collect()
    }

    pub fn meeting_json(&self) -> Option<Value> {
        let meeting = self.meeting?;
        let hits: Vec<Value> = meeting
            .hits
            .iter()
            .map(|hit| json!({ "start": hit.start + 1, "skip": hit.skip }))
            .collect();
        Some(self.with_odds(
            self.found.len(),
            json!({ "score": meeting.score, "width": meeting.width, "hits": hits }),
        ))
    }

    /// An input with a case for each term's first hit. Its words are the key's, folded, as far as
    /// the last letter that is needed.
    pub fn bible_code(&self, format: &Format) -> Option<String> {
        let hits = self
            .found
            .iter()
            .zip(&self.search.terms)
            .filter_map(|(found, term)| Some(found.hits.first()?.places(term.letters().len())));
        let (mut words, mut length) = (String::new(), 0);
        for place in 0..=hits.clone().flatten().max()? {
            let spaced = place > 0
                && self.key[self.text.offset(place - 1)..self.text.offset(place)]
                    .contains(char::is_whitespace);
            // Korean jamo would fuse into syllables, which count as one.
            if spaced
                || length == LONGEST_WORD
                || (place > 0 && ('\u{1100}'..='\u{11ff}').contains(&self.text.letter(place)))
            {
                words.push('\n');
                length = 0;
            }
            words.push(self.text.letter(place));
            length += 1;
        }
        let codes = |places: Vec<usize>| {
            Some((
                format
                    .write_codes(
                        places.iter().map(|&place| Written::Code([place as i64 + 1][..].into())),
                    )
                    .ok()?,
                places.len(),
            ))
        };
        format.write_input(
            &words,
            &hits.map(|places| codes(places.collect())).collect::<Option<Vec<_>>>()?,
        )
    }
}
