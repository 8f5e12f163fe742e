//! Lines and columns of byte offsets.

/// A place as an editor shows it. Both numbers count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub line: usize,
    pub column: usize,
}

/// The place of each offset, found in one pass over `text`.
pub(crate) fn places(text: &str, offsets: &[usize]) -> Vec<Place> {
    let mut order: Vec<usize> = (0..offsets.len()).collect();
    order.sort_unstable_by_key(|&index| offsets[index]);
    let (mut place, mut done) = (Place { line: 1, column: 1 }, 0);
    let mut found = vec![place; offsets.len()];
    for index in order {
        let end = text.floor_char_boundary(offsets[index]);
        let passed = &text.as_bytes()[done..end];
        let lone_crs = memchr::memchr_iter(b'\r', passed)
            .filter(|at| text.as_bytes().get(done + at + 1) != Some(&b'\n'));
        place.line += memchr::memchr_iter(b'\n', passed).count() + lone_crs.count();
        place.column = match memchr::memrchr2(b'\n', b'\r', passed) {
            Some(ending) => 1 + text[done + ending + 1..end].chars().count(),
            None => place.column + text[done..end].chars().count(),
        };
        (found[index], done) = (place, end);
    }
    found
}
