//! `els`: equidistant letter sequences.

use std::ops::RangeInclusive;

use ottendorf_parse::wording::quoted;
use ottendorf_parse::{Diagnostic, Format, Kind, Report, Span, line_spans};
use ottendorf_search::els::{Letters, Meeting, Search, Shuffles, Term};

use super::given::{Given, open, read};
use crate::Sources;
use crate::run::{Outcome, Run};
use crate::views::{Hits, Picture, Progress};

fn skips(text: &str) -> Result<RangeInclusive<usize>, Diagnostic> {
    let number = |text: &str, default: usize| {
        if text.is_empty() { Some(default) } else { text.parse().ok() }
    };
    let ends = match text.split_once("..") {
        Some((least, most)) => {
            number(least, 2).zip(number(most.trim_start_matches('='), usize::MAX))
        }
        None => text.parse().ok().map(|skip| (skip, skip)),
    };
    let error = |problem: &str, help| {
        Err(Diagnostic::error(Kind::Usage, format!("`--skips` {} {problem}", quoted(text)))
            .help(help))
    };
    match ends {
        None => error(
            "is not a skip or a range",
            "write `50`, `2..100` or `2..`; both directions are always searched",
        ),
        Some((0, _)) => error("includes 0", "the smallest skip is 1, which is the plain text"),
        Some((least, most)) if least > most => {
            error("is an empty range", "write the smaller number first")
        }
        Some((least, most)) => Ok(least..=most),
    }
}

/// The terms of the command line and then of the file, or every error in them.
fn terms<'a>(given: &'a Given<'_>, file: &'a str) -> Result<(Vec<&'a str>, Vec<Term>), Report> {
    let lines = line_spans(file, Span::new(0, file.len()))
        .map(|line| line.trimmed(file))
        .filter(|line| !line.is_empty());
    let (mut written, mut terms, mut report) = (Vec::new(), Vec::new(), Report::default());
    for (text, place) in given
        .texts("term")
        .map(|text| (text, None))
        .chain(lines.map(|line| (line.of(file), Some(line))))
    {
        written.push(text);
        match (Term::new(text), place) {
            (Ok(term), _) => terms.push(term),
            (Err(error), Some(line)) => report.push(error.at(line, "this term")),
            (Err(error), None) => report.push(error),
        }
    }
    if written.is_empty() {
        report.push(Diagnostic::error(Kind::BadTerm, "the file has no terms"));
    } else if given.is_set("meet") && !(2..=Meeting::MOST_TERMS).contains(&written.len()) {
        report.push(Diagnostic::error(
            Kind::Usage,
            format!("`--meet` takes from 2 to {} terms", Meeting::MOST_TERMS),
        ));
    }
    if report.has_errors() { Err(report) } else { Ok((written, terms)) }
}

pub(super) fn run(given: &Given<'_>, run: &mut Run) -> Outcome {
    run.field("terms", Vec::<String>::new);
    let skips = run.or_stop(skips(given.text("skips").unwrap_or_default()), &Sources::default())?;
    let (file, encoding) =
        (given.path("terms").map(|path| open(run, path)).transpose()?, given.encoding(run)?);
    let listed = file.as_ref().map(|file| read(run, file.text(encoding))).transpose()?;
    let (name, listed) = (
        file.as_ref().map_or("", |file| &file.name),
        listed.as_ref().map_or("", |listed| &listed.text),
    );
    let (written, terms) =
        run.or_stop(terms(given, listed), &Sources::default().input(name, listed))?;
    let limit =
        given.number("limit").map_or(0, |limit| usize::try_from(limit).unwrap_or(usize::MAX));
    let search = Search { terms, skips, limit };
    given.with_setup(run, "char", |run, setup| {
        let Some(key) = setup.key else { return Ok(()) };
        let text = run.or_stop(setup.format.cut(key).and_then(Letters::new), &setup.sources)?;
        let progress = Progress::new("searching");
        let found = search.run(&text, &|share| progress.advance(share));
        let meeting = given.is_set("meet").then(|| search.meet(&found)).flatten();
        drop(progress);
        let odds = given.number("shuffles").filter(|&count| count > 0).map(|count| {
            let (shuffles, progress) = (
                Shuffles { count, seed: given.number("seed").unwrap_or_default() },
                Progress::new("shuffling"),
            );
            (
                count,
                search.odds(&text, &found, meeting.as_ref(), shuffles, &|share| {
                    progress.advance(share)
                }),
            )
        });
        present(
            given,
            run,
            &Hits {
                key: key.text,
                text: &text,
                search: &search,
                terms: &written,
                found: &found,
                meeting: meeting.as_ref(),
                odds,
            },
        )
    })
}

fn present(given: &Given<'_>, run: &mut Run, hits: &Hits<'_>) -> Outcome {
    run.field("letters", || hits.text.count());
    run.field("terms", || hits.terms_json());
    if given.is_set("meet") {
        run.field("meeting", || hits.meeting_json());
    }
    if given.is_set("bible-code") {
        let missing = hits.terms.iter().zip(hits.found).filter(|(_, found)| found.hits.is_empty());
        let mut report = Report::default();
        report.extend(missing.map(|(term, _)| {
            Diagnostic::error(
                Kind::NotInKey,
                format!("{} has no listed hit to write", quoted(term)),
            )
        }));
        let format = run.or_stop(
            if report.has_errors() { Err(report) } else { Format::named("bible-code") },
            &Sources::default(),
        )?;
        let input = hits.bible_code(&format).unwrap_or_default();
        run.field("input", || input.as_str());
        run.print(input);
        return Ok(());
    }
    let color = run.colors(&std::io::stdout());
    if !run.json {
        run.print(hits.text(color));
    }
    let (shown, mut saved) = (given.is_set("grid") || given.is_set("meet"), Ok(()));
    match (shown || given.path("svg").is_some()).then(|| picture(given, hits)) {
        Some(Ok(picture)) => {
            run.print(if shown { format!("\n{}", picture.terminal(color)) } else { String::new() });
            saved = given.path("svg").map_or(saved, |path| run.save(path, &picture.svg()));
        }
        Some(Err(why)) => {
            let mut report = Report::from(why);
            // A file that was asked for and not written is a failure.
            given.path("svg").inspect(|_| report.deny_warnings());
            run.report(&report, &Sources::default());
        }
        None => {}
    }
    run.print("\nAny long text spells words at some skip. A hit means nothing by itself.\n");
    saved
}

/// The grid of the meeting, or else of the first term's first hit.
fn picture<'a>(given: &Given<'_>, hits: &Hits<'a>) -> Result<Picture<'a>, Diagnostic> {
    let terms = hits
        .terms
        .iter()
        .zip(&hits.search.terms)
        .map(|(&written, term)| (written, term.letters().len()));
    let (chosen, row) = match (hits.meeting, hits.found[0].hits.first()) {
        (Some(meeting), _) => (meeting.hits.clone(), meeting.width),
        (None, Some(&hit)) if !given.is_set("meet") => (vec![hit], hit.skip.unsigned_abs()),
        _ => {
            let absent = hits
                .terms
                .iter()
                .zip(hits.found)
                .find(|(_, found)| found.hits.is_empty())
                .map_or("", |(term, _)| term);
            return Err(Diagnostic::warning(
                Kind::NotInKey,
                format!("there is no grid, since {} has no listed hit", quoted(absent)),
            ));
        }
    };
    Picture::new(
        hits.text,
        &terms.zip(chosen).map(|((written, len), hit)| (written, len, hit)).collect::<Vec<_>>(),
        row,
    )
}
