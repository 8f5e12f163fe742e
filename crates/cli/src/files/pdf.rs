//! The text of a PDF, page by page.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use ottendorf_parse::wording::counted;
use ottendorf_parse::{Diagnostic, Kind, Marks, PageMark};
use pdf_extract::{Document, PlainTextOutput, output_doc_page};
use unicode_normalization::UnicodeNormalization;

use super::{Text, damaged};

thread_local!(static GUARDED: Cell<bool> = const { Cell::new(false) });

/// Runs a step of pdf-extract, which panics on some files rather than return an error.
fn guarded<T, E: ToString>(step: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |about| {
            if !GUARDED.get() {
                usual(about)
            }
        }));
    });
    GUARDED.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(step));
    GUARDED.set(false);
    result
        .map_err(|_| "it uses a font or a feature that cannot be read".to_owned())?
        .map_err(|error| error.to_string())
}

pub(super) fn read(name: &str, bytes: &[u8]) -> Result<Text<'static>, Diagnostic> {
    let no_text = |why: &str, help: &str| {
        Diagnostic::error(Kind::NoText, format!("`{name}` {why}")).help(help)
    };
    let mut document =
        guarded(|| Document::load_mem(bytes)).map_err(|why| damaged(name, "PDF", why))?;
    if document.is_encrypted() && guarded(|| document.decrypt("")).is_err() {
        return Err(no_text(
            "is encrypted",
            "open it with its password and save a copy without one",
        ));
    }
    let (mut text, mut marks, mut blank) = (String::new(), Marks::default(), 0);
    for number in document.get_pages().into_keys() {
        let mut page = String::new();
        guarded(|| output_doc_page(&document, &mut PlainTextOutput::new(&mut page), number))
            .map_err(|why| damaged(name, "PDF", format!("page {number}: {why}")))?;
        marks.pages.push(PageMark { offset: text.len(), number: Some(number) });
        blank += usize::from(page.trim().is_empty());
        for line in page.trim().lines() {
            // Ligatures and stretched spaces are the typesetter's; a reader counts letters and one space.
            line.split_whitespace().collect::<Vec<_>>().join(" ").chars().for_each(|c| {
                if ('ﬀ'..='ﬆ').contains(&c) { text.extend(c.nfkc()) } else { text.push(c) }
            });
            text.push('\n');
        }
    }
    match marks.pages.len() {
        0 => Err(damaged(name, "PDF", "it has no pages")),
        pages if blank == pages => {
            Err(no_text("has no text, so it is probably a scan", "run OCR on it first"))
        }
        pages => {
            let message = format!(
                "{} of the {pages} in `{name}` have no text, and may be scans",
                counted(blank, "page")
            );
            let remark = (blank > 1 && 4 * blank > pages)
                .then(|| Diagnostic::warning(Kind::NoText, message));
            Ok(Text { text: text.into(), marks, remark })
        }
    }
}
