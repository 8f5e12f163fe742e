//! The text of an HTML page, as a browser shows it.

use std::collections::HashMap;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

const HIDDEN: &[&str] = &["title", "script", "style", "template", "noscript", "svg", "rt", "rp"];
const PARAGRAPHS: &[&str] = &[
    "p",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "blockquote",
    "pre",
    "ul",
    "ol",
    "dl",
    "table",
    "hr",
    "section",
    "article",
    "header",
    "footer",
    "nav",
    "aside",
    "figure",
    "address",
    "body",
    "div",
];
const LINES: &[&str] = &["li", "tr", "dt", "dd", "caption", "figcaption"];

pub(super) fn opens_page(text: &str) -> bool {
    let start = text[..text.floor_char_boundary(512)].trim_start().to_ascii_lowercase();
    start.starts_with("<!doctype html")
        || start.starts_with("<html")
        || (start.starts_with("<?xml") && start.contains("<html"))
}

pub(super) fn page_text(html: &str) -> String {
    let mut writer = Writer::default();
    writer.add(html, false);
    writer.text
}

/// Gathers the text of one page or of several.
#[derive(Default)]
pub(super) struct Writer {
    pub text: String,
    /// The line endings owed before the next text.
    breaks: usize,
    space: bool,
    preformatted: usize,
}

impl Writer {
    /// Adds a page, and returns where in the text its elements with ids start.
    pub fn add(&mut self, html: &str, xml: bool) -> HashMap<String, usize> {
        let mut emitter = DefaultEmitter::default();
        // In XHTML, `<title/>` is complete; in HTML it would swallow the page.
        emitter.naively_switch_states(!xml);
        let (mut anchors, mut waiting) = (HashMap::new(), vec![String::new()]);
        let mut hidden: Option<(String, usize)> = None;
        for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
            let (name, depth) = match &token {
                Token::StartTag(tag) => {
                    (String::from_utf8_lossy(&tag.name), isize::from(!tag.self_closing))
                }
                Token::EndTag(tag) => (String::from_utf8_lossy(&tag.name), -1),
                Token::String(text) if hidden.is_none() => {
                    if let Some(start) = self.write(&String::from_utf8_lossy(text)) {
                        anchors.extend(waiting.drain(..).map(|id| (id, start)));
                    }
                    continue;
                }
                _ => continue,
            };
            if let Token::StartTag(tag) = &token {
                waiting.extend(attribute(tag, "id"));
                if hidden.is_none()
                    && depth > 0
                    && (HIDDEN.contains(&&*name)
                        || is_page_number(&name, tag)
                        || is_hidden(&name, tag))
                {
                    hidden = Some((name.to_string(), 0));
                }
            }
            match &mut hidden {
                Some((opened, nesting)) if *opened == name => {
                    *nesting = nesting.saturating_add_signed(depth)
                }
                // The end tag of a ruby annotation may be left out.
                Some((opened, nesting)) if name == "ruby" && ["rt", "rp"].contains(&&**opened) => {
                    *nesting = 0
                }
                Some(_) => {}
                None => self.element(&name, depth),
            }
            hidden = hidden.filter(|(_, nesting)| *nesting > 0);
        }
        anchors.extend(waiting.into_iter().map(|id| (id, self.text.len())));
        (self.breaks, self.preformatted) = (2, 0);
        anchors
    }

    fn element(&mut self, name: &str, depth: isize) {
        match name {
            "br" if depth >= 0 => self.breaks += 1,
            "td" | "th" => self.space = true,
            _ if PARAGRAPHS.contains(&name) => self.breaks = 2,
            _ if LINES.contains(&name) => self.breaks = self.breaks.max(1),
            _ => {}
        }
        if name == "pre" {
            self.preformatted = self.preformatted.saturating_add_signed(depth);
        }
    }

    /// Adds text. Returns where it starts, unless it is only white space.
    fn write(&mut self, text: &str) -> Option<usize> {
        let mut start = None;
        for c in text.chars() {
            match c {
                '\n' if self.preformatted > 0 => {
                    self.breaks += usize::from(self.breaks < 2 || start.is_some())
                }
                _ if c.is_ascii_whitespace() && self.preformatted == 0 => self.space = true,
                _ => {
                    let (breaks, space) =
                        (std::mem::take(&mut self.breaks), std::mem::take(&mut self.space));
                    if !self.text.is_empty() {
                        self.text.extend(
                            std::iter::repeat_n('\n', breaks)
                                .chain((space && breaks == 0).then_some(' ')),
                        );
                    }
                    start.get_or_insert(self.text.len());
                    self.text.push(c);
                }
            }
        }
        start
    }
}

fn attribute(tag: &StartTag<()>, name: &str) -> Option<String> {
    tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value).into_owned())
}

/// Whether the element hides itself. Only those whose end tag must be written are taken at their
/// word, since the others could hide the rest of the page.
fn is_hidden(name: &str, tag: &StartTag<()>) -> bool {
    let styled = attribute(tag, "style")
        .is_some_and(|style| style.replace(' ', "").contains("display:none"));
    ["div", "span", "nav", "section", "aside", "a"].contains(&name)
        && (styled || attribute(tag, "hidden").is_some())
}

/// The printed page's number, which an e-book keeps in the text but does not show there.
fn is_page_number(name: &str, tag: &StartTag<()>) -> bool {
    let says = |attribute_name, word| {
        attribute(tag, attribute_name).is_some_and(|value| value.contains(word))
    };
    matches!(name, "span" | "a")
        && (says("epub:type", "pagebreak")
            || says("role", "doc-pagebreak")
            || says("class", "pagenum"))
}
