//! A notation and a level of your own: taps for numbers, into the cells of a table.

use ottendorf::nom::bytes::complete::{is_not, take_while};
use ottendorf::nom::character::complete::char;
use ottendorf::nom::multi::{many1_count, separated_list1};
use ottendorf::nom::sequence::preceded;
use ottendorf::nom::{IResult, Parser};
use ottendorf::{Decoder, Definition, Key, Report, Sources};

/// One code: `..-...` is 2, 3.
fn taps(input: &str) -> IResult<&str, Vec<i64>> {
    let number = many1_count(char('.')).map(|taps| taps as i64);
    separated_list1(char('-'), number).parse(input)
}

/// The next cell of a row: pass over the bars, and return what is between them.
fn cell(input: &str) -> IResult<&str, &str> {
    preceded(take_while(|c| c == '|'), is_not("|")).parse(input)
}

fn main() -> Result<(), Report> {
    let format = Definition::named("line.cell")?.level("cell", cell).notation(taps).build()?;
    let key = "|meet me|wait for me|\n|at noon|at low water|";
    let input = ".-.. ..-.. ..-...";

    let decoded = Decoder::new(&format).key(Key::new(key)).run(input);
    let sources = Sources::default().input("taps", input).key("table", key);
    eprint!("{}", sources.render(&decoded.report, false));
    print!("{}", decoded.text);

    assert_eq!(decoded.text, "wait for me at low water ?\n");
    Ok(())
}

#[test]
fn it_decodes() -> Result<(), Report> {
    main()
}
