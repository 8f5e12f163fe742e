//! The cases of an input, one after another, and its end.

use super::{Amount, Case, Count, Layout, Progress, ReadAs, Reader, Role, Unit, doubt};
use crate::lexical::{is_blank, line_text};
use crate::wording::quoted;
use crate::{Code, Diagnostic, Format, Kind, Report, Span, line_spans};

/// The messages of an input, one at a time.
pub struct Cases<'a> {
    format: &'a Format,
    text: &'a str,
    reading: ReadAs,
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
    pub fn new(format: &'a Format, text: &'a str, reading: ReadAs) -> Self {
        let layout = format.layout.as_ref();
        let reader = layout.filter(|_| !reading.without_key).map(|layout| Reader {
            format,
            layout,
            text,
            first_line_end: line_text(text).map_or(0, |(_, line)| line.len()),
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
                return Some(Case {
                    key: self.progress.key,
                    codes,
                    key_is_short: self.progress.key_is_short,
                });
            }
            let reader = self.reader?;
            self.read_case(reader);
            if !self.progress.found.diagnostics().is_empty() {
                report.append(std::mem::take(&mut self.progress.found));
            }
        }
    }

    /// Whether counts have cut across lines, as a wrong count can without causing an error.
    pub fn is_irregular(&self) -> bool {
        self.progress.irregular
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
        let stuck =
            progress.failed && !progress.miscounted && progress.codes.is_none_or(Span::is_empty);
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
        progress.miscounted = false;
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
    /// The key and the codes of an input that has both on its only line.
    fn one_line(&self) -> Option<(Span, Span)> {
        let (rest, line) =
            line_text(self.text).ok().filter(|_| self.layout.one_line && !self.reading.plain)?;
        let (key, codes) = line.trim_end().rsplit_once(' ').filter(|_| is_blank(rest))?;
        // With codes before the last space too, it is unclear where the key ends.
        let is_code =
            |word| matches!(self.format.step(word, &mut Code::default()), Some((_, true)));
        let more = key.rsplit_once(' ').is_some_and(|(_, word)| {
            word.bytes().all(|b| b.is_ascii_digit()) && is_code(word) && codes.len() == word.len()
        });
        (self.looks_like_code(codes) && !more)
            .then(|| (Span::locate(self.text, key), Span::locate(self.text, codes)))
    }

    fn check_one_line(&self, progress: &mut Progress, key: Span, codes: Span) {
        self.check_key(progress, key);
        self.check_gap(progress, Span::new(key.end, codes.start), "\n", "before the codes");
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
