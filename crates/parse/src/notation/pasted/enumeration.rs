//! The numbers of a numbered list (`1. 5:3`), which are not codes.

use nom::Parser;
use nom::character::complete::{one_of, satisfy};
use nom::sequence::{delimited, terminated};

use super::atoms::{Atom, Link};
use crate::lexical::{Parsed, blanks, number};

/// A list number at the start of a line.
pub(super) fn list_number(line: &str) -> Parsed<'_, i64> {
    terminated(delimited(blanks, number, one_of(".):")), satisfy(char::is_whitespace)).parse(line)
}

/// Takes the list numbers out of `atoms`, if some lines count up from 1 and hold whole codes
/// without them. `1: 20` is left alone where a code has two numbers. Returns whether it did.
pub(super) fn remove(text: &str, atoms: &mut Vec<Atom>, arity: usize) -> bool {
    let (mut listed, mut first, mut whole) = (Vec::new(), 0, 0);
    for line in atoms.chunk_by(|_, next| !next.link.new_line) {
        let numbers =
            line[1..].iter().filter(|atom| atom.span.of(text).contains(char::is_numeric)).count();
        let written =
            text[line[0].span.start..].split_inclusive(['\n', '\r']).next().unwrap_or_default();
        if line.len() > 1
            && list_number(written).is_ok_and(|(_, number)| number == listed.len() as i64 + 1)
        {
            listed.push(first);
            whole += usize::from(numbers > 0 && numbers % arity == 0);
        }
        first += line.len();
    }
    if listed.len() < 2 || 2 * whole <= listed.len() {
        return false;
    }
    for &at in &listed {
        atoms[at + 1].link = Link { separator: ' ', tight: false, doubled: false, new_line: true };
    }
    let mut places = 0..;
    atoms.retain(|_| places.next().is_none_or(|at| listed.binary_search(&at).is_err()));
    true
}
