//! Finding the one cause of many errors, and the causes of wrong results that are no errors.

use ottendorf_parse::wording::counted;
use ottendorf_parse::{BUILT_IN, Diagnostic, Format, Key, Kind, Severity, Span, line_spans};

use crate::decode::Patience;
use crate::{Decoded, Decoder};

/// This many alike errors are taken to have one cause, even among good codes.
const MANY: usize = 5;

pub(crate) fn explain(decoder: &Decoder<'_>, input: &str, decoded: &mut Decoded) {
    let tally = &decoded.tally;
    if decoded.report.is_fatal() || (tally.misses == 0 && !decoded.report.has_errors()) {
        return;
    }
    let decoder = &Decoder { check: false, trace: false, patience: Patience::NoErrors, ..*decoder };
    let errors = decoded.report.count(Severity::Error);
    let lost = errors > 0
        && (2 * errors >= tally.codes
            || decoded.report.errors().any(|error| is_layout_error(error.kind)));
    let unrepaired = decoded.report.repairs() < errors
        && (2 * (tally.malformed + tally.misses) > tally.codes
            || decoded.report.errors().any(|error| is_layout_error(error.kind)));
    let cause = lost.then(|| {
        let order = swapped_lines(decoder, input).or_else(|| wrapped_line(decoder, input));
        order.or_else(|| {
            unrepaired.then(|| {
                other_format(decoder, input, decoded).or_else(|| plain_message(decoded, input))
            })?
        })
    });
    if let Some(cause) = cause.flatten() {
        decoded.report = cause.into();
    } else {
        same_mistake(decoded);
        misses(decoder, input, decoded);
    }
}

/// Warns of counts that lead to no error, but that the lines of the input contradict.
pub(crate) fn doubtful_counts(decoder: &Decoder<'_>, input: &str, decoded: &mut Decoded) {
    let doubted = decoder.check(false).trace(false).pass(input, true).report;
    let mut miscounts =
        doubted.errors().filter(|error| error.kind == Kind::WrongCount).cloned().peekable();
    if miscounts.peek().is_some() {
        // Laying the input out by its counts would hide the mistake.
        decoded.report.forget_repairs();
    }
    decoded.report.extend(miscounts.map(|mut warning| {
        warning.severity = Severity::Warning;
        warning.help("the input was read by its counts, as a contestant's program would, but its lines suggest otherwise")
    }));
}

/// One of the two lines broken into several.
fn wrapped_line(decoder: &Decoder<'_>, input: &str) -> Option<Diagnostic> {
    const MOST_LINES: usize = 60;
    let lines: Vec<Span> = filled_lines(input).take(MOST_LINES + 1).collect();
    if decoder.key.is_some()
        || !decoder.format.has_two_lines()
        || !(3..=MOST_LINES).contains(&lines.len())
        || input.len() > 1 << 20
    {
        return None;
    }
    let joined = |lines: &[Span], glue| {
        lines.iter().map(|line| line.of(input)).collect::<Vec<_>>().join(glue)
    };
    let mends = |&(split, glue): &(usize, &'static str)| {
        !decoder
            .pass(
                &format!("{}\n{}", joined(&lines[..split], " "), joined(&lines[split..], glue)),
                false,
            )
            .report
            .has_errors()
    };
    let (split, _) = (1..lines.len()).flat_map(|split| [(split, " "), (split, "")]).find(mends)?;
    let (which, broken) = if split > 1 { ("first", lines[0]) } else { ("second", lines[1]) };
    let error = Diagnostic::error(
        Kind::TrailingInput,
        format!("the input has {} lines, and the format has two", lines.len()),
    );
    Some(
        error
            .at(Span::at(broken.end), format!("the {which} line seems to be wrapped here"))
            .help("join the wrapped line up again"),
    )
}

/// Words where the codes should be.
fn plain_message(decoded: &Decoded, input: &str) -> Option<Diagnostic> {
    let (first, tally) = (decoded.report.errors().next()?, &decoded.tally);
    let start = first
        .labels
        .first()
        .filter(|_| tally.malformed == tally.codes && tally.codes > 1)?
        .span
        .start;
    let line = line_spans(input, Span::new(start, input.len())).next()?;
    (decoded.report.errors().all(|error| error.kind == Kind::MalformedCode)
        && !line.of(input).contains(char::is_numeric))
    .then(|| {
        Diagnostic::error(Kind::MalformedCode, "expected codes, found plain text")
            .at(line, "no codes here")
            .help("to turn a message into codes, use `encode`")
    })
}

fn is_layout_error(kind: Kind) -> bool {
    matches!(kind, Kind::MissingPart | Kind::BadCount | Kind::TrailingInput)
}

/// Whether nothing was wrong, and most codes led somewhere.
fn is_clean(decoded: &Decoded) -> bool {
    !decoded.report.has_errors() && 2 * decoded.tally.misses < decoded.tally.codes
}

fn filled_lines(input: &str) -> impl Iterator<Item = Span> {
    line_spans(input, Span::new(0, input.len())).filter(|line| !line.is_empty())
}

fn swapped_lines(decoder: &Decoder<'_>, input: &str) -> Option<Diagnostic> {
    let mut lines = filled_lines(input);
    let (first, second) = (
        lines.next()?,
        lines.next().filter(|_| decoder.key.is_none() && decoder.format.has_two_lines())?,
    );
    let swapped = [second.of(input), &input[first.end..second.start], first.of(input)].concat();
    (lines.next().is_none() && is_clean(&decoder.pass(&swapped, false))).then(|| {
        Diagnostic::error(Kind::SwappedLines, "the two lines are in the wrong order")
            .at(first, "this belongs on the second line")
            .at(second, "and this on the first")
            .help("swap them")
            .fix(first.to(second), swapped)
    })
}

fn other_format(decoder: &Decoder<'_>, input: &str, decoded: &Decoded) -> Option<Diagnostic> {
    // The trouble with a key of its own is in the codes, which `same_mistake` words better.
    if decoder.key.is_some() || !decoder.format.reads_key() {
        return None;
    }
    let (name, place) = BUILT_IN.iter().find_map(|(name, _)| {
        // A format that lets much through is likely only if its mark for a space is there.
        let is_likely = |format: &Format| {
            format.reads_key() && format.space().is_none_or(|mark| input.contains(mark))
        };
        let format = Format::named(name).ok().filter(is_likely)?;
        let other = Decoder { format: &format, ..*decoder }.pass(input, false);
        Some((
            name,
            other.tally.first_hit.filter(|_| is_clean(&other) && other.text != decoded.text)?,
        ))
    })?;
    let error =
        Diagnostic::error(Kind::OtherFormat, format!("the input looks like the format `{name}`"));
    Some(
        error
            .at(place, format!("a code of `{name}`"))
            .help(format!("it decodes without errors with `-f {name}`")),
    )
}

/// Merges the errors when nearly every code has the same one.
fn same_mistake(decoded: &mut Decoded) {
    let Decoded { report, tally, .. } = decoded;
    let Some(first) = report
        .errors()
        .find(|error| error.kind != Kind::Miss && !is_layout_error(error.kind))
        .cloned()
    else {
        return;
    };
    let same = |error: &Diagnostic| (error.kind, &error.message) == (first.kind, &first.message);
    let (kept, alike) =
        (report.errors().count(), report.errors().filter(|error| same(error)).count());
    let alike = if alike == kept { report.count(Severity::Error) } else { alike };
    if alike < 2 || (alike < tally.codes && (alike < MANY || 5 * alike < 4 * tally.codes)) {
        return;
    }
    let mut cause = first.clone();
    cause.message += &match alike {
        2 => ", in both codes".to_owned(),
        _ if alike == tally.codes => format!(", in all {alike} codes"),
        _ => format!(", {alike} times"),
    };
    if first.kind == Kind::NumberCount {
        cause.help.get_or_insert_with(|| {
            "the format may be the wrong one: its address needs a level for each number".to_owned()
        });
    }
    report.merge(same, cause);
}

fn misses(decoder: &Decoder<'_>, input: &str, decoded: &mut Decoded) {
    let (format, tally) = (decoder.format, decoded.tally.clone());
    let is_miss = |error: &Diagnostic| error.kind == Kind::Miss;
    let Some(first) = decoded.report.errors().find(|error| is_miss(error)).cloned() else {
        let warning = quiet_misses(decoder, input, decoded);
        return decoded.report.extend(warning);
    };
    if let Some(mut cause) =
        (tally.misses > 1).then(|| off_by_one(decoder, input, tally.misses, 0)).flatten()
    {
        cause.labels = first.labels;
        return decoded.report.merge(is_miss, cause);
    }
    if let Some(furthest) =
        tally.furthest.as_ref().filter(|_| tally.past_key >= MANY && tally.past_key == tally.misses)
    {
        let message = format!("{} point past the end of the key", counted(tally.past_key, "code"));
        let mut cause = Diagnostic::error(Kind::ShortKey, message)
            .help("the key may be cut short, or be another edition");
        cause.labels = furthest.1.labels.clone();
        cause.labels[0].text += ", the furthest";
        decoded.report.merge(is_miss, cause);
    }
    let warning = one_sentence(format, decoded);
    decoded.report.extend(warning);
    if decoder.key.is_some() && tally.misses >= 3 && 5 * tally.misses >= tally.codes {
        let note = Diagnostic::note(
            Kind::ManyMisses,
            format!("{} of {} codes miss", tally.misses, tally.codes),
        );
        decoded.report.push(note.help(
            "`ottendorf solve -k KEY INPUT` tries other addresses, counting rules and starts",
        ));
    }
}

/// Warnings for a format in which misses are no errors, and so can hide a mistake.
fn quiet_misses(decoder: &Decoder<'_>, input: &str, decoded: &Decoded) -> Option<Diagnostic> {
    let tally = &decoded.tally;
    one_sentence(decoder.format, decoded).or_else(|| {
        let suspicious = tally.too_low >= 3 && decoder.format.output.miss.is_some();
        let mut warning = suspicious
            .then(|| off_by_one(decoder, input, tally.misses, tally.misses - tally.too_low))??;
        warning.severity = Severity::Warning;
        Some(warning.at(
            filled_lines(input).last()?,
            format!("{} have a 0", counted(tally.too_low, "code")),
        ))
    })
}

/// The cause, if another base leaves at most `tolerated` of the `misses`.
fn off_by_one(
    decoder: &Decoder<'_>,
    input: &str,
    misses: usize,
    tolerated: usize,
) -> Option<Diagnostic> {
    let arity = decoder.format.arity();
    let single_levels = (0..arity).filter(|_| arity > 1).map(Some);
    let trials =
        [(-1, None)].into_iter().chain(single_levels.map(|level| (-1, level))).chain([(1, None)]);
    trials.into_iter().find_map(|(change, only)| {
        let mut format = decoder.format.clone();
        let bases = format.numbering.base.iter_mut().enumerate();
        bases
            .filter(|(level, _)| only.is_none_or(|only| only == *level))
            .for_each(|(_, base)| *base += change);
        let trial = Decoder { format: &format, patience: Patience::Misses(tolerated), ..*decoder }
            .pass(input, true);
        if trial.tally.misses > tolerated || trial.report.is_fatal() {
            return None;
        }
        let which =
            only.map_or_else(String::new, |level| format!("{} ", format.levels[level].noun()));
        let mut bases: Vec<String> = format.numbering.base.iter().map(i64::to_string).collect();
        bases.truncate(if bases.iter().all(|base| *base == bases[0]) { 1 } else { arity });
        let message = format!(
            "every {which}number seems to be one too {}",
            if change < 0 { "low" } else { "high" }
        );
        let help = format!(
            "{} miss; with `--base {}`, {}",
            counted(misses, "code"),
            bases.join(","),
            match trial.tally.misses {
                0 => "none does".to_owned(),
                left => format!("only {left}"),
            }
        );
        Some(Diagnostic::error(Kind::OffByOne, message).help(help))
    })
}

fn one_sentence(format: &Format, decoded: &Decoded) -> Option<Diagnostic> {
    let (_, furthest) =
        decoded.tally.furthest.as_deref().filter(|_| format.levels[0].needs_two_spaces())?;
    decoded.tally.run_on.map(|(origin, stop)| {
        let mut warning = Diagnostic::warning(Kind::OneSentence, "the text is one sentence, but the codes name several");
        warning.labels.extend(furthest.labels.first().cloned());
        let warning = if stop.is_empty() { warning } else { warning.label(origin, stop, "one space does not end a sentence") };
        warning.help("sentences need two spaces between them; to count them as in prose, add `--sentences prose`")
    })
}

/// A warning if the count starts in Project Gutenberg's header.
pub fn gutenberg_header(format: &Format, key: Key<'_>) -> Option<Diagnostic> {
    let top = &format.levels[0];
    let deliberate = format.cuts_start()
        || format.numbering.add[0] != 0
        || top.is_printed()
        || !key.marks.pages.is_empty() && top.has_sections();
    let marker = (!deliberate).then(|| key.gutenberg_header())??;
    let header =
        crate::Units::new(top, key.within(Span::new(key.scope.start, key.body().scope.start)))
            .count();
    let message = format!(
        "the key starts with a Project Gutenberg header, which shifts the count by {}",
        counted(header, top.noun())
    );
    (header > 0).then(|| {
        Diagnostic::warning(Kind::GutenbergHeader, message)
            .label(key.origin, marker, "the header ends here")
            .help("`--body` leaves it out, and `--from TEXT` starts at a phrase")
    })
}
