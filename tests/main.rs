//! The end-to-end tests: case files, explanations, docs and properties.

mod books;
mod cases;
mod docs;
mod explain;
mod properties;
mod shell;
