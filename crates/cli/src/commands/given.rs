//! What the command line gives: a format, a key and inputs.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use encoding_rs::{Encoding, UTF_8};
use ottendorf_parse::wording::quoted;
use ottendorf_parse::{Definition, Diagnostic, Format, Key, Kind, SETTINGS, Topic};

use crate::Sources;
use crate::files::{File, Text};
use crate::run::{Outcome, Run};

pub(crate) struct Given<'a>(pub &'a ArgMatches);

/// A format and a key, ready for an input.
pub(crate) struct Setup<'a> {
    pub format: &'a Format,
    pub key: Option<Key<'a>>,
    pub sources: Sources<'a>,
}

impl Given<'_> {
    fn get<T: Clone + Send + Sync + 'static>(&self, name: &str) -> Option<&T> {
        self.0.try_get_one(name).ok().flatten()
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.get::<String>(name).map(String::as_str)
    }

    pub fn texts(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.try_get_many::<String>(name).ok().flatten().into_iter().flatten().map(String::as_str)
    }

    pub fn path(&self, name: &str) -> Option<&Path> {
        self.get::<PathBuf>(name).map(PathBuf::as_path)
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        self.get(name).copied()
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.get(name) == Some(&true)
    }

    /// The settings that flags give, with their values.
    pub fn settings(&self) -> impl Iterator<Item = (&'static str, Vec<&str>)> {
        let flags = SETTINGS.iter().filter(|setting| setting.topic != Topic::Format);
        flags
            .map(|setting| (setting.name, self.texts(setting.name).collect::<Vec<_>>()))
            .filter(|(_, values)| !values.is_empty())
    }

    /// `definition` with the flags applied.
    pub fn with_flags(&self, definition: Definition) -> Definition {
        self.settings()
            .fold(definition, |definition, (name, values)| definition.set_all(name, values))
    }

    /// The format that `-f` names, or else `fallback`, with the flags applied.
    pub fn format(&self, run: &mut Run, fallback: &str) -> Outcome<(Definition, Format)> {
        let name = self.text("format").unwrap_or(fallback);
        let is_file =
            name.to_ascii_lowercase().ends_with(".toml") || name.contains(std::path::is_separator);
        let file = is_file.then(|| open(run, Path::new(name))).transpose()?;
        let text = file.as_ref().map(|file| read(run, file.text(Some(UTF_8)))).transpose()?;
        let source = text.as_ref().map(|text| &*text.text);
        let sources = Sources::default().format(name, source.unwrap_or_default());
        let definition = self.with_flags(run.or_stop(
            source.map_or_else(|| Definition::named(name), Definition::from_toml),
            &sources,
        )?);
        let format = run.or_stop(definition.build(), &sources)?;
        Ok((definition, format))
    }

    fn named_encoding(&self, run: &mut Run, flag: &str) -> Outcome<Option<&'static Encoding>> {
        let find = |label: &str| {
            [label.to_owned(), label.replace(['-', '_'], "")]
                .iter()
                .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
        };
        let unknown = |label| {
            Diagnostic::error(Kind::Usage, format!("there is no encoding {}", quoted(label)))
                .help("try `utf-8`, `utf-16le`, `latin1`, `windows-1251` or `shift_jis`")
        };
        self.text(flag).map(|label| find(label).ok_or_else(|| run.fail(unknown(label)))).transpose()
    }

    pub fn encoding(&self, run: &mut Run) -> Outcome<Option<&'static Encoding>> {
        self.named_encoding(run, "encoding")
    }

    pub fn key_encoding(&self, run: &mut Run) -> Outcome<Option<&'static Encoding>> {
        Ok(self.named_encoding(run, "key-encoding")?.or(self.encoding(run)?))
    }

    pub fn key_file(&self, run: &mut Run) -> Outcome<Option<File>> {
        let inline = self.text("key-text").map(|text| File::inline("<key-text>", text));
        Ok(self.path("key").map(|path| open(run, path)).transpose()?.or(inline))
    }

    /// The paths of the inputs; `-` for standard input or an inline text.
    pub fn input_paths(&self) -> Vec<&Path> {
        self.0
            .get_many::<PathBuf>("input")
            .map_or_else(|| vec![Path::new("-")], |paths| paths.map(PathBuf::as_path).collect())
    }

    /// Lends an input's name and text.
    pub fn with_input<T>(
        &self,
        run: &mut Run,
        path: &Path,
        task: impl FnOnce(&mut Run, &str, &str) -> Outcome<T>,
    ) -> Outcome<T> {
        let file = self
            .text("text")
            .map_or_else(|| open(run, path), |text| Ok(File::inline("<text>", text)))?;
        let encoding = self.encoding(run)?;
        let text = read(run, file.text(encoding))?;
        task(run, &file.name, &text.text)
    }

    /// Lends the format that `-f` names, or else `fallback`, and the key.
    pub fn with_setup(
        &self,
        run: &mut Run,
        fallback: &str,
        task: impl FnOnce(&mut Run, &Setup<'_>) -> Outcome,
    ) -> Outcome {
        let (_, format) = self.format(run, fallback)?;
        let (file, encoding) = (self.key_file(run)?, self.key_encoding(run)?);
        let book = file.as_ref().map(|file| read(run, file.book(encoding))).transpose()?;
        let sources = match (&file, &book, &format.key) {
            (Some(file), Some(book), _) => Sources::default().key(&file.name, &book.text),
            (_, _, Some(fixed)) => Sources::default().key("<the format's key>", fixed),
            // Say so before waiting for an input that could not be used.
            _ if !format.reads_key() => return Err(run.fail(ottendorf_resolve::missing_key())),
            _ => Sources::default(),
        };
        task(run, &Setup { format: &format, key: book.as_ref().map(Text::key), sources })
    }
}

/// Opens a file, or standard input for `-`.
pub(crate) fn open(run: &mut Run, path: &Path) -> Outcome<File> {
    let is_stdin = path == Path::new("-");
    if is_stdin && run.inputs.iter().any(|input| input == path) {
        return Err(run.fail(
            Diagnostic::error(Kind::Usage, "standard input can be read only once")
                .help("give one of the two as a file"),
        ));
    }
    if is_stdin && io::stdin().is_terminal() {
        eprintln!("reading from the terminal; end with Ctrl-D, or give a file or --text");
    }
    run.inputs.push(path.to_owned());
    run.or_stop(if is_stdin { File::stdin() } else { File::open(path) }, &Sources::default())
}

/// A file's text, once anything to be said about reading it has been said.
pub(crate) fn read<'a>(run: &mut Run, text: Result<Text<'a>, Diagnostic>) -> Outcome<Text<'a>> {
    let mut text = run.or_stop(text, &Sources::default())?;
    if let Some(remark) = text.remark.take() {
        run.report(&remark.into(), &Sources::default());
    }
    Ok(text)
}
