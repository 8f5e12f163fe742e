//! The notation that the settings describe.

use super::build::Builder;
use crate::charset::CharSet;
use crate::layout::{Amount, Role, Unit};
use crate::notation::{Commas, Grammar, Notation, Pasted, Shape, Slash, Strict};
use crate::{Diagnostic, Kind};

impl Builder<'_> {
    pub fn notation(
        &mut self,
        levels: Vec<String>,
        bases: &[i64],
        literals: Option<CharSet>,
    ) -> Option<Notation> {
        let codes = self.block(Role::Codes);
        let counts_codes = codes.is_some_and(|codes| codes.unit == Unit::Codes);
        let wraps = codes
            .is_some_and(|codes| codes.unit == Unit::Lines && codes.amount != Amount::Fixed(1));
        // Codes such as `3 5` in counted lines stand one on each.
        let one_a_line = wraps && self.text("shape").is_some_and(|shape| shape.contains(' '));
        let between =
            self.text("between").unwrap_or(if one_a_line { "\n" } else { " " }).to_owned();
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
        self.parsed("between", |text| match text.starts_with(|c: char| c.is_ascii_digit()) {
            true => Err("a digit would run into the code before it".to_owned()),
            false => Ok(()),
        });
        let space = self.parsed("space", |text| match text {
            _ if text.is_empty() || text == between => {
                Err("it must differ from `between`, and not be empty".to_owned())
            }
            _ => Ok(text.to_owned()),
        });
        Some(Notation::Strict(Strict { grammar, levels, between, wraps, space, literals }))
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
