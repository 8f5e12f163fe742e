//! The text between pasted codes: punctuation to ignore, spaces, and text to pass through.

use super::Slash;
use super::enumeration::list_number;
use crate::class::is_invisible;
use crate::notation::{Sink, Token, is_separator};
use crate::{Span, line_spans};

/// How many gaps are looked at to learn what separates codes.
const SAMPLE: usize = 1000;

pub(super) struct Gaps<'a> {
    slash: Slash,
    /// Whether lines start with the numbers of a list.
    numbered: bool,
    text: &'a str,
    /// The punctuation that stands in at least half of the gaps.
    usual: Vec<char>,
    /// The separator inside codes.
    inner: Option<char>,
    /// The first text passed through, and how many pieces there were.
    pub passed: Option<(Span, usize)>,
}

fn is_unseen(c: char) -> bool {
    c.is_whitespace() || is_invisible(c)
}

impl<'a> Gaps<'a> {
    pub fn new(
        slash: Slash,
        numbered: bool,
        text: &'a str,
        codes: impl Iterator<Item = Span>,
    ) -> Self {
        let codes: Vec<Span> = codes.take(SAMPLE).collect();
        let gaps: Vec<&str> =
            codes.windows(2).map(|pair| &text[pair[0].end..pair[1].start]).collect();
        let is_usual = |&c: &char| {
            let having = gaps
                .iter()
                .filter(|gap| gap.contains(c) && !gap.contains(char::is_alphanumeric))
                .count();
            // `a / b` is two words; only a slash that is never spaced is mere punctuation.
            let tight = c != '/'
                || (gaps.len() > 1
                    && gaps.iter().all(|gap| *gap == "/" || gap.contains(['\n', ' ']))
                    && 2 * gaps.iter().filter(|gap| **gap == "/").count() > gaps.len());
            tight && 2 * having > gaps.len()
        };
        Self {
            slash,
            numbered,
            text,
            usual: ".:-–—/,;·|{}<>\"'“”‘’«»*•，；、".chars().filter(is_usual).collect(),
            inner: codes.iter().find_map(|code| code.of(text).chars().find(|&c| is_separator(c))),
            passed: None,
        }
    }

    fn is_punctuation(&self, c: char) -> bool {
        "()[]".contains(c) || self.usual.contains(&c) || is_unseen(c)
    }

    /// Reads one gap, which follows a code unless it opens the message.
    #[inline]
    pub fn read(&mut self, gap: Span, after_code: bool, sink: &mut dyn Sink) {
        if !matches!(gap.of(self.text), "" | " " | "\n") {
            self.read_any(gap, after_code, sink);
        }
    }

    fn read_any(&mut self, gap: Span, after_code: bool, sink: &mut dyn Sink) {
        let mut text = gap.of(self.text);
        // A separator that hangs on a code belongs to it (`1.2, `), unless a word follows (`.onion`).
        let loose = |c: char| is_separator(c) && c != '/';
        let hanging = text.trim_start_matches(|c| loose(c) || ")]".contains(c));
        if after_code && !hanging.starts_with(char::is_alphanumeric) {
            text = hanging;
        }
        let leading = text.trim_end_matches(loose);
        if leading.ends_with(char::is_whitespace)
            && self.text[gap.end..].starts_with(char::is_alphanumeric)
        {
            text = leading;
        }
        for line in line_spans(self.text, Span::locate(self.text, text)) {
            let line = self.without_margin(line);
            let mut start = line.start;
            for (at, _) in line
                .of(self.text)
                .match_indices('/')
                .filter(|_| self.slash != Slash::Text)
                .collect::<Vec<_>>()
            {
                let slash = Span::sized(line.start + at, 1);
                let (before, after) =
                    (&self.text[line.start..slash.start], &self.text[slash.end..line.end]);
                let apart = |c: Option<char>| c.is_none_or(|c| self.is_punctuation(c) && c != '/');
                let tight = before.is_empty() && after.is_empty() && gap.len() == 1;
                if apart(before.chars().next_back()) && apart(after.chars().next()) {
                    self.pass(Span::new(start, slash.start), sink);
                    if self.slash == Slash::Space && !(tight && self.usual.contains(&'/')) {
                        sink.token(Token::Space(slash));
                    }
                    start = slash.end;
                }
            }
            self.pass(Span::new(start, line.end), sink);
        }
    }

    /// Part of a line, without the quote marks of a mail or the number of a list that open it.
    fn without_margin(&self, part: Span) -> Span {
        if part.start > 0 && !self.text[..part.start].ends_with(['\n', '\r']) {
            return part;
        }
        let rest = part.of(self.text).trim_start_matches(['>', ' ']);
        let listed = list_number(rest).ok().filter(|_| self.numbered);
        Span::locate(self.text, listed.map_or(rest, |(rest, _)| rest))
    }

    fn pass(&mut self, span: Span, sink: &mut dyn Sink) {
        let whole = span.of(self.text);
        let kept_dot = whole.starts_with('.') && whole[1..].starts_with(char::is_alphabetic);
        let text = whole.trim_end_matches(|c| self.is_punctuation(c));
        let text =
            if kept_dot { text } else { text.trim_start_matches(|c| self.is_punctuation(c)) };
        // A spreadsheet writes an empty row as its separators alone.
        let empty_row =
            text.chars().all(|c| self.inner.is_some_and(|inner| c == inner && ",;".contains(c)));
        if !empty_row {
            let span = Span::locate(self.text, text);
            sink.token(Token::Text(span));
            self.passed = Some(self.passed.map_or((span, 1), |(first, count)| (first, count + 1)));
        }
    }
}
