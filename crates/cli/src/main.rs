//! The `ottendorf` command.

fn main() -> std::process::ExitCode {
    ottendorf::main()
}
