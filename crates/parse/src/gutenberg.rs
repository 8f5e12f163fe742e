//! Project Gutenberg's header and footer.

use memchr::memmem;

use crate::lexical::{is_blank, line_spans};
use crate::{Key, Span};

/// The header ends within this many bytes of a file's start, and the footer starts within as many
/// of its end.
const REACH: usize = 64 * 1024;

const HEADER_ENDS: &[&str] =
    &["START OF THE PROJECT GUTENBERG", "START OF THIS PROJECT GUTENBERG", "END*THE SMALL PRINT"];
const FOOTER_STARTS: &[&str] = &[
    "END OF THE PROJECT GUTENBERG",
    "END OF THIS PROJECT GUTENBERG",
    "End of the Project Gutenberg",
    "End of this Project Gutenberg",
    "End of Project Gutenberg",
];

/// The first line of `part` that opens with one of these phrases, however its words are spaced.
fn marker(text: &str, part: Span, phrases: &[&str]) -> Option<Span> {
    let mentions = |word: &str| memmem::find(part.of(text).as_bytes(), word.as_bytes()).is_some();
    let opens = |line: &Span| {
        let line = line.of(text).trim_start_matches(['*', ' ', '\x0c']);
        phrases.iter().any(|phrase| {
            phrase
                .split(' ')
                .try_fold(line, |rest, word| rest.trim_start().strip_prefix(word))
                .is_some()
        })
    };
    (mentions("GUTENBERG") || mentions("Gutenberg")).then(|| line_spans(text, part).find(opens))?
}

impl Key<'_> {
    /// The line that ends Project Gutenberg's header, if the key has one.
    pub fn gutenberg_header(&self) -> Option<Span> {
        let end = self.text.floor_char_boundary(self.scope.end.min(self.scope.start + REACH));
        marker(self.text, Span::new(self.scope.start, end), HEADER_ENDS)
    }

    /// The key without Project Gutenberg's header and footer.
    #[must_use]
    pub fn body(self) -> Self {
        let Key { text, mut scope, .. } = self;
        if let Some(header) = self.gutenberg_header() {
            let later = || {
                line_spans(text, Span::new(header.start, scope.end))
                    .filter(|line| !is_blank(line.of(text)))
            };
            // A long title wraps the marker onto more lines.
            let wrapped = later()
                .take(3)
                .position(|line| line.of(text).trim_end().ends_with('*'))
                .unwrap_or(0);
            scope.start = later().nth(wrapped + 1).map_or(scope.end, |line| line.start);
        }
        let tail = text.ceil_char_boundary(scope.start.max(scope.end.saturating_sub(REACH)));
        if let Some(footer) = marker(text, Span::new(tail, scope.end), FOOTER_STARTS) {
            scope = Span::locate(text, text[scope.start..footer.start].trim_end());
        }
        self.within(scope)
    }
}
