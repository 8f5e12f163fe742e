//! Both searches against brute force.

use ottendorf_parse::Key;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn brute_force(text: &[u8], term: &[u8], skips: &RangeInclusive<usize>) -> Vec<Hit> {
    let sizes = (1..text.len()).filter(|size| skips.contains(size));
    let tried = sizes.flat_map(|size| {
        (0..text.len())
            .flat_map(move |start| [-1, 1].map(|sign| Hit { start, skip: sign * size as isize }))
    });
    tried
        .filter(|hit| {
            hit.places(term.len()).zip(term).all(|(place, letter)| text.get(place) == Some(letter))
        })
        .collect()
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn both_searches_agree_with_brute_force(
        text in prop_oneof!["abc[aaaaabbc]{0,40}", "abc[aaaaabbc]{1100,1300}", "abc[a-p]{1200}"],
        terms in prop::collection::vec(prop_oneof!["[abc]{2,4}", "[aaaab]{5,10}"], 1..3),
        least in prop_oneof![1..4usize, 250..270usize],
        most in prop_oneof![Just(usize::MAX), 4..80usize],
        limit in prop_oneof![Just(0), Just(5), Just(usize::MAX)],
    ) {
        let letters = Letters::new(Key::new(&text)).unwrap();
        let spelt: Vec<Vec<u16>> = terms.iter().map(|term| letters.spell(&Term::new(term).unwrap()).unwrap()).collect();
        let spelt: Vec<&[u16]> = spelt.iter().map(Vec::as_slice).collect();
        let job = Job { text: &letters.ids, frequencies: &letters.frequencies, skips: least..=most, limit, progress: &|_| {} };
        let wanted: Vec<Vec<Hit>> = terms.iter().map(|term| brute_force(text.as_bytes(), term.as_bytes(), &job.skips)).collect();
        for tallies in [anchored::search(&job, &spelt), strided::search(&job, &spelt)] {
            for (tally, wanted) in tallies.into_iter().zip(&wanted) {
                prop_assert_eq!(tally.into_found(), Found { count: wanted.len() as u64, hits: wanted.iter().copied().take(limit).collect() });
            }
        }
    }

    #[test]
    fn a_grid_holds_its_hits(places in prop::collection::vec(0..500usize, 1..8), width in 1..90usize) {
        let grid = Grid::around(&places, width, 500);
        let shown: Vec<usize> = (0..grid.rows).flat_map(|row| (0..grid.columns).filter_map(move |column| grid.place(row, column))).collect();
        prop_assert!(places.iter().all(|place| shown.contains(place)));
    }
}

fn search(terms: &[&str], skips: RangeInclusive<usize>) -> Search {
    Search { terms: terms.iter().map(|term| Term::new(term).unwrap()).collect(), skips, limit: 10 }
}

#[test]
fn case_accents_points_and_final_forms_are_folded() {
    assert_eq!(Term::new("É-ﬁ שָׁלוֹם").unwrap(), Term::new("efiשלומ").unwrap());
}

#[test]
fn the_expected_count_sums_over_the_skips() {
    let (text, search) = (Letters::new(Key::new("aabb")).unwrap(), search(&["ab"], 2..=usize::MAX));
    // A quarter of the 2·2 places at skip 2 and the 2·1 at skip 3.
    assert_eq!(search.expected(&text, &search.terms[0]), 1.5);
}

#[test]
fn a_meeting_scores_both_skips_and_the_gap() {
    let found = [Hit { start: 0, skip: 10 }, Hit { start: 2, skip: 20 }]
        .map(|hit| Found { count: 1, hits: vec![hit] });
    let meeting = search(&["ab", "cd"], 2..=99).meet(&found).unwrap();
    assert_eq!((meeting.width, meeting.score), (10, 1 + 4 + 4));
}

#[test]
fn shuffles_tell_a_planted_term_from_an_absent_one() {
    let text = Letters::new(Key::new(&"tqiqdqeq lorn cusp ".repeat(30))).unwrap();
    let search = search(&["tide", "curl"], 2..=2);
    let odds = search.odds(
        &text,
        &search.run(&text, &|_| {}),
        None,
        Shuffles { count: 99, seed: 1 },
        &|_| {},
    );
    assert_eq!((odds[0].p, odds[0].corrected, odds[1].p), (0.01, 0.02, 1.0));
}
