//! The dense table of a letter model, shared with the build script that makes the English one.

/// The letters that a table looks at: one, and three before it.
pub const ORDER: usize = 4;
/// The entries in a table, five bits a letter.
pub const SIZE: usize = 1 << (5 * ORDER);
/// A table's entries are costs, in this many steps to the nat.
pub const STEPS: f64 = 16.0;

/// The entry for a letter after its context. A short context is padded with 31, "no letter".
pub fn index(gram: &[u8]) -> usize {
    gram.iter().fold(SIZE - 1, |index, &letter| (index << 5 | usize::from(letter)) % SIZE)
}

/// The cost of each letter after each context, given how `often` each n-gram occurs. `trust`
/// takes a context's total and its number of different sequels, and gives the share of its own
/// figures against those of the context one letter shorter.
pub fn table(
    letters: u8,
    often: impl Fn(&[u8]) -> f64,
    trust: impl Fn(f64, usize) -> f64,
) -> Vec<u8> {
    let mut chances = vec![0.0f32; SIZE];
    let mut contexts = vec![Vec::new()];
    for length in 1..=ORDER {
        let mut longer = Vec::new();
        for mut gram in contexts {
            gram.push(0);
            let mut with = |letter: u8| {
                gram[length - 1] = letter;
                (often(&gram), index(&gram), index(&gram[1..]))
            };
            let sequels: Vec<(f64, usize, usize)> = (0..letters).map(&mut with).collect();
            let total: f64 = sequels.iter().map(|sequel| sequel.0).sum();
            let own = if total > 0.0 {
                trust(total, sequels.iter().filter(|sequel| sequel.0 > 0.0).count())
            } else {
                0.0
            };
            for (often, entry, shorter) in sequels {
                let fallback =
                    if length == 1 { 1.0 / f64::from(letters) } else { chances[shorter].into() };
                chances[entry] =
                    (own * often / total.max(f64::MIN_POSITIVE) + (1.0 - own) * fallback) as f32;
            }
            longer.extend(
                (0..letters)
                    .filter(|_| length < ORDER)
                    .map(|letter| [&gram[..length - 1], &[letter]].concat()),
            );
        }
        contexts = longer;
    }
    chances
        .into_iter()
        .map(
            |chance| {
                if chance > 0.0 { (-f64::from(chance.ln()) * STEPS).round() as u8 } else { u8::MAX }
            },
        )
        .collect()
}
