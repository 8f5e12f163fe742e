//! One self-contained web page: the message beside the key, each piece linked to its place.

use std::collections::BTreeMap;

use ottendorf_parse::Span;
use ottendorf_resolve::{Outcome, Step};

use super::{Trace, escaped};

/// A key up to this many bytes is shown whole; a longer one, only around the places hit.
const WHOLE: usize = 1 << 20;
/// The bytes shown on each side of a place in a longer key.
const AROUND: usize = 300;

const STYLE: &str = include_str!("page.css");

/// The page for a trace and its decoded `text`, which has a line for each case.
pub(crate) fn page(trace: &Trace<'_>, text: &str) -> String {
    let lines: Vec<&str> = text.lines().collect();
    let (address, name) = (escaped(&trace.format.address()), escaped(trace.key.name));
    let messages: String = trace
        .steps
        .chunk_by(|a, b| a.case == b.case)
        .map(|steps| message(trace, steps, lines.get(steps[0].case - 1).unwrap_or(&"")))
        .collect();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n<title>Book cipher in {name}</title>\n<style>\n{STYLE}</style>\n\
         <section>\n<h1>Message</h1>\n<p class=\"about\">Codes are {address}. Click a piece to see its place in the key.</p>\n{messages}</section>\n\
         <section>\n<h1>Key: {name}</h1>\n<div class=\"key\" dir=\"auto\">{}</div>\n</section>\n</html>\n",
        key(trace)
    )
}

fn message(trace: &Trace<'_>, steps: &[Step], whole: &str) -> String {
    let piece = |step: &Step| {
        let (text, code) = (escaped(&step.text), escaped(step.token.of(trace.input)));
        let inside = format!("<b>{text}</b><small>{code}</small>");
        match (Trace::hit(step), &step.outcome) {
            (Some(hit), _) => format!("<a href=\"#at{}\">{inside}</a>\n", hit.start),
            (None, outcome) => {
                let class =
                    if matches!(outcome, Outcome::Miss(_) | Outcome::Bad) && step.text != " " {
                        "bad"
                    } else {
                        "plain"
                    };
                format!(
                    "<span class=\"{class}\" title=\"{}\">{inside}</span>\n",
                    escaped(&trace.remark(step))
                )
            }
        }
    };
    let whole = escaped(whole);
    format!(
        "<p class=\"whole\" dir=\"auto\">{whole}</p>\n<p class=\"pieces\" dir=\"auto\">\n{}</p>\n",
        steps.iter().map(piece).collect::<String>()
    )
}

fn key(trace: &Trace<'_>) -> String {
    let text = trace.key.text;
    let mut hits: BTreeMap<Span, &str> = BTreeMap::new();
    hits.extend(
        trace.steps.iter().filter_map(|step| Some((Trace::hit(step)?, step.token.of(trace.input)))),
    );
    let between = |gap: &str| match gap.len() {
        len if text.len() <= WHOLE || len <= 3 * AROUND => escaped(gap),
        len => format!(
            "{}<hr>{}",
            escaped(&gap[..gap.floor_char_boundary(AROUND)]),
            escaped(&gap[gap.floor_char_boundary(len - AROUND)..])
        ),
    };
    let (mut out, mut done) = (String::new(), trace.steps.first().map_or(0, |step| step.key.start));
    for (hit, code) in hits {
        if hit.start >= done {
            out += &between(&text[done..hit.start]);
            out += &format!(
                "<mark id=\"at{}\" title=\"{}\">{}</mark>",
                hit.start,
                escaped(code),
                escaped(hit.of(text))
            );
            done = hit.end;
        }
    }
    out + &between(
        &text[done..trace.steps.last().map_or(text.len(), |step| step.key.end).max(done)],
    )
}
