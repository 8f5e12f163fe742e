//! The subcommands, and the choice among them.

mod check;
mod decode;
mod els;
mod encode;
mod given;
mod reference;
mod show;
mod solve;
mod verdict;

use std::process::ExitCode;

use ottendorf_parse::{Diagnostic, Kind};

use crate::args;
use crate::report::harmless;
use crate::run::Run;

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let matches = match args::command().try_get_matches() {
        Ok(matches) => matches,
        Err(error) if error.use_stderr() && std::env::args_os().any(|arg| arg == "--json") => {
            let (mut run, text) = (Run::new(true, None), error.to_string());
            let message =
                text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
            run.fail(Diagnostic::error(
                Kind::Usage,
                message.split_whitespace().collect::<Vec<_>>().join(" "),
            ));
            return run.finish();
        }
        // clap repeats the offending argument as it is.
        Err(error)
            if std::env::args_os()
                .any(|arg| harmless(&arg.to_string_lossy()) != arg.to_string_lossy()) =>
        {
            Run::default().say(&harmless(&error.to_string()));
            return ExitCode::from(2);
        }
        Err(error) => error.exit(),
    };
    let Some((name, args)) = matches.subcommand() else { return ExitCode::from(2) };
    let color =
        args.get_one::<String>("color").filter(|when| *when != "auto").map(|when| when == "always");
    let mut run = Run::new(args.get_flag("json"), color);
    let command = match name {
        "decode" => decode::run,
        "encode" => encode::run,
        "check" => check::run,
        "show" => show::run,
        "els" => els::run,
        "solve" => solve::run,
        "formats" => reference::formats,
        "explain" => reference::explain,
        "completions" => reference::completions,
        _ => reference::man,
    };
    // A stop has been reported, and has set the exit status.
    let _ = command(&given::Given(args), &mut run);
    run.finish()
}
