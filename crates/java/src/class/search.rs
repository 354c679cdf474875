//! The guided search in the agent, and the replay of what it suspects on plain classes.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::Deserialize;
use statewalk_core::sequences::{Round, Skipped};
use statewalk_core::{Fault, Step, StopReason};

use super::JavaClass;
use crate::wire::{self, Death, RawFault, RawStep};
use crate::{Error, faults, statements};

/// Each costs the time of a hang, and that of a new JVM.
pub(super) const MAX_DEATHS: usize = 12;

#[derive(Deserialize)]
struct Report {
    sequences: u64,
    calls: u64,
    branches: u64,
    covered: u64,
    obstacle: Option<String>,
    added: Vec<String>,
    dropped: Vec<String>,
    suspects: Vec<Suspect>,
    is_dry: bool,
    is_spent: bool,
}

#[derive(Deserialize)]
struct Suspect {
    source: String,
    cause: String,
    seen: Option<Shown>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum RawReplay {
    Faults(Vec<Shown>),
    Unreadable(usize),
}

#[derive(Deserialize)]
struct Shown {
    fault: RawFault,
    steps: Vec<RawStep>,
    #[serde(default)]
    checks: Vec<String>,
}

pub(super) enum Replay {
    Faults(Vec<(Fault, Vec<Step>)>),
    /// The class no longer allows the statement with this index.
    Unreadable(usize),
}

impl JavaClass<'_> {
    pub(super) fn search_round(
        &mut self,
        corpus: &BTreeSet<String>,
        time: Duration,
        calls: u64,
    ) -> Result<Round, Error> {
        // However late it is, a class that has had no round gets one.
        let is_late = time.is_zero() && !corpus.is_empty();
        let spent = [(is_late, StopReason::Time), (calls == 0, StopReason::Actions)];
        let mut reasons = spent.into_iter().chain([(self.deaths >= MAX_DEATHS, StopReason::Limit)]);
        if let Some((_, reason)) = reasons.find(|(holds, _)| *holds) {
            return Ok(Round { ending: Some(reason), ..Round::default() });
        }
        let is_under_way = self.jvm.as_ref().is_some_and(|jvm| jvm.is_searching);
        let known = corpus.iter().filter(|_| !is_under_way);
        let report = match self.request(wire::search(time, calls, self.ruinous.iter(), known))? {
            Ok(report) => report,
            Err(death) => return Ok(self.after_death(death)),
        };
        self.jvm.iter_mut().for_each(|jvm| jvm.is_searching = true);
        let Report { sequences, calls, covered, branches, obstacle, added, dropped, .. } = report;
        let mut faults = Vec::new();
        for Suspect { source, cause, seen } in report.suspects {
            let Replay::Faults(shown) = self.replay(&source)? else {
                faults.extend(seen.map(|seen| self.convert(seen)));
                continue;
            };
            // A loop may turn out to hang, or to fill the heap.
            let is_it = |fault: &Fault| fault.cause == cause || fault.kind != "contract";
            faults.extend(shown.into_iter().find(|(fault, _)| is_it(fault)));
        }
        let ending = (report.is_dry.then_some(StopReason::Exhausted))
            .or(report.is_spent.then_some(StopReason::Actions));
        let coverage = Some((covered, branches));
        Ok(Round { sequences, calls, coverage, obstacle, added, dropped, faults, ending })
    }

    pub(super) fn replay(&mut self, source: &str) -> Result<Replay, Error> {
        Ok(match self.request(wire::replay(source))? {
            Ok(RawReplay::Unreadable(statement)) => Replay::Unreadable(statement),
            Ok(RawReplay::Faults(shown)) => {
                Replay::Faults(shown.into_iter().map(|each| self.convert(each)).collect())
            }
            Err(death) => {
                self.ruinous.extend(death.avoid.clone());
                Replay::Faults(Vec::from_iter(self.fault_in(death)))
            }
        })
    }

    fn convert(&self, Shown { fault, steps, checks }: Shown) -> (Fault, Vec<Step>) {
        let steps = statements::of_search(&self.alphabet.name, steps, checks);
        (faults::fault(fault, self.launch.settings), steps)
    }

    /// The next JVM's search goes on from the corpus, without the call that cost this one.
    fn after_death(&mut self, death: Death) -> Round {
        self.deaths += 1;
        self.ruinous.extend(death.avoid.clone());
        self.avoided.extend(death.preparing.contains('(').then(|| death.preparing.clone()));
        if let Some(last) = death.steps.last().filter(|_| !death.may_run_long) {
            let why = "the search gave it up, since it hung or ended the JVM".into();
            self.skipped.push(Skipped { what: last.signature.clone(), why });
        }
        // To wait is what many a method is for.
        let is_excused = death.cause == "hang" && (death.was_waiting || death.may_run_long);
        let faults = Vec::from_iter(self.fault_in(death).filter(|_| !is_excused));
        Round { faults, ..Round::default() }
    }

    fn fault_in(&self, mut death: Death) -> Option<(Fault, Vec<Step>)> {
        let (class, steps) = (&self.alphabet.name, std::mem::take(&mut death.steps));
        let fault = faults::of_death(death, class, &steps.last()?.signature, self.launch.settings);
        Some((fault, statements::of_search(class, steps, Vec::new())))
    }
}
