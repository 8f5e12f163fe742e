//! `check`: validating inputs, and repairing them.

use ottendorf_parse::wording::counted;
use ottendorf_parse::{Diagnostic, Kind, Severity};
use ottendorf_resolve::Decoder;
use serde_json::json;

use super::given::{Given, Setup};
use crate::report::clean;
use crate::run::{Outcome, Run};

pub(super) fn run(given: &Given<'_>, run: &mut Run) -> Outcome {
    let paths = given.input_paths();
    if given.is_set("fix") && paths.len() > 1 {
        return Err(run.fail(Diagnostic::error(
            Kind::Usage,
            "`--fix` prints the repaired input, so it takes one file",
        )));
    }
    given.with_setup(run, "", |run, setup| {
        // A file that cannot be read has been reported, and does not stop the others.
        let verdicts = paths.iter().map(|path| {
            let passed = given.with_input(run, path, |run, name, input| {
                Ok(check(given, run, setup, name, input))
            });
            json!({ "file": path.display().to_string(), "ok": passed.unwrap_or(false) })
        });
        let verdicts: Vec<_> = verdicts.collect();
        run.field("files", || verdicts);
        Ok(())
    })
}

/// Checks one input. Returns whether it passed.
fn check(given: &Given<'_>, run: &mut Run, setup: &Setup<'_>, name: &str, input: &str) -> bool {
    let decoder = Decoder::new(setup.format).key(setup.key).check(true);
    let repaired = given.is_set("fix").then(|| decoder.repair(input));
    let (name, input) = match &repaired {
        Some((text, 1..)) => (format!("{name} (repaired)"), text.as_str()),
        _ => (name.to_owned(), input),
    };
    let mut report = decoder.run(input).report;
    if given.is_set("strict") {
        report.deny_warnings();
    }
    run.report(&report, &setup.sources.input(&name, input));
    let verdict = match (report.count(Severity::Error), report.count(Severity::Warning)) {
        (0, 0) => "ok".to_owned(),
        (0, warnings) => format!("ok, with {}", counted(warnings, "warning")),
        _ => "failed".to_owned(),
    };
    let repairs = repaired
        .as_ref()
        .filter(|(_, repairs)| *repairs > 0)
        .map_or_else(String::new, |(_, repairs)| {
            format!(", after {}", counted(*repairs, "repair"))
        });
    run.say(&format!("{}: {verdict}{repairs}\n", clean(name.trim_end_matches(" (repaired)"))));
    if let Some((text, _)) = repaired.filter(|_| !report.is_fatal()) {
        run.field("fixed", || text.as_str());
        run.print_exact(text);
    }
    !report.has_errors()
}
