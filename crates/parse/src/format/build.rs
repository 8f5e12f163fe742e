//! Checking a definition's settings against each other, and making a format of them.

use regex::{Regex, RegexBuilder};

use super::definition::{Given, setting};
use super::{Definition, Format, LetterCase, Numbering, Output, Strategy, Value, numbering};
use crate::charset::CharSet;
use crate::class::Classes;
use crate::cut::{Cut, MAX_PHRASE};
use crate::layout::{Role, Unit};
use crate::level::{Rule, Run, Sentences, Set};
use crate::notation::{Commas, Grammar, Notation, Pasted, Shape, Slash, Strict};
use crate::wording::{counted, quoted, suggestion};
use crate::{Diagnostic, Kind, Level, Origin, Report};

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

struct Builder<'a> {
    definition: &'a Definition,
    report: Report,
}

pub(super) fn build(definition: &Definition) -> Result<Format, Report> {
    let mut builder = Builder { definition, report: Report::default() };
    builder.check_values();
    let format = builder.format();
    builder.report.sort();
    format.filter(|_| !builder.report.has_errors()).ok_or(builder.report)
}

pub(super) fn level(definition: &Definition, address: &[&str]) -> Result<Level, Report> {
    let mut builder = Builder { definition, report: Report::default() };
    let level =
        address.split_last().map(|(name, above)| Level::new(name, builder.rule(name, above)));
    level.filter(|_| !builder.report.has_errors()).ok_or(builder.report)
}

impl<'a> Builder<'a> {
    fn all(&self, name: &str) -> &'a [Given] {
        self.definition.settings.get(name).map_or(&[], Vec::as_slice)
    }

    fn text(&self, name: &str) -> Option<&'a str> {
        self.definition.get(name)
    }

    fn owned(&self, name: &str) -> Option<String> {
        self.text(name).map(str::to_owned)
    }

    fn is(&self, name: &str, value: &str) -> bool {
        self.text(name) == Some(value)
    }

    fn reject(&mut self, name: &str, given: &Given, why: String) {
        let error = Diagnostic::error(
            Kind::BadSetting,
            format!("`{name}` cannot be {}", quoted(&given.text)),
        );
        self.report.push(match given.span {
            Some(span) => error.label(Origin::Format, span, why),
            None => error.help(why),
        });
    }

    /// A setting as `parse` reads it. A failure is reported, and counts as not given.
    fn parsed<T>(
        &mut self,
        name: &str,
        parse: impl FnOnce(&'a str) -> Result<T, String>,
    ) -> Option<T> {
        let given = self.all(name).first()?;
        parse(&given.text).map_err(|why| self.reject(name, given, why)).ok()
    }

    fn check_values(&mut self) {
        for name in self.definition.settings.keys() {
            let choices = match setting(name).map(|setting| setting.value) {
                Ok(Value::Choice(choices)) => choices,
                Ok(Value::Switch) => &["true", "false"],
                Ok(_) => continue,
                Err(help) => {
                    self.report.push(
                        Diagnostic::error(
                            Kind::UnknownSetting,
                            format!("there is no setting {}", quoted(name)),
                        )
                        .help(help),
                    );
                    continue;
                }
            };
            self.parsed(name, |text| {
                if choices.contains(&text) {
                    Ok(())
                } else {
                    Err(suggestion(text, choices.iter().copied()))
                }
            });
        }
    }

    fn format(&mut self) -> Option<Format> {
        if self.text("address").is_none() {
            let error = Diagnostic::error(Kind::MissingSetting, "the format has no `address`");
            self.report.push(
                error.help(
                    "add one, such as `address = \"line.word\"`, or extend a built-in format",
                ),
            );
        }
        let definition = self.definition;
        let names = self.parsed("address", |address| address_names(address, definition))?;
        let levels: Vec<Level> = (0..names.len())
            .map(|at| Level::new(names[at], self.rule(names[at], &names[..at])))
            .collect();
        let numbered: Vec<String> =
            names.iter().filter(|&&name| name != "initial").map(|&name| name.to_owned()).collect();
        let numbering = self.numbering(&numbered);
        let literals = self.parsed("literals", CharSet::parse);
        let notation = self.notation(numbered, &numbering.base, literals.clone());
        let phrase = |text: &str| match text.len() {
            _ if text.trim().is_empty() => Err("the phrase is empty".to_owned()),
            ..=MAX_PHRASE => Ok(text.to_owned()),
            _ => Err(format!("a phrase may have at most {MAX_PHRASE} bytes")),
        };
        let in_layout =
            definition.layout.as_ref().is_some_and(|layout| layout.block(Role::Key).is_some());
        let key = self.parsed("key", |key| {
            if in_layout {
                Err("the layout reads a key from the input too".to_owned())
            } else {
                Ok(key.to_owned())
            }
        });
        Some(Format {
            output: self.output(levels.last()?),
            strategy: match self.text("strategy") {
                Some("first") => Strategy::First,
                Some("halving") => Strategy::Halving,
                _ => Strategy::Random,
            },
            exact_case: self.is("exact-case", "true"),
            cut: Cut {
                body: self.text("body").map(|body| body == "true"),
                from: self.parsed("from", phrase),
                to: self.parsed("to", phrase),
            },
            notation: notation?,
            custom: definition.custom.clone(),
            layout: definition.layout.clone(),
            limits: definition.limits.clone(),
            levels,
            numbering,
            key,
            literals,
        })
    }

    fn output(&self, smallest: &Level) -> Output {
        Output {
            join: self
                .text("join")
                .unwrap_or(if smallest.is_character() { "" } else { " " })
                .to_owned(),
            prefix: self.owned("prefix").unwrap_or_default(),
            letter_case: match self.text("letter-case") {
                Some("upper") => LetterCase::Upper,
                Some("lower") => LetterCase::Lower,
                _ => LetterCase::Keep,
            },
            miss: self.owned("miss"),
            bad_code: self.owned("bad-code"),
            bad_message: self.owned("bad-message"),
        }
    }

    fn rule(&mut self, name: &str, above: &[&str]) -> Rule {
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
            "word" if self.is("words", "spaced") => Rule::Run(Run::SPACED_WORD),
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

    fn numbering(&mut self, levels: &[String]) -> Numbering {
        let arity = levels.len();
        let per_level = |text| match numbering::numbers(text) {
            Some(numbers) if numbers.len() == 1 || numbers.len() == arity => Ok(numbers),
            _ => Err(format!("expected one number, or one for each of {}", levels.join("."))),
        };
        let mut base = self.parsed("base", per_level).unwrap_or(vec![1]);
        base.resize(arity, base[0]);
        let mut add = self.parsed("add", per_level).unwrap_or_default();
        add.resize(arity, 0);
        let mut numbering = Numbering {
            base,
            add,
            wrap: self.is("wrap", "true"),
            relative: self.is("relative", "true"),
            ..Numbering::default()
        };
        for given in self.all("shifts") {
            if let Err(why) = add_shifts(&mut numbering, &given.text, levels) {
                self.reject("shifts", given, why);
            }
        }
        for given in self.all("pins") {
            match numbering::pin(&given.text).filter(|(code, _)| code.len() == arity) {
                Some(pin) if numbering.pins.iter().all(|(code, _)| *code != pin.0) => {
                    numbering.pins.push(pin)
                }
                Some(_) => self.reject("pins", given, "this code is pinned already".to_owned()),
                None => self.reject(
                    "pins",
                    given,
                    format!("expected a code of {}, `=` and a text", counted(arity, "number")),
                ),
            }
        }
        numbering
    }

    fn notation(
        &mut self,
        levels: Vec<String>,
        bases: &[i64],
        literals: Option<CharSet>,
    ) -> Option<Notation> {
        let between = self.text("between").unwrap_or(" ").to_owned();
        let counts_codes = self
            .definition
            .layout
            .as_ref()
            .and_then(|layout| layout.block(Role::Codes))
            .is_some_and(|codes| codes.unit == Unit::Codes);
        let grammar = match (&self.definition.custom.parser, self.text("shape")) {
            (Some(parser), _) => Grammar::Custom(parser.clone()),
            (None, Some(_)) => Grammar::Shape(self.parsed("shape", |text| {
                match Shape::parse(text, &levels, bases)? {
                    shape if shape.is_open() && between.is_empty() => {
                        Err("with nothing between codes, each number needs a width, such as `{:3}`"
                            .to_owned())
                    }
                    shape => Ok(shape),
                }
            })?),
            (None, None) if counts_codes && levels.len() == 1 => {
                Grammar::Shape(Shape::dotted(1, ""))
            }
            (None, None) => {
                if counts_codes {
                    let error = Diagnostic::error(
                        Kind::MissingSetting,
                        "the layout counts codes, but the format has no `shape`",
                    );
                    self.report.push(error.help(format!(
                        "add one, such as `shape = \"{}\"`",
                        vec!["{}"; levels.len()].join(" ")
                    )));
                }
                for name in ["between", "space"] {
                    self.parsed(name, |_| {
                        Err::<(), _>(
                            "it applies to codes that have a `shape`, and none is given".to_owned(),
                        )
                    });
                }
                return Some(Notation::Pasted(self.pasted(levels)));
            }
        };
        for name in ["slash", "commas", "ranges", "letters"] {
            self.parsed(name, |text| {
                if text == "false" {
                    Ok(())
                } else {
                    Err("it applies to pasted codes, and this format has a `shape`".to_owned())
                }
            });
        }
        let space = self.parsed("space", |text| match text {
            _ if text.is_empty() || text == between => {
                Err("it must differ from `between`, and not be empty".to_owned())
            }
            _ => Ok(text.to_owned()),
        });
        Some(Notation::Strict(Strict { grammar, levels, between, space, literals }))
    }

    fn pasted(&self, levels: Vec<String>) -> Pasted {
        let slash = match self.text("slash") {
            Some("text") => Slash::Text,
            Some("skip") => Slash::Skip,
            _ => Slash::Space,
        };
        let commas = self
            .text("commas")
            .map(|text| if text == "thousands" { Commas::Thousands } else { Commas::Separators });
        Pasted {
            levels,
            slash,
            commas,
            ranges: self.is("ranges", "true"),
            letters: self.is("letters", "true"),
        }
    }
}

fn address_names<'a>(address: &'a str, definition: &Definition) -> Result<Vec<&'a str>, String> {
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

fn add_shifts(numbering: &mut Numbering, text: &str, levels: &[String]) -> Result<(), String> {
    for (name, mut shift) in numbering::shifts(text)
        .ok_or("expected a range and an amount, as in `485..642:+10` or `line:30..:-1`")?
    {
        let named = levels.iter().position(|level| name.is_empty() || level == name);
        shift.level = named.ok_or_else(|| {
            format!(
                "the address has no level {}; {}",
                quoted(name),
                suggestion(name, levels.iter().map(String::as_str))
            )
        })?;
        if shift.to.is_some_and(|to| to < shift.from) {
            return Err("the range runs backwards".to_owned());
        }
        if let Some(other) = numbering.shifts.iter().find(|other| {
            other.covers(shift.level, shift.from) || shift.covers(other.level, other.from)
        }) {
            return Err(format!("the range overlaps `{other}`"));
        }
        numbering.shifts.push(shift);
    }
    Ok(())
}
