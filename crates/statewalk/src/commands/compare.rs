//! `statewalk compare`: two dumps of an Android screen, by GUICC's levels.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::Serialize;
use statewalk_android::{Difference, Dump, Sequences};

use crate::args::CompareArguments;
use crate::exit::{Error, Exit};
use crate::terminal::say;

/// In bytes. A busy screen's dump has a few hundred thousand.
const LARGEST_DUMP: u64 = 256 << 20;
const REMEDY: &str =
    "Save one with `adb shell uiautomator dump` and `adb pull /sdcard/window_dump.xml`";
const NO_ACTIVITY: &str = "Level 2 is not compared, since a dump does not name its activity.";

#[derive(Serialize)]
struct Answer {
    differs_at: Option<u8>,
    a: Sequences,
    b: Sequences,
}

pub fn compare(flags: &CompareArguments) -> Result<Exit, Error> {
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
    let length = File::open(path).and_then(|file| file.take(LARGEST_DUMP).read_to_end(&mut bytes));
    if length.map_err(|cause| refusal(&cause))? as u64 == LARGEST_DUMP {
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
