//! The addresses that fit the way the codes are written, and the codes as each reads them.

use ottendorf_parse::{Definition, Format, Numbers, Report, Token};
use rustc_hash::FxHashSet;

/// The most codes that a search looks at. A reading is still decoded whole.
const SAMPLE: usize = 1000;
/// The most numbers in a code.
const DEEPEST: usize = 5;
/// The levels to try, from large to small, each with how much rarer it is than a line, in nats.
pub(super) const LEVELS: &[(&str, f32)] = &[
    ("page", 0.0),
    ("chapter", 0.0),
    ("verse", 0.0),
    ("paragraph", 0.2),
    ("sentence", 1.0),
    ("line", 0.0),
    ("word", 0.0),
    ("char", 0.0),
];

/// The codes, as some addresses all read them.
pub(super) struct Codes {
    pub addresses: Vec<Vec<String>>,
    /// A format with one of those addresses.
    pub format: Format,
    pub numbers: Vec<Numbers>,
    /// What is wrong with them.
    pub report: Report,
    /// Their [`staleness`].
    pub stale: Vec<bool>,
    /// The share of codes that were used before.
    pub repeats: f32,
}

/// Every chain of levels that gives a letter or a word.
fn addresses() -> impl Iterator<Item = String> {
    let chains = (1..1u32 << LEVELS.len()).filter(|chain| chain.count_ones() as usize <= DEEPEST);
    let names = |chain: u32| {
        LEVELS
            .iter()
            .enumerate()
            .filter(move |(at, _)| chain >> at & 1 == 1)
            .map(|(_, level)| level.0)
            .collect::<Vec<_>>()
    };
    let sensible = |names: &Vec<&str>| {
        [["sentence", "line"], ["verse", "paragraph"], ["page", "chapter"]]
            .iter()
            .all(|pair| !pair.iter().all(|name| names.contains(name)))
    };
    chains.map(names).filter(sensible).flat_map(|names| {
        let (address, last) = (names.join("."), names[names.len() - 1]);
        [
            matches!(last, "word" | "line" | "sentence" | "paragraph" | "verse")
                .then(|| format!("{address}.initial")),
            matches!(last, "word" | "char").then_some(address),
        ]
        .into_iter()
        .flatten()
    })
}

/// The codes of `input`, made absolute and without ranges, and its errors.
fn read(format: &Format, input: &str) -> (Vec<Numbers>, Report) {
    let (mut codes, mut report, mut position) = (Vec::new(), Report::default(), 0i64);
    format.read_codes(input.trim(), &mut |token| match token {
        Token::Code(code) if codes.len() < SAMPLE => {
            let (mut numbers, last) = (code.numbers.clone(), code.numbers.len() - 1);
            for number in code.numbers[last]..=code.through.unwrap_or(code.numbers[last]) {
                numbers[last] = number;
                numbers[0] = format
                    .numbering
                    .absolute(if last == 0 { number } else { code.numbers[0] }, position);
                codes.extend(format.numbering.pinned(&numbers).is_none().then(|| numbers.clone()));
            }
            position = numbers[0];
        }
        Token::Bad(_, error) | Token::Remark(error) => report.push(error),
        _ => {}
    });
    codes.truncate(SAMPLE);
    (codes, report)
}

impl Codes {
    /// The ways of reading `input` that have the fewest errors.
    pub fn all(definition: &Definition, input: &str) -> Result<Vec<Self>, Report> {
        let fixed = definition.get("address");
        let tried: Vec<String> =
            fixed.map_or_else(|| addresses().collect(), |address| vec![address.to_owned()]);
        let labelled = input.contains(char::is_alphabetic);
        let (mut found, mut refusal): (Vec<(Self, Report)>, _) = (Vec::new(), Report::default());
        for address in tried {
            let format = match definition.clone().set("address", &address).build() {
                Ok(format) => format,
                Err(report) => {
                    refusal = report;
                    continue;
                }
            };
            let names = address.split('.').map(str::to_owned).collect();
            // Only labels make the names of the levels matter to the reading.
            let same_arity = found
                .iter()
                .position(|(codes, _)| !labelled && codes.format.arity() == format.arity());
            let reading = same_arity.is_none().then(|| read(&format, input));
            let same = |(codes, _): &(Self, Report)| {
                codes.format.arity() == format.arity()
                    && reading.as_ref().is_some_and(|(numbers, _)| *numbers == codes.numbers)
            };
            match (same_arity.or_else(|| found.iter().position(same)), reading) {
                (Some(at), _) => found[at].0.addresses.push(names),
                (None, Some((numbers, report))) => {
                    found.push((Self::new(names, format, numbers), report))
                }
                (None, None) => {}
            }
        }
        let errors = |report: &Report| report.count(ottendorf_parse::Severity::Error);
        let used = |codes: &Self| codes.numbers.len() * codes.format.arity();
        // A signature or a date must not pass for the message.
        let most = found
            .iter()
            .map(|(codes, report)| used(codes).saturating_sub(errors(report)))
            .max()
            .unwrap_or(0);
        let plausible = |(codes, report): &(Self, Report)| {
            2 * used(codes).saturating_sub(errors(report)) >= most
        };
        let best = found
            .iter()
            .filter(|one| plausible(one))
            .min_by_key(|(codes, report)| (errors(report), std::cmp::Reverse(used(codes))));
        match best {
            Some((codes, report))
                if codes.numbers.is_empty() || 5 * errors(report) > codes.numbers.len() =>
            {
                Err(report.clone())
            }
            Some((_, report)) => {
                let fewest = errors(report);
                Ok(found
                    .into_iter()
                    .filter(|one| plausible(one) && errors(&one.1) == fewest)
                    .map(|(codes, report)| Self { report, ..codes })
                    .collect())
            }
            None => Err(refusal),
        }
    }

    fn new(address: Vec<String>, format: Format, numbers: Vec<Numbers>) -> Self {
        let stale = staleness(&numbers);
        let repeats = 1.0
            - numbers.iter().collect::<FxHashSet<_>>().len() as f32 / numbers.len().max(1) as f32;
        Self {
            addresses: vec![address],
            format,
            numbers,
            report: Report::default(),
            stale,
            repeats,
        }
    }
}

/// For each code, whether it says nothing new: it repeats a pair of codes, or reads on in the key
/// from the last one, which gives good language under any rules.
pub(super) fn staleness(numbers: &[Numbers]) -> Vec<bool> {
    let mut pairs = FxHashSet::default();
    let stale = numbers.windows(2).map(|pair| {
        let last = pair[0].len() - 1;
        let reads_on = pair[0][..last] == pair[1][..last]
            && (1..=2).contains(&(pair[1][last] - pair[0][last]));
        !pairs.insert(pair) || reads_on
    });
    [false].into_iter().chain(stale).collect()
}
