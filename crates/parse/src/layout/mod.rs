//! Layouts: where the counts, the key and the codes of each case stand in an input.

mod doubt;
mod part;
mod write;

use smallvec::SmallVec;

use crate::lexical::{is_blank, line_text};
use crate::limits::spacing;
use crate::wording::quoted;
use crate::{Diagnostic, Format, Kind, Report, Span, line_spans};

/// How many of something a layout reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Amount {
    Fixed(usize),
    /// The value of the count with this index.
    Count(usize),
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Key,
    Codes,
    Skip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Lines,
    Words,
    Codes,
    /// Lines that are each a message of their own.
    Messages,
}

#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub role: Role,
    pub unit: Unit,
    pub amount: Amount,
    /// The line or word that closes the block.
    pub until: Option<String>,
    /// What an exact input has between words.
    pub between: String,
}

#[derive(Clone, Debug)]
pub(crate) enum Part {
    /// Counts on one line, by index.
    Counts(Vec<usize>),
    Block(Block),
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// The names of the counts.
    pub counts: Vec<String>,
    pub header: Vec<Part>,
    pub case: Vec<Part>,
    pub cases: Amount,
    pub end: Option<String>,
    /// Whether the key and the codes may share one line, with a space between them.
    pub one_line: bool,
}

impl Layout {
    pub fn block(&self, role: Role) -> Option<&Block> {
        self.header.iter().chain(&self.case).find_map(|part| match part {
            Part::Block(block) if block.role == role => Some(block),
            _ => None,
        })
    }

    pub fn repeats(&self) -> bool {
        self.cases != Amount::Fixed(1)
    }

    /// Whether an input holds several messages, each on one line.
    pub fn has_message_lines(&self) -> bool {
        self.block(Role::Codes).is_some_and(|codes| {
            codes.unit == Unit::Messages
                || (self.repeats() && (codes.unit, codes.amount) == (Unit::Lines, Amount::Fixed(1)))
        })
    }
}

/// How to read an input.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    /// The key comes from elsewhere, so the input holds only messages.
    pub without_key: bool,
    /// Messages are plain text to encode, not codes.
    pub plain: bool,
    /// Weigh each count against what follows it, rather than trust it. This is for a second
    /// reading, once the first has found errors.
    pub doubt: bool,
    /// Warn of every departure from the format's exact layout and limits.
    pub check: bool,
}

/// One message of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    /// Its key, if that is in the input.
    pub key: Option<Span>,
    /// Its codes.
    pub codes: Span,
}

/// A count as it stands in the input.
#[derive(Clone, Copy, Debug, Default)]
struct Count {
    value: Option<usize>,
    span: Span,
}

/// What has been read so far. Doubting a count tries several of these side by side.
#[derive(Clone, Debug, Default)]
struct Progress {
    /// The end of the last thing read.
    at: usize,
    counts: SmallVec<[Count; 4]>,
    key: Option<Span>,
    codes: Option<Span>,
    /// How implausible this reading is.
    penalty: usize,
    /// Whether an error has been found, so that what follows from it is not reported.
    failed: bool,
    found: Vec<Diagnostic>,
}

impl Progress {
    fn fail(&mut self, error: Diagnostic) {
        if !std::mem::replace(&mut self.failed, true) {
            self.found.push(error);
        }
    }
}

/// The parser of one input's parts.
#[derive(Clone, Copy)]
struct Reader<'a> {
    format: &'a Format,
    layout: &'a Layout,
    text: &'a str,
    reading: Reading,
}

/// The messages of an input, one at a time.
pub struct Cases<'a> {
    format: &'a Format,
    text: &'a str,
    reading: Reading,
    /// `None` once the layout has been read to its end, or if there is none.
    reader: Option<Reader<'a>>,
    progress: Progress,
    /// Codes that have been found and not yet handed out.
    pending: Option<Span>,
    by_line: bool,
    begun: usize,
    doubted: usize,
}

impl<'a> Cases<'a> {
    /// Starts on `text`.
    pub fn new(format: &'a Format, text: &'a str, reading: Reading) -> Self {
        let layout = format.layout.as_ref();
        let reader = layout.filter(|_| !reading.without_key).map(|layout| Reader {
            format,
            layout,
            text,
            reading,
        });
        let by_line = match reader {
            Some(reader) => {
                reader.layout.block(Role::Codes).is_some_and(|codes| codes.unit == Unit::Messages)
            }
            None => layout.is_some_and(Layout::has_message_lines),
        };
        // Blank lines at the end are no part of a message, though spaces on its last line are.
        let filled = text.trim_end().len();
        let whole =
            Span::new(0, filled + line_text(&text[filled..]).map_or(0, |(_, spaces)| spaces.len()));
        let counts =
            smallvec::smallvec![Count::default(); layout.map_or(0, |layout| layout.counts.len())];
        let (progress, pending) =
            (Progress { counts, ..Progress::default() }, reader.is_none().then_some(whole));
        Self { format, text, reading, reader, progress, pending, by_line, begun: 0, doubted: 0 }
    }

    /// The next message. Mistakes in the layout go to `report`.
    #[inline]
    pub fn next(&mut self, report: &mut Report) -> Option<Case> {
        loop {
            if let Some(codes) = self.next_pending() {
                if self.reading.check {
                    self.format.limits.check_codes(self.text, codes, report);
                }
                return Some(Case { key: self.progress.key, codes });
            }
            let reader = self.reader?;
            self.read_case(reader);
            if !self.progress.found.is_empty() {
                report.extend(self.progress.found.drain(..));
            }
        }
    }

    #[inline]
    fn next_pending(&mut self) -> Option<Span> {
        let mut codes = self.pending.take()?;
        if self.by_line {
            let line = line_spans(self.text, codes).find(|line| !is_blank(line.of(self.text)))?;
            self.pending = Some(Span::new(line.end, codes.end));
            codes = line;
        }
        Some(if self.reading.plain { codes } else { codes.trimmed(self.text) })
    }

    #[inline]
    fn read_case(&mut self, mut reader: Reader<'a>) {
        let (layout, progress) = (reader.layout, &mut self.progress);
        if self.begun == 0 {
            if let Some((key, codes)) = reader.one_line() {
                (progress.key, self.pending, self.reader) = (Some(key), Some(codes), None);
                return reader.check_one_line(progress, key, codes);
            }
            reader.parts(progress, &layout.header);
        }
        let stuck = progress.failed && progress.codes.is_none_or(Span::is_empty);
        let enough = matches!(layout.cases, Amount::Fixed(cases) if self.begun >= cases);
        let ended = (self.begun > 0 || layout.repeats()) && reader.is_at_end(progress.at);
        if stuck
            || enough
            || (ended && (self.begun > 0 || progress.at > 0 || !is_blank(reader.text)))
        {
            self.reader = None;
            if !stuck {
                reader.finish(progress, self.begun);
            }
            return;
        }
        let start = progress.at;
        (progress.codes, progress.failed, progress.penalty) = (None, false, 0);
        reader.reading.doubt &= self.doubted < doubt::MOST_DOUBTED;
        if reader.reading.doubt {
            self.doubted += usize::from(reader.read_doubting(progress));
        } else {
            reader.parts(progress, &layout.case);
        }
        self.begun += 1;
        self.pending = progress.codes.filter(|codes| !(progress.failed && codes.is_empty()));
        self.reader = self.reader.filter(|_| progress.at > start);
    }
}

impl Reader<'_> {
    /// The end marker, if it is the next thing after `at`.
    #[inline]
    fn end_marker(&self, at: usize) -> Option<Span> {
        let marker = self.layout.end.as_deref()?;
        let start = self.text[at..].trim_start();
        let rest = marker.split_ascii_whitespace().try_fold(start, |rest, word| {
            rest.trim_start()
                .strip_prefix(word)
                .filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))
        })?;
        let by_words = matches!(self.layout.case.first(), Some(Part::Counts(_)));
        let whole_line = by_words || line_text(rest).is_ok_and(|(_, after)| is_blank(after));
        whole_line.then(|| Span::new(self.text.len() - start.len(), self.text.len() - rest.len()))
    }

    #[inline]
    fn is_at_end(&self, at: usize) -> bool {
        // Editors under DOS closed a file with Ctrl-Z.
        self.text[at..].chars().all(|c| c.is_whitespace() || c == '\x1a')
            || self.end_marker(at).is_some()
    }

    /// The key and the codes of an input that has both on its only line.
    fn one_line(&self) -> Option<(Span, Span)> {
        let (rest, line) =
            line_text(self.text).ok().filter(|_| self.layout.one_line && !self.reading.plain)?;
        let (key, codes) = line.trim_end().rsplit_once(' ').filter(|_| is_blank(rest))?;
        self.looks_like_code(codes)
            .then(|| (Span::locate(self.text, key), Span::locate(self.text, codes)))
    }

    fn check_one_line(&self, progress: &mut Progress, key: Span, codes: Span) {
        self.check_key(progress, key);
        self.check_gap(progress, Span::new(key.end, codes.start), "\n", "before the codes");
    }

    #[inline]
    fn check_key(&self, progress: &mut Progress, key: Span) {
        if self.reading.check && !progress.failed {
            progress
                .found
                .extend(self.format.limits.check_key(crate::Key::in_input(self.text, key)));
        }
    }

    #[inline]
    fn is_exact(&self) -> bool {
        self.reading.check && self.format.limits.exact
    }

    #[inline]
    fn check_gap(&self, progress: &mut Progress, gap: Span, expected: &str, place: &str) {
        if self.is_exact() && !progress.failed {
            progress.found.extend(spacing(
                self.text,
                gap,
                if gap.start == 0 { "" } else { expected },
                place,
            ));
        }
    }

    /// Reads what follows the last of `cases` cases.
    fn finish(&self, progress: &mut Progress, cases: usize) {
        let marker = self.end_marker(progress.at);
        match self.layout.cases {
            Amount::Count(count)
                if progress.counts[count].value.is_some_and(|value| value != cases) =>
            {
                let error = self.wrong_count(progress, count, cases, "case", Span::at(progress.at));
                progress.found.push(error);
            }
            Amount::Fixed(wanted) if cases < wanted => {
                let message = format!("the input ends after {cases} of its {wanted} cases");
                progress.found.push(
                    Diagnostic::error(Kind::MissingPart, message)
                        .at(Span::at(progress.at), "expected another case"),
                );
            }
            _ => {}
        }
        if let Some(marker) = marker {
            self.check_gap(
                progress,
                Span::new(progress.at, marker.start),
                "\n",
                "before the end marker",
            );
            progress.at = marker.end;
        }
        let rest =
            Span::new(progress.at, self.text.trim_end_matches('\x1a').len().max(progress.at));
        let extra = line_spans(self.text, rest.trimmed(self.text)).next();
        match (extra, &self.layout.end) {
            (Some(extra), Some(end)) if marker.is_some() => progress.found.push(
                Diagnostic::warning(
                    Kind::TrailingInput,
                    format!("nothing after the closing {} is read", quoted(end)),
                )
                .at(extra, "ignored from here on"),
            ),
            (Some(extra), _) => progress.fail(
                Diagnostic::error(Kind::TrailingInput, "the input goes on after its last part")
                    .at(extra, "expected the end of the input")
                    .help("if a long line has been wrapped, join it up again"),
            ),
            (None, Some(end)) if marker.is_none() && self.is_exact() => progress.found.push(
                Diagnostic::warning(
                    Kind::MissingEnd,
                    format!("the input does not end with {}", quoted(end)),
                )
                .at(Span::at(rest.start), "expected it on the next line")
                .help(format!("add a last line {}", quoted(end)))
                .fix(rest, format!("{0}{end}{0}", crate::limits::line_ending_of(self.text))),
            ),
            (None, _) if rest.is_empty() => {}
            (None, _) => self.check_gap(progress, rest, "\n", "at the end of the input"),
        }
    }
}
