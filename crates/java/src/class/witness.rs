//! Has a class say in words what its calls do, for a baseline.

use std::collections::BTreeSet;

use statewalk_core::baseline::classes::{Execution, Executor, Surroundings};
use statewalk_core::sequences::{CallId, Ending};
use statewalk_core::{Fingerprint, Step};

use super::JavaClass;
use super::search::MAX_DEATHS;
use crate::jvm::Reply;
use crate::wire::{self, Message};
use crate::{Error, statements};

/// These are 26 hours apart, so it is never the same day in both.
pub(super) fn time_zone(surroundings: Surroundings) -> &'static str {
    if surroundings == Surroundings::Confirming { "GMT+14:00" } else { "GMT-12:00" }
}

impl JavaClass<'_> {
    /// `request` is told whether each answer is to be sent at once.
    fn testimonies(
        &mut self,
        request: &dyn Fn(bool) -> Vec<u8>,
        careful: bool,
    ) -> Result<Vec<Execution>, Error> {
        let Reply { messages, death } = self.ask(request(careful))?;
        let mut heard: Vec<Execution> = (messages.into_iter())
            .filter_map(|message| match message {
                Message::Execution(testimony) => Some(testimony),
                _ => None,
            })
            .collect();
        match death {
            // Answers died with the JVM, so only sending each at once shows which call did it.
            Some(death) if death.cause.is_empty() && !careful => {
                return self.testimonies(request, true);
            }
            Some(death) => heard.push(Execution {
                ending: Ending::Fatal,
                texts: vec![if death.cause == "hang" { "hangs" } else { "ends the JVM" }.into()],
                changed: false,
                state: Fingerprint::default(),
            }),
            None if heard.is_empty() => return Err(Error::Halted),
            None => {}
        }
        Ok(heard)
    }
}

impl Executor for JavaClass<'_> {
    fn execute(&mut self, sequences: &[&[CallId]], runs: u32) -> Result<Vec<Execution>, Error> {
        let reads_state = self.surroundings == Some(Surroundings::Finding);
        self.testimonies(&|careful| wire::execute(sequences, runs, reads_state, careful), false)
    }

    fn testify_to(&mut self, sources: &[&str], runs: u32) -> Result<Vec<Execution>, Error> {
        self.testimonies(&|_| wire::testify_to(sources, runs), true)
    }

    fn choose(
        &mut self,
        known: &[String],
        corpus: &BTreeSet<String>,
        most: usize,
    ) -> Result<Vec<String>, Error> {
        for _ in 0..MAX_DEATHS {
            match self.request(wire::choose(known, corpus.iter(), most))? {
                Ok(chosen) => return Ok(chosen),
                Err(death) => self.avoided.push(death.avoid.unwrap_or(death.preparing)),
            }
        }
        let class = &self.alphabet.name;
        Err(Error::Unusable(format!(
            "{class} keeps hanging or ending the JVM. Walk it again with --skip for such methods"
        )))
    }

    fn steps_of(&self, source: &str) -> Vec<Step> {
        statements::of_source(source)
    }

    fn start_afresh(&mut self, surroundings: Surroundings) {
        self.jvm = None;
        self.surroundings = Some(surroundings);
        self.launch.steady_hashes = surroundings == Surroundings::Confirming;
    }
}
