//! `show`: the key, numbered as a format counts it.

use ottendorf_parse::wording::{counted, plural, quoted};
use ottendorf_parse::{
    Code, Definition, Diagnostic, Format, Key, Kind, Span, Token, Written, phrase_places,
};
use ottendorf_resolve::{Counter, Units, gutenberg_header};
use serde_json::{Value, json};

use super::given::Given;
use crate::Sources;
use crate::report::places;
use crate::run::{Outcome, Run};
use crate::views::{context, preview, table};

/// The levels of an outline, from large to small.
const LEVELS: &[&str] =
    &["page", "chapter", "verse", "paragraph", "sentence", "line", "word", "char"];

pub(super) fn run(given: &Given<'_>, run: &mut Run) -> Outcome {
    given.with_setup(run, "line.word", |run, setup| {
        let (format, sources) = (setup.format, &setup.sources);
        let Some(whole) = setup.key else { return Ok(()) };
        if let Some(warning) = gutenberg_header(format, whole) {
            run.report(&warning.into(), sources);
        }
        let key = run.or_stop(format.cut(whole), sources)?;
        let mut counter = Counter::new(format, key);
        run.or_stop(counter.missing_level().map_or(Ok(()), Err), sources)?;
        match (given.text("find"), given.text("address")) {
            (Some(phrase), _) => find(run, format, &mut counter, phrase),
            (None, Some(address)) => part(run, format, &mut counter, address, sources),
            (None, None) if given.text("format").is_some() => {
                part(run, format, &mut counter, "", sources)
            }
            (None, None) => outline(given, run, key),
        }
    })
}

/// The levels that the key has, and how many units of each.
fn outline(given: &Given<'_>, run: &mut Run, key: Key<'_>) -> Outcome {
    let (mut rows, mut levels) = (Vec::new(), Vec::new());
    for name in LEVELS {
        let format = run.or_stop(
            Definition::named(name).and_then(|level| {
                given
                    .with_flags(level)
                    .set("base", "1")
                    .set("add", "0")
                    .set_all("shifts", [])
                    .set_all("pins", [])
                    .build()
            }),
            &Sources::default(),
        )?;
        let mut units = Units::new(&format.levels[0], key);
        let (count, noun) = (units.count(), format.levels[0].noun());
        if let Some(first) = units.get(0) {
            let noun = if count == 1 { noun.to_owned() } else { plural(noun) };
            rows.push([
                count.to_string(),
                noun,
                format!("first: {}", preview(first.of(key.text), 50)),
            ]);
            levels.push(json!({ "level": name, "count": count }));
        }
    }
    run.print(table(&rows, &[0]));
    run.field("levels", || levels);
    Ok(())
}

fn dotted(numbers: &[i64]) -> String {
    numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(".")
}

/// The numbers of an address that may stop at any level.
fn address_code(format: &Format, address: &str) -> Result<Code, Diagnostic> {
    let read = |format: &Format| {
        let mut tokens = Vec::new();
        format.read_codes(address, &mut |token| {
            tokens.push(if let Token::Code(code) = token { Some(code.clone()) } else { None })
        });
        tokens.pop().filter(|_| tokens.is_empty()).flatten()
    };
    let shorter = (1..=format.arity()).filter_map(|numbers| {
        Format::named(&LEVELS[LEVELS.len().checked_sub(numbers)?..].join(".")).ok()
    });
    read(format).or_else(|| shorter.into_iter().find_map(|format| read(&format))).ok_or_else(|| {
        let error = Diagnostic::error(
            Kind::Usage,
            format!("{} is not an address in {}", quoted(address), format.address()),
        );
        error.help(format!(
            "give up to {}, with dots between them",
            counted(format.arity(), "number")
        ))
    })
}

/// The parts of the unit at `address`, numbered; or the unit itself, if it has none.
fn part(
    run: &mut Run,
    format: &Format,
    counter: &mut Counter<'_>,
    address: &str,
    sources: &Sources<'_>,
) -> Outcome {
    let code = if address.is_empty() {
        Code::default()
    } else {
        run.or_stop(address_code(format, address), sources)?
    };
    let (key, depth) = (counter.key(), code.numbers.len());
    let found = counter
        .find(&code.numbers)
        .map_err(|miss| miss.diagnostic(format, key, address, &code, &code.numbers));
    let parent = run.or_stop(found, &sources.input("<address>", address))?;
    let parts: Vec<(String, Span)> = if depth == format.arity() {
        vec![(dotted(&code.numbers), parent)]
    } else {
        counter.with_units(depth, parent, |units| {
            let numbered =
                format.levels[depth].units(key.within(parent)).enumerate().map(|(place, unit)| {
                    // A number that the key prints twice is shown, though no code can use it.
                    let number =
                        units.written(&format.numbering, depth, place).or(units.number(place));
                    (
                        number.map_or_else(
                            || "-".to_owned(),
                            |number| dotted(&[&code.numbers[..], &[number]].concat()),
                        ),
                        unit,
                    )
                });
            numbered.collect()
        })
    };
    let whole = depth == format.arity();
    let shown = |unit: Span| match whole {
        true if unit.len() <= 40 => context(key.text, unit, false),
        true => preview(unit.of(key.text), unit.len()),
        false => preview(unit.of(key.text), 72),
    };
    if !run.json {
        run.print(table(
            &parts
                .iter()
                .map(|(address, unit)| [address.clone(), shown(*unit)])
                .collect::<Vec<_>>(),
            &[],
        ));
    }
    run.field("units", || {
        parts
            .iter()
            .map(|(address, unit)| json!({ "address": address, "text": unit.of(key.text) }))
            .collect::<Vec<_>>()
    });
    Ok(())
}

/// The addresses of a word, in any case.
fn find(run: &mut Run, format: &Format, counter: &mut Counter<'_>, phrase: &str) -> Outcome {
    let key = counter.key();
    let mut written = |place: Span| {
        let (numbers, _) = counter.address(place.start)?;
        let own = format
            .can_write(&numbers)
            .then(|| format.write_codes([Written::Code(numbers.clone())]).ok())
            .flatten();
        Some(own.unwrap_or_else(|| dotted(&numbers)))
    };
    let found: Vec<(Span, Option<String>)> =
        phrase_places(key, phrase, true).map(|place| (place, written(place))).collect();
    if found.is_empty() {
        run.field("units", Vec::<Value>::new);
        return Err(run.fail(Diagnostic::error(
            Kind::NotInKey,
            format!("{} is not in the key", quoted(phrase)),
        )));
    }
    let lines = places(key.text, &found.iter().map(|(place, _)| place.start).collect::<Vec<_>>());
    let color = run.colors(&std::io::stdout());
    let rows = found.iter().map(|(place, address)| {
        [
            address.clone().unwrap_or_else(|| "(not counted, or numbered twice)".to_owned()),
            context(key.text, *place, color),
        ]
    });
    run.print(table(&rows.collect::<Vec<_>>(), &[]));
    let object = |((place, address), at): (&(Span, Option<String>), &crate::report::Place)| json!({ "address": address, "text": place.of(key.text), "line": at.line, "column": at.column });
    run.field("units", || found.iter().zip(&lines).map(object).collect::<Vec<_>>());
    Ok(())
}
