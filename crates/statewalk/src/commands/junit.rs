//! `statewalk export` for a run on Java classes.

use std::time::Duration;

use statewalk_core::{Budget, Record};
use statewalk_java::{Jdk, Settings};

use super::java::classpath;
use super::replay::stored;
use crate::args::SubjectArguments;
use crate::config::Config;
use crate::exit::Error;
use crate::interrupt;
use crate::terminal::{count, remark};

const MAX_PER_CLASS: Duration = Duration::from_secs(600);

pub fn tests_of(
    record: &Record,
    flags: &SubjectArguments,
    config: &Config,
) -> Result<Vec<(String, String)>, Error> {
    let mut settings: Settings = stored(record)?;
    settings.classpath =
        classpath(flags.classpath.as_deref(), config).unwrap_or(settings.classpath);
    settings.allow_side_effects |= flags.allow_side_effects;
    if record.walks.is_empty() {
        return Err(Error::BadInput(
            "the run walked no class. Resume it, or start it again".into(),
        ));
    }
    let budget = Budget::new(MAX_PER_CLASS * record.walks.len() as u32, None, interrupt::flag());
    remark("Choosing and trying tests, which takes some seconds for each class.");
    let exported =
        Jdk::find(&budget).and_then(|jdk| statewalk_java::export(record, &jdk, &settings, &budget));
    if interrupt::has_happened() {
        return Err(Error::Interrupted);
    }
    let exported = exported?;
    exported.notes.iter().for_each(|note| remark(&format!("{note}.")));
    remark(&format!(
        "Made {}, and {} for findings.",
        count(exported.tests, "regression test"),
        count(exported.finding_tests, "failing test")
    ));
    Ok(exported.files)
}
