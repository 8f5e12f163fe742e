//! A format before it is checked: settings from a file, from flags and from Rust.

use std::collections::BTreeMap;
use std::sync::Arc;

use nom::IResult;

use super::{Format, SETTINGS, Setting, Value, address, build, file};
use crate::layout::Layout;
use crate::level::Rule;
use crate::limits::Limits;
use crate::notation::Custom;
use crate::wording::{nearest, quoted, suggestion};
use crate::{Diagnostic, Kind, Level, Report, Span};

macro_rules! built_in {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../formats/", $name, ".toml")))),*] };
}

/// The built-in formats: each name with its format file.
pub const BUILT_IN: &[(&str, &str)] =
    built_in!["swc", "pokechat", "bible-code", "acsl-senior", "beale", "ottendorf", "arnold"];

/// A setting's value as text, and its place if it came from a format file.
#[derive(Clone, Debug)]
pub(super) struct Given {
    pub text: String,
    pub span: Option<Span>,
}

/// A format that can still be changed. [`Definition::build`] checks it.
///
/// ```
/// use ottendorf_parse::Definition;
///
/// let format = Definition::named("line.word")?.set("base", "0").set("hyphens", "split").build()?;
/// assert_eq!(format.numbering.base, [0, 0]);
/// # Ok::<(), ottendorf_parse::Report>(())
/// ```
#[derive(Clone, Default)]
pub struct Definition {
    pub(super) settings: BTreeMap<String, Vec<Given>>,
    pub(super) levels: Vec<(String, Rule)>,
    pub(super) layout: Option<Layout>,
    pub(super) limits: Limits,
    pub(super) custom: Custom,
    /// The format file that this came from.
    pub(super) source: Option<Arc<str>>,
}

impl Definition {
    /// A built-in format, or a bare address such as `line.word.char`.
    pub fn named(name: &str) -> Result<Self, Report> {
        if let Some(mut definition) = Self::built_in(name) {
            definition.source = Some(format!("extends = \"{name}\"").into());
            return Ok(definition);
        }
        let known: Vec<&str> =
            BUILT_IN.iter().map(|(name, _)| *name).chain(address::LEVELS.iter().copied()).collect();
        if name.contains('.') || known.contains(&name) {
            return Ok(Self::default().set("address", name));
        }
        let help = match nearest(name, &known) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "give a built-in name, a path that ends in .toml, or an address such as `line.word.char`".to_owned(),
        };
        Err(Diagnostic::error(Kind::UnknownFormat, format!("there is no format {}", quoted(name)))
            .help(help)
            .into())
    }

    pub(super) fn built_in(name: &str) -> Option<Self> {
        let (_, text) = BUILT_IN.iter().find(|(known, _)| *known == name)?;
        let mut definition = file::read(text).ok()?;
        // Its places are not in any file that the user has.
        definition.settings.values_mut().flatten().for_each(|given| given.span = None);
        Some(definition)
    }

    /// Reads a format file. Labels in the report point into `text`.
    pub fn from_toml(text: &str) -> Result<Self, Report> {
        Ok(Self { source: Some(text.into()), ..file::read(text)? })
    }

    /// The definition as a format file. Levels and notations written in Rust are left out.
    pub fn to_toml(&self) -> String {
        file::write(self)
    }

    /// Gives one of the [`SETTINGS`] a value, as its flag would.
    #[must_use]
    pub fn set(self, name: &str, value: &str) -> Self {
        self.set_all(name, [value])
    }

    /// Gives a setting that takes a list its values.
    #[must_use]
    pub fn set_all<'a>(mut self, name: &str, values: impl IntoIterator<Item = &'a str>) -> Self {
        let values = values.into_iter().map(|text| Given { text: text.to_owned(), span: None });
        self.settings.insert(name.to_owned(), values.collect());
        self
    }

    /// The value that a setting has been given, or the first of several.
    pub fn get(&self, name: &str) -> Option<&str> {
        Some(&self.settings.get(name)?.first()?.text)
    }

    /// Adds a level that the address can name. `unit` passes over what is not counted and
    /// returns the next unit, as a slice of its input. It fails when no unit is left.
    #[must_use]
    pub fn level(
        mut self,
        name: &str,
        unit: impl Fn(&str) -> IResult<&str, &str> + Send + Sync + 'static,
    ) -> Self {
        self.levels.push((name.to_owned(), Rule::Custom(Arc::new(unit))));
        self
    }

    /// Reads codes with `code`, which parses one code into a number for each level. The format's
    /// `between`, `space` and `literals` apply around it.
    #[must_use]
    pub fn notation(
        mut self,
        code: impl Fn(&str) -> IResult<&str, Vec<i64>> + Send + Sync + 'static,
    ) -> Self {
        self.custom.parser = Some(Arc::new(code));
        self
    }

    /// Writes a code so that the [notation](Definition::notation) reads it back, for encoding.
    #[must_use]
    pub fn writer(mut self, code: impl Fn(&[i64]) -> String + Send + Sync + 'static) -> Self {
        self.custom.writer = Some(Arc::new(code));
        self
    }

    /// The last of these levels, counted by this definition's rules inside the others.
    pub fn level_of(&self, address: &[String]) -> Result<Level, Report> {
        build::level(self, &address.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// Checks the definition, and reports every mistake in it.
    pub fn build(&self) -> Result<Format, Report> {
        build::build(self)
    }
}

pub(super) fn setting(name: &str) -> Result<&'static Setting, String> {
    SETTINGS
        .iter()
        .find(|setting| setting.name == name)
        .ok_or_else(|| suggestion(name, SETTINGS.iter().map(|setting| setting.name)))
}

impl Setting {
    /// What the setting takes, as the object of "expected".
    pub(super) fn expectation(&self) -> &'static str {
        match self.value {
            Value::Switch => "`true` or `false`",
            Value::Number => "a number",
            Value::Numbers => "a number, or one for each level",
            Value::Choice(_) | Value::Text(_) => "a string",
            Value::List(_) => "a list of strings",
        }
    }
}
