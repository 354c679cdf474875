//! A class as the engine sees it, across however many JVMs it takes: a [`Subject`] for the walk and
//! the search, and an [`Executor`] for baselines. A call that hangs or exits costs a JVM, and the
//! next request starts another.

use std::collections::BTreeSet;
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use statewalk_core::baseline::classes::{Execution, Executor, Surroundings};
use statewalk_core::sequences::{
    Alphabet, Answer, CallId, Ending, Examined, Probe, Round, Skipped, Subject,
};
use statewalk_core::{Budget, Doubt, Fault, Fingerprint, Step, StopReason};

use crate::jvm::{Jvm, Launch, Reply};
use crate::wire::{self, Death, Message, Note, RawReplay, RawSighting, SearchReport, Suspect};
use crate::{Error, Jdk, Settings, faults, statements};

/// How many arguments may hang or end the JVM while they are being chosen.
const MAX_AVOIDED: usize = 6;
/// How many JVMs a search may cost. Each takes the time of a hang, and that of a new JVM.
const MAX_DEATHS: usize = 12;
/// Enough runs that an outcome with even odds shows both ways.
const RUNS_OF_A_REPLAY: u32 = 64;

pub struct JavaClass<'a> {
    name: String,
    launch: Launch<'a>,
    alphabet: Alphabet,
    /// `None` after a death, until the next request starts another.
    jvm: Option<Jvm>,
    /// Expressions that must not be made again.
    avoided: Vec<String>,
    /// The operations that the search must not call, since they have cost a JVM or its heap.
    fatal_operations: BTreeSet<String>,
    /// How many JVMs the search has cost.
    deaths: usize,
    skipped: Vec<Skipped>,
    observers: Option<Vec<CallId>>,
    /// The same class in a JVM without identity hashes, started when first needed.
    steady: Option<Box<Self>>,
    /// For each suspicion of randomness, whether it held there too.
    is_random: FxHashMap<String, bool>,
    /// `None` unless it runs for a baseline.
    surroundings: Option<Surroundings>,
}

impl<'a> JavaClass<'a> {
    pub fn open(
        name: &str,
        jdk: &'a Jdk,
        settings: &'a Settings,
        budget: &'a Budget,
    ) -> Result<Self, Error> {
        let mut class =
            Self::unopened(name, Launch { jdk, settings, budget, steady_hashes: false });
        class.jvm = Some(class.start()?);
        Ok(class)
    }

    /// Opens another class in the same JVM, if that is still fit for it.
    pub fn open_next(mut self, name: &str) -> Result<Self, Error> {
        let mut class = Self::unopened(name, self.launch);
        if let Some(mut jvm) = self.jvm.take() {
            jvm.send(wire::open(name));
            jvm.is_searching = false;
            let Reply { messages, death } = jvm.reply(self.launch)?;
            if death.is_none() {
                class.read_alphabet(messages)?;
                class.jvm = Some(jvm);
                return Ok(class);
            }
        }
        class.jvm = Some(class.start()?);
        Ok(class)
    }

    /// The first of the steps that the class has no call for any more.
    pub fn missing_step<'s>(&mut self, steps: &'s [Step]) -> Result<Option<&'s Step>, Error> {
        if statements::route(&self.alphabet, steps).is_some() {
            return Ok(None);
        }
        Ok(match self.replay(&statements::source(steps))? {
            Replay::Unreadable(index) => steps.get(index),
            Replay::Faults(_) => None,
        })
    }

    fn unopened(name: &str, launch: Launch<'a>) -> Self {
        let (alphabet, avoided, fatal_operations, deaths, skipped, is_random) = Default::default();
        Self {
            name: name.into(),
            launch,
            alphabet,
            jvm: None,
            avoided,
            fatal_operations,
            deaths,
            skipped,
            observers: None,
            steady: None,
            is_random,
            surroundings: None,
        }
    }

    fn start(&mut self) -> Result<Jvm, Error> {
        loop {
            let avoided = self.avoided.iter().map(|expression| format!("avoid={expression}"));
            let zone = self.surroundings.map(|own| format!("zone={}", time_zone(own)));
            let task: Vec<String> =
                avoided.chain(zone).chain([format!("subject={}", self.name)]).collect();
            let mut jvm = self.launch.start(&[], &task)?;
            let Reply { messages, death } = jvm.reply(self.launch)?;
            if let Some(death) = death {
                self.avoid_cause_of(death, &jvm)?;
                continue;
            }
            self.read_alphabet(messages)?;
            if let Some(observers) = &self.observers {
                jvm.send(wire::observe_by(observers));
                jvm.reply(self.launch)?;
            }
            return Ok(jvm);
        }
    }

    fn read_alphabet(&mut self, mut messages: Vec<Message>) -> Result<(), Error> {
        self.note_skips(&messages);
        let Some(Message::Note(note)) = messages.pop() else { return Err(Error::Halted) };
        let Note::Alphabet(alphabet) = *note else { return Err(Error::Halted) };
        if self.alphabet.name.is_empty() {
            self.alphabet = alphabet;
        } else if alphabet.calls.len() != self.alphabet.calls.len() {
            let message =
                format!("{} changed during the walk. Let the build finish first", self.name);
            return Err(Error::Unusable(message));
        }
        Ok(())
    }

    /// A JVM that ends while it makes an argument is no error: the next one avoids that argument.
    fn avoid_cause_of(&mut self, death: Death, jvm: &Jvm) -> Result<(), Error> {
        if death.cause.is_empty() {
            let error_output = jvm.error_output();
            return Err(Error::JvmFailed(if error_output.is_empty() {
                format!("it ended with {}", death.status)
            } else {
                error_output
            }));
        }
        if death.preparing.contains('(') && self.avoided.len() < MAX_AVOIDED {
            self.avoided.push(death.preparing);
            return Ok(());
        }
        let what = if death.cause == "hang" { "hung" } else { "called System.exit" };
        let location = death
            .stack
            .iter()
            .find(|frame| !frame.starts_with("java."))
            .map(|frame| format!(", at {frame}"));
        Err(Error::Unusable(format!(
            "preparing {} {what}{}. Give it what it waits for, or walk another class",
            death.preparing,
            location.unwrap_or_default()
        )))
    }

    fn ask(&mut self, request: Vec<u8>) -> Result<Reply, Error> {
        let mut jvm = self.jvm.take().map_or_else(|| self.start(), Ok)?;
        jvm.send(request);
        let reply = jvm.reply(self.launch)?;
        if reply.death.is_none() && self.launch.budget.halt().is_none() {
            self.jvm = Some(jvm);
        }
        self.note_skips(&reply.messages);
        Ok(reply)
    }

    fn request<T: DeserializeOwned>(
        &mut self,
        request: Vec<u8>,
    ) -> Result<Result<T, Death>, Error> {
        self.ask(request)?.read()
    }

    fn note_skips(&mut self, messages: &[Message]) {
        for message in messages {
            if let Message::Note(note) = message
                && let Note::Skipped(skipped) = &**note
                && self.skipped.iter().all(|earlier| earlier.what != skipped.what)
            {
                self.skipped.push(skipped.clone());
            }
        }
    }

    fn answers(&mut self, probes: &[Probe], unbuffered: bool) -> Result<Vec<Answer>, Error> {
        let Reply { messages, death } = self.ask(wire::probe(probes, unbuffered))?;
        let (mut answers, mut fault) = (Vec::with_capacity(messages.len()), None);
        for message in messages {
            match message {
                Message::Answer(answer) => answers.push(Answer { fault: fault.take(), ..answer }),
                Message::Note(note) => {
                    if let Note::Fault(raw) = *note {
                        fault = Some(Box::new(faults::fault(raw, self.launch.settings)));
                    }
                }
                Message::Execution(_) | Message::End | Message::Heartbeat => {}
            }
        }
        match (death, sequence_at(probes, answers.len())) {
            // Answers died with the JVM, so only sending each at once shows which call did it.
            (Some(death), _) if death.cause.is_empty() && !unbuffered => {
                return self.answers(probes, true);
            }
            (Some(death), Some(sequence)) => answers.push(self.fatal(death, &sequence)),
            _ if answers.is_empty() => return Err(Error::Halted),
            _ => {}
        }
        Ok(answers)
    }

    fn fatal(&self, death: Death, sequence: &[CallId]) -> Answer {
        let last = self.alphabet.operation_of(sequence[sequence.len() - 1]);
        let may_run_long = death.may_run_long;
        let fault =
            faults::of_death(death, &self.alphabet.name, &last.signature, self.launch.settings);
        // A loop up to an extreme argument is slow, and is no hang.
        let is_excused = fault.kind == "hang"
            && (may_run_long
                || sequence.iter().any(|call| self.alphabet.calls[*call as usize].is_extreme));
        let (state, result) = (Fingerprint::default(), Fingerprint::default());
        Answer {
            ending: Ending::Fatal,
            changed: false,
            state,
            result,
            fault: (!is_excused).then(|| Box::new(fault)),
        }
    }

    fn fault_of(&mut self, sequence: &[CallId]) -> Result<Option<Fault>, Error> {
        let Some((last, route)) = sequence.split_last() else { return Ok(None) };
        let probe = Probe { route: route.to_vec(), calls: &[*last], runs: RUNS_OF_A_REPLAY };
        Ok(self.answers(&[probe], true)?.pop().and_then(|answer| answer.fault).map(|fault| *fault))
    }

    /// An identity hash differs in every run, and shows in a `toString` or in a set's order. That
    /// is not the class's doing, so randomness counts only if it remains without them.
    fn is_truly_random(&mut self, id: String, sequence: &[CallId]) -> Result<bool, Error> {
        if let Some(known) = self.is_random.get(&id) {
            return Ok(*known);
        }
        let steady = self.steady.get_or_insert_with(|| {
            let twin = Self::unopened(&self.name, Launch { steady_hashes: true, ..self.launch });
            Box::new(Self {
                alphabet: self.alphabet.clone(),
                avoided: self.avoided.clone(),
                observers: self.observers.clone(),
                ..twin
            })
        });
        let holds = steady.fault_of(sequence)?.is_some_and(|fault| fault.id() == id);
        self.is_random.insert(id, holds);
        Ok(holds)
    }
}

impl Subject for JavaClass<'_> {
    type Error = Error;

    fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    fn probe(&mut self, probes: &[Probe]) -> Result<Vec<Answer>, Error> {
        let mut answers = self.answers(probes, false)?;
        for (index, answer) in answers.iter_mut().enumerate() {
            if answer.ending == Ending::Fatal && answer.fault.is_some() {
                let last = sequence_at(probes, index).and_then(|mut sequence| sequence.pop());
                self.fatal_operations
                    .extend(last.map(|it| self.alphabet.operation_of(it).signature.clone()));
            }
            let suspicion = answer.fault.as_ref().filter(|fault| fault.kind.starts_with("random"));
            if let Some((id, sequence)) =
                suspicion.and_then(|fault| Some((fault.id(), sequence_at(probes, index)?)))
                && !self.is_truly_random(id, &sequence)?
            {
                answer.fault = None;
            }
        }
        Ok(answers)
    }

    fn examine(
        &mut self,
        others: &[Vec<CallId>],
        routes: &[Vec<CallId>],
    ) -> Result<Vec<Examined>, Error> {
        let messages = self.ask(wire::inspect(others, routes))?.messages;
        let examined = messages.into_iter().filter_map(|message| {
            let Message::Note(note) = message else { return None };
            if let Note::Inspected(seen) = *note { Some(seen) } else { None }
        });
        let examined = examined.zip(routes).map(|(seen, route)| {
            let breach = seen.violation.map(|violation| {
                let other =
                    usize::try_from(violation.other).ok().and_then(|index| others.get(index));
                let steps = statements::of_violation(
                    &self.alphabet,
                    route,
                    other.unwrap_or(route),
                    &violation.check,
                );
                (faults::fault(violation.fault, self.launch.settings), steps)
            });
            Examined { text: seen.text, breach }
        });
        Ok(examined.collect())
    }

    fn observe_by(&mut self, observers: &[CallId]) -> Result<(), Error> {
        self.observers = Some(observers.to_vec());
        self.steady = None;
        self.ask(wire::observe_by(observers)).map(drop)
    }

    fn steps(&self, route: &[CallId]) -> Vec<Step> {
        statements::steps(&self.alphabet, route)
    }

    fn reproduce(&mut self, steps: &[Step], id: &str) -> Result<Option<Fault>, Error> {
        let faults = match statements::route(&self.alphabet, steps) {
            Some(route) => Vec::from_iter(self.fault_of(&route)?),
            None => match self.replay(&statements::source(steps))? {
                Replay::Faults(shown) => shown.into_iter().map(|(fault, _)| fault).collect(),
                Replay::Unreadable(_) => Vec::new(),
            },
        };
        Ok(faults.into_iter().find(|fault| fault.id() == id))
    }

    fn search(
        &mut self,
        corpus: &BTreeSet<String>,
        time: Duration,
        calls: u64,
    ) -> Result<Option<Round>, Error> {
        self.search_round(corpus, time, calls).map(Some)
    }

    fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    fn doubt_of(&self, fault: &Fault) -> Option<Doubt> {
        match fault.kind.as_str() {
            "exception" | "assertion" | "unchecked_precondition" => None,
            "hang" | "out_of_memory" => Some(Doubt::BusyMachine),
            _ => Some(Doubt::EarlierSequences),
        }
    }
}

/// The sequence that the answer at this index is for.
fn sequence_at(probes: &[Probe], index: usize) -> Option<Vec<CallId>> {
    let mut asked =
        probes.iter().flat_map(|probe| probe.calls.iter().map(move |call| (probe, *call)));
    asked.nth(index).map(|(probe, call)| [&probe.route[..], &[call]].concat())
}

enum Replay {
    Faults(Vec<(Fault, Vec<Step>)>),
    /// The class no longer allows the statement with this index.
    Unreadable(usize),
}

impl JavaClass<'_> {
    fn search_round(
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
        let report =
            match self.request(wire::search(time, calls, self.fatal_operations.iter(), known))? {
                Ok(report) => report,
                Err(death) => return Ok(self.after_death(death)),
            };
        self.jvm.iter_mut().for_each(|jvm| jvm.is_searching = true);
        let SearchReport { sequences, calls, covered, branches, obstacle, added, dropped, .. } =
            report;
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
        let ending = (report.is_saturated.then_some(StopReason::Exhausted))
            .or(report.is_spent.then_some(StopReason::Actions));
        let coverage = Some((covered, branches));
        Ok(Round { sequences, calls, coverage, obstacle, added, dropped, faults, ending })
    }

    fn replay(&mut self, source: &str) -> Result<Replay, Error> {
        Ok(match self.request(wire::replay(source))? {
            Ok(RawReplay::Unreadable(statement)) => Replay::Unreadable(statement),
            Ok(RawReplay::Faults(shown)) => {
                Replay::Faults(shown.into_iter().map(|each| self.convert(each)).collect())
            }
            Err(death) => {
                self.fatal_operations.extend(death.avoid.clone());
                Replay::Faults(Vec::from_iter(self.fault_in(death)))
            }
        })
    }

    fn convert(&self, RawSighting { fault, steps, checks }: RawSighting) -> (Fault, Vec<Step>) {
        let steps = statements::of_search(&self.alphabet.name, steps, checks);
        (faults::fault(fault, self.launch.settings), steps)
    }

    /// The next JVM's search goes on from the corpus, without the call that cost this one.
    fn after_death(&mut self, death: Death) -> Round {
        self.deaths += 1;
        self.fatal_operations.extend(death.avoid.clone());
        self.avoided.extend(death.preparing.contains('(').then(|| death.preparing.clone()));
        if let Some(last) = death.steps.last().filter(|_| !death.may_run_long) {
            let why = "the search gave it up, since it hung or ended the JVM".into();
            self.skipped.push(Skipped { what: last.signature.clone(), why });
        }
        // Many methods wait by design.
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

/// These are 26 hours apart, so it is never the same day in both.
fn time_zone(surroundings: Surroundings) -> &'static str {
    if surroundings == Surroundings::Confirming { "GMT+14:00" } else { "GMT-12:00" }
}

impl JavaClass<'_> {
    /// `request` is told whether each answer is to be sent at once.
    fn executions(
        &mut self,
        request: &dyn Fn(bool) -> Vec<u8>,
        unbuffered: bool,
    ) -> Result<Vec<Execution>, Error> {
        let Reply { messages, death } = self.ask(request(unbuffered))?;
        let mut executions: Vec<Execution> = (messages.into_iter())
            .filter_map(|message| match message {
                Message::Execution(execution) => Some(execution),
                _ => None,
            })
            .collect();
        match death {
            // Answers died with the JVM, so only sending each at once shows which call did it.
            Some(death) if death.cause.is_empty() && !unbuffered => {
                return self.executions(request, true);
            }
            Some(death) => executions.push(Execution {
                ending: Ending::Fatal,
                texts: vec![if death.cause == "hang" { "hangs" } else { "ends the JVM" }.into()],
                changed: false,
                state: Fingerprint::default(),
            }),
            None if executions.is_empty() => return Err(Error::Halted),
            None => {}
        }
        Ok(executions)
    }
}

impl Executor for JavaClass<'_> {
    fn execute(&mut self, sequences: &[&[CallId]], runs: u32) -> Result<Vec<Execution>, Error> {
        let reads_state = self.surroundings == Some(Surroundings::Finding);
        self.executions(
            &|unbuffered| wire::execute(sequences, runs, reads_state, unbuffered),
            false,
        )
    }

    fn testify_to(&mut self, sources: &[&str], runs: u32) -> Result<Vec<Execution>, Error> {
        self.executions(&|_| wire::execute_sources(sources, runs), true)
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
