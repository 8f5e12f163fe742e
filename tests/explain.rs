//! Every diagnostic code has a page, whose example raises that code and has a snapshot.

use ottendorf_parse::Kind;

use crate::shell::{Shell, check_all, snapshot};

#[test]
fn each_code_has_a_page_whose_example_raises_it() {
    let headings = include_str!("../crates/cli/src/explain.md")
        .lines()
        .filter_map(|line| line.strip_prefix("## "));
    assert_eq!(
        headings.collect::<Vec<_>>(),
        Kind::ALL.iter().map(|kind| kind.code()).collect::<Vec<_>>()
    );
    check_all(Kind::ALL, |kind| {
        let (shell, code) = (Shell::new(), kind.code());
        let page = shell.run(&format!("ottendorf explain {code}")).out;
        assert!(page.contains("\nRepair: "), "the page of {code} has no repair");
        let example =
            page.lines().find_map(|line| line.strip_prefix("    $ ")).expect("an example");
        let ran = shell.run(example);
        assert!(
            ran.err.contains(&format!("[{code}]\n")),
            "the example of {code} gives:\n{}",
            ran.shown()
        );
        snapshot(&format!("explain-{code}"), &format!("$ {example}\n{}", ran.shown()));
    });
}
