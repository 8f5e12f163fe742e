//! Sets of characters, written as in a regular expression: `[a-z]`.

use regex_syntax::hir::{Class, HirKind};

#[derive(Clone, Debug)]
pub(crate) struct CharSet {
    pub source: String,
    ranges: Vec<(char, char)>,
}

impl CharSet {
    pub fn parse(source: &str) -> Result<Self, String> {
        let expected = || "expected a set of characters, such as `[a-z]` or `[^0-9]`".to_owned();
        let hir = regex_syntax::parse(source).map_err(|_| expected())?;
        let ranges = match hir.kind() {
            HirKind::Class(Class::Unicode(class)) => {
                class.iter().map(|range| (range.start(), range.end())).collect()
            }
            HirKind::Literal(one) if source.starts_with('[') => {
                String::from_utf8_lossy(&one.0).chars().map(|c| (c, c)).collect()
            }
            _ => return Err(expected()),
        };
        Ok(Self { source: source.to_owned(), ranges })
    }

    pub fn has(&self, c: char) -> bool {
        let at = self.ranges.partition_point(|&(_, last)| last < c);
        self.ranges.get(at).is_some_and(|&(first, _)| first <= c)
    }
}
