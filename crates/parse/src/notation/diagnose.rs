//! Saying what is wrong with a code that does not keep to its shape, and how to repair it.

use super::shape::Piece;
use super::{Code, Grammar, Shape, Strict, is_dash, is_separator, number_count};
use crate::lookalike::{describe, found_at, is_disguised, look_alike, undisguised};
use crate::wording::quoted;
use crate::{Diagnostic, Kind, Span};

/// Anything longer is not a slip of the hand, and is not searched for a repair.
const LONGEST_REPAIR: usize = 200;

/// The bad code at the start of `rest`, and its one error.
pub(super) fn bad_code(notation: &Strict, text: &str, rest: Span) -> (Span, Diagnostic) {
    let span = Span::sized(rest.start, notation.bad_len(rest.of(text)));
    let bad = Bad { notation, text, span };
    if span.len() <= LONGEST_REPAIR {
        if let Some(error) = bad.disguised() {
            return (span, error);
        }
        if let Grammar::Shape(shape) = &notation.grammar
            && shape.is_decimal()
            && notation.packed_width().is_none()
            && let Some(found) =
                bad.split(shape, rest).or_else(|| Some((span, bad.mispunctuated(shape)?)))
        {
            return found;
        }
    }
    let (place, message) = bad.first_departure();
    (span, Diagnostic::error(Kind::MalformedCode, message).at(place, bad.example()))
}

struct Bad<'a> {
    notation: &'a Strict,
    text: &'a str,
    span: Span,
}

impl Bad<'_> {
    fn token(&self) -> &str {
        self.span.of(self.text)
    }

    /// The first character that does not fit, and what was expected there.
    fn first_departure(&self) -> (Span, String) {
        let (left, expected) =
            match self.notation.code(self.token(), self.span.end, &mut Code::default()) {
                Ok((rest, ())) if self.notation.between.trim().is_empty() => {
                    (rest.len(), "a space after the code".to_owned())
                }
                Ok((rest, ())) => {
                    (rest.len(), format!("{} after the code", quoted(self.notation.between.trim())))
                }
                Err(nom::Err::Error(stop)) => {
                    (stop.rest.len(), stop.piece.map_or("a code".to_owned(), Piece::expectation))
                }
                Err(_) => (self.span.len(), "a code".to_owned()),
            };
        let (place, found) = found_at(self.text, self.span.end - left);
        (place, format!("expected {expected}, found {found}"))
    }

    /// A label that shows what a code looks like.
    fn example(&self) -> String {
        let Grammar::Shape(shape) = &self.notation.grammar else {
            return "not part of a code".to_owned();
        };
        let mut example = String::new();
        shape.write(&vec![1; self.notation.levels.len()], &mut example);
        format!("a code looks like {}", quoted(&example))
    }

    /// `1.2.l`
    fn disguised(&self) -> Option<Diagnostic> {
        let (at, c) = self.token().char_indices().find(|&(_, c)| is_disguised(c))?;
        let plain = undisguised(self.token());
        // A lone `I` or `o` is more likely a word than a number.
        let plausible =
            self.token().chars().any(|c| !c.is_ascii_alphabetic()) && self.notation.is_code(&plain);
        plausible.then(|| look_alike(c, self.span.start + at).rewrite(self.span, &plain))
    }

    /// `1. 2.3` and `1.2 3`: one code that a space has cut in two.
    fn split(&self, shape: &Shape, rest: Span) -> Option<(Span, Diagnostic)> {
        let after = self.text[self.span.end..rest.end]
            .strip_prefix(' ')
            .filter(|after| !after.starts_with(' '))?;
        let (first, second) = (self.token(), &after[..self.notation.bad_len(after)]);
        let separator = shape.pieces.iter().find_map(|piece| {
            if let Piece::Text(text) = piece { Some(text.as_str()) } else { None }
        })?;
        let is_number = |text: &str| text.bytes().all(|b| b.is_ascii_digit());
        let glue = match first.ends_with(separator) || second.starts_with(separator) {
            true => "",
            false if is_number(first) || is_number(second) => separator,
            false => return None,
        };
        let joined = format!("{first}{glue}{second}");
        let whole = Span::new(self.span.start, self.span.end + 1 + second.len());
        let error = Diagnostic::error(Kind::WrongSeparator, "a space cuts a code in two")
            .at(Span::sized(self.span.end, 1), "inside the code")
            .rewrite(whole, &joined);
        self.notation.is_code(&joined).then_some((whole, error))
    }

    /// A code of nothing but numbers and separators, with too many, too few or the wrong ones.
    fn mispunctuated(&self, shape: &Shape) -> Option<Diagnostic> {
        let (token, levels) = (self.token(), &self.notation.levels);
        let punctuation = |c: char| is_separator(c) || " ()[]".contains(c);
        if !token.chars().all(|c| c.is_ascii_digit() || punctuation(c)) || has_sign(token) {
            return None;
        }
        let numbers: Vec<&str> =
            token.split(punctuation).filter(|number| !number.is_empty()).collect();
        let rewritten = |numbers: &[&str]| {
            let codes = numbers.chunks(levels.len()).map(|code| {
                let (mut text, mut code) = (String::new(), code.iter());
                shape.fill(&mut text, |_, _, out| out.extend(code.next().copied()));
                text
            });
            let codes: Vec<String> = codes.collect();
            codes
                .iter()
                .all(|code| self.notation.is_code(code))
                .then(|| codes.join(&self.notation.between))
        };
        let (place, message) = self.first_departure();
        let doubled = !place.is_empty()
            && self.text[self.span.start..place.start].ends_with(place.of(self.text));
        let wrong_separator = || match place.of(self.text).chars().next() {
            Some(c) if doubled => {
                Diagnostic::error(Kind::WrongSeparator, format!("{} is doubled", describe(c)))
                    .at(place, "one too many")
            }
            _ => Diagnostic::error(Kind::WrongSeparator, message).at(place, self.example()),
        };
        if numbers.len() == levels.len() {
            return Some(wrong_separator().rewrite(self.span, &rewritten(&numbers)?));
        }
        let one_kind = token
            .split(|c: char| c.is_ascii_digit())
            .filter(|mark| !mark.is_empty())
            .all(|mark| mark.len() == 1 && Some(mark) == token.matches(punctuation).next());
        if !one_kind || token.starts_with(punctuation) || token.ends_with(punctuation) {
            let listed = token.split([',', ';']).all(|code| self.notation.is_code(code));
            return listed
                .then(|| rewritten(&numbers))
                .flatten()
                .map(|text| wrong_separator().rewrite(self.span, &text));
        }
        if levels.len() == 1 && token.contains([',', ';']) {
            return Some(wrong_separator());
        }
        let shared = levels.len() - 1;
        if shared < 2 || numbers.len() != 2 * shared + 1 || numbers[shared].len() < 2 {
            return Some(number_count(self.span, numbers.len(), levels));
        }
        // `1.2.34.5.6`: the middle number is the end of one code and the start of the next.
        let fused = numbers[shared];
        let error = Diagnostic::error(Kind::RunTogether, "two codes run together")
            .at(Span::locate(self.text, fused), "one code ends and the next starts in this number");
        let cuts = (1..fused.len()).filter(|&cut| !fused[cut..].starts_with('0'));
        let readings: Vec<String> = cuts
            .filter_map(|cut| {
                rewritten(
                    &[&numbers[..shared], &[&fused[..cut], &fused[cut..]], &numbers[shared + 1..]]
                        .concat(),
                )
            })
            .collect();
        Some(match readings.as_slice() {
            [only] => error.rewrite(self.span, only),
            [first, second] => error.help(format!("write {} or {}", quoted(first), quoted(second))),
            _ => error.help("put a space between them"),
        })
    }
}

/// Whether a number in `token` is negative. Dropping its sign would be a guess.
fn has_sign(token: &str) -> bool {
    token.match_indices(is_dash).any(|(at, _)| !token[..at].ends_with(|c: char| c.is_ascii_digit()))
}
