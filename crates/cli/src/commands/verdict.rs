//! What `solve` says: its verdict, and each reading with the command that reproduces it.

use std::path::{Path, PathBuf};

use ottendorf_parse::wording::counted;
use ottendorf_parse::{Diagnostic, Kind, SETTINGS, Value};
use ottendorf_search::solve::Reading;
use serde_json::json;

use super::given::Given;
use crate::report::{clean, head};
use crate::run::{Outcome, Run};

/// The longest input from a pipe that a command repeats inline, in bytes.
const INLINE: usize = 400;

pub(super) struct Verdict<'a> {
    pub given: &'a Given<'a>,
    pub input: &'a str,
    /// The readings, best first, each with its book.
    pub readings: &'a [(Reading, PathBuf)],
    pub books: usize,
}

/// One word of a shell command. Control characters are spelt out, so that none reaches a terminal.
fn shell_word(word: &str) -> String {
    if word.chars().all(|c| c.is_ascii_alphanumeric() || "_-+.,:/=".contains(c)) && !word.is_empty()
    {
        return word.to_owned();
    }
    if clean(word) == word {
        return shlex::try_quote(word).map_or_else(|_| String::new(), Into::into);
    }
    let spell = |byte: u8| {
        if (byte.is_ascii_graphic() && !b"\\'".contains(&byte)) || byte == b' ' {
            char::from(byte).to_string()
        } else {
            format!("\\x{byte:02x}")
        }
    };
    format!("$'{}'", word.bytes().map(spell).collect::<String>())
}

/// A path that cannot be taken for a flag.
fn path_word(path: &Path) -> String {
    let text = path.display().to_string();
    if text.len() > 1 && text.starts_with('-') { format!("./{text}") } else { text }
}

impl Verdict<'_> {
    fn command(&self, reading: &Reading, book: &Path) -> String {
        let given = self.given;
        let mut words: Vec<String> = vec![
            "ottendorf".into(),
            "decode".into(),
            "-f".into(),
            path_word(Path::new(given.text("format").unwrap_or(&reading.settings[0].1))),
        ];
        words.extend(given.text("key-text").map_or_else(
            || ["-k".into(), path_word(book)],
            |text| ["--key-text".into(), text.into()],
        ));
        let encodings = ["encoding", "key-encoding"]
            .into_iter()
            .filter_map(|name| Some((name, given.text(name)?)));
        let fixed = given
            .settings()
            .flat_map(|(name, values)| values.into_iter().map(move |value| (name, value)));
        for (name, value) in encodings
            .chain(fixed)
            .chain(reading.settings[1..].iter().map(|(name, value)| (*name, value.as_str())))
        {
            match SETTINGS
                .iter()
                .any(|setting| setting.name == name && setting.value == Value::Switch)
            {
                true if value == "true" => words.push(format!("--{name}")),
                true => words.push(format!("--{name}={value}")),
                false => words.extend([format!("--{name}"), value.to_owned()]),
            }
        }
        let (path, short) = (given.input_paths()[0], self.input.trim());
        match given.text("text") {
            Some(text) => words.extend(["--text".into(), text.into()]),
            None if path == Path::new("-") && short.len() <= INLINE && clean(short) == short => {
                words.extend(["--text".into(), short.into()])
            }
            None => words.push(path_word(path)),
        }
        words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
    }

    fn entry(&self, rank: usize, solved: bool) -> String {
        let (reading, book) = &self.readings[rank];
        let title = match (rank, solved) {
            (0, true) => "solved".to_owned(),
            (_, true) => format!("runner-up {rank}"),
            (_, false) => format!("guess {}", rank + 1),
        };
        let mut facts = vec![format!("score {:.1}", reading.score)];
        facts.extend((rank == 0).then(|| format!("{:.1} needed", Reading::needed(self.books))));
        facts.extend((reading.misses > 0).then(|| counted(reading.misses, "miss")));
        facts.extend((!reading.has_crib).then(|| "without the crib".to_owned()));
        let message = if rank == 0 { clean(&reading.message) } else { head(&reading.message, 150) };
        let levels: Vec<&str> = reading.settings[0].1.split('.').collect();
        let shifts = reading.shifts.iter().map(|shift| {
            let range = shift.to.map_or_else(
                || format!("from {} on", shift.from),
                |to| format!("{} to {to}", shift.from),
            );
            format!(
                "  miscount: {} numbers {range} are {} too {}\n",
                levels[shift.level],
                shift.by.abs(),
                if shift.by > 0 { "low" } else { "high" }
            )
        });
        format!(
            "{title} ({})\n  {message}\n{}  {}\n",
            facts.join(", "),
            shifts.collect::<String>(),
            self.command(reading, book)
        )
    }

    pub fn present(&self, run: &mut Run) -> Outcome {
        let best = self.readings.first().map(|(reading, _)| reading);
        let solved = best.is_some_and(|best| best.is_solved(self.books));
        let candidate = |(reading, book): &(Reading, PathBuf)| {
            let settings: serde_json::Map<_, _> = reading
                .settings
                .iter()
                .map(|(name, value)| ((*name).to_owned(), value.as_str().into()))
                .collect();
            let (key, command) = (book.display().to_string(), self.command(reading, book));
            json!({ "message": reading.message, "key": key, "score": reading.score, "misses": reading.misses, "settings": settings, "command": command })
        };
        run.field("solved", || solved);
        run.field("books", || self.books);
        run.field("needed", || Reading::needed(self.books));
        run.field("candidates", || self.readings.iter().map(candidate).collect::<Vec<_>>());
        run.print(
            (0..self.readings.len())
                .map(|rank| self.entry(rank, solved))
                .collect::<Vec<_>>()
                .join("\n"),
        );
        if !solved {
            let (message, help) = match best {
                Some(_) => (
                    "no reading beats chance, so these are only guesses",
                    "a short message, or one that is not prose, needs a `--crib`; flags that fix the rules also help",
                ),
                None => (
                    "under every rule tried, too many codes miss",
                    "this is probably not the key; a folder as `-k` tries many books",
                ),
            };
            run.fail(Diagnostic::error(Kind::Unsolved, message).help(help));
        }
        best.zip(self.given.path("save"))
            .map_or(Ok(()), |(best, path)| run.save(path, &best.definition.to_toml()))
    }
}
