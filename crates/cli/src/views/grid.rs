//! The letter grid of some hits, for a terminal and as SVG.

use std::collections::HashMap;

use ottendorf_parse::{Diagnostic, Kind};
use ottendorf_search::els::{Grid, Hit, Letters};

use super::escaped;
use crate::report::{clean, width};

/// The most rows or columns that are drawn.
const LARGEST: usize = 200;
/// For each term in turn: its brackets, its terminal colour and its colour in a picture.
const STYLES: [(&str, u8, &str); 4] =
    [("[]", 43, "#ffd166"), ("()", 46, "#8ecae6"), ("{}", 45, "#f4a6d7"), ("<>", 42, "#a7e08a")];
/// The side of a cell in a picture, and the margin left for the places of rows.
const CELL: usize = 28;
const MARGIN: usize = 76;

pub(crate) struct Picture<'a> {
    text: &'a Letters,
    grid: Grid,
    /// The terms as they were written, each with its hit.
    terms: Vec<(&'a str, Hit)>,
    /// For each place in a hit, the first term there.
    marked: HashMap<usize, usize>,
}

impl<'a> Picture<'a> {
    /// The grid for terms given as their text, their length in letters and their hit.
    pub fn new(
        text: &'a Letters,
        terms: &[(&'a str, usize, Hit)],
        row: usize,
    ) -> Result<Self, Diagnostic> {
        let places = terms
            .iter()
            .enumerate()
            .rev()
            .flat_map(|(term, &(_, len, hit))| hit.places(len).map(move |place| (place, term)));
        let marked: HashMap<usize, usize> = places.collect();
        let grid = Grid::around(&marked.keys().copied().collect::<Vec<_>>(), row, text.count());
        if grid.rows.max(grid.columns) > LARGEST {
            let message = format!(
                "the hits span {} rows and {} columns, and a grid has at most {LARGEST} of each",
                grid.rows, grid.columns
            );
            return Err(Diagnostic::warning(Kind::TooLarge, message)
                .help("a higher `--limit` tries more hits, which may meet more closely"));
        }
        Ok(Self {
            text,
            grid,
            terms: terms.iter().map(|&(term, _, hit)| (term, hit)).collect(),
            marked,
        })
    }

    /// The places in a row, from left to right on the page.
    fn row(&self, row: usize) -> impl Iterator<Item = Option<usize>> {
        let (last, mirrored) = (self.grid.columns - 1, self.text.is_right_to_left());
        (0..=last)
            .map(move |column| self.grid.place(row, if mirrored { last - column } else { column }))
    }

    /// The number, from 1, of the first letter shown in a row.
    fn row_start(&self, row: usize) -> usize {
        self.row(row).flatten().min().unwrap_or(0) + 1
    }

    fn caption(&self) -> String {
        format!(
            "rows of {} letters{}",
            self.grid.width,
            if self.text.is_right_to_left() { ", read from the right" } else { "" }
        )
    }

    fn legend(hit: Hit) -> String {
        format!("from letter {}, skip {}", hit.start + 1, hit.skip)
    }

    pub fn terminal(&self, color: bool) -> String {
        let marked = |term: usize, text: &str| match STYLES[term % STYLES.len()] {
            (brackets, code, _) if color => {
                format!("\x1b[30;{code}m{}{text}{}\x1b[0m", &brackets[..1], &brackets[1..])
            }
            (brackets, ..) => format!("{}{text}{}", &brackets[..1], &brackets[1..]),
        };
        // A left-to-right mark after each letter stops a terminal from turning the row round again.
        let hold = if self.text.is_right_to_left() { "\u{200e}" } else { "" };
        let letter = |place: usize| self.text.letter(place).to_string();
        let widest = (0..self.grid.rows)
            .flat_map(|row| self.row(row).flatten())
            .map(|place| width(&letter(place)))
            .max()
            .unwrap_or(1);
        let cell = |place: Option<usize>| {
            let (shown, hold) = place.map(|place| (letter(place), hold)).unwrap_or_default();
            let padded = format!("{shown}{hold}{}", " ".repeat(widest - width(&shown)));
            place
                .and_then(|place| self.marked.get(&place))
                .map_or_else(|| format!(" {padded} "), |&term| marked(term, &padded))
        };
        let digits = self.row_start(self.grid.rows - 1).to_string().len();
        let rows = (0..self.grid.rows).map(|row| {
            format!(
                "{:>digits$} {}",
                self.row_start(row),
                self.row(row).map(cell).collect::<String>()
            )
        });
        let legend = self.terms.iter().enumerate().map(|(term, &(text, hit))| {
            format!("{}{hold} {}", marked(term, &clean(text)), Self::legend(hit))
        });
        [self.caption()]
            .into_iter()
            .chain(rows)
            .chain(legend)
            .map(|line| format!("{}\n", line.trim_end()))
            .collect()
    }

    pub fn svg(&self) -> String {
        let (wide, high) = (
            (MARGIN + (self.grid.columns + 1) * CELL).max(560),
            (self.grid.rows + self.terms.len() + 4) * CELL,
        );
        let text = |x: usize, row: usize, style: &str, content: &str| {
            format!(
                "<text x=\"{x}\" y=\"{}\" {style}>{}</text>\n",
                row * CELL + 20,
                escaped(content)
            )
        };
        let patch = |x: usize, row: usize, term: usize| {
            let (size, round, fill) = (
                CELL - 2,
                if term.is_multiple_of(2) { 3 } else { CELL / 2 },
                STYLES[term % STYLES.len()].2,
            );
            format!(
                "<rect x=\"{}\" y=\"{}\" width=\"{size}\" height=\"{size}\" rx=\"{round}\" fill=\"{fill}\" stroke=\"#333\"/>\n",
                x + 1,
                row * CELL + 1
            )
        };
        let small = "font-size=\"13\" fill=\"#666\"";
        let mut out = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{wide}\" height=\"{high}\" viewBox=\"0 0 {wide} {high}\" font-family=\"sans-serif\" font-size=\"17\">\n\
             <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{}",
            text(MARGIN, 0, small, &self.caption())
        );
        for row in 0..self.grid.rows {
            out += &text(
                MARGIN - 8,
                row + 1,
                &format!("{small} text-anchor=\"end\""),
                &self.row_start(row).to_string(),
            );
            for (x, place) in self
                .row(row)
                .enumerate()
                .filter_map(|(column, place)| Some((MARGIN + column * CELL, place?)))
            {
                out.extend(self.marked.get(&place).map(|&term| patch(x, row + 1, term)));
                out += &text(
                    x + CELL / 2,
                    row + 1,
                    "text-anchor=\"middle\"",
                    &self.text.letter(place).to_string(),
                );
            }
        }
        for (term, &(written, hit)) in self.terms.iter().enumerate() {
            let row = self.grid.rows + 2 + term;
            out += &(patch(MARGIN, row, term)
                + &text(
                    MARGIN + CELL + 8,
                    row,
                    "font-size=\"15\"",
                    &format!("\u{200e}{written}\u{200e}: {}", Self::legend(hit)),
                ));
        }
        out + &text(
            MARGIN,
            self.grid.rows + self.terms.len() + 2,
            small,
            "Any long text has such grids by chance.",
        ) + "</svg>\n"
    }
}
