//! The window of the text, written in rows, that holds some hits.

/// The rows and columns shown around the hits, and the fewest columns.
const MARGIN: usize = 3;
const NARROWEST: usize = 21;

/// A window on the text written in rows around a cylinder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// The letters in a whole row.
    pub width: usize,
    /// The rows of the window.
    pub rows: usize,
    /// The columns of the window.
    pub columns: usize,
    /// The place of the window's first cell, which can be before the text's start.
    corner: isize,
    letters: usize,
}

impl Grid {
    /// The smallest window, with a margin, that holds `places` in a text of so many `letters`.
    ///
    /// A `width` too narrow to read is multiplied, which keeps its columns as columns.
    pub fn around(places: &[usize], width: usize, letters: usize) -> Self {
        let (first, last) =
            (places.iter().copied().min().unwrap_or(0), places.iter().copied().max().unwrap_or(0));
        let width = if width < NARROWEST / 2 {
            NARROWEST.max((last - first).isqrt()).next_multiple_of(width.max(1))
        } else {
            width
        };
        let mut used: Vec<usize> = places.iter().map(|place| place % width).collect();
        used.sort_unstable();
        // Cut the cylinder open at its widest stretch without a hit.
        let gaps =
            used.iter().zip(used.iter().cycle().skip(1)).enumerate().map(|(at, (&this, &next))| {
                (next + if at + 1 == used.len() { width } else { 0 } - this, next)
            });
        let (gap, first_column) = gaps.max().unwrap_or((width, 0));
        let spanned = width - gap + 1;
        let columns = (spanned + 2 * MARGIN).max(NARROWEST).min(width);
        let (left, step) =
            (first_column as isize - (columns - spanned) as isize / 2, width as isize);
        let row = |place: usize| (place as isize - left).div_euclid(step);
        let top = (row(first) - MARGIN as isize)
            .max(row(0) + isize::from(left + row(0) * step + columns as isize <= 0));
        let bottom = (row(last) + MARGIN as isize).min(row(letters - 1));
        Self {
            width,
            rows: (bottom - top + 1) as usize,
            columns,
            corner: left + top * step,
            letters,
        }
    }

    /// The place of the letter in a cell, unless the cell is outside the text.
    pub fn place(&self, row: usize, column: usize) -> Option<usize> {
        (row * self.width + column)
            .checked_add_signed(self.corner)
            .filter(|&place| place < self.letters)
    }
}
