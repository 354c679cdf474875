//! The driver for Java classes. They have no screens, so it has a [`Runner`] of its own.

mod against;
mod baseline;
mod options;
mod project;
mod walks;

use std::io;
use std::path::Path;
use std::time::Duration;

use clap::Command;
use statewalk_core::baseline::Proposal;
use statewalk_core::sequences::{ClassRun, Subject};
use statewalk_core::{Budget, Fault, Finding, Record, Replayed, StopReason};
use statewalk_java::{JavaClass, Jdk, Launch, class_of};
use statewalk_report::Presentation;

use super::driver::{Diagnosis, Driver, Files, Runner};
use super::profile::{Operation, Options, Profile};
use super::project::Detected;
use super::start::{Check, Start, stored_settings, unlimited};
use crate::baseline_file::{BaselineFile, Scrubbing};
use crate::config::Config;
use crate::exit::{Error, Exit};
use crate::interrupt;
use crate::output::recorder::Recorder;
use crate::output::results::{conclude_replay, headline};
use crate::output::run_folder::RunFolder;
use crate::output::terminal::{count, remark, say};
use against::{Builds, OldBuild};
use options::{Keys, Stored, reopened};
use walks::Walks;

const MAX_EXPORT_TIME_PER_CLASS: Duration = Duration::from_secs(600);

pub struct Java;

impl Driver for Java {
    fn profile(&self) -> Profile {
        Profile {
            name: "java",
            about: "Walk a Java class. Its code really runs, with your rights",
            subject_hint: "a class",
            example_subject: "com.acme.*",
            is_same_app: |old, new| covers(&old.subject, new) || covers(new, &old.subject),
            common_flags: &["time", "classpath", "skip", "out"],
            flag_group: ("Java", &["classpath", "heap", "allow-side-effects"]),
            scrubbing: Scrubbing::None,
            presentation: Presentation::Classes,
            replay_needs: "the classes where they were",
            test_of: |run, finding| {
                statewalk_java::test_of_finding(
                    finding,
                    &stored_settings::<Stored>(run).ok()?.settings,
                )
            },
            ..Profile::DEFAULT
        }
    }

    fn runner(&self) -> &dyn Runner {
        self
    }

    fn add_flags(&self, command: Command, operation: Operation) -> Command {
        options::add_flags(command, operation)
    }

    fn config_keys(&self, config: &Config) -> Result<&'static [&'static str], Error> {
        config.declare::<Keys>()
    }

    fn diagnose(&self, _: &Options) -> Result<Diagnosis, Error> {
        Ok(Diagnosis::of(statewalk_java::probe_jdk(&unlimited())))
    }

    fn detect(&self) -> Result<Option<Detected>, Error> {
        Ok(project::app())
    }
}

impl Runner for Java {
    fn explore(&self, options: &Options) -> Result<Exit, Error> {
        let old_build = options::old_build(options)?;
        let (subject, stored) = options::for_new_run(options)?;
        let (start, check) = Start::exploring(options)?;
        match old_build {
            Some(old_build) => start_comparing(subject, &stored, start, old_build),
            None => start_run(subject, stored, options, start, check.as_ref()),
        }
    }

    fn check(&self, options: &Options, start: Start, check: &Check) -> Result<Exit, Error> {
        let stored = baseline::stored_in(&check.file, options)?;
        start_run(check.file.baseline.subject.clone(), stored, options, start, Some(check))
    }

    fn resume(
        &self,
        options: &Options,
        run: Record,
        folder: RunFolder,
        budget: &Budget,
    ) -> Result<Exit, Error> {
        let Stored { settings, plan } = stored_settings(&run)?;
        let walks = Walks::prepare(&run.info.subject, reopened(settings, options)?, plan, budget)?;
        let mut recorder = Recorder::new(folder, options.profile);
        let ending =
            conclude(ClassRun::resume(run, budget, &mut recorder), |it| walks.walk_all(it));
        recorder.finish(ending)
    }

    fn replay(
        &self,
        options: &Options,
        run: &Record,
        finding: &Finding,
        budget: &Budget,
    ) -> Result<Exit, Error> {
        let settings = reopened(stored_settings(run)?, options)?;
        let (jdk, name) = (Jdk::find(budget)?, class_of(&finding.steps).unwrap_or_default());
        let mut class = JavaClass::open(name, Launch::new(&jdk, &settings, budget))?;
        if let Some(step) = class.missing_step(&finding.steps)? {
            return Err(Error::BadInput(format!(
                "the class no longer allows `{}`. Walk it again",
                step.label
            )));
        }
        say(&headline(finding));
        // Not by id, since an exception that was stored as a failure may be a warning today.
        let is_sought = |fault: &Fault| fault.cause == finding.fault.cause;
        let fault = class.reproduce(&finding.steps)?.into_iter().find(is_sought);
        Ok(conclude_replay(finding, &Replayed { performed: finding.steps.clone(), fault }))
    }

    fn propose(
        &self,
        options: &Options,
        run: Record,
        file: &BaselineFile,
    ) -> Result<Proposal, Error> {
        baseline::propose(options, &run, file)
    }

    fn export(&self, options: &Options, run: Record, _: &Path) -> Result<Files, Error> {
        let settings = reopened(stored_settings(&run)?, options)?;
        if run.walks.is_empty() {
            return Err(Error::BadInput(
                "the run walked no class. Resume it, or start it again".into(),
            ));
        }
        let time = MAX_EXPORT_TIME_PER_CLASS * run.walks.len() as u32;
        let budget = Budget::new(time, None, interrupt::flag());
        remark("Choosing and trying tests, which takes some seconds for each class.");
        let exported = Jdk::find(&budget)
            .and_then(|jdk| statewalk_java::export(&run, Launch::new(&jdk, &settings, &budget)));
        Error::if_interrupted()?;
        let exported = exported?;
        exported.notes.iter().for_each(|note| remark(&format!("{note}.")));
        remark(&format!(
            "Made {}, and {} for findings.",
            count(exported.tests, "regression test"),
            count(exported.finding_tests, "failing test")
        ));
        Ok(exported.files)
    }
}

fn start_run(
    subject: String,
    mut stored: Stored,
    options: &Options,
    start: Start,
    check: Option<&Check>,
) -> Result<Exit, Error> {
    let mut masks = None;
    if let Some(Check { file, .. }) = check {
        stored.settings = baseline::with_additions(stored.settings, &subject, file, options)?;
        masks = Some(file.masks(&options.masks())?.1);
    }
    let walks = Walks::prepare(&subject, stored.settings.clone(), stored.plan, &start.budget)?;
    let (info, mut recorder) = start.begin(subject, &stored, check)?;
    let class_run = ClassRun::start(info, &walks.budget, &mut recorder);
    let ending = conclude(class_run, |class_run| match check.zip(masks) {
        None => walks.walk_all(class_run),
        Some((check, masks)) => baseline::check(&walks, check, &masks, class_run),
    });
    recorder.finish(ending)
}

fn start_comparing(
    subject: String,
    stored: &Stored,
    start: Start,
    old_build: OldBuild,
) -> Result<Exit, Error> {
    let walks = Walks::prepare(&subject, stored.settings.clone(), stored.plan, &start.budget)?;
    let builds = Builds::prepare(&subject, &walks, old_build)?;
    let (mut info, mut recorder) = start.begin(subject, stored, None)?;
    info.set_old_build(&builds.name);
    let class_run = ClassRun::start(info, &walks.budget, &mut recorder);
    let ending = conclude(class_run, |class_run| builds.compare(class_run));
    recorder.finish(ending)
}

/// Does the work, and saves why it stopped.
fn conclude(
    class_run: io::Result<ClassRun>,
    work: impl FnOnce(&mut ClassRun) -> Result<StopReason, Error>,
) -> Result<StopReason, Error> {
    let mut class_run = class_run?;
    let ending = work(&mut class_run);
    let saved = class_run.finish(*ending.as_ref().unwrap_or(&StopReason::Error));
    ending.and_then(|reason| saved.map(|()| reason).map_err(Error::from))
}

/// Whether it is that class, or its package. A nested class has two spellings.
fn covers(subject: &str, class: &str) -> bool {
    let [subject, class] = [subject, class].map(|name| name.replace('$', "."));
    subject.strip_suffix('*').map_or(subject == class, |package| class.starts_with(package))
}

impl From<statewalk_java::Error> for Error {
    fn from(error: statewalk_java::Error) -> Self {
        use statewalk_java::Error::{Halted, Unusable};
        Self::of_target(&error, matches!(error, Halted), matches!(error, Unusable(_)))
    }
}
