//! `statewalk java`.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use statewalk_core::baseline::Afterwards;
use statewalk_core::walk::{Plan, Skipped, Strategy, Survey};
use statewalk_core::{Budget, Record, RunError, RunInfo, StopReason};
use statewalk_java::{JavaClass, Jdk, Settings, classes_named};

use super::{Start, failing_kinds, java_baseline};
use crate::args::JavaArguments;
use crate::config::{Config, either, or_key};
use crate::exit::{Error, Exit};
use crate::recorder::Recorder;
use crate::values::Comparison;

pub const DEFAULT_DEPTH: u16 = 3;

pub fn java(flags: JavaArguments) -> Result<Exit, Error> {
    let mut config = Config::load(flags.run.config.as_deref())?;
    let mut start = Start::new(flags.run, &mut config, "java")?;
    let defaults = Settings::default();
    let settings = Settings {
        classpath: classpath(flags.classpath.as_deref(), &config).unwrap_or_default(),
        generators: or_key(flags.generators, config.generators.clone()),
        skip: or_key(flags.skip, config.skip.clone()),
        object_methods: flags.object_methods || config.object_methods,
        state_depth: (flags.state_depth.or(config.state_depth))
            .map_or(defaults.state_depth, |depth| depth.min(Settings::DEEPEST_STATE)),
        heap: either(flags.heap, config.heap.take()).unwrap_or(defaults.heap),
        hang_after_millis: either(flags.hang_after, config.hang_after.take())
            .map_or(defaults.hang_after_millis, |span| span.0.as_millis() as u64),
        fail_on: failing_kinds(flags.fail_on, &config.fail_on),
    };
    let inspects = flags.inspect || (config.inspect && flags.strategy.is_none());
    let strategy = flags
        .strategy
        .or(config.strategy.take().and_then(|key| key.0.for_a_class()))
        .unwrap_or_default();
    let plan = Plan {
        strategy: if inspects { Strategy::Inspect } else { strategy },
        depth: flags.depth.or(config.depth).unwrap_or(DEFAULT_DEPTH).into(),
        by_observers: either(flags.compare_by, config.compare_by.take())
            == Some(Comparison::Observers),
    };

    if let Some(file) = start.baseline.take() {
        let settings = java_baseline::with_additions(settings, &flags.class, &file, &config)?;
        let (_, masks) = file.masks(&config.mask.0)?;
        let (how, accepted) = ((settings, plan), (&file, &masks));
        return java_baseline::check_with(flags.class, how, accepted, start, Afterwards::Explore);
    }
    let Start { budget, seed, folder, .. } = start;
    let stored = Stored { settings, plan: Some(plan) };
    let settings = serde_json::to_value(&stored).map_err(Error::saving)?;
    let walks = Walks::prepare(&flags.class, stored.settings, plan, &budget)?;
    let info = RunInfo { target: "java".into(), subject: flags.class, seed, settings };
    folder.admit(&info, None)?;
    let mut recorder = Recorder::new(folder);
    let ending = walks.carry_out(Survey::start(info, &budget, &mut recorder));
    recorder.finish(ending)
}

/// What a run keeps of its flags.
#[derive(Serialize, Deserialize)]
pub struct Stored {
    #[serde(flatten)]
    pub settings: Settings,
    /// Format 1 has it only in the accounts of classes.
    pub plan: Option<Plan>,
}

impl Stored {
    pub fn plan_in(&self, record: &Record) -> Plan {
        (self.plan.or(record.walks.first().map(|walk| walk.plan)))
            .unwrap_or(Plan { depth: DEFAULT_DEPTH.into(), ..Plan::default() })
    }
}

pub fn resume(
    record: Record,
    stored: Stored,
    budget: &Budget,
    mut recorder: Recorder,
) -> Result<Exit, Error> {
    let plan = stored.plan_in(&record);
    let walks = Walks::prepare(&record.info.subject, stored.settings, plan, budget)?;
    let ending = walks.carry_out(Survey::resume(record, budget, &mut recorder));
    recorder.finish(ending)
}

/// The flag's entries start from the working directory, and the key's from the config's folder.
pub fn classpath(flag: Option<&str>, config: &Config) -> Option<Vec<std::path::PathBuf>> {
    let from_flag = flag.map(|text| Settings::classpath_from(text, Path::new("")));
    from_flag
        .or_else(|| Some(Settings::classpath_from(config.classpath.as_deref()?, &config.folder)))
}

pub struct Walks {
    classes: Vec<String>,
    pub jdk: Jdk,
    pub settings: Settings,
    pub plan: Plan,
    pub budget: Budget,
}

impl Walks {
    pub fn prepare(
        name: &str,
        settings: Settings,
        plan: Plan,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let jdk = Jdk::find(budget)?;
        let classes = classes_named(name, &jdk, &settings, budget)?;
        Ok(Self { classes, jdk, settings, plan, budget: budget.clone() })
    }

    fn carry_out(&self, survey: io::Result<Survey>) -> Result<StopReason, Error> {
        Self::conclude(survey, |survey| self.of_all(survey))
    }

    /// Does the work, and saves why it stopped.
    pub fn conclude(
        survey: io::Result<Survey>,
        work: impl FnOnce(&mut Survey) -> Result<StopReason, Error>,
    ) -> Result<StopReason, Error> {
        let mut survey = survey?;
        let ending = work(&mut survey);
        let saved = survey.finish(*ending.as_ref().unwrap_or(&StopReason::Error));
        ending.and_then(|reason| saved.map(|()| reason).map_err(Error::from))
    }

    /// In a package, a class that cannot be walked is passed over, unless none can be.
    pub fn of_all(&self, survey: &mut Survey) -> Result<StopReason, Error> {
        let (classes, record) = (&self.classes, survey.record());
        let is_left = |name: &&String| {
            // The user may have spelled a single class's name otherwise than its account does.
            let walk = if classes.len() == 1 { record.walks.first() } else { record.walk_of(name) };
            walk.is_none_or(|walk| !walk.stop_reason.is_final())
        };
        let left: Vec<&String> = classes.iter().filter(is_left).collect();
        let was_limited = record.walks.iter().any(|walk| walk.stop_reason == StopReason::Limit);
        let mut reason = if was_limited { StopReason::Limit } else { StopReason::Exhausted };
        let mut passed_over = Vec::new();
        for (place, &name) in left.iter().enumerate() {
            let has_account = survey.record().walk_of(name).is_some();
            let why = match self.of_one(name, left.len() - place, survey) {
                Ok(StopReason::Exhausted) => continue,
                Ok(cut_short) => {
                    reason = cut_short;
                    continue;
                }
                Err(RunError::Target(statewalk_java::Error::Halted)) if classes.len() > 1 => {
                    reason = self.budget.halt().unwrap_or(StopReason::Time);
                    "the run's time was up before it had loaded".into()
                }
                Err(RunError::Target(statewalk_java::Error::Unusable(why)))
                    if classes.len() > 1 && !has_account =>
                {
                    why
                }
                Err(error) => return Err(error.into()),
            };
            passed_over.extend((!has_account).then(|| Skipped { what: name.clone(), why }));
        }
        match passed_over.first().filter(|_| passed_over.len() == classes.len()) {
            Some(_) if reason != StopReason::Exhausted => Err(statewalk_java::Error::Halted.into()),
            Some(first) => Err(Error::BadInput(format!(
                "no class of the package can be walked. For one, {}",
                first.why
            ))),
            None => {
                passed_over.into_iter().try_for_each(|class| survey.pass_over(class))?;
                Ok(reason)
            }
        }
    }

    /// Loading takes from the whole run's time, and walking from this class's share of the rest.
    fn of_one(
        &self,
        name: &str,
        classes_left: usize,
        survey: &mut Survey,
    ) -> Result<StopReason, RunError<statewalk_java::Error>> {
        if self.budget.halt().is_some() {
            return Err(RunError::Target(statewalk_java::Error::Halted));
        }
        let mut class = JavaClass::open(name, &self.jdk, &self.settings, &self.budget)
            .map_err(RunError::Target)?;
        survey.walk(&mut class, self.plan, &self.budget.portion(classes_left))
    }
}
