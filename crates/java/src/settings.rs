//! How a class is opened. A run stores these, so that its findings can be replayed.

use std::path::{self, PathBuf};
use std::str::FromStr;
use std::{env, fs};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Absolute, since the JVM runs in a folder of its own.
    pub classpath: Vec<PathBuf>,
    /// The Maven or Gradle project, if the classpath is what its build has said.
    pub project: Option<PathBuf>,
    pub generators: Vec<String>,
    pub skip: Vec<String>,
    pub object_methods: bool,
    /// How many references deep a state is read.
    pub state_depth: u32,
    pub heap: Heap,
    pub hang_after_millis: u64,
    /// The class may write anywhere, start programs and use the network.
    pub allow_side_effects: bool,
    /// The kinds of warning that count as failures.
    pub fail_on: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            classpath: Vec::new(),
            project: None,
            generators: Vec::new(),
            skip: Vec::new(),
            object_methods: false,
            state_depth: Self::MAX_STATE_DEPTH,
            heap: Heap { megabytes: 256 },
            hang_after_millis: 2000,
            allow_side_effects: false,
            fail_on: Vec::new(),
        }
    }
}

impl Settings {
    /// The agent's stack has room for this many.
    pub const MAX_STATE_DEPTH: u32 = 1000;

    /// Reads a classpath as `java` does, in which `lib/*` stands for the jars in `lib`.
    pub fn classpath_from(text: &str, base: &path::Path) -> Vec<PathBuf> {
        let entries = env::split_paths(text.trim()).map(|entry| base.join(".").join(entry));
        let entries = entries.map(|entry| path::absolute(&entry).unwrap_or(entry));
        let expanded = entries.flat_map(|entry| {
            let Some(Ok(folder)) =
                entry.parent().filter(|_| entry.ends_with("*")).map(fs::read_dir)
            else {
                return vec![entry];
            };
            let mut jars: Vec<PathBuf> = folder.flatten().map(|file| file.path()).collect();
            jars.retain(|jar| {
                jar.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("jar"))
            });
            jars.sort();
            jars
        });
        expanded.collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heap {
    pub megabytes: u32,
}

impl FromStr for Heap {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_lowercase();
        let size = |unit: char, scale: u32| {
            lower.strip_suffix(unit)?.parse::<u32>().ok()?.checked_mul(scale)
        };
        let megabytes = size('m', 1).or(size('g', 1024)).filter(|megabytes| *megabytes >= 32);
        megabytes.map(|megabytes| Self { megabytes }).ok_or_else(|| {
            format!("{text:?} is not a heap size: write 32m or more, such as 512m or 2g")
        })
    }
}
