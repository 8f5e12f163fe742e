//! Reading and writing format files.

use toml::de::{DeTable, DeValue};

use super::definition::{BUILT_IN, Given};
use super::table::{Item, Mistakes, integer, span_of};
use super::{Definition, SETTINGS, Setting, Value, address, layout_table, numbering};
use crate::charset::CharSet;
use crate::level::Rule;
use crate::limits::Bounds;
use crate::wording::{quoted, suggestion};
use crate::{Diagnostic, Kind, Origin, Report, Span};

/// The version of the schema.
const VERSION: i64 = 1;
/// The largest format file, in bytes.
const LARGEST: usize = 16 << 20;

pub(super) fn read(text: &str) -> Result<Definition, Report> {
    if text.len() > LARGEST {
        return Err(
            Diagnostic::error(Kind::TooLarge, "the format file is larger than 16 MiB").into()
        );
    }
    let root = DeTable::parse(text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let span =
            Span::new(text.floor_char_boundary(span.start), text.ceil_char_boundary(span.end));
        Diagnostic::error(Kind::FormatSyntax, "the format file is not valid TOML").label(
            Origin::Format,
            span,
            error.message(),
        )
    })?;
    let (root, mut mistakes) = (root.get_ref(), Mistakes::default());
    if let Some(item) = root.get("version").filter(|item| integer(item) != Some(VERSION)) {
        let error =
            Diagnostic::error(Kind::BadSetting, "this version of the format schema is unknown");
        return Err(error
            .label(Origin::Format, span_of(item), format!("this release reads version {VERSION}"))
            .into());
    }
    let known: Vec<&str> = SETTINGS
        .iter()
        .map(|setting| setting.name)
        .chain(["version", "extends", "layout", "levels", "check"])
        .collect();
    mistakes.only(root, &known, "a format");
    let base = |name: &str| {
        Definition::built_in(name)
            .ok_or_else(|| suggestion(name, BUILT_IN.iter().map(|(name, _)| *name)))
    };
    let mut definition = mistakes.parsed(root, "extends", base).unwrap_or_default();
    definition.settings.remove("description");
    for setting in SETTINGS {
        if let Some(item) = root.get(setting.name)
            && let Some(values) =
                mistakes.expect(setting.name, item, setting.expectation(), values(setting, item))
        {
            definition.settings.insert(setting.name.to_owned(), values);
        }
    }
    if let Some(item) = root.get("levels") {
        levels(item, &mut definition, &mut mistakes);
    }
    if let Some(item) = root.get("layout") {
        definition.layout = layout_table::layout(item, definition.layout.take(), &mut mistakes);
    }
    if let Some(item) = root.get("check") {
        limits(item, &mut definition, &mut mistakes);
    }
    let Mistakes(mut report) = mistakes;
    if !report.has_errors() {
        return Ok(definition);
    }
    // The values may have mistakes of their own. What is missing was probably only misspelt.
    let others = definition.build().err().unwrap_or_default();
    let from_bad_level =
        |error: &Diagnostic| root.contains_key("levels") && error.message.starts_with("`address`");
    let independent = |error: &&Diagnostic| !error.labels.is_empty() && !from_bad_level(error);
    report.extend(others.errors().filter(independent).cloned());
    report.sort();
    Err(report)
}

/// A setting's TOML value as the text that its flag would take.
fn values(setting: &Setting, item: &Item<'_>) -> Option<Vec<Given>> {
    let text = match (setting.value, item.get_ref()) {
        (Value::Switch, DeValue::Boolean(on)) => on.to_string(),
        (Value::Number | Value::Numbers, DeValue::Integer(_)) => integer(item)?.to_string(),
        (Value::Numbers, DeValue::Array(items)) => items
            .iter()
            .map(|item| Some(integer(item)?.to_string()))
            .collect::<Option<Vec<_>>>()?
            .join(","),
        (
            Value::Numbers | Value::Choice(_) | Value::Text(_) | Value::List(_),
            DeValue::String(text),
        ) => text.to_string(),
        (Value::List(_), DeValue::Array(items)) => {
            let given = |item: &Item<'_>| {
                Some(Given { text: item.get_ref().as_str()?.to_owned(), span: Some(span_of(item)) })
            };
            return items.iter().map(given).collect();
        }
        _ => return None,
    };
    Some(vec![Given { text, span: Some(span_of(item)) }])
}

fn levels(item: &Item<'_>, definition: &mut Definition, mistakes: &mut Mistakes) {
    for (name, item) in
        mistakes.expect("levels", item, "a table", item.get_ref().as_table()).into_iter().flatten()
    {
        let name: &str = name.get_ref();
        let Some(table) = mistakes.table(name, item, &["marker", "match"]) else { continue };
        if table.len() != 1 {
            let message = format!("the level {} needs one pattern", quoted(name));
            mistakes.reject(
                Kind::MissingSetting,
                message,
                span_of(item),
                "give either `marker` or `match`",
            );
        }
        let marker = mistakes.parsed(table, "marker", address::pattern).map(Rule::Marker);
        let rule = marker.or(mistakes.parsed(table, "match", address::pattern).map(Rule::Match));
        definition.levels.extend(rule.map(|rule| (name.to_owned(), rule)));
    }
}

fn bounds(name: &str, item: &Item<'_>, mistakes: &mut Mistakes) -> Option<Bounds> {
    let table = mistakes.table(name, item, &["min", "max"])?;
    let mut end = |name| {
        let item = table.get(name)?;
        mistakes.expect(
            name,
            item,
            "a number from 0 up",
            integer(item).and_then(|n| usize::try_from(n).ok()),
        )
    };
    Some(end("min").unwrap_or(0)..=end("max").unwrap_or(usize::MAX))
}

fn limits(item: &Item<'_>, definition: &mut Definition, mistakes: &mut Mistakes) {
    let known = [
        "exact",
        "counts",
        "key-length",
        "line-length",
        "word-length",
        "codes-length",
        "characters",
        "unique",
        "sentence-spacing",
    ];
    let Some(table) = mistakes.table("check", item, &known) else { return };
    let limits = &mut definition.limits;
    for (name, limit) in [
        ("exact", &mut limits.exact),
        ("unique", &mut limits.unique),
        ("sentence-spacing", &mut limits.sentence_spacing),
    ] {
        *limit = mistakes.switch(table, name).unwrap_or(*limit);
    }
    let lengths = [
        ("key-length", &mut limits.key_length),
        ("line-length", &mut limits.line_length),
        ("word-length", &mut limits.word_length),
        ("codes-length", &mut limits.codes_length),
    ];
    for (name, limit) in lengths {
        *limit = table.get(name).and_then(|item| bounds(name, item, mistakes)).or(limit.take());
    }
    limits.characters =
        mistakes.parsed(table, "characters", CharSet::parse).or(limits.characters.take());
    let names: Vec<&str> =
        definition.layout.iter().flat_map(|layout| &layout.counts).map(String::as_str).collect();
    for (name, item) in table
        .get("counts")
        .and_then(|item| mistakes.table("counts", item, &names))
        .into_iter()
        .flatten()
    {
        let name: &str = name.get_ref();
        limits
            .counts
            .splice(0..0, bounds(name, item, mistakes).map(|bounds| (name.to_owned(), bounds)));
    }
}

/// The definition's own file, with its settings as they now are.
pub(super) fn write(definition: &Definition) -> String {
    let mut rest: toml::Table =
        definition.source.as_deref().and_then(|source| source.parse().ok()).unwrap_or_default();
    let extends = rest.remove("extends");
    let inherited =
        extends.as_ref().and_then(|name| Definition::built_in(name.as_str()?)).unwrap_or_default();
    let mut out = format!("version = {VERSION}\n");
    out.extend(extends.map(|name| format!("extends = {name}\n")));
    rest.remove("version");
    for setting in SETTINGS {
        rest.remove(setting.name);
        let Some(given) = definition.settings.get(setting.name) else { continue };
        let Some(text) = given
            .first()
            .map(|given| given.text.as_str())
            .filter(|&text| inherited.get(setting.name) != Some(text))
        else {
            continue;
        };
        let value: toml::Value = match (setting.value, numbering::numbers(text).as_deref()) {
            (Value::Switch, _) => (text == "true").into(),
            (Value::Number | Value::Numbers, Some(&[one])) => one.into(),
            (Value::Numbers, Some(several)) => several.to_vec().into(),
            (Value::List(_), _) => {
                given.iter().map(|given| given.text.as_str()).collect::<Vec<_>>().into()
            }
            _ => text.into(),
        };
        out += &format!("{} = {value}\n", setting.name);
    }
    if rest.is_empty() { out } else { format!("{out}\n{rest}") }
}
