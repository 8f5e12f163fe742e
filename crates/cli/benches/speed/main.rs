//! `cargo bench`: every subcommand and library call beside a baseline, at its usual size and at
//! ten times that. An argument keeps only the rows whose names have it.

mod inputs;
mod library;
mod measure;

use std::path::Path;

use measure::{Cost, measure};

/// A job's name, its command and its baseline. `$O` is the program; the other words are files
/// that `inputs` makes. The last field is a command that fails if the output, `out`, is wrong.
const JOBS: &[(&str, &str, &str, &str)] = &[
    ("decode: a sample", "$O decode -f swc sample", "wc -l sample", "grep -q hello out"),
    (
        "decode: bible-code, 101 MB",
        "$O decode -f bible-code long-words",
        "wc -l long-words",
        "cmp out long-words.answer",
    ),
    (
        "decode: the same from a pipe",
        "cat long-words | $O decode -f bible-code",
        "cat long-words | wc -l",
        "cmp out long-words.answer",
    ),
    (
        "decode: bible-code, 6.5 MB",
        "$O decode -f bible-code short-words",
        "wc -l short-words",
        "cmp out short-words.answer",
    ),
    (
        "decode: 100,000 tiny cases",
        "$O decode -f bible-code tiny-cases",
        "wc -w tiny-cases",
        "cmp out tiny-cases.answer",
    ),
    (
        "decode: a million pokechat ids",
        "$O decode -f pokechat ids",
        "wc -w ids",
        "cmp out ids.answer",
    ),
    ("decode: word, 100 MB", "$O decode -f word -k ascii ones", "wc -w ascii", ""),
    (
        "decode: line.word, 100 MB",
        "$O decode -f line.word --blank-lines skip -k ascii pairs",
        "wc -w ascii",
        "",
    ),
    (
        "decode: paragraph.word, 100 MB",
        "$O decode -f paragraph.word -k ascii pairs",
        "wc -w ascii",
        "",
    ),
    ("decode: char, 100 MB", "$O decode -f char -k ascii ones", "wc -w ascii", ""),
    (
        "decode: sentence.word, 100 MB",
        "$O decode -f sentence.word -k ascii pairs",
        "wc -w ascii",
        "",
    ),
    (
        "decode: chapter.word, 100 MB",
        "$O decode -f chapter.word -k ascii --text -1.1",
        "wc -w ascii",
        "",
    ),
    (
        "decode: word, 100 MB, curly quotes",
        "$O decode -f word --encoding utf-8 -k curly ones",
        "wc -w curly",
        "",
    ),
    (
        "decode: word, 100 MB, Cyrillic",
        "$O decode -f word --encoding utf-8 -k cyrillic ones",
        "wc -w cyrillic",
        "",
    ),
    (
        "decode: word, 100 MB, pointed Hebrew",
        "$O decode -f word --encoding utf-8 -k hebrew ones",
        "wc -w hebrew",
        "",
    ),
    (
        "decode: word, 1 MB, encoding guessed",
        "$O decode -f word -k curly-novel --text -1",
        "wc -w curly-novel",
        "",
    ),
    (
        "decode: a million codes, one 10 MB line",
        "$O decode -f line.word -k one-line million",
        "wc -w one-line million",
        "",
    ),
    ("check: bible-code, 6.5 MB", "$O check -f bible-code short-words", "wc -w short-words", ""),
    ("check: 100,000 errors", "! $O check -f swc errors", "wc -w errors", ""),
    (
        "encode: 1,000 letters, 1 MB key",
        "$O encode -f line.word.char -k novel note",
        "$O decode -f line.word.char -k novel --text -1.1.1",
        "$O decode -f line.word.char -k novel out | cmp - note",
    ),
    (
        "encode: 1 MB message",
        "$O encode -f line.word.char -k novel letter",
        "$O decode -f line.word.char -k novel letter.codes",
        "$O decode -f line.word.char -k novel out | cmp - letter",
    ),
    ("show: outline of 1 MB", "$O show -k novel", "wc -w novel", "grep -q chapters out"),
    ("show: --find in 1 MB", "$O show -k novel --find ferry", "wc -w novel", "grep -q ferry out"),
    (
        "solve: unknown rules, 1 MB",
        "$O solve -k novel puzzle",
        "wc -w novel",
        "grep -q 'been falling since noon' out",
    ),
    (
        "solve: one number a code, 1 MB",
        "$O solve -k novel beale",
        "wc -w novel",
        "grep -q 'been falling since noon' out",
    ),
    (
        "solve: every start, 10 books",
        "$O solve -f beale --hyphens join --apostrophes join -k shelf beale",
        "wc -w shelf/*",
        "grep -q 'been falling since noon' out",
    ),
    (
        "els: 20 terms, every skip, 300 kB",
        "$O els -k pamphlet --terms terms",
        "wc -w pamphlet",
        "grep -q found out",
    ),
    (
        "els: 10,000 terms, skips to 50, 3 MB",
        "$O els -k saga --skips 2..50 --limit 1 --terms lexicon",
        "wc -w saga",
        "grep -q found out",
    ),
    ("formats", "$O formats", "wc -l sample", "grep -q swc out"),
    ("explain", "$O explain miss", "wc -l sample", "grep -q Repair out"),
];

fn row(name: &str, [usual, tenfold]: [Cost; 2], baseline: &str, theirs: Cost) {
    let memory = |cost: Cost| format!("{:.1}", cost.bytes / 1e6);
    println!(
        "| {name} | {:.1} | {baseline} | {:.2} | {} | {:.1} | {} |",
        usual.seconds * 1e3,
        usual.seconds / theirs.seconds,
        memory(usual),
        tenfold.seconds / usual.seconds,
        memory(tenfold)
    );
}

fn main() {
    measure::serve_if_asked();
    let filter = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).expect("a scratch folder");
    let folders =
        [1, 10].map(|scale| inputs::Folder::new(&scratch.path().join(scale.to_string()), scale));
    println!(
        "| Job | ms | Baseline | × baseline | MB | Tenfold: × time | Tenfold: MB |\n|---|--:|---|--:|--:|--:|--:|"
    );
    for &(name, command, baseline, check) in JOBS.iter().filter(|job| job.0.contains(&filter)) {
        let costs = [&folders[0], &folders[1]].map(|folder| {
            let path: &Path = folder.with(&format!("{command} {baseline}"));
            let cost = measure(path, command);
            // A miss would have failed the command, so where there is no answer to compare, every code hit.
            assert!(check.is_empty() || measure::succeeds(path, check), "{name}: wrong answer");
            cost
        });
        let short = if baseline.starts_with("$O") {
            "`decode`".to_owned()
        } else {
            format!("`wc {}`", if baseline.contains("wc -l") { "-l" } else { "-w" })
        };
        row(name, costs, &short, measure(folders[0].with(baseline), baseline));
    }
    for &(name, file, call) in library::CALLS.iter().filter(|call| call.0.contains(&filter)) {
        let [(usual, baseline), (tenfold, _)] = [&folders[0], &folders[1]]
            .map(|folder| library::time(&folder.with(file).join(file), call));
        row(name, [usual, tenfold], "`split_whitespace`", baseline);
    }
}
