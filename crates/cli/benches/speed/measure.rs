//! The CPU time and peak memory of a command.

use std::path::Path;
use std::process::{Command, Stdio};

use wait4::Wait4;

const PROGRAM: &str = env!("CARGO_BIN_EXE_ottendorf");

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub bytes: f64,
}

fn shell(command: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).env("O", PROGRAM).env("LC_ALL", "C").stderr(Stdio::null());
    shell
}

pub fn succeeds(folder: &Path, command: &str) -> bool {
    shell(command)
        .current_dir(folder)
        .stdout(Stdio::null())
        .status()
        .is_ok_and(|status| status.success())
}

/// A child's peak memory starts from its parent's, so each is started by a fresh copy of this
/// program. That copy runs a command up to nine times, or for a second, and prints its best cost.
pub fn serve_if_asked() {
    let Ok(command) = std::env::var("MEASURE") else { return };
    let (mut best, mut spent) = (Cost { seconds: f64::MAX, bytes: 0.0 }, 0.0);
    for _ in 0..9 {
        let out = std::fs::File::create("out").expect("a file for the output");
        let used =
            shell(&command).stdout(out).spawn().and_then(|child| child.wait4()).expect("sh runs");
        assert!(used.status.success(), "`{command}` failed");
        let seconds = (used.rusage.utime + used.rusage.stime).as_secs_f64();
        best = Cost { seconds: best.seconds.min(seconds), bytes: used.rusage.maxrss as f64 };
        spent += seconds;
        if spent > 1.0 {
            break;
        }
    }
    println!("{} {}", best.seconds, best.bytes);
    std::process::exit(0);
}

pub fn measure(folder: &Path, command: &str) -> Cost {
    let mut copy = Command::new(std::env::current_exe().expect("this program's path"));
    let output = copy
        .env("MEASURE", command)
        .current_dir(folder)
        .stderr(Stdio::inherit())
        .output()
        .expect("this program runs");
    let figures: Vec<f64> =
        String::from_utf8_lossy(&output.stdout).split_whitespace().flat_map(str::parse).collect();
    assert!(figures.len() == 2, "`{command}` was not measured");
    Cost { seconds: figures[0], bytes: figures[1] }
}
