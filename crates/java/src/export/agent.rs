//! The requests to Exporter.java, across however many JVMs they take.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::source::Test;
use crate::Error;
use crate::jvm::{Jvm, Launch, Reply};
use crate::wire::{Death, Message, Note};

const MAIN: &str = "statewalk.agent.Exporter";
const DRAFT: u32 = 1;
const REHEARSE: u32 = 2;
/// How many calls may hang or end the JVM before the search is given up.
const MOST_DEATHS: usize = 12;
/// The class files that count branches have no stack maps for the code that does so.
const UNVERIFIED: &[&str] = &["-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"];
/// The compiler runs too briefly to repay more.
const QUICK_START: &[&str] = &["-XX:TieredStopAtLevel=1"];

/// What the walk has learned that the search can use.
pub(super) struct Brief {
    pub tours: Vec<Vec<String>>,
    pub observers: Vec<String>,
    /// The frames that findings were thrown from.
    pub faulty_sites: Vec<String>,
    /// The signatures of operations that cost a JVM.
    pub avoided: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Draft {
    pub package: String,
    pub tests: Vec<Test>,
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
        for texts in [&tours, &brief.observers, &brief.faulty_sites] {
            words.push(texts.len() as u32);
            words.extend(texts.iter().flat_map(|each| text(each)));
        }
        for _ in 0..MOST_DEATHS {
            let avoided = brief.avoided.iter().map(|what| format!("avoid={what}"));
            let task: Vec<String> = avoided.chain([format!("subject={class}")]).collect();
            let mut jvm = launch.start_main(MAIN, UNVERIFIED, &task)?;
            match ask(&mut jvm, launch, &words)? {
                Ok(draft) => return Ok(draft),
                Err(death) if death.preparing.is_empty() => break,
                Err(death) if brief.avoided.contains(&death.preparing) => break,
                Err(death) => brief.avoided.push(death.preparing),
            }
        }
        let last = brief.avoided.last().map(|what| format!(", last in {what}")).unwrap_or_default();
        let package = class.rsplit_once('.').filter(|_| !class.starts_with("java."));
        Ok(Draft {
            package: package.unwrap_or_default().0.into(),
            tests: Vec::new(),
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
    jvm.send(words.iter().flat_map(|word| word.to_be_bytes()).collect());
    let Reply { mut messages, death } = jvm.reply(launch)?;
    if let Some(death) = death {
        return Ok(Err(death));
    }
    let Some(Message::Note(note)) = messages.pop() else { return Err(Error::Halted) };
    let Note::Exported(answer) = *note else { return Err(Error::Halted) };
    serde_json::from_value(answer).map(Ok).map_err(|error| Error::JvmFailed(error.to_string()))
}

/// Its length, and its code points.
fn text(text: &str) -> Vec<u32> {
    [text.chars().count() as u32].into_iter().chain(text.chars().map(u32::from)).collect()
}
