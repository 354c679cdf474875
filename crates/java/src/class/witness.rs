//! Has a class say in words what its calls do, for a baseline.

use statewalk_core::Fingerprint;
use statewalk_core::baseline::classes::{Surroundings, Testimony, Witness};
use statewalk_core::walk::{CallId, Ending};

use super::JavaClass;
use crate::Error;
use crate::jvm::Reply;
use crate::wire::{self, Message};

/// These are 26 hours apart, so it is never the same day in both.
pub(super) fn time_zone(surroundings: Surroundings) -> &'static str {
    if surroundings == Surroundings::Confirming { "GMT+14:00" } else { "GMT-12:00" }
}

impl JavaClass<'_> {
    fn testimonies(
        &mut self,
        sequences: &[&[CallId]],
        runs: u32,
        careful: bool,
    ) -> Result<Vec<Testimony>, Error> {
        let reads_state = self.surroundings == Some(Surroundings::Finding);
        let Reply { messages, death } =
            self.ask(wire::testify(sequences, runs, reads_state, careful))?;
        let mut heard: Vec<Testimony> = (messages.into_iter())
            .filter_map(|message| match message {
                Message::Testimony(testimony) => Some(testimony),
                _ => None,
            })
            .collect();
        match death {
            // Answers died with the JVM, so only sending each at once shows which call did it.
            Some(death) if death.cause.is_empty() && !careful => {
                return self.testimonies(sequences, runs, true);
            }
            Some(death) => heard.push(Testimony {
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

impl Witness for JavaClass<'_> {
    fn testify(&mut self, sequences: &[&[CallId]], runs: u32) -> Result<Vec<Testimony>, Error> {
        self.testimonies(sequences, runs, false)
    }

    fn start_afresh(&mut self, surroundings: Surroundings) {
        self.jvm = None;
        self.surroundings = Some(surroundings);
        self.launch.steady_hashes = surroundings == Surroundings::Confirming;
    }
}
