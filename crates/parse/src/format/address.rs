//! An address's levels, and the rules that the settings give them.

use regex::{Regex, RegexBuilder};

use super::Definition;
use super::build::Builder;
use crate::class::Classes;
use crate::layout::{Role, Unit};
use crate::level::{Rule, Run, Sentences, Set};
use crate::wording::{quoted, suggestion};

/// The built-in levels, from large to small.
pub(super) const LEVELS: &[&str] =
    &["page", "chapter", "verse", "paragraph", "sentence", "line", "word", "char", "initial"];

/// The most levels in an address.
const DEEPEST: usize = 12;
/// The longest pattern, in bytes.
const LONGEST_PATTERN: usize = 2000;

pub(super) fn pattern(source: &str) -> Result<Regex, String> {
    if source.len() > LONGEST_PATTERN {
        return Err(format!("a pattern may have at most {LONGEST_PATTERN} bytes"));
    }
    let regex = RegexBuilder::new(source).multi_line(true).crlf(true).build().map_err(|error| {
        let text = error.to_string();
        format!(
            "not a regular expression: {}",
            text.lines().last().unwrap_or_default().trim_start_matches("error: ")
        )
    })?;
    if regex.is_match("") && !source.trim_matches(['^', '$']).is_empty() {
        Err("the pattern matches empty text".to_owned())
    } else {
        Ok(regex)
    }
}

pub(super) fn names<'a>(address: &'a str, definition: &Definition) -> Result<Vec<&'a str>, String> {
    let names: Vec<&str> = address.split('.').collect();
    if names.len() > DEEPEST {
        return Err(format!("an address may have at most {DEEPEST} levels"));
    }
    let known =
        || LEVELS.iter().copied().chain(definition.levels.iter().map(|(name, _)| name.as_str()));
    // Pages, chapters, verses, paragraphs, sentences and lines can hold each other in some book.
    let size = |name: &str| {
        ["word", "char", "initial"].iter().position(|&small| small == name).map(|at| at.min(1))
    };
    let rank =
        |name: &str| LEVELS.iter().position(|&level| level == name).filter(|_| name != "page");
    for (at, &name) in names.iter().enumerate() {
        if !known().any(|level| level == name) {
            let help = if name == "letter" {
                "did you mean `char`?".to_owned()
            } else {
                suggestion(name, known())
            };
            return Err(format!("there is no level {}; {help}", quoted(name)));
        }
        let too_small = |&&above: &&&str| {
            let ordered =
                rank(above).zip(rank(name)).is_some_and(|(above, below)| above > below + 1);
            above == name
                || size(above) == Some(1)
                || (LEVELS.contains(&name) && size(above) > size(name))
                || ordered
        };
        if let Some(above) = names[..at].iter().find(too_small) {
            return Err(format!(
                "`{name}` cannot be inside `{above}`; levels go from large to small"
            ));
        }
    }
    if names == ["initial"] {
        Err("`initial` needs a level before it, as in `word.initial`".to_owned())
    } else {
        Ok(names)
    }
}

impl Builder<'_> {
    /// Where the layout counts a key's words, an address names those same words by default.
    fn has_spaced_words(&self) -> bool {
        let unsaid =
            ["words", "hyphens", "apostrophes"].iter().all(|name| self.text(name).is_none());
        self.is("words", "spaced")
            || (unsaid && self.block(Role::Key).is_some_and(|key| key.unit == Unit::Words))
    }

    pub fn rule(&mut self, name: &str, above: &[&str]) -> Rule {
        if let Some((_, rule)) = self.definition.levels.iter().rfind(|(known, _)| known == name) {
            return rule.clone();
        }
        let skip_blank = self.is("blank-lines", "skip");
        let joiner = |setting, class| if self.is(setting, "split") { Classes::NONE } else { class };
        match name {
            "char" | "initial" => Rule::Run(Run::Char(Set::new(match self.text("chars") {
                Some("all") => Classes::ALL,
                Some("visible") => Classes::VISIBLE,
                Some("letters") => Classes::LETTER,
                None if !above.contains(&"word") && name == "char" => Classes::ALL,
                None if !above.contains(&"word") => Classes::VISIBLE,
                _ => Classes::ALNUM,
            }))),
            "word" if self.has_spaced_words() => Rule::Run(Run::SPACED_WORD),
            "word" => {
                let joiners = joiner("hyphens", Classes::HYPHEN)
                    .or(joiner("apostrophes", Classes::APOSTROPHE));
                Rule::Run(Run::Word {
                    letters: Set::new(Classes::ALNUM),
                    joiners: Set::new(joiners),
                })
            }
            "line" => Rule::Run(if skip_blank { Run::FilledLine } else { Run::Line }),
            "paragraph" => Rule::Run(Run::Paragraph),
            "sentence" => Rule::Sentence(match self.text("sentences") {
                Some("two-spaces") => Sentences::TwoSpaces,
                Some("every") => Sentences::Every,
                _ => Sentences::Prose,
            }),
            "verse" => Rule::Verse,
            "chapter" => Rule::Chapter { titles: self.is("titles", "count") },
            _ => {
                let both = self.text("page-marker").is_some();
                let count = self.parsed("page-lines", |text| match text.parse() {
                    _ if both => {
                        Err("`page-marker` is given too, and only one can say where pages start"
                            .to_owned())
                    }
                    Ok(0) | Err(_) => Err("expected a number above 0".to_owned()),
                    Ok(count) => Ok(count),
                });
                let marker = self.parsed("page-marker", pattern).map(Rule::Marker);
                count
                    .map(|count| Rule::Lines { count, skip_blank })
                    .or(marker)
                    .unwrap_or(Rule::Page)
            }
        }
    }
}
