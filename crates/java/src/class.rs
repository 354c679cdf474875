//! A class as the engine sees it, across however many JVMs it takes: a [`Subject`] for the walk and
//! the search, and an [`Executor`] for baselines. A call that hangs or exits costs a JVM, and the
//! next request starts another.

mod build;

use std::collections::BTreeSet;
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use statewalk_core::baseline::classes::{Execution, Executor, Phase};
use statewalk_core::sequences::{
    Alphabet, Answer, CallId, Ending, Examined, Probe, Round, Skipped, Subject,
};
use statewalk_core::{Doubt, Fault, Fingerprint, Step, StopReason};

use crate::error::classpath_advice;
use crate::jvm::{Jvm, Launch, Reply};
use crate::wire::{Death, Kind, Message, RawFault, RawSighting, Replay, Request, SearchReport};
use crate::{Error, faults, statements};
pub use build::Sample;

/// How many arguments may hang or end the JVM while they are being chosen.
const MAX_AVOIDED: usize = 6;
/// How many JVMs a search may cost. Each takes the time of a hang, and that of a new JVM.
pub(crate) const MAX_DEATHS: usize = 12;
/// Enough runs that an outcome with even odds shows both ways.
const RUNS_OF_A_REPLAY: u32 = 64;

/// A comparison has several JVMs at once, each of which runs too briefly to repay the other compiler.
const QUICK_COMPILER_ONLY: &str = "-XX:TieredStopAtLevel=1";

/// The class itself, or for `com.acme.*` the public classes of that package.
pub fn classes_named(name: &str, launch: Launch) -> Result<Vec<String>, Error> {
    let package = name.strip_suffix(".*").or((name == "*").then_some(""));
    if name.is_empty() || package.unwrap_or(name).contains(['*', '/']) {
        return Err(Error::Unusable(format!(
            "{name:?} is not the name of a class. Write com.acme.Stack or 'com.acme.*', and give its folder or jar with --classpath"
        )));
    }
    let Some(package) = package else { return Ok(vec![name.into()]) };
    let mut jvm = launch.start(&[], None)?;
    let reply = jvm.ask(Request::new(Kind::ListClasses).text(package))?;
    let Ok(classes) = reply.read::<Vec<String>>()? else {
        return Err(Error::JvmFailed(jvm.error_output()));
    };
    if classes.is_empty() {
        let advice = classpath_advice(launch.settings);
        return Err(Error::Unusable(format!("{name} matches no public class with code. {advice}")));
    }
    Ok(classes)
}

pub struct JavaClass<'a> {
    name: String,
    launch: Launch<'a>,
    alphabet: Alphabet,
    /// `None` after a death, until the next request starts another.
    jvm: Option<Jvm<'a>>,
    /// Expressions that must not be made again.
    avoided: Vec<String>,
    /// The operations that the search must not call, since they have cost a JVM or its heap.
    fatal_operations: BTreeSet<String>,
    /// How many JVMs have died during the search.
    deaths: usize,
    skipped: Vec<Skipped>,
    observers: Option<Vec<CallId>>,
    /// The same class in a JVM without identity hashes, started when first needed.
    steady: Option<Box<Self>>,
    /// For each suspicion of randomness, whether it held there too.
    is_random: FxHashMap<String, bool>,
    /// `None` unless it runs for a baseline.
    phase: Option<Phase>,
    /// Whether a new phase goes back to an earlier JVM, which meanwhile is the `spare`.
    keeps_jvms: bool,
    spare: Option<Jvm<'a>>,
    has_failed: bool,
}

impl<'a> JavaClass<'a> {
    pub fn open(name: &str, launch: Launch<'a>) -> Result<Self, Error> {
        let mut class = Self::unopened(name, launch);
        class.jvm = Some(class.start()?);
        Ok(class)
    }

    /// Opens another class in the same JVM, if that is still fit for it.
    pub fn open_next(self, name: &str) -> Result<Self, Error> {
        if let Some(mut jvm) = self.jvm {
            jvm.is_searching = false;
            let mut class = Self::unopened(name, self.launch);
            if class.open_in(&mut jvm)?.is_none() {
                return Ok(Self { jvm: Some(jvm), ..class });
            }
        }
        Self::open(name, self.launch)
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
            phase: None,
            keeps_jvms: false,
            spare: None,
            has_failed: false,
        }
    }

    fn start(&mut self) -> Result<Jvm<'a>, Error> {
        let flags: &[&str] = if self.keeps_jvms { &[QUICK_COMPILER_ONLY] } else { &[] };
        loop {
            let mut jvm = self.launch.start(flags, self.phase.map(time_zone))?;
            if let Some(death) = self.open_in(&mut jvm)? {
                self.avoid_cause_of(death, &jvm)?;
                continue;
            }
            if let Some(observers) = &self.observers {
                jvm.ask(Request::new(Kind::ObserveBy).list(observers))?;
            }
            return Ok(jvm);
        }
    }

    /// Opens the class and reads its alphabet. Returns how the JVM died, if it did.
    fn open_in(&mut self, jvm: &mut Jvm) -> Result<Option<Death>, Error> {
        let reply = jvm.ask(Request::new(Kind::Open).text(&self.name).texts(&self.avoided))?;
        if reply.death.is_some() {
            return Ok(reply.death);
        }
        self.note_skips(&reply.messages);
        let Ok(alphabet) = reply.read::<Alphabet>()? else { return Err(Error::Halted) };
        if self.alphabet.name.is_empty() {
            self.alphabet = alphabet;
        } else if alphabet.calls.len() != self.alphabet.calls.len() {
            let message =
                format!("{} changed during the walk. Let the build finish first", self.name);
            return Err(Error::Unusable(message));
        }
        Ok(None)
    }

    /// A JVM that ends while it makes an argument is no error: the next one avoids that argument.
    fn avoid_cause_of(&mut self, death: Death, jvm: &Jvm) -> Result<(), Error> {
        if death.cause.is_empty() {
            let output = jvm.error_output();
            let status = format!("it ended with {}", death.status);
            return Err(Error::JvmFailed(if output.is_empty() { status } else { output }));
        }
        if death.preparing.contains('(') && self.avoided.len() < MAX_AVOIDED {
            self.avoided.push(death.preparing);
            return Ok(());
        }
        let what = if death.cause == "hang" { "hung" } else { "called System.exit" };
        let own_frame = death.stack.iter().find(|frame| !frame.starts_with("java."));
        let location = own_frame.map(|frame| format!(", at {frame}")).unwrap_or_default();
        Err(Error::Unusable(format!(
            "preparing {} {what}{location}. Give it what it waits for, or walk another class",
            death.preparing
        )))
    }

    fn ask(&mut self, request: Request) -> Result<Reply, Error> {
        let jvm = self.jvm.take().map_or_else(|| self.start(), Ok);
        let asked = jvm.and_then(|mut jvm| Ok((jvm.ask(request)?, jvm)));
        let (reply, jvm) =
            asked.inspect_err(|error| self.has_failed |= !matches!(error, Error::Halted))?;
        if reply.death.is_none() && self.launch.budget.halt().is_none() {
            self.jvm = Some(jvm);
        }
        self.note_skips(&reply.messages);
        Ok(reply)
    }

    /// For a request with many answers. It is told whether each is to be sent at once.
    fn ask_buffered(&mut self, request: impl Fn(bool) -> Request) -> Result<Reply, Error> {
        let reply = self.ask(request(false))?;
        // If answers died with the JVM, only sending each at once shows which call did it.
        let is_silent_death = reply.death.as_ref().is_some_and(|death| death.cause.is_empty());
        if is_silent_death { self.ask(request(true)) } else { Ok(reply) }
    }

    /// After each death, the next JVM avoids the call that has caused it.
    fn ask_until_it_lives<T: DeserializeOwned>(
        &mut self,
        request: impl Fn() -> Request,
    ) -> Result<T, Error> {
        for _ in 0..MAX_DEATHS {
            match self.ask(request())?.read()? {
                Ok(answer) => return Ok(answer),
                Err(death) => self.avoided.push(death.avoid.unwrap_or(death.preparing)),
            }
        }
        self.has_failed = true;
        let class = &self.alphabet.name;
        Err(Error::Unusable(format!(
            "{class} keeps hanging or ending the JVM. Walk it again with --skip for such methods"
        )))
    }

    fn note_skips(&mut self, messages: &[Message]) {
        for message in messages {
            if let Message::Skipped(skipped) = message
                && self.skipped.iter().all(|earlier| earlier.what != skipped.what)
            {
                self.skipped.push(skipped.clone());
            }
        }
    }

    fn answers_in(&self, reply: Reply, probes: &[Probe]) -> Result<Vec<Answer>, Error> {
        let (mut answers, mut fault) = (Vec::with_capacity(reply.messages.len()), None);
        for message in reply.messages {
            match message {
                Message::Answer(answer) => answers.push(Answer { fault: fault.take(), ..answer }),
                Message::Fault(raw) => fault = Some(Box::new(self.fault(*raw))),
                _ => {}
            }
        }
        match (reply.death, sequence_at(probes, answers.len())) {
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
        let fault = (!is_excused).then(|| Box::new(self.fault(fault)));
        let (state, result) = (Fingerprint::default(), Fingerprint::default());
        Answer { ending: Ending::Fatal, changed: false, state, result, fault }
    }

    fn fault(&self, raw: RawFault) -> Fault {
        faults::fault(raw, self.launch.settings)
    }

    fn fault_of(&mut self, sequence: &[CallId]) -> Result<Option<Fault>, Error> {
        let Some((last, route)) = sequence.split_last() else { return Ok(None) };
        let probes = [Probe { route: route.to_vec(), calls: &[*last], runs: RUNS_OF_A_REPLAY }];
        let reply = self.ask(Request::probe(&probes, true))?;
        Ok(self.answers_in(reply, &probes)?.pop().and_then(|answer| Some(*answer.fault?)))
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

    fn replay(&mut self, source: &str) -> Result<Replay, Error> {
        Ok(self.ask(Request::new(Kind::Replay).text(source))?.read()?.unwrap_or_else(|death| {
            self.fatal_operations.extend(death.avoid.clone());
            Replay::Faults(Vec::from_iter(self.sighting_in(death)))
        }))
    }

    fn with_steps(&self, RawSighting { fault, steps, checks }: RawSighting) -> (Fault, Vec<Step>) {
        (self.fault(fault), statements::of_search(&self.alphabet.name, steps, checks))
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
        let sighting = self.sighting_in(death).filter(|_| !is_excused);
        Round { faults: Vec::from_iter(sighting.map(|it| self.with_steps(it))), ..Round::default() }
    }

    fn sighting_in(&self, mut death: Death) -> Option<RawSighting> {
        let (class, steps) = (&self.alphabet.name, std::mem::take(&mut death.steps));
        let fault = faults::of_death(death, class, &steps.last()?.signature, self.launch.settings);
        Some(RawSighting { fault, steps, checks: Vec::new() })
    }
}

impl Subject for JavaClass<'_> {
    type Error = Error;

    fn alphabet(&self) -> &Alphabet {
        &self.alphabet
    }

    fn probe(&mut self, probes: &[Probe]) -> Result<Vec<Answer>, Error> {
        let reply = self.ask_buffered(|unbuffered| Request::probe(probes, unbuffered))?;
        let mut answers = self.answers_in(reply, probes)?;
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
        let reply = self.ask(Request::new(Kind::Inspect).lists(others).lists(routes))?;
        let inspected = reply.messages.into_iter().filter_map(|message| match message {
            Message::Inspected(seen) => Some(*seen),
            _ => None,
        });
        let examined = inspected.zip(routes).map(|(seen, route)| {
            let violation = seen.violation.map(|violation| {
                let other = usize::try_from(violation.other).map_or(route, |index| &others[index]);
                let steps =
                    statements::of_violation(&self.alphabet, route, other, &violation.check);
                (self.fault(violation.fault), steps)
            });
            Examined { text: seen.text, violation }
        });
        Ok(examined.collect())
    }

    fn observe_by(&mut self, observers: &[CallId]) -> Result<(), Error> {
        self.observers = Some(observers.to_vec());
        self.steady = None;
        self.ask(Request::new(Kind::ObserveBy).list(observers)).map(drop)
    }

    fn steps(&self, route: &[CallId]) -> Vec<Step> {
        statements::steps(&self.alphabet, route)
    }

    fn reproduce(&mut self, steps: &[Step]) -> Result<Vec<Fault>, Error> {
        Ok(match statements::route(&self.alphabet, steps) {
            Some(route) => Vec::from_iter(self.fault_of(&route)?),
            None => match self.replay(&statements::source(steps))? {
                Replay::Faults(shown) => shown.into_iter().map(|it| self.fault(it.fault)).collect(),
                Replay::Unreadable(_) => Vec::new(),
            },
        })
    }

    fn search(
        &mut self,
        corpus: &BTreeSet<String>,
        time: Duration,
        calls: u64,
    ) -> Result<Option<Round>, Error> {
        // However late it is, a class that has had no round gets one.
        let is_late = time.is_zero() && !corpus.is_empty();
        let spent = [(is_late, StopReason::Time), (calls == 0, StopReason::Actions)];
        let mut reasons = spent.into_iter().chain([(self.deaths >= MAX_DEATHS, StopReason::Limit)]);
        if let Some((_, reason)) = reasons.find(|(holds, _)| *holds) {
            return Ok(Some(Round { ending: Some(reason), ..Round::default() }));
        }
        let is_under_way = self.jvm.as_ref().is_some_and(|jvm| jvm.is_searching);
        let request = Request::new(Kind::Search)
            .number(time.as_millis() as u32)
            .number(calls.min(i32::MAX as u64) as u32)
            .texts(&self.fatal_operations)
            .texts(corpus.iter().filter(|_| !is_under_way));
        let report = match self.ask(request)?.read()? {
            Ok(report) => report,
            Err(death) => return Ok(Some(self.after_death(death))),
        };
        self.jvm.iter_mut().for_each(|jvm| jvm.is_searching = true);
        let SearchReport { sequences, calls, covered, branches, obstacle, added, dropped, .. } =
            report;
        let mut faults = Vec::new();
        for suspect in report.suspects {
            // A loop may turn out to hang, or to fill the heap.
            let is_it = |fault: &RawFault| fault.cause == suspect.cause || fault.kind != "contract";
            let sighting = match self.replay(&suspect.source)? {
                Replay::Faults(shown) => shown.into_iter().find(|each| is_it(&each.fault)),
                Replay::Unreadable(_) => suspect.seen,
            };
            faults.extend(sighting.map(|sighting| self.with_steps(sighting)));
        }
        let ending = (report.is_saturated.then_some(StopReason::Exhausted))
            .or(report.is_spent.then_some(StopReason::Actions));
        let coverage = Some((covered, branches));
        Ok(Some(Round { sequences, calls, coverage, obstacle, added, dropped, faults, ending }))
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

/// These are 26 hours apart, so it is never the same day in both.
fn time_zone(phase: Phase) -> &'static str {
    if phase == Phase::Confirmation { "GMT+14:00" } else { "GMT-12:00" }
}

fn executions_in(Reply { messages, death }: Reply) -> Result<Vec<Execution>, Error> {
    let answered = messages.into_iter().filter_map(|message| match message {
        Message::Execution(execution) => Some(execution),
        _ => None,
    });
    let fatal = death.map(|death| Execution {
        ending: Ending::Fatal,
        texts: vec![if death.cause == "hang" { "hangs" } else { "ends the JVM" }.into()],
        changed: false,
        state: Fingerprint::default(),
    });
    let executions = Vec::from_iter(answered.chain(fatal));
    if executions.is_empty() { Err(Error::Halted) } else { Ok(executions) }
}

impl Executor for JavaClass<'_> {
    fn execute(&mut self, sequences: &[&[CallId]], runs: u32) -> Result<Vec<Execution>, Error> {
        let reads_state = self.phase == Some(Phase::Discovery);
        executions_in(self.ask_buffered(|unbuffered| {
            let request = Request::new(Kind::Execute).number(unbuffered).number(reads_state);
            request.number(runs).lists(sequences)
        })?)
    }

    fn run_sources(&mut self, sources: &[&str], runs: u32) -> Result<Vec<Execution>, Error> {
        executions_in(self.ask(Request::new(Kind::ExecuteExamples).number(runs).texts(sources))?)
    }

    fn choose(
        &mut self,
        known: &[String],
        corpus: &BTreeSet<String>,
        most: usize,
    ) -> Result<Vec<String>, Error> {
        self.ask_until_it_lives(|| {
            Request::new(Kind::ChooseExamples).texts(known).texts(corpus).number(most as u32)
        })
    }

    fn steps_of(&self, source: &str) -> Vec<Step> {
        statements::of_source(source)
    }

    fn restart(&mut self, phase: Phase) {
        let steady_hashes = phase == Phase::Confirmation;
        if !self.keeps_jvms {
            self.jvm = None;
        } else if steady_hashes != self.launch.steady_hashes {
            std::mem::swap(&mut self.jvm, &mut self.spare);
        }
        self.phase = Some(phase);
        self.launch.steady_hashes = steady_hashes;
    }
}
