//! The command line: subcommands, flags and their help.

use std::path::PathBuf;

use clap::{Arg, ArgAction, Command, value_parser};
use ottendorf_parse::{SETTINGS, Topic, Value};

const EXAMPLES: &str = "Examples:
  ottendorf decode -f swc input.txt
  ottendorf decode -f line.word.char -k book.epub codes.txt
  ottendorf encode -f beale -k book.txt --text 'meet at noon'
  ottendorf solve -k books/ codes.txt

Exit status: 0 for success; 1 if the input has errors or solve finds nothing;
2 if the call, a file or a format is unusable.";

const READING: &[Topic] = &[Topic::Cutting, Topic::Counting, Topic::Numbering, Topic::Notation];

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
}

fn option(name: &'static str, value: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name(value).allow_hyphen_values(true).help(help)
}

fn path(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name("FILE").value_parser(value_parser!(PathBuf)).help(help)
}

fn number(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).value_name("N").value_parser(value_parser!(u64)).help(help)
}

fn format() -> Arg {
    let help = "A built-in name, a .toml file, or an address such as line.word.char";
    Arg::new("format").short('f').long("format").value_name("FORMAT").help(help)
}

fn input(what: &'static str) -> [Arg; 2] {
    [
        Arg::new("input").value_name("INPUT").value_parser(value_parser!(PathBuf)).help(what),
        option("text", "TEXT", "Give the input inline").conflicts_with("input"),
    ]
}

fn key() -> [Arg; 4] {
    [
        path("key", "The key, as text, HTML, EPUB or PDF; the input then holds no key")
            .short('k')
            .value_name("KEY"),
        option("key-text", "TEXT", "Give the key inline").conflicts_with("key"),
        option(
            "encoding",
            "NAME",
            "Read files in this encoding, such as utf-8 or latin1, rather than guess",
        ),
        option("key-encoding", "NAME", "The same for the key alone"),
    ]
}

fn needs_key(command: Command) -> Command {
    command.mut_arg("key", |key| key.required_unless_present("key-text"))
}

/// A flag for each setting about these topics.
fn settings(topics: &'static [Topic]) -> impl Iterator<Item = Arg> {
    SETTINGS.iter().filter(|setting| topics.contains(&setting.topic)).map(|setting| {
        let arg = Arg::new(setting.name).long(setting.name).help(setting.help).help_heading(
            match setting.topic {
                Topic::Cutting => "Cutting the key",
                Topic::Counting => "Counting",
                Topic::Numbering => "Numbering",
                Topic::Notation => "Notation",
                _ => "Output",
            },
        );
        match setting.value {
            Value::Switch => arg
                .num_args(0..=1)
                .require_equals(true)
                .default_missing_value("true")
                .value_name("BOOL")
                .value_parser(["true", "false"])
                .hide_possible_values(true),
            Value::Choice(choices) => arg.value_name("RULE").value_parser(choices.to_vec()),
            Value::Number => arg.value_name("N"),
            Value::Numbers => arg.value_name("N[,N…]").allow_hyphen_values(true),
            Value::Text(name) => arg.value_name(name).allow_hyphen_values(true),
            Value::List(name) => {
                arg.value_name(name).allow_hyphen_values(true).action(ArgAction::Append)
            }
        }
    })
}

fn decode(command: Command) -> Command {
    command
        .arg(format().required(true))
        .args(input("The codes; standard input if left out or -"))
        .args(key())
        .arg(switch("trace", "Show each code, what it hit in its context, and why it missed"))
        .arg(path("html", "Write a page with the message beside the key"))
        .args(settings(READING).chain(settings(&[Topic::Output])))
        .after_help(
            "Examples:
  ottendorf decode -f pokechat input.txt
  ottendorf decode -f word.initial -k book.txt --from 'It was late' --text '12 7 / 40'
  ottendorf decode -f page.line.word -k book.pdf --trace codes.txt",
        )
}

fn encode(command: Command) -> Command {
    command
        .arg(format().required(true))
        .args(input("The message; standard input if left out or -"))
        .args(key())
        .arg(number("seed", "Make the same choices on every run"))
        .arg(switch("full-input", "Write a whole judge input, key and counts included"))
        .args(settings(READING).chain(settings(&[Topic::Output, Topic::Encoding])))
        .after_help(
            "Examples:
  ottendorf encode -f line.word.char -k book.txt --text 'meet at noon'
  ottendorf encode -f bible-code -k words.txt --full-input messages.txt > test1.in",
        )
}

fn check(command: Command) -> Command {
    command
        .arg(format().required(true))
        .args(input("The files to check; standard input if left out or -"))
        .mut_arg("input", |input| input.num_args(1..))
        .args(key())
        .arg(switch("strict", "Make every warning an error"))
        .arg(switch("fix", "Print the input with every unambiguous repair applied"))
        .args(settings(READING).chain(settings(&[Topic::Output])))
        .after_help(
            "Examples:
  ottendorf check -f bible-code --strict tests/*.in
  ottendorf check -f swc --fix typed.txt > repaired.txt",
        )
}

fn show(command: Command) -> Command {
    needs_key(command.arg(format()).args(key()))
        .arg(
            Arg::new("address")
                .value_name("ADDRESS")
                .requires("format")
                .allow_negative_numbers(true)
                .help("The part to show, such as 3 or 3.2"),
        )
        .arg(
            option("find", "WORD", "List the addresses of a word or a phrase")
                .conflicts_with("address"),
        )
        .args(settings(&[Topic::Cutting, Topic::Counting, Topic::Numbering]))
        .after_help(
            "Examples:
  ottendorf show -k book.epub
  ottendorf show -k book.epub -f chapter.paragraph.word 3.2
  ottendorf show -k book.txt -f line.word --find harbour",
        )
}

fn solve(command: Command) -> Command {
    needs_key(
        command.arg(format()).args(input("The codes; standard input if left out or -")).args(key()),
    )
    .mut_arg("key", |key| {
        key.value_name("FILE_OR_FOLDER").help("The key, or a folder of books to try")
    })
    .arg(option("crib", "TEXT", "A fragment known to be in the message, such as flag{"))
    .arg(path("sample", "A text in the message's language, if that is not English or the key's"))
    .arg(number("limit", "How many readings to show").default_value("3"))
    .arg(path("save", "Write the best reading's rules as a format file"))
    .args(settings(READING).chain(settings(&[Topic::Output])))
    .after_help(
        "Each flag that is given fixes that choice and narrows the search.

Examples:
  ottendorf solve -k book.txt codes.txt
  ottendorf solve -k books/ -f word.initial --save found.toml codes.txt
  ottendorf solve -k book.txt --crib 'flag{' codes.txt",
    )
}

fn els(command: Command) -> Command {
    needs_key(command.args(key()))
        .arg(
            Arg::new("term")
                .value_name("TERM")
                .num_args(1..)
                .required_unless_present("terms")
                .help("The words to look for"),
        )
        .arg(path("terms", "Read more terms from a file, one on each line"))
        .arg(option("skips", "N|A..B", "The skips to try, in both directions").default_value("2.."))
        .arg(
            number("limit", "How many hits of smallest skip to list for each term")
                .default_value("10"),
        )
        .arg(switch("grid", "Draw the letter grid around the first term's first hit"))
        .arg(switch(
            "meet",
            "Find the closest meeting of the terms' listed hits, and draw its grid",
        ))
        .arg(path("svg", "Write the grid as a picture"))
        .arg(number("shuffles", "Repeat the search on this many shuffled texts, for p-values"))
        .arg(number("seed", "The seed of the shuffles").default_value("1"))
        .arg(
            switch("bible-code", "Print each term's first hit as a bible-code input instead")
                .conflicts_with_all(["grid", "meet", "shuffles"]),
        )
        .args(settings(&[Topic::Cutting]))
        .after_help(
            "Examples:
  ottendorf els -k book.txt --body storm
  ottendorf els -k book.txt --skips 2..500 --meet --shuffles 200 --svg grid.svg storm wreck",
        )
}

/// The whole command line. Subcommands are filled in only when used, which keeps start-up short.
pub(crate) fn command() -> Command {
    let subcommand = |name, about: &'static str, fill| Command::new(name).about(about).defer(fill);
    Command::new("ottendorf")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Decode, encode, check and solve book ciphers: codes that point into a shared text")
        .after_help(EXAMPLES)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .args_override_self(true)
        .arg(
            switch("json", "Print one JSON object on standard output")
                .global(true)
                .display_order(900),
        )
        .arg(
            Arg::new("color")
                .long("color")
                .value_name("WHEN")
                .value_parser(["auto", "always", "never"])
                .help("When to use colour [default: auto]")
                .global(true)
                .display_order(901),
        )
        .subcommands([
            subcommand("decode", "Turn codes into their message", decode as fn(Command) -> Command),
            subcommand("encode", "Turn a message into codes", encode),
            subcommand("check", "Validate inputs against a format's rules and limits", check),
            subcommand("solve", "Find the rules, the start or the book of a cipher", solve),
            subcommand("show", "Print the key, numbered as a format counts it", show),
            subcommand("els", "Search for equidistant letter sequences", els),
            subcommand(
                "formats",
                "List the built-in formats, or print one's definition",
                |command| {
                    command.arg(Arg::new("name").value_name("NAME").help("The format to print"))
                },
            ),
            subcommand("explain", "List the diagnostic codes, or explain one", |command| {
                command.arg(Arg::new("code").value_name("CODE").help("The code to explain"))
            }),
            subcommand("completions", "Print a shell's completion script", |command| {
                command.arg(
                    Arg::new("shell")
                        .value_name("SHELL")
                        .required(true)
                        .value_parser(value_parser!(clap_complete::Shell))
                        .help("The shell"),
                )
            }),
            subcommand("man", "Print the manual page", |command| command),
        ])
}
