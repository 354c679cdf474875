//! The outside programs that tests use.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A file or folder that scripts/test has fetched.
#[track_caller]
pub fn fetched(name: &str) -> PathBuf {
    let cache = env::var_os("XDG_CACHE_HOME").filter(|cache| !cache.is_empty());
    let cache = cache.map_or_else(|| env::home_dir().unwrap().join(".cache"), PathBuf::from);
    let path = cache.join("statewalk/tools").join(name);
    assert!(path.exists(), "this test needs {name}, which scripts/test fetches");
    path
}

pub fn of_the_jdk(program: &str) -> Command {
    let home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
    Command::new(home.map_or(program.into(), |home| Path::new(&home).join("bin").join(program)))
}
