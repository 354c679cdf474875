//! The `statewalk` command, with the built-in targets.

use std::process::ExitCode;

fn main() -> ExitCode {
    statewalk::run(&statewalk::Registry::built_in(), std::env::args_os().collect())
}
