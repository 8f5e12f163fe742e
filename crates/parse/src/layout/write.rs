//! Writing a whole input: counts, key, codes and end marker.

use super::{Amount, Block, Layout, Part, Role, Unit};
use crate::{Span, line_spans, one_line};

impl Layout {
    /// The key as this layout holds it: one word a line, say, or all on one line.
    pub fn shaped_key(&self, key: &str) -> String {
        match self.block(Role::Key) {
            Some(block) if block.unit == Unit::Words => {
                key.split_whitespace().collect::<Vec<_>>().join(&block.between)
            }
            Some(block) if block.amount == Amount::Fixed(1) => one_line(key).into_owned(),
            _ => key.replace("\r\n", "\n").replace('\r', "\n"),
        }
    }

    /// An input with these messages, each given as its codes and how many they are.
    pub fn write(&self, key: &str, messages: &[(String, usize)]) -> String {
        let together = self.block(Role::Codes).is_some_and(|codes| codes.unit == Unit::Messages);
        let cases: Vec<_> =
            messages.chunks(if together { messages.len().max(1) } else { 1 }).collect();
        let mut lines = Vec::new();
        self.write_parts(
            &self.header,
            key,
            cases.first().copied().unwrap_or_default(),
            cases.len(),
            &mut lines,
        );
        for case in &cases {
            self.write_parts(&self.case, key, case, cases.len(), &mut lines);
        }
        lines.extend(self.end.clone());
        lines.join("\n") + "\n"
    }

    fn write_parts(
        &self,
        parts: &[Part],
        key: &str,
        case: &[(String, usize)],
        cases: usize,
        lines: &mut Vec<String>,
    ) {
        let text = |block: &Block| match block.role {
            Role::Key => key.to_owned(),
            Role::Codes => {
                case.iter().map(|(codes, _)| codes.as_str()).collect::<Vec<_>>().join("\n")
            }
            Role::Skip => vec![
                if block.unit == Unit::Words { "0" } else { "" };
                if let Amount::Fixed(amount) = block.amount { amount } else { 1 }
            ]
            .join("\n"),
        };
        let size = |block: &Block| match (block.unit, text(block)) {
            (Unit::Codes, _) => case.iter().map(|(_, codes)| codes).sum(),
            (Unit::Words, text) => text.split_whitespace().count(),
            (_, text) => line_spans(&text, Span::new(0, text.len())).count(),
        };
        let value = |&index: &usize| {
            let counted = self.header.iter().chain(&self.case).find_map(|part| match part {
                Part::Block(block) if block.amount == Amount::Count(index) => Some(size(block)),
                _ => None,
            });
            // A count that sizes nothing is taken to be the width of the key.
            let width = || key.lines().next().map_or(0, |line| line.chars().count());
            if self.cases == Amount::Count(index) { cases } else { counted.unwrap_or_else(width) }
                .to_string()
        };
        for part in parts {
            match part {
                Part::Counts(counts) => {
                    lines.push(counts.iter().map(value).collect::<Vec<_>>().join(" "))
                }
                Part::Block(block) => {
                    lines.extend([Some(text(block)), block.until.clone()].into_iter().flatten())
                }
            }
        }
    }
}
