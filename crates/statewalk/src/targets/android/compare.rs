//! `statewalk compare`: two dumps of an Android screen, by GUICC's levels.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Parser;
use serde::Serialize;
use statewalk_android::{Difference, Dump, Sequences};

use crate::exit::{Error, Exit};
use crate::output::terminal::say;
use crate::targets::driver::Subcommand;

/// A busy screen's dump has a few hundred thousand.
const MAX_DUMP_BYTES: u64 = 256 << 20;
const REMEDY: &str =
    "Save one with `adb shell uiautomator dump` and `adb pull /sdcard/window_dump.xml`";
const NO_ACTIVITY: &str = "Level 2 is not compared, since a dump does not name its activity.";

/// Say at which level two uiautomator dumps differ, and in which widgets
#[derive(Parser)]
#[command(name = "compare", display_order = Subcommand::TOOL)]
pub struct Flags {
    /// A file that `uiautomator dump` wrote
    #[arg(value_name = "A.xml")]
    first: PathBuf,
    /// The one to compare it with
    #[arg(value_name = "B.xml")]
    second: PathBuf,
    /// Print the level, and both dumps' index sequences, as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Answer {
    differs_at: Option<u8>,
    a: Sequences,
    b: Sequences,
}

pub fn compare(flags: Flags) -> Result<Exit, Error> {
    let (first, second) = (read(&flags.first)?, read(&flags.second)?);
    let difference = first.difference_from(&second);
    if flags.json {
        let answer = Answer {
            differs_at: difference.map(|difference| difference.level),
            a: sequences(&first, &flags.first)?,
            b: sequences(&second, &flags.second)?,
        };
        // Only a map whose keys are not strings could fail.
        say(&serde_json::to_string_pretty(&answer).unwrap_or_default());
    } else {
        say(&in_words(difference, [&flags.first, &flags.second]));
    }
    Ok(Exit::Clean)
}

fn read(path: &Path) -> Result<Dump, Error> {
    let refusal = |cause: &dyn std::fmt::Display| {
        Error::BadInput(format!("cannot read the dump {}: {cause}", path.display()))
    };
    let mut bytes = Vec::new();
    let length =
        File::open(path).and_then(|file| file.take(MAX_DUMP_BYTES).read_to_end(&mut bytes));
    if length.map_err(|cause| refusal(&cause))? as u64 == MAX_DUMP_BYTES {
        return Err(refusal(&format!("it is far larger than any dump. {REMEDY}")));
    }
    Dump::parse(&bytes)
        .map_err(|cause| refusal(&format!("{}. {REMEDY}", cause.to_string().trim_end_matches('.'))))
}

fn sequences(dump: &Dump, path: &Path) -> Result<Sequences, Error> {
    dump.sequences().ok_or_else(|| {
        Error::BadInput(format!(
            "{} is nested too deeply for its index sequences to be printed. Leave out --json",
            path.display()
        ))
    })
}

fn in_words(difference: Option<Difference>, paths: [&Path; 2]) -> String {
    let Some(Difference { level, summary, widgets }) = difference else {
        return format!("They are the same state.\n{NO_ACTIVITY}");
    };
    let mut lines = vec![format!("They differ at level {level}: {summary}.")];
    for (path, widgets) in paths.iter().zip(widgets).filter(|(_, widgets)| !widgets.is_empty()) {
        lines.push(format!("Only in {}:", path.display()));
        lines.extend(widgets.iter().map(|widget| format!("  {widget}")));
    }
    lines.extend((level > 2).then(|| NO_ACTIVITY.into()));
    lines.join("\n")
}
