//! Runs shell commands against the built program, in a scratch folder that has the examples.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The files of a folder of the project that have this extension, in order.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(root().join(folder)).expect(folder).map(|entry| entry.expect(folder).path());
    let mut paths: Vec<PathBuf> =
        entries.filter(|path| path.extension().is_some_and(|own| own == extension)).collect();
    paths.sort();
    paths
}

pub fn stem(path: &Path) -> String {
    path.file_stem().expect("a file name").to_string_lossy().into_owned()
}

pub struct Shell(TempDir);

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Shell {
    pub fn new() -> Self {
        let shell = Self(TempDir::new().expect("a scratch folder"));
        for (folder, extension) in [("examples", "txt"), ("docs/formats", "toml")] {
            for path in files(folder, extension) {
                shell.write(
                    &format!("{folder}/{}.{extension}", stem(&path)),
                    fs::read(&path).expect("an example"),
                );
            }
        }
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a folder"))
            .and_then(|()| fs::write(path, contents))
            .expect(name);
    }

    pub fn run(&self, command: &str) -> Ran {
        let program =
            Path::new(env!("CARGO_BIN_EXE_ottendorf")).parent().expect("the program's folder");
        let path = format!("{}:{}", program.display(), std::env::var("PATH").unwrap_or_default());
        let mut shell = Command::new("sh");
        shell
            .args(["-c", command])
            .current_dir(self.0.path())
            .env_clear()
            .env("PATH", path)
            .stdin(Stdio::null());
        let output = shell.output().expect("sh runs");
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran {
            status: output.status.code().unwrap_or(-1),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }
}

/// Text between bars, so that white space at the ends of lines shows.
pub fn delimited(title: &str, text: &str) -> String {
    let lines = text
        .split_terminator('\n')
        .map(|line| format!("|{}|\n", line.replace('\r', "␍").replace('\x1b', "␛")));
    let open =
        if text.is_empty() || text.ends_with('\n') { "" } else { "(no final line ending)\n" };
    format!("--- {title}\n{}{open}", lines.collect::<String>())
}

impl Ran {
    /// The output, the report and the exit status, for a snapshot.
    pub fn shown(&self) -> String {
        format!(
            "{}--- report\n{}--- exit status {}",
            delimited("output", &self.out),
            self.err.replace('\x1b', "␛"),
            self.status
        )
    }
}

/// Compares `text` with the snapshot of this name in `tests/snapshots`.
pub fn snapshot(name: &str, text: &str) {
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true, snapshot_path => root().join("tests/snapshots") }, {
        insta::assert_snapshot!(name, text);
    });
}

/// Runs `check` on every item, and then fails if any did, so that one run shows all failures.
pub fn check_all<T>(items: impl IntoIterator<Item = T>, check: impl Fn(T)) {
    let outcomes = items
        .into_iter()
        .map(|item| std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(item))));
    let failed: Vec<bool> = outcomes.map(|outcome| outcome.is_err()).collect();
    assert!(!failed.is_empty(), "nothing was checked");
    assert!(
        !failed.contains(&true),
        "{} failed; see above",
        failed.iter().filter(|&&failed| failed).count()
    );
}
