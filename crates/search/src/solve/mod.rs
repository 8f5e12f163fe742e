//! Solving a book cipher whose rules, start or book are unknown.
//!
//! ```
//! use ottendorf_resolve::{Definition, Encoder, Format, Key};
//! use ottendorf_search::solve::Solver;
//!
//! let key = Key::new("The ferry waits below the old mill.\nGulls watch every boat that comes in.\nNobody speaks.");
//! let message = "we shall meet at the old mill when the last boat has come in and then we shall see what there is to be done";
//! let codes = Encoder::new(&Format::named("line.word.char")?).key(key).seed(1).run(message).text;
//!
//! let readings = Solver::new(Definition::default(), &codes)?.solve(key, 3)?;
//! assert_eq!(readings[0].message, message);
//! assert!(readings[0].is_solved(1));
//! # Ok::<(), ottendorf_resolve::Report>(())
//! ```

mod book;
mod codes;
mod crib;
mod grams;
mod judge;
mod leads;
mod letter_model;
mod repair;
mod rules;
mod sweep;
mod variants;
mod word_model;

use ottendorf_parse::{Definition, Diagnostic, Key, Kind, Report, Shift};

use book::Book;
use codes::Codes;
use crib::Crib;
pub use leads::Lead;
use letter_model::LetterModel;
pub use variants::Settings;

/// A reading is solved when the whole search would match it by chance once in this many times.
const ODDS: f64 = 10_000.0;
/// The longest input, in bytes.
const LONGEST_INPUT: usize = 1 << 20;
/// How many of the best leads are searched for miscounts.
const REPAIRED: usize = 4;

/// One way of reading the codes.
#[derive(Clone)]
#[non_exhaustive]
pub struct Reading {
    /// What `decode` prints with its definition.
    pub message: String,
    /// Minus the log of a bound on the chance that searching its book does as well with random
    /// codes. It does not depend on what other books were searched.
    pub score: f64,
    /// Whether it holds the crib, or there is none.
    pub has_crib: bool,
    /// How many codes miss.
    pub misses: usize,
    /// The miscounts that it corrects.
    pub shifts: Vec<Shift>,
    /// The settings that the search chose, `address` first.
    pub settings: Settings,
    /// The given definition with those settings.
    pub definition: Definition,
}

impl Reading {
    /// The score that a reading needs, when so many books were searched.
    pub fn needed(books: usize) -> f64 {
        (ODDS * books as f64).ln()
    }

    /// Whether it beats chance at odds of 1 in 10,000, when so many books were searched.
    pub fn is_solved(&self, books: usize) -> bool {
        self.has_crib && self.score >= Self::needed(books)
    }

    /// Keeps the best `limit` distinct readings, best first. Each comes with anything of yours.
    pub fn rank<T>(readings: &mut Vec<(Self, T)>, limit: usize) {
        readings.sort_by(|(a, _), (b, _)| {
            b.has_crib.cmp(&a.has_crib).then(b.score.total_cmp(&a.score))
        });
        let mut seen = std::collections::HashSet::new();
        readings.retain(|(reading, _)| seen.insert(reading.message.clone()));
        readings.truncate(limit);
    }
}

/// A search for the reading of some codes.
///
/// For one book, call [`Solver::solve`]. For many, gather each book's [`Solver::leads`], sort them
/// by [`Lead::order`], and [`Solver::finish`] the best; only one book need be in memory at a time.
pub struct Solver<'a> {
    definition: Definition,
    input: &'a str,
    codes: Vec<Codes>,
    language: LetterModel,
    sample: Option<&'a str>,
    crib: Option<Crib>,
}

impl<'a> Solver<'a> {
    /// Reads the codes. Whatever `definition` sets is fixed, and the rest is searched.
    pub fn new(definition: Definition, input: &'a str) -> Result<Self, Report> {
        if input.len() > LONGEST_INPUT {
            return Err(Diagnostic::error(
                Kind::TooLarge,
                "the codes to solve take more than 1 MiB",
            )
            .help("a few hundred codes are enough to find the rules")
            .into());
        }
        let codes = Codes::all(&definition, input)?;
        Ok(Self {
            definition,
            input,
            codes,
            language: LetterModel::english(),
            sample: None,
            crib: None,
        })
    }

    /// What was skipped among the codes, and which were malformed.
    pub fn report(&self) -> &Report {
        &self.codes[0].report
    }

    /// Takes the language's statistics from this text, rather than from English or the key.
    #[must_use]
    pub fn sample(self, text: &'a str) -> Self {
        Self { language: LetterModel::trained(text), sample: Some(text), ..self }
    }

    /// Gives a fragment that is known to be in the message. Only its letters and digits matter.
    pub fn crib(self, text: &str) -> Result<Self, Report> {
        let crib = Crib::new(text)
            .ok_or_else(|| Diagnostic::error(Kind::Usage, "the crib has no letters or digits"))?;
        Ok(Self { crib: Some(crib), ..self })
    }

    /// The promising choices in one book, best first: enough for `limit` distinct readings.
    pub fn leads(&self, key: Key<'_>, limit: usize) -> Result<Vec<Lead>, Report> {
        Book::with(self, key, |book| book.leads(Self::leads_for(limit)))
    }

    /// Decodes leads of one book. Each comes with its rank among the leads of all books.
    pub fn finish(&self, key: Key<'_>, leads: &[(usize, &Lead)]) -> Result<Vec<Reading>, Report> {
        Book::with(self, key, |book| {
            leads.iter().map(|&(rank, lead)| book.finish(lead, rank < REPAIRED)).collect()
        })?
    }

    /// How many leads are worth finishing to get `limit` distinct readings.
    pub fn leads_for(limit: usize) -> usize {
        limit.saturating_mul(2).saturating_add(2)
    }

    /// The best `limit` distinct readings in one book, best first.
    pub fn solve(&self, key: Key<'_>, limit: usize) -> Result<Vec<Reading>, Report> {
        let finish = |book: &Book<'_>| {
            let leads = book.leads(Self::leads_for(limit)).into_iter().enumerate();
            leads
                .map(|(rank, lead)| Ok((book.finish(&lead, rank < REPAIRED)?, ())))
                .collect::<Result<Vec<_>, Report>>()
        };
        let mut readings = Book::with(self, key, finish)??;
        Reading::rank(&mut readings, limit);
        Ok(readings.into_iter().map(|(reading, ())| reading).collect())
    }
}
