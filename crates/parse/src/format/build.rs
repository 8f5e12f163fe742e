//! Checking a definition's settings against each other, and making a format of them.

use super::definition::{Given, setting};
use super::{
    Definition, Format, LetterCase, Numbering, Output, Strategy, Value, address, numbering,
};
use crate::charset::CharSet;
use crate::cut::{Cut, MAX_PHRASE};
use crate::layout::{Block, Role};
use crate::notation::Notation;
use crate::wording::{counted, quoted, suggestion};
use crate::{Diagnostic, Kind, Level, Origin, Report};

pub(super) struct Builder<'a> {
    pub definition: &'a Definition,
    pub report: Report,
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

    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.definition.get(name)
    }

    fn owned(&self, name: &str) -> Option<String> {
        self.text(name).map(str::to_owned)
    }

    pub fn is(&self, name: &str, value: &str) -> bool {
        self.text(name) == Some(value)
    }

    pub fn block(&self, role: Role) -> Option<&'a Block> {
        self.definition.layout.as_ref()?.block(role)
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
    pub fn parsed<T>(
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
        let names = self.parsed("address", |address| address::names(address, definition))?;
        let levels: Vec<Level> = (0..names.len())
            .map(|at| Level::new(names[at], self.rule(names[at], &names[..at])))
            .collect();
        let numbered: Vec<String> =
            names.iter().filter(|&&name| name != "initial").map(|&name| name.to_owned()).collect();
        let mut numbering = self.numbering(&numbered);
        let literals = self.parsed("literals", CharSet::parse);
        let mut notation = self.notation(numbered, &numbering.base, literals.clone());
        // A space that is written as a code, such as `0`, is that code pinned.
        if let Some(Notation::Strict(strict)) = &mut notation {
            numbering.pins.extend(strict.take_space_code().map(|code| (code, " ".to_owned())));
        }
        let phrase = |text: &str| match text.len() {
            _ if text.trim().is_empty() => Err("the phrase is empty".to_owned()),
            ..=MAX_PHRASE => Ok(text.to_owned()),
            _ => Err(format!("a phrase may have at most {MAX_PHRASE} bytes")),
        };
        let in_layout = self.block(Role::Key).is_some();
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
