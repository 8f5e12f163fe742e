//! Small helpers that keep the wording of diagnostics alike.

pub use crate::class::is_invisible;
pub use crate::lookalike::describe;

/// A number with its noun: `1 word`, `2 words`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {}", if count == 1 { noun.to_owned() } else { plural(noun) })
}

/// The plural of a level's or a part's name.
pub fn plural(noun: &str) -> String {
    let hissing = ["s", "x", "ch", "sh"].iter().any(|end| noun.ends_with(end));
    format!("{noun}{}", if hissing { "es" } else { "s" })
}

/// The user's text between backticks, cut short when it is long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// A help line for a misspelt name: the nearest choice, or else all of them.
pub fn suggestion<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let choices: Vec<&str> = choices.into_iter().collect();
    match nearest(typed, &choices) {
        Some(choice) => format!("did you mean `{choice}`?"),
        None => format!("the choices are `{}`", choices.join("`, `")),
    }
}

/// The choice that `typed` is most likely a misspelling of.
pub(crate) fn nearest<'a>(typed: &str, choices: &[&'a str]) -> Option<&'a str> {
    let typed = typed.chars().take(64).collect::<String>().to_lowercase();
    let distance = |choice: &str| {
        let shortened = typed.len().min(choice.len()) > 3
            && (choice.starts_with(&typed) || typed.starts_with(choice));
        strsim::damerau_levenshtein(&typed, &choice.to_lowercase()).min(if shortened {
            1
        } else {
            99
        })
    };
    let best = choices.iter().copied().min_by_key(|choice| distance(choice))?;
    (distance(best) <= best.len().div_ceil(3)).then_some(best)
}
