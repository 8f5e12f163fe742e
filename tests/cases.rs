//! The case files in `tests/valid` and `tests/invalid`.
//!
//! A case is a shell command after `$ `, and then files, each after a line `--- NAME`. The file
//! `stdin` is the command's standard input. Lines before the command are comments.

use std::fs;
use std::path::Path;

use ottendorf_parse::Kind;

use crate::shell::{Shell, check_all, delimited, files, snapshot, stem};

fn run_case(folder: &str, path: &Path) {
    let case = fs::read_to_string(path).expect("a readable case");
    let mut sections = case.split_inclusive('\n').fold(
        vec![(String::new(), String::new())],
        |mut sections, line| {
            match (line.strip_prefix("--- "), sections.last_mut()) {
                (None, Some((_, text))) => *text += line,
                (name, _) => {
                    sections.push((name.unwrap_or_default().trim().to_owned(), String::new()))
                }
            }
            sections
        },
    );
    let (_, mut shown) = sections.remove(0);
    let mut command = shown
        .lines()
        .find_map(|line| line.strip_prefix("$ "))
        .expect("a line that starts with `$ `")
        .to_owned();
    let shell = Shell::new();
    for (name, text) in &sections {
        shell.write(name, text);
        shown += &delimited(name, text);
        if name == "stdin" {
            command = format!("({command}) < stdin");
        }
    }
    let ran = shell.run(&command);
    let allowed: &[i32] = if folder == "valid" { &[0] } else { &[1, 2] };
    assert!(
        allowed.contains(&ran.status),
        "{} is in `{folder}`, but:\n{}",
        path.display(),
        ran.shown()
    );
    snapshot(&format!("{folder}-{}", stem(path)), &(shown + &ran.shown()));
}

#[test]
fn valid_cases_succeed() {
    check_all(files("tests/valid", "case"), |path| run_case("valid", &path));
}

#[test]
fn invalid_cases_fail() {
    check_all(files("tests/invalid", "case"), |path| run_case("invalid", &path));
}

#[test]
fn no_snapshot_is_orphaned() {
    let cases = |folder| {
        files(&format!("tests/{folder}"), "case")
            .into_iter()
            .map(move |path| format!("{folder}-{}", stem(&path)))
    };
    let owners: Vec<String> = cases("valid")
        .chain(cases("invalid"))
        .chain(Kind::ALL.iter().map(|kind| format!("explain-{}", kind.code())))
        .collect();
    let orphans: Vec<String> = files("tests/snapshots", "snap")
        .iter()
        .map(|path| stem(path))
        .filter(|name| !owners.contains(name))
        .collect();
    assert!(orphans.is_empty(), "these snapshots have no case: {orphans:?}");
}
