//! Keeping the user's text from acting on a terminal, and cutting it to size.

use ottendorf_parse::wording::is_invisible;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The most marks on one letter that a cut passes over.
const MARKS: usize = 4;

fn push_shown(c: char, out: &mut String) {
    match c {
        '\0'..='\x1f' => out.extend(char::from_u32(0x2400 + u32::from(c))),
        '\x7f' => out.push('␡'),
        '\u{a0}' => out.push('⍽'),
        _ if c.is_control() || is_invisible(c) || matches!(c, '\u{2028}' | '\u{2029}') => {
            *out += &format!("<U+{:04X}>", u32::from(c))
        }
        _ => out.push(c),
    }
}

/// `text` on one line, with a visible stand-in for each control or invisible character.
pub(crate) fn clean(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    text.chars().for_each(|c| push_shown(c, &mut out));
    out
}

/// Whether `c` would act on a terminal, other than as a line ending or a tab.
fn acts(c: char) -> bool {
    (c.is_control() && !"\n\t".contains(c))
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// JSON text with escapes for the characters that serde leaves to act on a terminal.
pub(crate) fn harmless_json(json: &str) -> String {
    let mut out = String::with_capacity(json.len());
    json.chars().for_each(|c| {
        if acts(c) { out += &format!("\\u{:04x}", u32::from(c)) } else { out.push(c) }
    });
    out
}

/// `text` with stand-ins only for what would act on a terminal. Lines and tabs are kept.
pub(crate) fn harmless(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.replace("\r\n", "\n").chars() {
        if acts(c) { push_shown(c, &mut out) } else { out.push(c) }
    }
    out
}

/// The terminal columns that cleaned text takes.
pub(crate) fn width(text: &str) -> usize {
    text.width()
}

/// The bytes of `chars` that fit in `columns`.
fn fitting(chars: impl Iterator<Item = char>, columns: usize) -> usize {
    let mut used = 0;
    let fits = |c: &char| {
        used += if is_invisible(*c) { 8 } else { c.width().unwrap_or(1) };
        used <= columns
    };
    chars.take(columns * MARKS).take_while(fits).map(char::len_utf8).sum()
}

/// The start of `text`, cleaned, with `…` if it does not all fit in `columns`.
pub(crate) fn head(text: &str, columns: usize) -> String {
    let end = fitting(text.chars(), columns);
    clean(&text[..end]) + if end < text.len() { "…" } else { "" }
}

/// The end of `text`, likewise.
pub(crate) fn tail(text: &str, columns: usize) -> String {
    let start = text.len() - fitting(text.chars().rev(), columns);
    format!("{}{}", if start > 0 { "…" } else { "" }, clean(&text[start..]))
}
