//! The ways of counting one level that a search tries, and where it tries starting.

use ottendorf_parse::{Definition, Format, Key, Level, Span, phrase_places};

/// Settings that a reading adds to those the user gave.
pub type Settings = Vec<(&'static str, String)>;

type Choice = (&'static [(&'static str, &'static str)], f32);

/// One choice, with how much rarer it is than the default, in nats.
pub(super) struct Variant<T> {
    pub settings: Settings,
    pub rarity: f32,
    pub value: T,
}

pub(super) fn apply(definition: &Definition, settings: &Settings) -> Definition {
    settings
        .iter()
        .fold(definition.clone(), |definition, (name, value)| definition.set(name, value))
}

/// The variants of the last of these levels, under the rules that `definition` leaves open.
pub(super) fn levels(definition: &Definition, address: &[String]) -> Vec<Variant<Level>> {
    const SPLIT: [(&str, &str); 2] = [("hyphens", "split"), ("apostrophes", "split")];
    let in_word = address.iter().any(|name| name == "word");
    let choices: &[Choice] = match address[address.len() - 1].as_str() {
        "word" => {
            &[(&[SPLIT[0]], 1.0), (&[SPLIT[1]], 1.5), (&SPLIT, 1.6), (&[("words", "spaced")], 1.1)]
        }
        "char" if in_word => &[(&[("chars", "all")], 1.0), (&[("chars", "letters")], 2.0)],
        "char" => &[
            (&[("chars", "visible")], 0.7),
            (&[("chars", "letters")], 0.8),
            (&[("chars", "alnum")], 1.0),
        ],
        "initial" if !in_word => &[(&[("chars", "letters")], 0.5)],
        "line" => &[(&[("blank-lines", "skip")], 0.7)],
        "sentence" => &[(&[("sentences", "every")], 1.0), (&[("sentences", "two-spaces")], 2.0)],
        "chapter" => &[(&[("titles", "count")], 1.0)],
        _ => &[],
    };
    // Saying how hyphens count says that words are not merely spaced.
    let is_given = |name: &str| {
        definition.get(name).is_some()
            || (name == "words" && SPLIT.iter().any(|(name, _)| definition.get(name).is_some()))
    };
    let open =
        choices.iter().filter(|(settings, _)| !settings.iter().any(|(name, _)| is_given(name)));
    let variant = |&(settings, rarity): &Choice| {
        let settings: Settings =
            settings.iter().map(|&(name, value)| (name, value.to_owned())).collect();
        Some(Variant {
            value: apply(definition, &settings).level_of(address).ok()?,
            settings,
            rarity,
        })
    };
    [&(&[][..], 0.0)].into_iter().chain(open).filter_map(variant).collect()
}

/// A phrase that cuts the key at `offset`, if the text there is not repeated elsewhere.
pub(super) fn phrase_at(key: Key<'_>, offset: usize) -> Option<String> {
    let text = &key.text[offset..key.text.floor_char_boundary(key.scope.end.min(offset + 400))];
    let words: Vec<&str> = text.split_whitespace().collect();
    [4, 8, 16, 32].into_iter().map(|count| words[..count.min(words.len())].join(" ")).find(
        |phrase| {
            let mut places = phrase_places(key, phrase, false);
            !phrase.contains(char::is_control)
                && places.next().is_some_and(|place| place.start == offset)
                && places.next().is_none()
        },
    )
}

/// The likely starts in a key that has been cut as the user asked: where it stands, after a
/// Gutenberg header, at the first chapter and at the first long paragraph.
pub(super) fn starts<'a>(definition: &Definition, key: Key<'a>) -> Vec<Variant<Key<'a>>> {
    let mut starts = vec![Variant { settings: Settings::new(), rarity: 0.0, value: key }];
    if definition.get("from").is_some() {
        return starts;
    }
    let has_header = definition.get("body").is_none() && key.gutenberg_header().is_some();
    let body = has_header.then(|| key.body());
    starts.extend(body.map(|value| Variant {
        settings: vec![("body", "true".to_owned())],
        rarity: 0.3,
        value,
    }));
    let first = |name: &str, least: usize| {
        let format = Format::named(name).ok()?;
        let unit = format.levels[0].units(body.unwrap_or(key)).find(|unit| unit.len() >= least)?;
        Some(unit.trimmed(key.text).start)
    };
    for offset in [first("chapter", 1), first("paragraph", 300)].into_iter().flatten() {
        if starts.iter().all(|start| start.value.scope.trimmed(key.text).start != offset)
            && let Some(phrase) = phrase_at(key, offset)
        {
            starts.push(Variant {
                settings: vec![("from", phrase)],
                rarity: 1.0,
                value: key.within(Span::new(offset, key.scope.end)),
            });
        }
    }
    starts
}
