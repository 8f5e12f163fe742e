//! The subcommands that print reference material: `formats`, `explain`, `completions` and `man`.

use clap_complete::Shell;
use ottendorf_parse::wording::{quoted, suggestion};
use ottendorf_parse::{BUILT_IN, Definition, Diagnostic, Kind};
use serde_json::json;

use super::given::Given;
use crate::args;
use crate::run::{Outcome, Run};

/// A page for each diagnostic code, under a heading `## code`.
const PAGES: &str = include_str!("../explain.md");

/// Prints names and their summaries in two columns.
fn list(run: &mut Run, field: &str, rows: &[(&str, String)]) {
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    rows.iter().for_each(|(name, summary)| run.print(format!("{name:width$}  {summary}\n")));
    run.field(field, || {
        rows.iter()
            .map(|(name, summary)| json!({ "name": name, "description": summary }))
            .collect::<Vec<_>>()
    });
}

fn print_text(run: &mut Run, text: &str) {
    run.field("text", || text);
    run.print(text);
}

pub(super) fn formats(given: &Given<'_>, run: &mut Run) -> Outcome {
    let Some(name) = given.text("name") else {
        let description = |name| Some(Definition::named(name).ok()?.get("description")?.to_owned());
        list(
            run,
            "formats",
            &BUILT_IN
                .iter()
                .map(|&(name, _)| (name, description(name).unwrap_or_default()))
                .collect::<Vec<_>>(),
        );
        return Ok(());
    };
    let (_, text) = BUILT_IN.iter().find(|(known, _)| *known == name).ok_or_else(|| {
        let error = Diagnostic::error(
            Kind::UnknownFormat,
            format!("there is no built-in format {}", quoted(name)),
        );
        run.fail(error.help(suggestion(name, BUILT_IN.iter().map(|(name, _)| *name))))
    })?;
    print_text(run, text);
    Ok(())
}

pub(super) fn explain(given: &Given<'_>, run: &mut Run) -> Outcome {
    let Some(code) = given.text("code") else {
        list(
            run,
            "codes",
            &Kind::ALL
                .iter()
                .map(|kind| (kind.code(), kind.summary().to_owned()))
                .collect::<Vec<_>>(),
        );
        return Ok(());
    };
    // The code may be pasted as a report shows it: `error[miss]`.
    let code = code.rsplit('[').next().unwrap_or(code).trim_end_matches(']');
    let kind = Kind::ALL.iter().find(|kind| kind.code() == code).ok_or_else(|| {
        let error =
            Diagnostic::error(Kind::Usage, format!("there is no diagnostic code {}", quoted(code)));
        run.fail(error.help(suggestion(code, Kind::ALL.iter().map(|kind| kind.code()))))
    })?;
    let page = PAGES
        .split("\n## ")
        .find_map(|page| page.strip_prefix(code)?.strip_prefix('\n'))
        .unwrap_or_default();
    print_text(run, &format!("{code}: {}\n{}\n", kind.summary(), page.trim_end()));
    Ok(())
}

pub(super) fn completions(given: &Given<'_>, run: &mut Run) -> Outcome {
    let mut script = Vec::new();
    if let Some(&shell) = given.0.get_one::<Shell>("shell") {
        clap_complete::generate(shell, &mut args::command(), "ottendorf", &mut script);
    }
    print_text(run, &String::from_utf8_lossy(&script));
    Ok(())
}

/// One page: the command, then each subcommand's synopsis and options.
pub(super) fn man(_: &Given<'_>, run: &mut Run) -> Outcome {
    let (mut command, mut page) = (args::command().disable_help_subcommand(true), Vec::new());
    command.build();
    // Writing to a `Vec` cannot fail.
    let top = clap_mangen::Man::new(command.clone());
    let _ = top
        .render_title(&mut page)
        .and(top.render_name_section(&mut page))
        .and(top.render_synopsis_section(&mut page));
    let _ = top.render_options_section(&mut page).and(top.render_extra_section(&mut page));
    let mut text = String::from_utf8_lossy(&page).replace(".SH EXTRA", ".SH NOTES");
    for subcommand in command.get_subcommands() {
        let (man, mut section) = (clap_mangen::Man::new(subcommand.clone()), Vec::new());
        let _ = man
            .render_description_section(&mut section)
            .and(man.render_synopsis_section(&mut section))
            .and(man.render_options_section(&mut section));
        let heading = format!(".SH \"OTTENDORF {}\"", subcommand.get_name().to_uppercase());
        text += &String::from_utf8_lossy(&section).replace(".SH ", ".SS ").replacen(
            ".SS DESCRIPTION",
            &heading,
            1,
        );
    }
    print_text(run, &text);
    Ok(())
}
