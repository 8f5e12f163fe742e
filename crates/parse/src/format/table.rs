//! Typed reading of TOML values, with every mistake located.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::wording::{quoted, suggestion};
use crate::{Diagnostic, Kind, Origin, Report, Span};

pub(super) type Item<'a> = Spanned<DeValue<'a>>;

pub(super) fn span_of<T>(item: &Spanned<T>) -> Span {
    Span::new(item.span().start, item.span().end)
}

pub(super) fn integer(item: &Item<'_>) -> Option<i64> {
    item.get_ref()
        .as_integer()
        .and_then(|number| i64::from_str_radix(number.as_str(), number.radix()).ok())
}

/// Collects the mistakes of one format file.
#[derive(Default)]
pub(super) struct Mistakes(pub Report);

impl Mistakes {
    pub fn reject(&mut self, kind: Kind, message: String, span: Span, label: impl Into<String>) {
        self.0.push(Diagnostic::error(kind, message).label(Origin::Format, span, label));
    }

    /// `value`, or else a report that `name` should have been `expected`.
    pub fn expect<T>(
        &mut self,
        name: &str,
        item: &Item<'_>,
        expected: &str,
        value: Option<T>,
    ) -> Option<T> {
        if value.is_none() {
            self.reject(
                Kind::BadSetting,
                format!("`{name}` has the wrong kind of value"),
                span_of(item),
                format!("expected {expected}"),
            );
        }
        value
    }

    pub fn text<'t>(&mut self, table: &'t DeTable<'_>, name: &str) -> Option<(&'t str, Span)> {
        let item = table.get(name)?;
        Some((self.expect(name, item, "a string", item.get_ref().as_str())?, span_of(item)))
    }

    pub fn switch(&mut self, table: &DeTable<'_>, name: &str) -> Option<bool> {
        let item = table.get(name)?;
        self.expect(name, item, "`true` or `false`", item.get_ref().as_bool())
    }

    /// A string that `parse` accepts.
    pub fn parsed<T>(
        &mut self,
        table: &DeTable<'_>,
        name: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Option<T> {
        let (text, span) = self.text(table, name)?;
        parse(text)
            .map_err(|why| {
                self.reject(
                    Kind::BadSetting,
                    format!("`{name}` cannot be {}", quoted(text)),
                    span,
                    why,
                )
            })
            .ok()
    }

    /// `item` as a table whose keys are all `known`.
    pub fn table<'t, 'a>(
        &mut self,
        name: &str,
        item: &'t Item<'a>,
        known: &[&str],
    ) -> Option<&'t DeTable<'a>> {
        let table = self.expect(name, item, "a table", item.get_ref().as_table())?;
        self.only(table, known, &format!("`{name}`"));
        Some(table)
    }

    pub fn only(&mut self, table: &DeTable<'_>, known: &[&str], owner: &str) {
        for key in table.keys().filter(|key| !known.contains(&key.get_ref().as_ref())) {
            let name: &str = key.get_ref();
            // A key after a table's heading belongs to the table, which surprises many.
            let help = match super::definition::setting(name) {
                Ok(_) => {
                    "this is a top-level key, so it must come before the first `[table]`".to_owned()
                }
                Err(_) => suggestion(name, known.iter().copied()),
            };
            let error = Diagnostic::error(
                Kind::UnknownSetting,
                format!("{owner} has no key {}", quoted(name)),
            );
            self.0.push(error.label(Origin::Format, span_of(key), "unknown key").help(help));
        }
    }
}
