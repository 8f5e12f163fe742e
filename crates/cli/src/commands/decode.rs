//! `decode`: codes to their message.

use ottendorf_parse::Origin;
use ottendorf_resolve::Decoder;

use super::given::Given;
use crate::run::{Outcome, Run};
use crate::views::{Trace, page};

pub(super) fn run(given: &Given<'_>, run: &mut Run) -> Outcome {
    run.field("message", || "");
    given.with_setup(run, "", |run, setup| {
        given.with_input(run, given.input_paths()[0], |run, name, input| {
            let (traced, html) = (given.is_set("trace"), given.path("html"));
            let decoded = Decoder::new(setup.format)
                .key(setup.key)
                .trace(traced || html.is_some())
                .run(input);
            let sources = setup.sources.input(name, input);
            let key = sources.get(if setup.key.is_some() || setup.format.key.is_some() {
                Origin::Key
            } else {
                Origin::Input
            });
            let trace = Trace { format: setup.format, input, key, steps: &decoded.steps };
            if traced && !run.json {
                run.say(&trace.table(run.colors(&std::io::stderr())));
            }
            run.report(&decoded.report, &sources);
            run.field("message", || decoded.text.strip_suffix('\n').unwrap_or_default());
            if traced {
                run.field("trace", || trace.json());
            }
            let saved = html
                .filter(|_| !decoded.report.is_fatal())
                .map_or(Ok(()), |path| run.save(path, &page(&trace, &decoded.text)));
            run.print_exact(decoded.text);
            saved
        })
    })
}
