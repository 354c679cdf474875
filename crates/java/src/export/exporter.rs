//! The requests to Exporter.java, across however many JVMs they take.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::test_class::{Problems, Test};
use crate::Error;
use crate::jvm::{Jvm, Launch};
use crate::wire::{self, Death, text};

/// The option that has the agent serve exports.
const EXPORT: &str = "export=true";
const DRAFT: u32 = 1;
const VALIDATE: u32 = 2;
/// How many calls may hang or end the JVM before the search is given up.
const MAX_DEATHS: usize = 12;
/// The compiler runs too briefly to repay more.
const QUICK_START: &[&str] = &["-XX:TieredStopAtLevel=1"];

/// What the walk has learned that the search can use.
pub(super) struct Seeds {
    pub tours: Vec<Vec<String>>,
    /// The sources of the search's sequences, and of the findings'.
    pub corpus: Vec<String>,
    pub failing: Vec<String>,
    /// The frames that findings were thrown from.
    pub faulty_sites: Vec<String>,
    /// The signatures of operations that cost a JVM.
    pub avoided: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Draft {
    pub package: String,
    pub tests: Vec<Test>,
    /// For each finding, whether its steps write files.
    pub writing: Vec<bool>,
    /// Why the search was given up.
    pub obstacle: Option<String>,
}

pub(super) struct Exporter<'a> {
    launch: Launch<'a>,
    /// Kept, since its compiler is warm.
    validator: Option<Jvm>,
}

impl<'a> Exporter<'a> {
    pub fn new(launch: Launch<'a>) -> Self {
        Self { launch, validator: None }
    }

    /// Drafts have steady identity hashes and validations real ones, so none is ever asserted.
    pub fn draft(&self, class: &str, mut seeds: Seeds) -> Result<Draft, Error> {
        let launch = Launch { steady_hashes: true, ..self.launch };
        let tours: Vec<String> = seeds.tours.iter().map(|tour| tour.join("\n")).collect();
        let mut words = vec![DRAFT];
        words.extend(
            [&tours, &seeds.corpus, &seeds.faulty_sites, &seeds.failing].map(wire::texts).concat(),
        );
        for _ in 0..MAX_DEATHS {
            let avoided = seeds.avoided.iter().map(|what| format!("avoid={what}"));
            let task: Vec<String> =
                avoided.chain([format!("subject={class}"), EXPORT.into()]).collect();
            let mut jvm = launch.start(&[], &task)?;
            match ask(&mut jvm, launch, &words)? {
                Ok(draft) => return Ok(draft),
                Err(death) => match death.avoid.unwrap_or(death.preparing) {
                    what if what.is_empty() || seeds.avoided.contains(&what) => break,
                    what => seeds.avoided.push(what),
                },
            }
        }
        let last = seeds.avoided.last().map(|what| format!(", last in {what}")).unwrap_or_default();
        let package = class.rsplit_once('.').filter(|_| !class.starts_with("java."));
        Ok(Draft {
            package: package.unwrap_or_default().0.into(),
            tests: Vec::new(),
            writing: Vec::new(),
            obstacle: Some(format!(
                "it keeps hanging or ending the JVM{last}. Walk it again with --skip for such methods"
            )),
        })
    }

    pub fn validate(&mut self, class: &str, source: &str, runs: bool) -> Result<Problems, Error> {
        let start = || self.launch.start(QUICK_START, &[EXPORT.into()]);
        let mut jvm = self.validator.take().map_or_else(start, Ok)?;
        let words = [vec![VALIDATE], text(class), text(source), vec![runs.into()]].concat();
        match ask(&mut jvm, self.launch, &words)? {
            Ok(problems) => {
                self.validator = Some(jvm);
                Ok(problems)
            }
            Err(death) if death.preparing.is_empty() => Err(Error::JvmFailed(format!(
                "it ended with {} while trying {class}. {}",
                death.status,
                jvm.error_output()
            ))),
            Err(death) => Ok(Problems { broken: [death.preparing].into(), ..Problems::default() }),
        }
    }
}

fn ask<T: DeserializeOwned>(
    jvm: &mut Jvm,
    launch: Launch,
    words: &[u32],
) -> Result<Result<T, Death>, Error> {
    jvm.send(wire::bytes(words));
    jvm.reply(launch)?.read()
}
