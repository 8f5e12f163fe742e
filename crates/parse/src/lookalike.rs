//! Characters that pass for others, and their names.

use unicode_normalization::UnicodeNormalization;

use crate::class::is_invisible;
use crate::{Diagnostic, Kind, Span};

/// The digit that `c` is easily taken for.
pub(crate) fn digit_for(c: char) -> Option<char> {
    match c {
        'O' | 'o' | 'О' | 'о' | 'Ο' | 'ο' => Some('0'),
        'l' | 'I' | 'І' | 'Ι' => Some('1'),
        '０'..='９' | '𝟎'..='𝟿' => c.nfkc().next(),
        _ => None,
    }
}

/// Whether `c` passes for a digit or cannot be seen.
pub(crate) fn is_disguised(c: char) -> bool {
    digit_for(c).is_some() || is_invisible(c)
}

/// `text` with its look-alikes as digits, and without its invisible characters.
pub(crate) fn undisguised(text: &str) -> String {
    text.chars().filter(|&c| !is_invisible(c)).map(|c| digit_for(c).unwrap_or(c)).collect()
}

/// The error for a disguised character at byte `at`.
pub(crate) fn look_alike(c: char, at: usize) -> Diagnostic {
    let (message, label) = match digit_for(c) {
        Some(digit) => {
            (format!("expected a digit, found {}", describe(c)), format!("this is not a `{digit}`"))
        }
        None => (
            format!("{} hides among the codes", describe(c)),
            "invisible in most editors".to_owned(),
        ),
    };
    Diagnostic::error(Kind::LookAlike, message).at(Span::sized(at, c.len_utf8()), label)
}

/// The error for an invisible character or an unusual space where plain white space may stand.
pub(crate) fn odd_space(c: char, span: Span) -> Diagnostic {
    if is_invisible(c) {
        return look_alike(c, span.start).help("delete it").fix(span, "");
    }
    Diagnostic::error(Kind::LookAlike, format!("expected a space, found {}", describe(c)))
        .at(span, "this only looks like one")
        .help("type a plain space")
        .fix(span, " ")
}

/// The character at byte `at`, as a place to mark and as the object of "found".
pub(crate) fn found_at(text: &str, at: usize) -> (Span, String) {
    match text[at..].chars().next() {
        None => (Span::at(at), "the end of the input".to_owned()),
        Some(c @ ('\n' | '\r')) => (Span::at(at), describe(c)),
        Some(c) => (Span::sized(at, c.len_utf8()), describe(c)),
    }
}

/// A character in words that tell it from its look-alikes.
pub fn describe(c: char) -> String {
    let code = format!("U+{:04X}", u32::from(c));
    let name = match c {
        ' ' => return "a space".to_owned(),
        '\t' => return "a tab".to_owned(),
        '\n' | '\r' => return "the end of the line".to_owned(),
        'a'..='z' | 'A'..='Z' => return format!("the letter `{c}`"),
        '!'..='~' => return format!("`{c}`"),
        '０'..='９' => return format!("the full-width digit `{c}` ({code})"),
        'О' | 'о' | 'І' => return format!("the Cyrillic letter `{c}` ({code})"),
        'Ο' | 'ο' | 'Ι' => return format!("the Greek letter `{c}` ({code})"),
        '\u{a0}' | '\u{202f}' | '\u{2007}' => "a no-break space",
        '\u{3000}' => "a full-width space",
        '\u{200b}' => "a zero-width space",
        '\u{200c}' | '\u{200d}' | '\u{2060}' => "a zero-width joining mark",
        '\u{feff}' => "a byte order mark",
        '\u{ad}' => "a soft hyphen",
        _ if is_invisible(c) => "a direction mark",
        _ if c.is_control() => "a control character",
        _ if c.is_whitespace() => "a typographic space",
        _ => return format!("`{c}` ({code})"),
    };
    format!("{name} ({code})")
}
