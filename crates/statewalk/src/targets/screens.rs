//! The [`Runner`] of every target with screens: exploring, resuming, replaying, comparing and export.

use std::fmt::Display;
use std::marker::PhantomData;
use std::mem;
use std::num::NonZeroU16;
use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use statewalk_core::baseline::{
    self, Builds, Journey, Masks, Proposal, Recorded, Rules, Stop, every_transition, few_journeys,
    steady_tours,
};
use statewalk_core::screen::Level;
use statewalk_core::{Budget, Finding, Record, Target, Workers};
use statewalk_heuristics::secrets::without_tokens;

use super::driver::{Files, Runner};
use super::profile::Options;
use super::start::{Check, Start, stored_settings, unlimited};
use crate::baseline_file::{BaselineFile, without_defaults};
use crate::config::joined;
use crate::exit::{Error, Exit};
use crate::output::progress::Progress;
use crate::output::recorder::Recorder;
use crate::output::results::{conclude_replay, headline};
use crate::output::run_folder::RunFolder;
use crate::output::terminal::{count, remark, say};

type Opened<T> = Result<T, <T as Target>::Error>;

/// The settings of an app with screens, and how to make a [`Target`] from them.
///
/// A run stores it as a JSON object, and a baseline stores the fields that differ from the default.
/// So skip any field that is secret, or that belongs to one machine.
pub trait ScreenApp: Default + Serialize + DeserializeOwned + Sync + 'static {
    type Target: Target<Error: Display + Send + Into<Error>> + Send;

    /// What one exported test is called. `None` if the target has no [`export`](Self::export).
    const TEST_NOUN: Option<&str> = None;

    /// For a new run. What its baseline holds, if it has one, stands in for the defaults.
    fn new(options: &Options, baseline: Option<Self>) -> Result<Self, Error>;

    /// Called on each worker's thread with its number, from 0.
    fn open(&self, worker: usize, budget: &Budget) -> Opened<Self::Target>;

    fn subject(&mut self) -> &mut String;

    /// Must be stored as `masks`. The runner fills it from the baseline, the config and `--mask`.
    fn masks(&mut self) -> &mut Vec<String>;

    /// Adds the command's flags and the config to what a run or a baseline has stored.
    fn reopen(self, _options: &Options) -> Result<Self, Error> {
        Ok(self)
    }

    /// Store it as `level`, where the report looks for it.
    fn level(&self) -> Result<Level, Error> {
        Ok(Level::default())
    }

    fn workers(&self) -> NonZeroU16 {
        NonZeroU16::MIN
    }

    /// How many workers may explore in place of one, if the target finds room for them.
    fn most_workers(&self) -> NonZeroU16 {
        NonZeroU16::MIN
    }

    /// Starts what the workers share, before any of them opens the app.
    fn prepare(
        &mut self,
        _options: &Options,
        _workers: NonZeroU16,
        _budget: &Budget,
    ) -> Result<(), Error> {
        Ok(())
    }

    /// The build that `--against` names, with settings like this one's.
    fn old_build(&self, _options: &Options) -> Result<Option<OldBuild<Self>>, Error> {
        Ok(None)
    }

    /// Opens this build and the old one, which are both prepared.
    fn open_beside(&self, old: &Self, budget: &Budget) -> Result<Builds<Self::Target>, Error> {
        let [new, old] = [self, old].map(|app| app.open(0, budget).map_err(Into::into));
        Ok(Builds { new: new?, old: old?, rules: Rules::default() })
    }

    /// Called when a replay is over, while its target is still open.
    fn after_replay(&self, _budget: &Budget) {}

    /// Called on what was read from a baseline, whose paths start from the file.
    fn read_from(&mut self, _file: &BaselineFile) -> Result<(), Error> {
        Ok(())
    }

    /// Before a run is recorded into the file: takes over the settings that must not change.
    fn carry_over(
        &mut self,
        _options: &Options,
        _run: &Record,
        _file: &BaselineFile,
    ) -> Result<(), Error> {
        Ok(())
    }

    /// The reverse of [`read_from`](Self::read_from).
    fn write_to(&mut self, _file: &BaselineFile) {}

    /// When the baseline was first recorded, if the app's clock can be set back to that.
    fn pinned_clock(&self) -> Option<Timestamp> {
        None
    }

    /// `target` has just tried the journeys, which come from the tours. Paths in the tests start
    /// from `file`. `progress` takes how many tests are done, and of how many.
    fn export(
        &self,
        _target: Self::Target,
        _tours: &[Vec<Stop>],
        _journeys: &[Journey],
        _findings: &[Finding],
        _file: &BaselineFile,
        _progress: &mut dyn FnMut(u64, u64),
    ) -> Result<Exported, Error> {
        Ok(Exported::default())
    }
}

pub struct OldBuild<A> {
    /// As the user gave it.
    pub name: String,
    pub app: A,
}

#[derive(Default)]
pub struct Exported {
    pub files: Files,
    pub regression_tests: usize,
    pub finding_tests: usize,
}

/// What [`Driver::runner`](crate::Driver::runner) returns for a target with screens.
pub fn screens<A: ScreenApp>() -> &'static dyn Runner {
    &Screens::<A>(PhantomData)
}

struct Screens<A>(PhantomData<A>);

impl<A: ScreenApp> Runner for Screens<A> {
    fn explore(&self, options: &Options) -> Result<Exit, Error> {
        let (start, check) = Start::exploring(options)?;
        let baseline = check.as_ref().map(|check| stored_in(&check.file)).transpose()?;
        let app = A::new(options, baseline)?;
        match (app.old_build(options)?, &check) {
            (None, _) => start_run(app, options, start, check.as_ref()),
            (Some(old), None) => compare(app, old, options, start),
            (Some(_), Some(_)) => Err(Error::BadInput(
                "a run compares with a baseline or with --against, and not with both. Leave out one, or its key in the config".into(),
            )),
        }
    }

    fn check(&self, options: &Options, start: Start, check: &Check) -> Result<Exit, Error> {
        start_run(stored_in::<A>(&check.file)?.reopen(options)?, options, start, Some(check))
    }

    fn resume(
        &self,
        options: &Options,
        run: Record,
        folder: RunFolder,
        budget: &Budget,
    ) -> Result<Exit, Error> {
        let mut app = stored_settings::<A>(&run)?.reopen(options)?;
        let (level, workers) = (app.level()?, app.workers());
        app.prepare(options, workers, budget)?;
        let mut recorder = Recorder::new(folder, options.profile);
        let ending = explorers(&app, workers, budget).resume(run, level, &mut recorder);
        recorder.finish(ending.map_err(Error::from))
    }

    fn replay(
        &self,
        options: &Options,
        run: &Record,
        finding: &Finding,
        budget: &Budget,
    ) -> Result<Exit, Error> {
        let mut app = stored_settings::<A>(run)?.reopen(options)?;
        app.prepare(options, NonZeroU16::MIN, budget)?;
        let mut target = app.open(0, budget).map_err(Into::into)?;
        say(&headline(finding));
        let replayed = statewalk_core::replay(&mut target, finding).map_err(Into::into)?;
        let exit = conclude_replay(finding, &replayed);
        app.after_replay(budget);
        match target.why_faults_are_unseen() {
            Some(reason) if replayed.fault.is_none() => Err(Error::CouldNotRun(reason)),
            _ => Ok(exit),
        }
    }

    fn propose(
        &self,
        options: &Options,
        run: Record,
        file: &BaselineFile,
    ) -> Result<Proposal, Error> {
        let budget = unlimited();
        let (Prepared { mut app, level, masks, workers }, mut progress) =
            Prepared::<A>::for_recording(options, &run, file, &budget)?;
        let accepted = (&file.baseline, &masks);
        let recorded =
            pool(&app, workers, &budget).propose((run, level), accepted, &mut progress)?;
        let mut proposal = proposal_in(recorded, file)?;
        app.write_to(file);
        proposal.new.subject = without_tokens(&mem::take(app.subject()));
        proposal.new.settings = without_defaults(&app);
        Ok(proposal)
    }

    fn export(&self, options: &Options, mut run: Record, folder: &Path) -> Result<Files, Error> {
        let target = options.profile.name;
        let noun = A::TEST_NOUN
            .ok_or_else(|| Error::BadInput(format!("a run on {target:?} cannot be exported")))?;
        // Tests are written from a proposal against no baseline, whose paths start from their folder.
        let file = BaselineFile::absent(&folder.join("baseline"));
        let (findings, budget) = (run.findings.clone(), unlimited());
        // A test types the same each time that it runs.
        let keeps_data = std::mem::take(&mut run.has_left_data);
        let (Prepared { app, level, masks, .. }, mut progress) =
            Prepared::<A>::for_recording(options, &run, &file, &budget)?;
        let (mut target, accepted) =
            (app.open(0, &budget).map_err(Into::into)?, (&file.baseline, &masks));
        let recorded =
            baseline::propose(&mut target, (run, level), accepted, &budget, &mut progress)?;
        let tours = steady_tours(&proposal_in(recorded, &file)?.new);
        drop(progress);

        let mut progress = Progress::start();
        let journeys = if options.values("every_transition").contains(&true) {
            every_transition(&tours)
        } else {
            // Code counts for the journey that first runs it, and recording has run it all.
            if target.coverage().is_some() {
                drop(target);
                target = app.open(0, &budget).map_err(Into::into)?;
            }
            let mut show = |steps| progress.update(|| format!("{steps} steps to choose journeys"));
            few_journeys(&mut target, &tours, &mut show).map_err(Into::into)?
        };
        let mut show = |done, all| progress.update(|| format!("{done} of {all} {noun}s"));
        let exported = app.export(target, &tours, &journeys, &findings, &file, &mut show)?;
        progress.print(&format!(
            "{}, and {} of findings.",
            count(exported.regression_tests, &format!("regression {noun}")),
            count(exported.finding_tests, noun)
        ));
        if keeps_data {
            progress.print(
                "The app keeps what is written to it, so these expect its data as it is now. For tests that pass on a fresh copy, explore it with --reset-command.",
            );
        }
        Ok(exported.files)
    }
}

/// An app that is ready to be opened, and how its screens are compared.
struct Prepared<A> {
    app: A,
    level: Level,
    masks: Masks,
    workers: NonZeroU16,
}

impl<A: ScreenApp> Prepared<A> {
    /// `announce` is called once the settings have proved valid, before anything slow.
    fn new(
        mut app: A,
        options: &Options,
        has_lasting_data: bool,
        budget: &Budget,
        announce: impl FnOnce(String),
    ) -> Result<Self, Error> {
        *app.masks() = joined(mem::take(app.masks()), &options.masks());
        let (level, masks) = (app.level()?, Masks::new(app.masks()).map_err(Error::BadInput)?);
        announce(without_tokens(app.subject()));
        let mut workers = app.workers();
        // With lasting data, each tour must find what the tours before it have left, and nothing else.
        if has_lasting_data && workers.get() > 1 {
            remark("One worker is used, since several would change each other's data.");
            workers = NonZeroU16::MIN;
        }
        app.prepare(options, workers, budget)?;
        Ok(Self { level, masks: masks.with_clock_since(app.pinned_clock()), workers, app })
    }

    fn for_recording(
        options: &Options,
        run: &Record,
        file: &BaselineFile,
        budget: &Budget,
    ) -> Result<(Self, Progress), Error> {
        let mut app: A = stored_settings(run)?;
        app.carry_over(options, run, file)?;
        // With other masks, what has not changed would look as if it had.
        *app.masks() = file.masks(app.masks())?.0;
        let (app, progress) = (app.reopen(options)?, Progress::start());
        let announce = |subject| progress.print(&format!("Recording what {subject} does"));
        let has_lasting_data = file.baseline.will_have_lasting_data(run);
        Ok((Self::new(app, options, has_lasting_data, budget, announce)?, progress))
    }
}

fn start_run<A: ScreenApp>(
    mut app: A,
    options: &Options,
    start: Start,
    check: Option<&Check>,
) -> Result<Exit, Error> {
    // As the user named it, which preparing may change.
    let (subject, budget) = (without_tokens(app.subject()), start.budget.clone());
    let has_lasting_data = check.is_some_and(|check| check.file.baseline.has_lasting_data);
    let Prepared { app, level, masks, workers } =
        Prepared::new(app, options, has_lasting_data, &budget, drop)?;
    let (info, mut recorder) = start.begin(subject, &app, check)?;
    let ending = match check {
        None => explorers(&app, workers, &budget).explore(info, level, &mut recorder),
        Some(Check { file, after_check }) => pool(&app, workers, &budget).check(
            (info, level),
            (&file.baseline, &masks),
            *after_check,
            &mut recorder,
        ),
    };
    recorder.finish(ending.map_err(Error::from))
}

fn compare<A: ScreenApp>(
    mut app: A,
    OldBuild { name, app: mut old }: OldBuild<A>,
    options: &Options,
    start: Start,
) -> Result<Exit, Error> {
    let (subject, budget) = (without_tokens(app.subject()), start.budget.clone());
    // The builds take the same steps in the same order, so that their data stays alike.
    let Prepared { app, level, masks, .. } = Prepared::new(app, options, true, &budget, drop)?;
    old.prepare(options, NonZeroU16::MIN, &budget).map_err(Error::of_the_old_build)?;
    if name.trim_end_matches('/') == subject.trim_end_matches('/') {
        remark("--against names the new build itself, so no change can be found.");
    }
    let (mut info, mut recorder) = start.begin(subject, &app, None)?;
    info.set_old_build(&without_tokens(&name));
    let budget = budget.with_overtime(baseline::OVERTIME);
    let ending = app.open_beside(&old, &budget).and_then(|builds| {
        Ok(baseline::compare(builds, (info, level), &masks, &budget, &mut recorder)?)
    });
    recorder.finish(ending)
}

fn pool<A: ScreenApp>(
    app: &A,
    workers: NonZeroU16,
    budget: &Budget,
) -> Workers<impl Fn(usize, &Budget) -> Opened<A::Target> + Sync> {
    Workers::new(workers, budget, |worker, budget: &Budget| app.open(worker, budget))
}

/// As [`pool`], for exploring. A budget of actions keeps to one worker, so that a seed gives one walk.
fn explorers<A: ScreenApp>(
    app: &A,
    workers: NonZeroU16,
    budget: &Budget,
) -> Workers<impl Fn(usize, &Budget) -> Opened<A::Target> + Sync> {
    let (pool, most) = (pool(app, workers, budget), app.most_workers());
    if most > workers && !budget.counts_actions() { pool.elastic(most) } else { pool }
}

/// The settings in a baseline. The defaults, if the file is not there.
pub fn stored_in<A: ScreenApp>(file: &BaselineFile) -> Result<A, Error> {
    let (masks, mut app) = (file.masks(&[])?.0, file.settings::<A>()?);
    app.subject().clone_from(&file.baseline.subject);
    *app.masks() = masks;
    app.read_from(file)?;
    Ok(app)
}

fn proposal_in(recorded: Recorded, file: &BaselineFile) -> Result<Proposal, Error> {
    match recorded {
        Recorded::Proposal(proposal) => Ok(*proposal),
        Recorded::Halted(_) => Err(Error::Interrupted),
        Recorded::AnotherApp { absent, of } => Err(Error::CouldNotRun(format!(
            "the app is no longer the one that the run saw: {absent} of its {} are not there. Start the app as it was, or explore it again{}",
            count(of, "transition"),
            if file.is_there() { ". The baseline is left as it is" } else { "" },
        ))),
    }
}
