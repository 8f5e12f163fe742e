//! The source that miette sees: a small cleaned window around each label.
//!
//! Given the real text, miette panics past column 65,535, prints huge lines whole, rescans the
//! text for each label, counts columns in bytes and lets control characters through.

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use ottendorf_parse::{Label, Origin, Span};

use super::{Place, Sources, clean, head, tail, width};

/// The most columns shown before a line's first label, and in all; a label gets at least [`UNDER`].
const BEFORE: usize = 36;
const UNDER: usize = 32;
const LINE: usize = 70;
/// No window reaches further than this many bytes from its label.
const REACH: usize = 1024;

/// Neighbouring lines of one file.
#[derive(Debug)]
struct Snippet {
    name: String,
    first_line: usize,
    /// Where its windows are in [`Snippets::text`].
    span: Span,
}

#[derive(Debug, Default)]
pub(super) struct Snippets {
    text: String,
    snippets: Vec<Snippet>,
    pub labels: Vec<LabeledSpan>,
    /// The real place of each label.
    places: Vec<Place>,
}

#[derive(Clone, Copy)]
struct Placed<'a> {
    label: &'a Label,
    place: Place,
    primary: bool,
}

impl Snippets {
    pub fn new(sources: &Sources<'_>, labels: &[Label], places: &[Option<Place>]) -> Self {
        let placed = labels.iter().zip(places).enumerate();
        let mut placed: Vec<Placed<'_>> = placed
            .filter_map(|(at, (label, place))| {
                Some(Placed { label, place: (*place)?, primary: at == 0 })
            })
            .collect();
        placed.sort_by_key(|one| (one.label.origin, one.label.span.start));
        let origin = |one: &Placed<'_>| -> Origin { one.label.origin };
        let one_window = |a: &Placed<'_>, b: &Placed<'_>| {
            a.place.line == b.place.line && b.place.column - a.place.column < UNDER
        };
        let mut groups: Vec<_> = placed
            .chunk_by(|a, b| {
                origin(a) == origin(b) && (a.place.line + 1 == b.place.line || one_window(a, b))
            })
            .collect();
        groups.sort_by_key(|group| !group.iter().any(|one| one.primary));
        let mut all = Self::default();
        for group in groups {
            let (source, start) = (sources.get(origin(&group[0])), all.text.len());
            group.chunk_by(one_window).for_each(|line| all.add_window(source.text, line));
            all.snippets.push(Snippet {
                name: clean(source.name),
                first_line: group[0].place.line,
                span: Span::new(start, all.text.len()),
            });
        }
        all
    }

    /// Adds the part of one line that holds these labels.
    fn add_window(&mut self, text: &str, labels: &[Placed<'_>]) {
        let line_from = |at: usize| {
            text[at..text.floor_char_boundary(at + REACH)]
                .split(['\n', '\r'])
                .next()
                .unwrap_or_default()
        };
        let (start, mut done) = (self.text.len(), labels[0].label.span.start);
        let before = &text[text.ceil_char_boundary(done.saturating_sub(REACH))..done];
        self.text += &tail(before.rsplit(['\n', '\r']).next().unwrap_or_default(), BEFORE);
        for one in labels {
            let from = one.label.span.start.max(done);
            self.text += &clean(&text[done..from]);
            let line = line_from(from);
            let marked = &line[..line.len().min(one.label.span.end.saturating_sub(from))];
            let (at, shown) = (
                self.text.len(),
                head(marked, UNDER.max(LINE.saturating_sub(width(&self.text[start..])))),
            );
            // A label at the end of a line needs something to stand under.
            self.text += if line.is_empty() { " " } else { &shown };
            let span = SourceSpan::from(at..self.text.len());
            let words = Some(clean(&one.label.text));
            self.labels.push(if one.primary {
                LabeledSpan::new_primary_with_span(words, span)
            } else {
                LabeledSpan::new_with_span(words, span)
            });
            self.places.push(one.place);
            done = from + marked.len();
        }
        let room = LINE.saturating_sub(width(&self.text[start..])).max(4);
        let rest = head(line_from(done), room);
        if !self.text.ends_with('…') {
            self.text += &rest;
        }
        self.text.push('\n');
    }
}

impl SourceCode for Snippets {
    /// miette asks with context for the lines to draw, and without for the place in the heading.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        context: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |snippet: &&Snippet| {
            snippet.span.start <= span.offset() && span.offset() + span.len() < snippet.span.end
        };
        let snippet = self.snippets.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        let own =
            self.labels.iter().position(|label| label.inner() == span).filter(|_| context == 0);
        let Place { line, column } =
            own.map_or(Place { line: snippet.first_line, column: 1 }, |at| self.places[at]);
        let (text, whole) =
            (snippet.span.of(&self.text), SourceSpan::from(snippet.span.start..snippet.span.end));
        Ok(Box::new(MietteSpanContents::new_named(
            snippet.name.clone(),
            text.as_bytes(),
            whole,
            line - 1,
            column - 1,
            text.lines().count(),
        )))
    }
}
