//! `encode`: a message to its codes.

use ottendorf_resolve::Encoder;

use super::given::Given;
use crate::run::{Outcome, Run};

pub(super) fn run(given: &Given<'_>, run: &mut Run) -> Outcome {
    run.field("codes", || "");
    given.with_setup(run, "", |run, setup| {
        given.with_input(run, given.input_paths()[0], |run, name, input| {
            let encoder = Encoder::new(setup.format).key(setup.key).seed(given.number("seed"));
            let encoded = encoder.full_input(given.is_set("full-input")).run(input);
            run.report(&encoded.report, &setup.sources.input(name, input));
            run.field("codes", || encoded.text.strip_suffix('\n').unwrap_or_default());
            run.print_exact(encoded.text);
            Ok(())
        })
    })
}
