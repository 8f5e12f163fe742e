//! The docs cannot drift: their commands are run, and what they quote is compared with its source.
//!
//! In a `console` block, each line after `$ ` is run, and what follows it must be its output and
//! report together. A block whose first line is `# NAME` or `// NAME` is that file: it must equal
//! the project's file of that name if there is one, and is otherwise there for later commands.
//! `DOCS=overwrite` rewrites the outputs, to be reviewed as a diff.

use std::fs;
use std::path::{Path, PathBuf};

use ottendorf_parse::SETTINGS;

use crate::shell::{Shell, check_all, files, root};

fn pages() -> Vec<PathBuf> {
    [files(".", "md"), files("docs", "md")].concat()
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(&path))
        .unwrap_or_else(|error| panic!("{}: {error}", path.as_ref().display()))
}

/// A fenced block, as it should be.
fn refreshed(shell: &Shell, language: &str, body: &str) -> String {
    if language == "console" {
        let commands = body.lines().filter_map(|line| line.strip_prefix("$ "));
        return commands
            .map(|command| {
                format!("$ {command}\n{}", shell.run(&format!("exec 2>&1; {command}")).out)
            })
            .collect();
    }
    let (first, contents) = body.split_once('\n').unwrap_or_default();
    match first
        .strip_prefix("# ")
        .or(first.strip_prefix("// "))
        .filter(|name| name.contains('.') && !name.contains(' '))
    {
        Some(name) if root().join(name).exists() => format!("{first}\n{}", read(name)),
        Some(name) => {
            shell.write(name, contents);
            body.to_owned()
        }
        None => body.to_owned(),
    }
}

#[test]
fn commands_print_what_the_docs_show() {
    check_all(pages(), |path| {
        let (page, shell) = (read(&path), Shell::new());
        let parts = page.split("```").enumerate().map(|(at, part)| match part.split_once('\n') {
            Some((language, body)) if at % 2 == 1 => {
                format!("{language}\n{}", refreshed(&shell, language, body))
            }
            _ => part.to_owned(),
        });
        let wanted = parts.collect::<Vec<_>>().join("```");
        if std::env::var("DOCS").is_ok_and(|mode| mode == "overwrite") {
            return fs::write(&path, wanted).expect("a writable page");
        }
        let difference =
            page.lines().zip(wanted.lines()).enumerate().find(|(_, (shown, real))| shown != real);
        assert!(
            page == wanted,
            "{} is out of date at (line, shown, real) {difference:?}",
            path.display()
        );
        // A picture that a page's commands draw is the one that the page shows.
        for picture in files("docs", "svg") {
            let drawn = fs::read_to_string(
                shell.path(&picture.file_name().expect("a name").to_string_lossy()),
            );
            assert!(
                drawn.is_err() || drawn.is_ok_and(|drawn| drawn == read(&picture)),
                "{} is out of date",
                picture.display()
            );
        }
    });
}

#[test]
fn links_lead_to_files() {
    check_all(pages(), |path| {
        for target in read(&path)
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|target| !target.contains("://"))
        {
            assert!(path.with_file_name(target).exists(), "{} links to {target}", path.display());
        }
    });
}

#[test]
fn the_library_example_is_the_one_that_is_tested() {
    let (page, tested) = (read("docs/extending.md"), read("crates/resolve/src/lib.rs"));
    let example = page
        .split("```rust\n")
        .nth(1)
        .and_then(|rest| rest.split("```").next())
        .expect("an example");
    check_all(example.lines(), |line| assert!(tested.contains(line), "{line}"));
}

#[test]
fn the_format_reference_has_every_setting() {
    let reference = read("docs/formats.md");
    check_all(SETTINGS, |setting| {
        assert!(reference.contains(&format!("`{}`", setting.name)), "{}", setting.name)
    });
}

#[test]
fn each_production_is_named_for_its_function() {
    let (notes, mut source) = (read("grammar-notes.md"), String::new());
    let mut productions = 0;
    for line in notes.lines() {
        if let Some(file) = line.strip_prefix("(* ").and_then(|line| line.strip_suffix(".rs *)")) {
            source = read(format!("crates/parse/src/{file}.rs"));
        } else if let Some((name, _)) =
            line.split_once(" = ").filter(|_| line.starts_with(|c: char| c.is_ascii_lowercase()))
        {
            assert!(
                ["(", "<"].iter().any(|open| source.contains(&format!("fn {}{open}", name.trim()))),
                "no function for `{name}`"
            );
            productions += 1;
        }
    }
    assert!(productions > 20);
}

#[test]
fn the_picture_of_a_report_shows_the_real_one() {
    let picture = read("docs/report.svg");
    let shown: String =
        picture.split('<').filter_map(|piece| Some(piece.split_once('>')?.1)).collect();
    let shown = shown.replace("&lt;", "<").replace("&gt;", ">");
    let command = shown.lines().find_map(|line| line.strip_prefix("$ ")).expect("a command");
    let real = Shell::new().run(&format!("exec 2>&1; {command}")).out;
    assert_eq!(
        shown.split_whitespace().collect::<String>(),
        format!("${command}{real}").split_whitespace().collect::<String>()
    );
}
