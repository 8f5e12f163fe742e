//! Reading the `[layout]` table of a format file.

use super::table::{Item, Mistakes, integer, span_of};
use crate::layout::{Amount, Block, Layout, Part, Role, Unit};
use crate::wording::{quoted, suggestion};
use crate::{Kind, Span};

/// The most parts in a header or a case. Doubting counts tries their sizes in combination.
const MOST_PARTS: usize = 8;

const UNITS: [(&str, Unit); 4] = [
    ("lines", Unit::Lines),
    ("words", Unit::Words),
    ("codes", Unit::Codes),
    ("messages", Unit::Messages),
];

/// The layout at `item`. One that gives no `case` adjusts the `inherited` layout.
pub(super) fn layout(
    item: &Item<'_>,
    inherited: Option<Layout>,
    mistakes: &mut Mistakes,
) -> Option<Layout> {
    let errors = mistakes.0.diagnostics().len();
    let table = mistakes.table("layout", item, &["header", "case", "cases", "end", "one-line"])?;
    let blank = Layout {
        counts: Vec::new(),
        header: Vec::new(),
        case: Vec::new(),
        cases: Amount::Fixed(1),
        end: None,
        one_line: false,
    };
    let mut layout = inherited.filter(|_| !table.contains_key("case")).unwrap_or(blank);
    if let Some(item) = table.get("header") {
        layout.header = parts("header", item, &mut layout.counts, mistakes);
    }
    if let Some(item) = table.get("cases") {
        let in_header =
            |part: &Part| if let Part::Counts(counts) = part { counts.clone() } else { Vec::new() };
        let usable: Vec<usize> = layout.header.iter().flat_map(in_header).collect();
        layout.cases =
            amount("cases", item, &layout.counts, &usable, mistakes).unwrap_or(Amount::All);
    }
    if let Some(item) = table.get("case") {
        layout.case = parts("case", item, &mut layout.counts, mistakes);
    }
    layout.end = mistakes
        .text(table, "end")
        .map(|(end, _)| end.trim().to_owned())
        .or(layout.end)
        .filter(|end| !end.is_empty());
    layout.one_line = mistakes.switch(table, "one-line").unwrap_or(layout.one_line);
    let with_role = |parts: &[Part], role| {
        parts.iter().filter(|part| matches!(part, Part::Block(block) if block.role == role)).count()
    };
    let place = span_of(table.get("case").unwrap_or(item));
    if mistakes.0.diagnostics().len() > errors {
        // What is missing now is missing because of that mistake.
    } else if with_role(&layout.case, Role::Codes) != 1
        || with_role(&layout.header, Role::Codes) > 0
    {
        mistakes.reject(
            Kind::MissingSetting,
            "a `case` needs exactly one part with codes".to_owned(),
            place,
            "such as `{ part = \"codes\", lines = 1 }`",
        );
    } else if with_role(&layout.case, Role::Key) + with_role(&layout.header, Role::Key) > 1 {
        mistakes.reject(
            Kind::BadSetting,
            "the layout has more than one key".to_owned(),
            place,
            "one part can take several lines: `lines = 3`",
        );
    }
    Some(layout)
}

fn parts(
    name: &str,
    item: &Item<'_>,
    counts: &mut Vec<String>,
    mistakes: &mut Mistakes,
) -> Vec<Part> {
    let items = item.get_ref().as_array().filter(|items| items.len() <= MOST_PARTS);
    let items = mistakes.expect(name, item, &format!("a list of up to {MOST_PARTS} parts"), items);
    items.into_iter().flatten().filter_map(|item| part(item, counts, mistakes)).collect()
}

fn part(item: &Item<'_>, counts: &mut Vec<String>, mistakes: &mut Mistakes) -> Option<Part> {
    let table = mistakes.expect(
        "part",
        item,
        "a table, such as `{ part = \"key\", lines = 1 }`",
        item.get_ref().as_table(),
    )?;
    if !table.contains_key("part") {
        mistakes.reject(
            Kind::MissingSetting,
            "a part does not say what it is".to_owned(),
            span_of(item),
            "add `part = \"key\"`, `\"codes\"`, `\"counts\"` or `\"skip\"`",
        );
    }
    let role = mistakes.parsed(table, "part", |name| match name {
        "counts" => Ok(None),
        "key" => Ok(Some(Role::Key)),
        "codes" => Ok(Some(Role::Codes)),
        "skip" => Ok(Some(Role::Skip)),
        _ => Err(suggestion(name, ["counts", "key", "codes", "skip"])),
    })?;
    let Some(role) = role else {
        mistakes.only(table, &["part", "names"], "a `counts` part");
        let names = table
            .get("names")
            .and_then(|names| names.get_ref().as_array())
            .filter(|names| !names.is_empty());
        let names = names.and_then(|names| {
            names.iter().map(|name| name.get_ref().as_str()).collect::<Option<Vec<_>>>()
        });
        let names = mistakes.expect(
            "names",
            table.get("names").unwrap_or(item),
            "a list of names, as in `names = [\"N\"]`",
            names,
        )?;
        let first = counts.len();
        counts.extend(names.into_iter().map(str::to_owned));
        return Some(Part::Counts((first..counts.len()).collect()));
    };
    let units = &UNITS[..if role == Role::Codes { 4 } else { 2 }];
    let known: Vec<&str> = units
        .iter()
        .map(|(name, _)| *name)
        .chain(["part", "until"])
        .chain((role != Role::Codes).then_some("between"))
        .collect();
    mistakes.only(table, &known, "this part");
    let until = mistakes.text(table, "until").map(|(until, _)| until.trim().to_owned());
    let mut sizes = units.iter().filter_map(|&(name, unit)| Some((name, unit, table.get(name)?)));
    let (unit, amount) = match sizes.next() {
        Some((name, unit, size)) => {
            (unit, amount(name, size, counts, &Vec::from_iter(0..counts.len()), mistakes)?)
        }
        None => (Unit::Lines, if until.is_some() { Amount::All } else { Amount::Fixed(1) }),
    };
    let mut conflict = |message: &str, span: Span, label: &str| {
        mistakes.reject(Kind::BadSetting, message.to_owned(), span, label)
    };
    if let Some((_, _, second)) = sizes.next() {
        conflict("a part has two sizes", span_of(second), "keep one");
    } else if until.is_some() && amount != Amount::All {
        conflict(
            "a part has both a size and `until`",
            span_of(item),
            "with `until`, the size is `\"all\"`",
        );
    }
    let between = mistakes.text(table, "between").map_or("\n", |(between, _)| between).to_owned();
    Some(Part::Block(Block { role, unit, amount, until, between }))
}

/// A number, `"all"`, or the name of one of the `usable` counts.
fn amount(
    name: &str,
    item: &Item<'_>,
    counts: &[String],
    usable: &[usize],
    mistakes: &mut Mistakes,
) -> Option<Amount> {
    let Some(text) = item.get_ref().as_str() else {
        let fixed = integer(item)
            .filter(|fixed| (1..=1 << 24).contains(fixed))
            .map(|fixed| Amount::Fixed(fixed as usize));
        return mistakes.expect(name, item, "a number above 0, a count's name or \"all\"", fixed);
    };
    let named =
        usable.iter().rfind(|&&index| counts[index] == text).map(|&index| Amount::Count(index));
    let amount = named.or((text == "all").then_some(Amount::All));
    if amount.is_none() {
        let choices = usable.iter().map(|&index| counts[index].as_str()).chain(["all"]);
        mistakes.reject(
            Kind::BadSetting,
            format!("no count {} is read before this", quoted(text)),
            span_of(item),
            suggestion(text, choices),
        );
    }
    amount
}
