//! A class as the engine sees it, across however many JVMs it takes.

mod search;
mod witness;

use std::collections::BTreeSet;
use std::time::Duration;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use statewalk_core::baseline::classes::Surroundings;
use statewalk_core::sequences::{
    Alphabet, Answer, CallId, Ending, Examined, Probe, Round, Skipped, Subject,
};
use statewalk_core::{Budget, Doubt, Fault, Fingerprint, Step};

use self::search::Replay;
use crate::jvm::{Jvm, Launch, Reply};
use crate::wire::{self, Death, Message, Note};
use crate::{Error, Jdk, Settings, faults, statements};

/// How many arguments may hang or end the JVM while they are being chosen.
const MAX_AVOIDED: usize = 6;
/// Enough that a coin shows both sides.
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
    ruinous: BTreeSet<String>,
    /// How many JVMs the search has cost.
    deaths: usize,
    skipped: Vec<Skipped>,
    observers: Option<Vec<CallId>>,
    /// The same class in a JVM without identity hashes, started when first needed.
    steady: Option<Box<Self>>,
    /// For each suspicion of randomness, whether it held there too.
    is_random: FxHashMap<String, bool>,
    /// `None` unless it is asked for a baseline.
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
                class.take_catalog(messages)?;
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
        let (alphabet, avoided, ruinous, deaths, skipped, is_random) = Default::default();
        Self {
            name: name.into(),
            launch,
            alphabet,
            jvm: None,
            avoided,
            ruinous,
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
            let zone = self.surroundings.map(|own| format!("zone={}", witness::time_zone(own)));
            let task: Vec<String> =
                avoided.chain(zone).chain([format!("subject={}", self.name)]).collect();
            let mut jvm = self.launch.start(&task)?;
            let Reply { messages, death } = jvm.reply(self.launch)?;
            if let Some(death) = death {
                self.learn_from(death, &jvm)?;
                continue;
            }
            self.take_catalog(messages)?;
            if let Some(observers) = &self.observers {
                jvm.send(wire::observe_by(observers));
                jvm.reply(self.launch)?;
            }
            return Ok(jvm);
        }
    }

    fn take_catalog(&mut self, mut messages: Vec<Message>) -> Result<(), Error> {
        self.note_skips(&messages);
        let Some(Message::Note(note)) = messages.pop() else { return Err(Error::Halted) };
        let Note::Catalog(alphabet) = *note else { return Err(Error::Halted) };
        if self.alphabet.name.is_empty() {
            self.alphabet = alphabet;
        } else if alphabet.calls.len() != self.alphabet.calls.len() {
            let message =
                format!("{} changed during the walk. Let the build finish first", self.name);
            return Err(Error::Unusable(message));
        }
        Ok(())
    }

    /// A death while opening is forgiven if it came from making an argument, which can be avoided.
    fn learn_from(&mut self, death: Death, jvm: &Jvm) -> Result<(), Error> {
        if death.cause.is_empty() {
            let complaint = jvm.complaint();
            return Err(Error::JvmFailed(if complaint.is_empty() {
                format!("it ended with {}", death.status)
            } else {
                complaint
            }));
        }
        if death.preparing.contains('(') && self.avoided.len() < MAX_AVOIDED {
            self.avoided.push(death.preparing);
            return Ok(());
        }
        let what = if death.cause == "hang" { "hung" } else { "called System.exit" };
        let place = death
            .stack
            .iter()
            .find(|frame| !frame.starts_with("java."))
            .map(|frame| format!(", at {frame}"));
        Err(Error::Unusable(format!(
            "preparing {} {what}{}. Give it what it waits for, or walk another class",
            death.preparing,
            place.unwrap_or_default()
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

    fn answers(&mut self, probes: &[Probe], careful: bool) -> Result<Vec<Answer>, Error> {
        let Reply { messages, death } = self.ask(wire::probe(probes, careful))?;
        let (mut answers, mut fault) = (Vec::with_capacity(messages.len()), None);
        for message in messages {
            match message {
                Message::Answer(answer) => answers.push(Answer { fault: fault.take(), ..answer }),
                Message::Note(note) => {
                    if let Note::Fault(raw) = *note {
                        fault = Some(Box::new(faults::fault(raw, self.launch.settings)));
                    }
                }
                Message::Execution(_) | Message::End | Message::Pulse => {}
            }
        }
        match (death, sequence_at(probes, answers.len())) {
            // Answers died with the JVM, so only sending each at once shows which call did it.
            (Some(death), _) if death.cause.is_empty() && !careful => {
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
        // Counting to two billion takes its time, and is no hang.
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
        for (place, answer) in answers.iter_mut().enumerate() {
            if answer.ending == Ending::Fatal && answer.fault.is_some() {
                let last = sequence_at(probes, place).and_then(|mut sequence| sequence.pop());
                self.ruinous
                    .extend(last.map(|it| self.alphabet.operation_of(it).signature.clone()));
            }
            let suspicion = answer.fault.as_ref().filter(|fault| fault.kind.starts_with("random"));
            if let Some((id, sequence)) =
                suspicion.and_then(|fault| Some((fault.id(), sequence_at(probes, place)?)))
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
        let messages = self.ask(wire::examine(others, routes))?.messages;
        let examined = messages.into_iter().filter_map(|message| {
            let Message::Note(note) = message else { return None };
            if let Note::Examined(seen) = *note { Some(seen) } else { None }
        });
        let examined = examined.zip(routes).map(|(seen, route)| {
            let breach = seen.breach.map(|breach| {
                let other = usize::try_from(breach.other).ok().and_then(|place| others.get(place));
                let steps = statements::of_breach(
                    &self.alphabet,
                    route,
                    other.unwrap_or(route),
                    &breach.check,
                );
                (faults::fault(breach.fault, self.launch.settings), steps)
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

/// The sequence that the answer at this place is for.
fn sequence_at(probes: &[Probe], place: usize) -> Option<Vec<CallId>> {
    let mut asked =
        probes.iter().flat_map(|probe| probe.calls.iter().map(move |call| (probe, *call)));
    asked.nth(place).map(|(probe, call)| [&probe.route[..], &[call]].concat())
}
