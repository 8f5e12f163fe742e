//! Cutting a key down to the part that is counted: `body`, `from` and `to`.

use regex::RegexBuilder;
use unicode_normalization::UnicodeNormalization;

use crate::class::Classes;
use crate::lexical::characters;
use crate::wording::{counted, quoted};
use crate::{Diagnostic, Key, Kind, Span};

/// The longest phrase, in bytes.
pub(crate) const MAX_PHRASE: usize = 2000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Cut {
    pub body: Option<bool>,
    pub from: Option<String>,
    pub to: Option<String>,
}

impl Cut {
    #[inline]
    pub fn apply<'a>(&self, mut key: Key<'a>) -> Result<Key<'a>, Diagnostic> {
        if key.text.len() > Key::MAX_LEN {
            return Err(Diagnostic::error(Kind::TooLarge, "the key is larger than 4 GiB"));
        }
        if self.body == Some(true) {
            key = key.body();
        }
        if let Some(phrase) = &self.from {
            key.scope.start = only_place(key, "from", phrase)?.start;
        }
        if let Some(phrase) = &self.to {
            key.scope.end = only_place(key, "to", phrase)?.end;
        }
        Ok(key)
    }
}

/// Where `phrase` stands in the key, however it is wrapped and whichever way its quotes, dashes
/// and accents are spelt. It never starts or ends inside a word of a spaced script.
pub fn phrase_places<'a>(
    key: Key<'a>,
    phrase: &str,
    any_case: bool,
) -> impl Iterator<Item = Span> + use<'a> {
    let regex = RegexBuilder::new(&pattern(phrase)).case_insensitive(any_case).build();
    let regex = regex.ok().filter(|_| !phrase.trim().is_empty());
    let (text, mut from) = (key.as_str(), 0);
    let splits_word = move |at: usize| {
        // Scripts from Thai on, among them Chinese and Japanese, may not space their words.
        let spaced = |c: char| Classes::ALNUM.has(c) && c < '\u{e00}';
        text[..at].ends_with(spaced)
            && text[at..].starts_with(|c| spaced(c) || Classes::MARK.has(c))
    };
    std::iter::from_fn(move || {
        let found = regex.as_ref()?.find_at(text, from)?;
        from = text.ceil_char_boundary(found.start() + 1);
        Some(Span::new(found.start(), found.end()))
    })
    .filter(move |span| !splits_word(span.start) && !splits_word(span.end))
    .map(move |span| span.moved(key.scope.start))
}

fn pattern(phrase: &str) -> String {
    let character = |(_, c): (Span, &str)| match c {
        "'" | "’" | "‘" => "['’‘ʼ]".to_owned(),
        "\"" | "“" | "”" => "[\"“”]".to_owned(),
        "—" | "–" => "(?:[—–]|--)".to_owned(),
        "-" | "‐" | "‑" => "[-‐‑]".to_owned(),
        _ if c.is_ascii() => regex::escape(c),
        _ => {
            let forms = [c.to_owned(), c.nfc().collect(), c.nfd().collect()];
            format!("(?:{})", forms.map(|form| regex::escape(&form)).join("|"))
        }
    };
    let word = |word| characters(word).map(character).collect::<String>();
    phrase.replace("--", "—").split_whitespace().map(word).collect::<Vec<_>>().join(r"\s+")
}

fn only_place(key: Key<'_>, setting: &str, phrase: &str) -> Result<Span, Diagnostic> {
    let mut found = phrase_places(key, phrase, false);
    let subject = format!("the `{setting}` phrase {}", quoted(phrase));
    match (found.next(), found.next()) {
        (Some(only), None) => Ok(only),
        (Some(first), Some(second)) => {
            let times = match 2 + found.take(98).count() {
                100 => "100 times or more".to_owned(),
                2 => "twice".to_owned(),
                times => counted(times, "time"),
            };
            Err(Diagnostic::error(Kind::PhraseRepeated, format!("{subject} is in the key {times}"))
                .label(key.origin, first, "once here")
                .label(key.origin, second, "and again here")
                .help("add words to the phrase until it is in one place only"))
        }
        (None, _) => {
            let part = if key.scope.start > 0 { "the counted part of the key" } else { "the key" };
            let error =
                Diagnostic::error(Kind::PhraseNotFound, format!("{subject} is not in {part}"));
            Err(match phrase_places(key, phrase, true).next() {
                Some(near) => error
                    .label(key.origin, near, "this differs only in case")
                    .help("copy the phrase with the key's capitals"),
                None => error.help("wrapping does not matter, but spelling and punctuation do"),
            })
        }
    }
}
