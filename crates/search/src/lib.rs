//! Searching a key when the addresses or the rules are unknown.
//!
//! [`solve`] works out what a book cipher's numbers count, from where, and in which book.
//! [`els`] finds equidistant letter sequences, and says how many chance would give.

pub mod els;
mod fold;
pub mod solve;
