//! `solve`: finding the rules, the start or the book.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use ottendorf_parse::{Definition, Diagnostic, Key, Kind, Report, Severity};
use ottendorf_search::solve::{Lead, Reading, Solver};
use rayon::prelude::*;

use super::given::{Given, open, read};
use super::verdict::Verdict;
use crate::Sources;
use crate::files::{File, cause};
use crate::run::{Outcome, Run};
use crate::views::Progress;

pub(super) fn run(given: &Given<'_>, run: &mut Run) -> Outcome {
    run.field("solved", || false);
    run.field("candidates", Vec::<String>::new);
    let definition = if given.text("format").is_some() {
        given.format(run, "")?.0
    } else {
        given.with_flags(Definition::default())
    };
    let (encoding, limit) = (
        given.key_encoding(run)?,
        given.number("limit").unwrap_or(1).clamp(1, u32::MAX.into()) as usize,
    );
    let sample_file = given.path("sample").map(|path| open(run, path)).transpose()?;
    let sample_encoding = given.encoding(run)?;
    let sample =
        sample_file.as_ref().map(|file| read(run, file.book(sample_encoding))).transpose()?;
    given.with_input(run, given.input_paths()[0], |run, name, input| {
        let solver = Solver::new(definition, input).and_then(|solver| {
            let solver =
                if let Some(sample) = &sample { solver.sample(&sample.text) } else { solver };
            if let Some(crib) = given.text("crib") { solver.crib(crib) } else { Ok(solver) }
        });
        let sources = Sources::default().input(name, input);
        let solver = run.or_stop(solver, &sources)?;
        run.report(solver.report(), &sources);
        let (readings, books) = match given.path("key").filter(|path| path.is_dir()) {
            Some(folder) => Shelf { solver: &solver, encoding }.search(run, folder, limit)?,
            None => {
                let Some(file) = given.key_file(run)? else { return Ok(()) };
                let book = read(run, file.book(encoding))?;
                let readings = run.or_stop(
                    solver.solve(book.key(), limit),
                    &Sources::default().key(&file.name, &book.text),
                )?;
                (
                    readings
                        .into_iter()
                        .map(|reading| (reading, PathBuf::from(&file.name)))
                        .collect(),
                    1,
                )
            }
        };
        Verdict { given, input, readings: &readings, books }.present(run)
    })
}

/// A search of every book in a folder. Each core holds one book at a time.
struct Shelf<'a> {
    solver: &'a Solver<'a>,
    encoding: Option<&'static Encoding>,
}

impl Shelf<'_> {
    fn with_book<T>(
        &self,
        path: &Path,
        task: impl FnOnce(Key<'_>) -> Result<T, Report>,
    ) -> Result<T, Report> {
        task(File::open(path)?.book(self.encoding)?.key())
    }

    /// The best readings with their books, and how many books were searched.
    fn search(
        &self,
        run: &mut Run,
        folder: &Path,
        limit: usize,
    ) -> Outcome<(Vec<(Reading, PathBuf)>, usize)> {
        let (mut paths, mut passed_over) = (Vec::new(), Report::default());
        let visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in walkdir::WalkDir::new(folder)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(visible)
        {
            match entry {
                Ok(entry) => paths.extend(entry.file_type().is_file().then(|| entry.into_path())),
                Err(error) => {
                    let (path, why) = (
                        error.path().unwrap_or(folder).display(),
                        error.io_error().map_or_else(|| "it is a loop of links".to_owned(), cause),
                    );
                    passed_over.push(Diagnostic::warning(
                        Kind::UnreadableFile,
                        format!("passed over `{path}`: {why}"),
                    ));
                }
            }
        }
        let (progress, wanted) = (Progress::new("searching books"), Solver::leads_for(limit));
        let search = |path: &PathBuf| {
            let leads = self.with_book(path, |key| self.solver.leads(key, limit));
            progress.advance(1.0 / paths.len() as f64);
            leads
        };
        let (mut leads, mut books): (Vec<(Lead, &PathBuf)>, _) = (Vec::new(), 0);
        // In batches, so that a large library's leads do not pile up.
        for batch in paths.chunks(1024) {
            for (path, found) in
                batch.iter().zip(batch.par_iter().with_max_len(1).map(search).collect::<Vec<_>>())
            {
                books += usize::from(found.is_ok());
                leads.extend(
                    found
                        .map_err(|why| passed_over.extend(pass_over(path, &why)))
                        .into_iter()
                        .flatten()
                        .map(|lead| (lead, path)),
                );
            }
            leads.sort_by(|a, b| a.0.order(&b.0));
            leads.truncate(wanted);
        }
        drop(progress);
        run.report(&passed_over, &Sources::default());
        if books == 0 {
            return Err(run.fail(Diagnostic::error(
                Kind::UnreadableFile,
                format!("`{}` has no book that can be searched", folder.display()),
            )));
        }
        let mut readings = Vec::new();
        for path in &paths {
            let own: Vec<(usize, &Lead)> = leads
                .iter()
                .enumerate()
                .filter(|(_, lead)| lead.1 == path)
                .map(|(rank, lead)| (rank, &lead.0))
                .collect();
            if !own.is_empty() {
                let finished = run.or_stop(
                    self.with_book(path, |key| self.solver.finish(key, &own)),
                    &Sources::default(),
                )?;
                readings.extend(finished.into_iter().map(|reading| (reading, path.clone())));
            }
        }
        run.inputs.extend(paths);
        Reading::rank(&mut readings, limit);
        Ok((readings, books))
    }
}

fn pass_over(path: &Path, why: &Report) -> Option<Diagnostic> {
    let mut warning = why.errors().next()?.clone();
    (warning.severity, warning.message) = (
        Severity::Warning,
        format!(
            "passed over `{}`: {}",
            path.display(),
            warning.message.replace(&format!("`{}`", path.display()), "it")
        ),
    );
    warning.labels.clear();
    Some(warning)
}
