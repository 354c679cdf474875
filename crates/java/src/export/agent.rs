//! The requests to Exporter.java, across however many JVMs they take.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::source::Test;
use crate::Error;
use crate::jvm::{Jvm, Launch};
use crate::wire::{self, Death, text};

const MAIN: &str = "statewalk.agent.Exporter";
const DRAFT: u32 = 1;
const REHEARSE: u32 = 2;
/// How many calls may hang or end the JVM before the search is given up.
const MAX_DEATHS: usize = 12;
/// The compiler runs too briefly to repay more.
const QUICK_START: &[&str] = &["-XX:TieredStopAtLevel=1"];

/// What the walk has learned that the search can use.
pub(super) struct Brief {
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

/// Lines count from 1.
#[derive(Default, Deserialize, PartialEq)]
pub(super) struct Flaws {
    pub uncompiled: BTreeSet<usize>,
    /// They throw a checked exception.
    pub undeclared: BTreeSet<usize>,
    /// Their assertion failed.
    pub untrue: BTreeSet<usize>,
    /// The names of the tests that threw, hung or ended the JVM.
    pub broken: BTreeSet<String>,
}

impl Flaws {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

pub(super) struct Exporter<'a> {
    launch: Launch<'a>,
    /// Kept, since its compiler is warm.
    rehearsing: Option<Jvm>,
}

impl<'a> Exporter<'a> {
    pub fn new(launch: Launch<'a>) -> Self {
        Self { launch, rehearsing: None }
    }

    /// Drafts have steady identity hashes and rehearsals real ones, so none is ever asserted.
    pub fn draft(&self, class: &str, mut brief: Brief) -> Result<Draft, Error> {
        let launch = Launch { steady_hashes: true, ..self.launch };
        let tours: Vec<String> = brief.tours.iter().map(|tour| tour.join("\n")).collect();
        let mut words = vec![DRAFT];
        words.extend(
            [&tours, &brief.corpus, &brief.faulty_sites, &brief.failing].map(wire::texts).concat(),
        );
        for _ in 0..MAX_DEATHS {
            let avoided = brief.avoided.iter().map(|what| format!("avoid={what}"));
            let task: Vec<String> = avoided.chain([format!("subject={class}")]).collect();
            let mut jvm = launch.start_main(MAIN, &[], &task)?;
            match ask(&mut jvm, launch, &words)? {
                Ok(draft) => return Ok(draft),
                Err(death) => match death.avoid.unwrap_or(death.preparing) {
                    what if what.is_empty() || brief.avoided.contains(&what) => break,
                    what => brief.avoided.push(what),
                },
            }
        }
        let last = brief.avoided.last().map(|what| format!(", last in {what}")).unwrap_or_default();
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

    pub fn rehearse(&mut self, class: &str, source: &str, runs: bool) -> Result<Flaws, Error> {
        let start = || self.launch.start_main(MAIN, QUICK_START, &[]);
        let mut jvm = self.rehearsing.take().map_or_else(start, Ok)?;
        let words = [vec![REHEARSE], text(class), text(source), vec![runs.into()]].concat();
        match ask(&mut jvm, self.launch, &words)? {
            Ok(flaws) => {
                self.rehearsing = Some(jvm);
                Ok(flaws)
            }
            Err(death) if death.preparing.is_empty() => Err(Error::JvmFailed(format!(
                "it ended with {} while trying {class}. {}",
                death.status,
                jvm.complaint()
            ))),
            Err(death) => Ok(Flaws { broken: [death.preparing].into(), ..Flaws::default() }),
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
