//! Compares the outcomes of each class in the two builds, and shares the time and the cores for that.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use statewalk_core::baseline::ChangedCode;
use statewalk_core::baseline::classes::against::{Compared, Comparison};
use statewalk_core::{Budget, Fault, Record, Step};
use statewalk_java::Error::{Halted, JvmFailed, OutOfReach, Unusable};
use statewalk_java::JavaClass;

use super::Builds;
use crate::exit::Error;
use crate::targets::java::walks::Walks;

/// Each has four JVMs.
const MAX_WORKERS: usize = 4;
/// In less, warm JVMs have hardly run a class's corpus. A guess.
const MIN_SHARE: Duration = Duration::from_millis(1000);
// The parts of a class's share. All are guesses. Confirming a difference may take more than the share.
const SHARE_OF_A_SAMPLE: f64 = 0.12;
const END_OF_SCREENING: f64 = 0.55;
const END_OF_THE_STATES: f64 = 0.8;
/// Comparing the states gives nothing unless it ends, which it seldom does in less.
const MIN_TIME_FOR_STATES: Duration = Duration::from_millis(1500);
const MIN_TIME_FOR_SHRINKING: Duration = Duration::from_secs(2);

/// What exploring the two builds has given.
pub struct Explored<'a> {
    pub new: &'a Record,
    pub old: &'a Record,
    pub fixed: &'a [Fault],
}

#[derive(Default)]
pub struct Outcome {
    pub compared: Compared,
    /// For each change, the changed methods that its steps run.
    pub traces: Vec<BTreeSet<String>>,
    pub ran: Vec<ChangedCode>,
    /// A part of the comparison was left out for lack of time.
    pub was_hurried: bool,
    pub obstacle: Option<Obstacle>,
}

/// Why finding no change in a class would prove nothing.
pub enum Obstacle {
    Time,
    /// Only one of the builds can open it.
    OneBuild(String),
    BothBuilds(String),
}

/// In the order of the classes.
pub fn compare_all<'c>(
    builds: &Builds,
    classes: &'c [String],
    explored: &Explored,
    budget: &Budget,
) -> Vec<(&'c str, Result<Outcome, Error>)> {
    let workers = thread::available_parallelism().map_or(1, usize::from).min(MAX_WORKERS);
    let next = AtomicUsize::new(0);
    let work = || {
        let deadline = builds.new.budget.detached();
        let mut worker = Worker { builds, explored, deadline: &deadline, old: None, new: None };
        let mut outcomes = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(class) = classes.get(index) else { return outcomes };
            let turns = (classes.len() - index).div_ceil(workers) as u32;
            let share = (budget.time_left() / turns).max(MIN_SHARE);
            outcomes.push((class.as_str(), worker.compare(class, share)));
        }
    };
    let mut outcomes: Vec<_> = thread::scope(|scope| {
        let threads = Vec::from_iter((0..workers).map(|_| scope.spawn(work)));
        let joined = threads.into_iter().map(|thread| thread.join());
        joined.flat_map(|it| it.unwrap_or_else(|bug| std::panic::resume_unwind(bug))).collect()
    });
    outcomes.sort_by_key(|(class, _)| *class);
    outcomes
}

struct Worker<'a> {
    builds: &'a Builds,
    explored: &'a Explored<'a>,
    /// The run's budget, with an end that is moved for each stage. The JVMs heed this one.
    deadline: &'a Budget,
    old: Option<JavaClass<'a>>,
    new: Option<JavaClass<'a>>,
}

impl<'a> Worker<'a> {
    fn compare(&mut self, class: &str, share: Duration) -> Result<Outcome, Error> {
        let mut outcome = Outcome::default();
        self.deadline.end_in(self.builds.new.budget.time_left());
        if self.deadline.halt().is_some() {
            return Ok(Outcome { obstacle: Some(Obstacle::Time), ..outcome });
        }
        let earlier = self.new.take();
        let new = self.open(&self.builds.new, earlier, class);
        if !self.builds.is_in_both(class) {
            // There is nothing to compare it with, but its corpus shows which changed methods have run.
            let corpus = corpus_of(self.explored.new, class);
            let sample = new.and_then(|new| self.new.insert(new).sample(&corpus, Duration::ZERO));
            return Ok(Outcome { ran: sample.unwrap_or_default().ran, ..outcome });
        }
        let earlier = self.old.take();
        let old = self.open(&self.builds.old, earlier, class);
        let failure = match (old, new) {
            (Ok(mut old), Ok(mut new)) => {
                let ending = self.run_stages(class, [&mut old, &mut new], share, &mut outcome);
                (self.old, self.new) = (Some(old), Some(new));
                ending.err()
            }
            (Err(Unusable(why) | OutOfReach(why)), Ok(_)) => {
                let why = format!("in the old build, {}", why.replace("--classpath", "--against"));
                outcome.obstacle = Some(Obstacle::OneBuild(why));
                None
            }
            (Ok(_), Err(Unusable(why) | OutOfReach(why))) => {
                outcome.obstacle = Some(Obstacle::OneBuild(why));
                None
            }
            (_, Err(error)) | (Err(error), _) => Some(error),
        };
        match failure {
            None => {}
            Some(Halted) => outcome.obstacle = Some(Obstacle::Time),
            Some(why @ (Unusable(_) | OutOfReach(_) | JvmFailed(_))) => {
                outcome.obstacle = Some(Obstacle::BothBuilds(why.to_string()));
            }
            Some(error) => return Err(error.into()),
        }
        Ok(outcome)
    }

    fn open(
        &self,
        build: &'a Walks,
        earlier: Option<JavaClass<'a>>,
        class: &str,
    ) -> Result<JavaClass<'a>, statewalk_java::Error> {
        match earlier {
            Some(earlier) => earlier.compare_next(class),
            None => JavaClass::open_to_compare(class, build.launch(self.deadline)),
        }
    }

    fn run_stages(
        &self,
        class: &str,
        [old, new]: [&mut JavaClass<'a>; 2],
        share: Duration,
        outcome: &mut Outcome,
    ) -> Result<(), statewalk_java::Error> {
        let (Builds { masks, new: Walks { budget, plan, .. }, .. }, explored) =
            (self.builds, self.explored);
        let began = budget.elapsed();
        let until = |part: f64| (began + share.mul_f64(part)).saturating_sub(budget.elapsed());
        let examples = self.sample(class, [old, new], share.mul_f64(SHARE_OF_A_SAMPLE), outcome)?;
        let mut comparison = Comparison::new(old, new, masks, explored.fixed);
        // Returns whether the stage was finished.
        let mut within = |time: Duration, stage: &dyn Fn(&mut Comparison<JavaClass<'a>>) -> _| {
            self.deadline.end_in(time);
            let ending = stage(&mut comparison);
            self.deadline.end_in(budget.time_left());
            match ending {
                Err(Halted) => Ok(false),
                ending => ending.map(|()| true),
            }
        };
        let mut run_all = || {
            let mut is_whole =
                within(until(END_OF_SCREENING).max(MIN_SHARE), &|it| it.screen(&examples))?;
            let time = until(END_OF_THE_STATES);
            is_whole &=
                time >= MIN_TIME_FOR_STATES && within(time, &|it| it.compare_states(plan.depth))?;
            if !within(budget.time_left(), &|it| it.judge_suspects())? {
                return Err(Halted);
            }
            is_whole &= within(until(1.0).max(MIN_TIME_FOR_SHRINKING), &|it| it.shrink())?;
            Ok(within(budget.time_left(), &|it| it.confirm_afresh())? && is_whole)
        };
        let ending = run_all();
        outcome.compared = comparison.finish();
        outcome.was_hurried = !ending?;
        for (_, change) in &outcome.compared.changes {
            let trace = new.trace(&Step::labels(&change.steps).join(" "));
            outcome.traces.push(trace.unwrap_or_default());
        }
        Ok(())
    }

    /// The examples of the two builds take turns, so that a deadline cuts both short alike.
    fn sample(
        &self,
        class: &str,
        [old, new]: [&mut JavaClass<'a>; 2],
        time: Duration,
        outcome: &mut Outcome,
    ) -> Result<Vec<String>, statewalk_java::Error> {
        let ours = new.sample(&corpus_of(self.explored.new, class), time)?;
        let was_tested = self.explored.new.walk_of(class).is_some_and(|it| it.obstacle().is_none());
        outcome.obstacle = ours.obstacle.filter(|_| !was_tested).map(Obstacle::BothBuilds);
        outcome.ran = ours.ran;
        let theirs = match self.builds.is_changed(class) {
            true => old.sample(&corpus_of(self.explored.old, class), time)?.examples,
            false => Vec::new(),
        };
        let mut ranked = Vec::from_iter(
            [ours.examples, theirs].into_iter().flat_map(|own| own.into_iter().enumerate()),
        );
        ranked.sort_by_key(|(turn, _)| *turn);
        let mut seen = BTreeSet::new();
        Ok(ranked.into_iter().map(|it| it.1).filter(|it| seen.insert(it.clone())).collect())
    }
}

fn corpus_of(run: &Record, class: &str) -> BTreeSet<String> {
    let search = run.walk_of(class).and_then(|walk| walk.search.as_ref());
    search.map(|search| search.corpus.clone()).unwrap_or_default()
}
