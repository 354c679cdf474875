//! Shares a run's time and the machine's cores among the classes of a package.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use statewalk_core::sequences::{ClassRun, Plan, Skipped, Walk};
use statewalk_core::{Budget, Record, RunError, StopReason};
use statewalk_java::Error::{Halted, JvmFailed, OutOfReach, Unusable};
use statewalk_java::{JavaClass, Jdk, Launch, Settings, classes_named};

use crate::exit::Error;

/// Each is a JVM with a heap of its own.
const MAX_WORKERS: usize = 8;
/// In less, a warm JVM has hardly loaded a class and called each of its methods.
const MIN_SHARE: Duration = Duration::from_millis(1000);

/// What a class's turn finds is saved at its end. Each pass may take twice as long as the one before.
const FIRST_MAX_SHARE: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Walks {
    pub classes: Vec<String>,
    pub is_package: bool,
    jdk: Arc<Jdk>,
    pub settings: Settings,
    /// The classpath of the build that this one is compared with, or empty.
    pub other_build: Vec<PathBuf>,
    pub plan: Plan,
    pub budget: Budget,
}

/// One pass over the classes that are not finished.
struct Pass<'s, 'j, 'c> {
    run: &'s mut ClassRun<'j>,
    waiting: std::slice::Iter<'c, &'c String>,
    passed_over: &'s mut Vec<Skipped>,
    failure: Option<Error>,
}

impl Walks {
    pub fn prepare(
        name: &str,
        settings: Settings,
        plan: Plan,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let jdk = Arc::new(Jdk::find(budget)?);
        let classes = classes_named(name, Launch::new(&jdk, &settings, budget))?;
        let is_package = name.ends_with('*');
        let (other_build, budget) = (Vec::new(), budget.clone());
        Ok(Self { classes, is_package, jdk, settings, other_build, plan, budget })
    }

    pub fn launch<'a>(&'a self, budget: &'a Budget) -> Launch<'a> {
        Launch::new(&self.jdk, &self.settings, budget).beside(&self.other_build)
    }

    pub fn open(&self, class: &str) -> Result<JavaClass<'_>, statewalk_java::Error> {
        JavaClass::open(class, self.launch(&self.budget))
    }

    pub fn walk_all(&self, run: &mut ClassRun) -> Result<StopReason, Error> {
        if !self.is_package {
            return match self.walk_one(&self.classes[0], &mut None, run, true, Duration::MAX) {
                Err(RunError::Target(OutOfReach(why))) => {
                    run.skip_class(Skipped { what: self.classes[0].clone(), why })?;
                    Ok(StopReason::Exhausted)
                }
                ending => Ok(ending?),
            };
        }
        let (mut passed_over, mut max_share) = (Vec::<Skipped>::new(), FIRST_MAX_SHARE);
        loop {
            let is_first = max_share == FIRST_MAX_SHARE;
            let (left, also_walks) = self.next_pass(run.record(), &passed_over, is_first);
            let has_room = self.budget.time_left() >= MIN_SHARE && !self.budget.counts_actions();
            if left.is_empty() || self.budget.halt().is_some() || !(is_first || has_room) {
                break;
            }
            let (waiting, passed_over) = (left.iter(), &mut passed_over);
            let pass = Pass { run, waiting, passed_over, failure: None };
            self.make_pass(pass, also_walks, max_share)?;
            max_share = max_share.saturating_mul(2);
        }
        self.finish(run, passed_over)
    }

    /// After the first, the time goes to the searches that still yield, and then to the walks that
    /// were cut short. Returns the classes, and whether they are walked as well as searched.
    fn next_pass(
        &self,
        record: &Record,
        passed: &[Skipped],
        is_first: bool,
    ) -> (Vec<&String>, bool) {
        let mut left = Vec::from_iter(&self.classes);
        left.retain(|name| passed.iter().all(|class| class.what != **name));
        left.retain(|name| !record.walk_of(name).is_some_and(Walk::is_finished));
        let yields = |name: &&String| record.walk_of(name).is_some_and(|walk| !walk.is_searched());
        let yielding = Vec::from_iter(left.iter().copied().filter(yields));
        if is_first || yielding.is_empty() { (left, true) } else { (yielding, false) }
    }

    fn make_pass(&self, pass: Pass, also_walks: bool, max_share: Duration) -> Result<(), Error> {
        let cores = thread::available_parallelism().map_or(1, usize::from).min(MAX_WORKERS);
        // A limit on actions is to give the same run each time.
        let workers = if self.budget.counts_actions() { 1 } else { cores };
        let pass = Mutex::new(pass);
        let work = || {
            let lock = || pass.lock().unwrap_or_else(PoisonError::into_inner);
            let mut open = None;
            loop {
                let mut shared = lock();
                let turns = shared.waiting.len().div_ceil(workers).max(1) as u32;
                let Some(&name) = shared.waiting.next().filter(|_| shared.failure.is_none()) else {
                    return;
                };
                let share = (self.budget.time_left() / turns).max(MIN_SHARE);
                let share = if workers == 1 { share } else { share.min(max_share) };
                let ending = if workers == 1 {
                    self.walk_one(name, &mut open, shared.run, also_walks, share)
                } else {
                    let mut fork = shared.run.fork(name);
                    drop(shared);
                    let run = fork.resume(&self.budget).map_err(RunError::Sink);
                    let ending = run.and_then(|mut own| {
                        self.walk_one(name, &mut open, &mut own, also_walks, share)
                    });
                    shared = lock();
                    shared.run.merge(fork).map_err(RunError::Sink).and(ending)
                };
                match ending {
                    Ok(_) | Err(RunError::Target(Halted)) => {}
                    Err(RunError::Target(why @ (Unusable(_) | OutOfReach(_) | JvmFailed(_)))) => {
                        shared
                            .passed_over
                            .push(Skipped { what: name.clone(), why: why.to_string() })
                    }
                    Err(error) => shared.failure = Some(error.into()),
                }
            }
        };
        thread::scope(|scope| (0..workers).for_each(|_| _ = scope.spawn(work)));
        let pass = pass.into_inner().unwrap_or_else(PoisonError::into_inner);
        pass.failure.map_or(Ok(()), Err)
    }

    /// Lists the classes that were not walked, and says why the run has stopped.
    fn finish(&self, run: &mut ClassRun, mut passed: Vec<Skipped>) -> Result<StopReason, Error> {
        let record = run.record();
        let is_late = |name: &&String| {
            record.walk_of(name).is_none() && passed.iter().all(|class| class.what != **name)
        };
        let late = Vec::from_iter(self.classes.iter().filter(is_late).cloned());
        let is_unusable = |walk: &&Walk| passed.iter().any(|class| class.what == walk.name);
        let own = record.walks.iter().filter(|walk| self.classes.contains(&walk.name));
        let walks = Vec::from_iter(own.filter(|walk| !is_unusable(walk)));
        let reason = if !late.is_empty() || !walks.iter().all(|walk| walk.is_finished()) {
            let spent = walks.iter().any(|walk| walk.reasons().any(|it| it == StopReason::Actions));
            self.budget.halt().unwrap_or(if spent { StopReason::Actions } else { StopReason::Time })
        } else if walks.iter().any(|walk| walk.reasons().any(|it| it == StopReason::Limit)) {
            StopReason::Limit
        } else {
            StopReason::Exhausted
        };
        let why = format!("the run stopped before it was loaded, since {}", reason.explanation());
        passed.extend(late.into_iter().map(|what| Skipped { what, why: why.clone() }));
        passed.sort_by(|one, other| one.what.cmp(&other.what));
        passed.into_iter().try_for_each(|class| run.skip_class(class))?;
        Ok(reason)
    }

    /// `open` is the class that this worker had last, whose JVM may serve again.
    fn walk_one<'a>(
        &'a self,
        name: &str,
        open: &mut Option<JavaClass<'a>>,
        run: &mut ClassRun,
        also_walks: bool,
        share: Duration,
    ) -> Result<StopReason, RunError<statewalk_java::Error>> {
        if self.budget.halt().is_some() {
            return Err(RunError::Target(Halted));
        }
        let budget = self.budget.portion(share);
        let class = match open.take() {
            Some(earlier) => earlier.open_next(name),
            None => self.open(name),
        };
        let class = open.insert(class.map_err(RunError::Target)?);
        match also_walks {
            true => run.walk(class, self.plan, &budget),
            false => run.search(class, &budget),
        }
    }
}
