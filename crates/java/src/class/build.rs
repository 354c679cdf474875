//! A class in one of two builds that are compared.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::Deserialize;
use statewalk_core::baseline::ChangedCode;
use statewalk_core::baseline::classes::Phase;
use statewalk_core::baseline::classes::against::Build;

use super::JavaClass;
use crate::Error;
use crate::jvm::Launch;
use crate::wire::{Kind, Request};

/// Sequences to run on both builds.
#[derive(Default, Deserialize)]
pub struct Sample {
    /// Each is the signature of its last call, a space, and its source.
    pub examples: Vec<String>,
    /// The changed methods that ran while they were chosen.
    pub ran: Vec<ChangedCode>,
    /// Why they do not really test the class.
    pub obstacle: Option<String>,
}

impl<'a> JavaClass<'a> {
    /// As [`Self::open`], but it keeps one JVM for confirming and one for the other phases, also for
    /// the classes that follow. Starting one for each phase would take most of the time.
    pub fn open_to_compare(name: &str, launch: Launch<'a>) -> Result<Self, Error> {
        let mut class =
            Self { keeps_jvms: true, phase: Some(Phase::Check), ..Self::unopened(name, launch) };
        class.jvm = Some(class.start()?);
        Ok(class)
    }

    /// As [`Self::open_next`], after [`Self::open_to_compare`].
    pub fn compare_next(mut self, name: &str) -> Result<Self, Error> {
        let unopened = Self::unopened(name, self.launch);
        let mut class = Self { keeps_jvms: true, phase: self.phase, ..unopened };
        let mut reopened = [self.jvm.take(), self.spare.take()];
        for slot in &mut reopened {
            if let Some(jvm) = slot
                && class.open_in(jvm)?.is_some()
            {
                return Self::open_to_compare(name, Launch { steady_hashes: false, ..self.launch });
            }
        }
        [class.jvm, class.spare] = reopened;
        if class.alphabet.name.is_empty() {
            class.jvm = Some(class.start()?);
        }
        Ok(class)
    }

    /// Goes on from the search's corpus, or from the last sample, for about this long.
    pub fn sample(&mut self, corpus: &BTreeSet<String>, time: Duration) -> Result<Sample, Error> {
        let millis = time.as_millis().min(i32::MAX as u128) as u32;
        self.ask_until_it_lives(|| Request::new(Kind::Sample).texts(corpus).number(millis))
    }

    /// Whether a request has failed for another reason than a deadline.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// The names of the changed methods that the source runs. None if it ends the JVM.
    pub fn trace(&mut self, source: &str) -> Result<BTreeSet<String>, Error> {
        Ok(self.ask(Request::new(Kind::Trace).text(source))?.read()?.unwrap_or_default())
    }
}

impl Build for JavaClass<'_> {
    fn end_process(&mut self) {
        self.jvm = None;
    }

    fn simplify(&mut self, source: &str) -> Result<Vec<String>, Error> {
        Ok(self.ask(Request::new(Kind::Simplify).text(source))?.read()?.unwrap_or_default())
    }
}
