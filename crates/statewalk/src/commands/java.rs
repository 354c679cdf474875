//! `statewalk java`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use statewalk_core::baseline::Afterwards;
use statewalk_core::sequences::{Plan, Strategy, Survey};
use statewalk_core::{Budget, Record, RunInfo};
use statewalk_java::{Settings, project_at};

use super::java_walks::Walks;
use super::{Start, failing_kinds, java_baseline, no_subject_named};
use crate::args::JavaArguments;
use crate::config::{Config, either, or_key};
use crate::exit::{Error, Exit};
use crate::interrupt;
use crate::recorder::Recorder;
use crate::terminal::remark;
use crate::values::Comparison;

pub const DEFAULT_DEPTH: u16 = 3;
const MAX_BUILD: Duration = Duration::from_secs(20 * 60);

pub fn java(flags: JavaArguments) -> Result<Exit, Error> {
    let mut config = Config::load(flags.run.config.as_deref())?;
    let class =
        flags.class.or(config.java.take()).ok_or_else(|| no_subject_named("a class", "java"))?;
    let given = classpath(flags.classpath.as_deref(), &config);
    let is_needed = given.is_none() && !class.starts_with("java.");
    let project = project_at(Path::new(".")).filter(|_| is_needed);
    let generators = or_key(flags.generators, config.generators.clone());
    let found = project.as_deref().map(|it| classpath_of(it, &generators)).transpose()?;
    let mut start = Start::new(flags.run, &mut config, "java")?;
    let defaults = Settings::default();
    let settings = Settings {
        classpath: given.or(found).unwrap_or_default(),
        project,
        allow_side_effects: flags.allow_side_effects || config.allow_side_effects,
        generators,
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
        let settings = java_baseline::with_additions(settings, &class, &file, &config)?;
        let (_, masks) = file.masks(&config.mask.0)?;
        let (how, accepted) = ((settings, plan), (&file, &masks));
        return java_baseline::check_with(class, how, accepted, start, Afterwards::Explore);
    }
    let Start { budget, seed, folder, .. } = start;
    let stored = Stored { settings, plan };
    let settings = serde_json::to_value(&stored).map_err(Error::saving)?;
    let walks = Walks::prepare(&class, stored.settings, plan, &budget)?;
    let info = RunInfo { target: "java".into(), subject: class, seed, settings };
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
    pub plan: Plan,
}

pub fn resume(
    record: Record,
    stored: Stored,
    budget: &Budget,
    mut recorder: Recorder,
) -> Result<Exit, Error> {
    let plan = stored.plan;
    let walks = Walks::prepare(&record.info.subject, stored.settings, plan, budget)?;
    let ending = walks.carry_out(Survey::resume(record, budget, &mut recorder));
    recorder.finish(ending)
}

/// The flag's entries start from the working directory, and the key's from the config's folder.
pub fn classpath(flag: Option<&str>, config: &Config) -> Option<Vec<PathBuf>> {
    let from_flag = flag.map(|text| Settings::classpath_from(text, Path::new("")));
    from_flag
        .or_else(|| Some(Settings::classpath_from(config.classpath.as_deref()?, &config.folder)))
}

/// Compiles the project, with its tests if generators may be among them. That takes none of the run's time.
pub fn classpath_of(project: &Path, generators: &[String]) -> Result<Vec<PathBuf>, Error> {
    remark(&format!("Building {} for its classpath", project.display()));
    let budget = Budget::new(MAX_BUILD, None, interrupt::flag());
    let classpath = statewalk_java::classpath_of(project, !generators.is_empty(), &budget);
    if interrupt::has_happened() { Err(Error::Interrupted) } else { Ok(classpath?) }
}
