//! Ways of showing results: tables and excerpts for a terminal, a web page, a letter grid.

mod grid;
mod hits;
mod page;
mod progress;
mod trace;

use ottendorf_parse::{Span, one_line};

use crate::report::{head, tail, width};
pub(crate) use grid::Picture;
pub(crate) use hits::Hits;
pub(crate) use page::page;
pub(crate) use progress::Progress;
pub(crate) use trace::Trace;

/// The columns of context on each side of a place.
const CONTEXT: usize = 24;

/// Rows in aligned columns. Those in `right` are aligned to the right; the last is not padded.
pub(crate) fn table<const N: usize>(rows: &[[String; N]], right: &[usize]) -> String {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| width(&row[column])).max().unwrap_or(0));
    let mut out = String::new();
    for row in rows {
        for (column, cell) in row.iter().enumerate() {
            let padding = " ".repeat(widths[column] - width(cell));
            out.extend(if right.contains(&column) {
                [&padding, cell, "  "]
            } else {
                [cell, &padding, "  "]
            });
        }
        out.truncate(out.trim_end_matches(' ').len());
        out.push('\n');
    }
    out
}

/// The start of a unit, on one line.
pub(crate) fn preview(text: &str, columns: usize) -> String {
    match text {
        " " => "(space)".to_owned(),
        "\n" | "\r\n" | "\r" => "(line break)".to_owned(),
        _ => head(&one_line(&text[..text.ceil_char_boundary(columns.saturating_mul(16))]), columns),
    }
}

/// A place in brackets, with the text around it.
pub(crate) fn context(text: &str, place: Span, color: bool) -> String {
    let before = one_line(
        &text[text.floor_char_boundary(place.start.saturating_sub(CONTEXT * 16))..place.start],
    );
    let around =
        |text: &str| head(&one_line(&text[..text.ceil_char_boundary(CONTEXT * 16)]), CONTEXT);
    let (on, off) = if color { ("\x1b[1;33m", "\x1b[0m") } else { ("", "") };
    format!(
        "{}{on}[{}]{off}{}",
        tail(&before, CONTEXT),
        around(place.of(text)),
        around(
            text[place.end..text.ceil_char_boundary(place.end + CONTEXT * 16)]
                .trim_end_matches(['\n', '\r'])
        )
    )
}

/// `text` as the content of an HTML or SVG element or attribute.
fn escaped(text: &str) -> String {
    let escaped = crate::report::harmless(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    escaped.replace('"', "&quot;").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
