//! The flags and keys for Java classes, and the settings that they make.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use clap::{Args, Command};
use serde::{Deserialize, Serialize};
use statewalk_core::Budget;
use statewalk_core::sequences::{Plan, Strategy};
use statewalk_java::{Heap, Settings, project_at};

use super::against::OldBuild;
use crate::config::{Parsed, Span, either, or_key};
use crate::exit::Error;
use crate::interrupt;
use crate::output::terminal::remark;
use crate::targets::profile::{MaskFlags, Operation, Options};
use crate::targets::shared_values::{AnyStrategy, WarningKind, failing_kinds};

pub const DEFAULT_DEPTH: u16 = 3;
const MAX_BUILD_TIME: Duration = Duration::from_secs(20 * 60);

#[derive(Args)]
struct ExploreFlags {
    /// Such as com.acme.Stack, or 'com.acme.*' for each public class of a package [default: `java` in the config]
    #[arg(value_name = "CLASS")]
    subject: Option<String>,
    /// The compiled classes and their dependencies, as for java -cp [default: what Maven or Gradle says]
    #[arg(long, visible_alias = "cp", value_name = "CP")]
    classpath: Option<String>,
    /// Compare with an old build, given by its whole classpath
    #[arg(long, value_name = "CP")]
    against: Option<String>,
    #[command(flatten)]
    masks: MaskFlags,
    /// Which sequences are run [default: algebra]
    #[arg(long, value_name = "algebra|protocol|states")]
    strategy: Option<Strategy>,
    /// The number of method calls after the constructor [default: 3]
    #[arg(long, value_name = "N")]
    depth: Option<u16>,
    /// List the operations with their categories, probing as deep as that takes
    #[arg(long)]
    inspect: bool,
    /// When two objects are in one state [default: fields]
    #[arg(long, value_name = "fields|observers")]
    compare_by: Option<Comparison>,
    /// How many references deep the fields are read [default: 1000]
    #[arg(long, value_name = "N")]
    state_depth: Option<u32>,
    /// Take more arguments from this class's public static methods
    #[arg(long, value_name = "CLASS")]
    generators: Vec<String>,
    /// Leave out the operations whose name or signature matches, such as 'delete*'
    #[arg(long, value_name = "PATTERN")]
    skip: Vec<String>,
    /// Call the methods that are inherited from Object too
    #[arg(long)]
    object_methods: bool,
    /// Let the class write anywhere, start programs and use the network
    #[arg(long)]
    allow_side_effects: bool,
    /// The JVM's heap [default: 256m]
    #[arg(long, value_name = "SIZE")]
    heap: Option<Heap>,
    /// How long a sequence may take before that is a hang [default: 2s]
    #[arg(long, value_name = "DURATION")]
    hang_after: Option<Span>,
    /// Count warnings of this kind as findings: changed_then_threw, random, random_start,
    /// unchecked_precondition
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    fail_on: Vec<WarningKind>,
}

#[derive(Args)]
struct MovedFlags {
    /// Where the class is now, if it has moved
    #[arg(long, value_name = "CP")]
    classpath: Option<String>,
}

#[derive(Args)]
struct SandboxFlags {
    /// Let the class write anywhere, start programs and use the network
    #[arg(long)]
    allow_side_effects: bool,
}

pub fn add_flags(command: Command, operation: Operation) -> Command {
    match operation {
        Operation::Explore => ExploreFlags::augment_args(command),
        Operation::Resume | Operation::Replay => MovedFlags::augment_args(command),
        Operation::Accept | Operation::Check | Operation::Export => {
            let command = SandboxFlags::augment_args(MovedFlags::augment_args(command));
            command.mut_arg("classpath", |flag| flag.visible_alias("cp"))
        }
        Operation::Doctor => command,
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Keys {
    java: Option<String>,
    hang_after: Option<Parsed<Span>>,
    pub fail_on: Vec<Parsed<WarningKind>>,
    classpath: Option<String>,
    against: Option<String>,
    strategy: Option<Parsed<AnyStrategy>>,
    depth: Option<u16>,
    inspect: bool,
    compare_by: Option<Parsed<Comparison>>,
    state_depth: Option<u32>,
    generators: Vec<String>,
    pub skip: Vec<String>,
    object_methods: bool,
    pub allow_side_effects: bool,
    heap: Option<Parsed<Heap>>,
}

/// What tells two states of an object apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Comparison {
    Fields,
    Observers,
}

impl FromStr for Comparison {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "fields" => Ok(Self::Fields),
            "observers" => Ok(Self::Observers),
            _ => Err(format!("{text:?} is not a way to compare: use fields or observers")),
        }
    }
}

/// What a run keeps of its flags.
#[derive(Serialize, Deserialize)]
pub struct Stored {
    #[serde(flatten)]
    pub settings: Settings,
    pub plan: Plan,
}

/// The class or package of a new run, and how it is walked. The project is built if need be.
pub fn for_new_run(options: &Options) -> Result<(String, Stored), Error> {
    let (flags, keys): (ExploreFlags, Keys) = (options.flags()?, options.config.keys()?);
    let class = flags.subject.or(keys.java).unwrap_or_default();
    let given = given_classpath(options)?;
    let is_needed = given.is_none() && !class.starts_with("java.");
    let project = project_at(Path::new(".")).filter(|_| is_needed);
    let generators = or_key(flags.generators, keys.generators);
    let found = project.as_deref().map(|it| build_classpath(it, &generators)).transpose()?;
    let defaults = Settings::default();
    let settings = Settings {
        classpath: given.or(found).unwrap_or_default(),
        project,
        allow_side_effects: flags.allow_side_effects || keys.allow_side_effects,
        generators,
        skip: or_key(flags.skip, keys.skip),
        object_methods: flags.object_methods || keys.object_methods,
        state_depth: (flags.state_depth.or(keys.state_depth))
            .map_or(defaults.state_depth, |depth| depth.min(Settings::MAX_STATE_DEPTH)),
        heap: either(flags.heap, keys.heap).unwrap_or(defaults.heap),
        hang_after_millis: either(flags.hang_after, keys.hang_after)
            .map_or(defaults.hang_after_millis, |span| span.0.as_millis() as u64),
        fail_on: failing_kinds(flags.fail_on, &keys.fail_on),
    };
    let inspects = flags.inspect || (keys.inspect && flags.strategy.is_none());
    let strategy =
        flags.strategy.or(keys.strategy.and_then(|key| key.0.for_a_class)).unwrap_or_default();
    let plan = Plan {
        strategy: if inspects { Strategy::Inspect } else { strategy },
        depth: flags.depth.or(keys.depth).unwrap_or(DEFAULT_DEPTH).into(),
        by_observers: either(flags.compare_by, keys.compare_by) == Some(Comparison::Observers),
    };
    Ok((class, Stored { settings, plan }))
}

/// A flag sets the other one's key aside, so that one config can serve both ways of comparing.
pub fn old_build(options: &Options) -> Result<Option<OldBuild>, Error> {
    let (flag, key) =
        (options.flags::<ExploreFlags>()?.against, options.config.keys::<Keys>()?.against);
    let has_baseline_flag = !options.values::<PathBuf>("baseline").is_empty();
    let (name, folder, has_baseline) = match (flag, key) {
        (Some(flag), _) => (flag, Path::new(""), has_baseline_flag),
        (None, Some(key)) if !has_baseline_flag => {
            (key, options.config.folder(), options.config.baseline.is_some())
        }
        _ => return Ok(None),
    };
    if has_baseline {
        return Err(Error::BadInput(
            "a run compares with an old build or with a baseline. Give only one of --against and --baseline".into(),
        ));
    } else if name.trim().is_empty() {
        return Err(Error::BadInput("--against is empty. Give the old build's classpath".into()));
    }
    let classpath = Settings::classpath_from(&name, folder);
    Ok(Some(OldBuild { name, classpath, masks: options.masks() }))
}

/// The flag's entries start from the working directory, and the key's from the config's folder.
fn given_classpath(options: &Options) -> Result<Option<Vec<PathBuf>>, Error> {
    let flag = options.flags::<MovedFlags>()?.classpath.map(|text| (text, Path::new("")));
    let key = options.config.keys::<Keys>()?.classpath.map(|text| (text, options.config.folder()));
    Ok(flag.or(key).map(|(text, folder)| Settings::classpath_from(&text, folder)))
}

/// Stored settings, with the classpath and the `--allow-side-effects` that are given now.
pub fn reopened(mut settings: Settings, options: &Options) -> Result<Settings, Error> {
    if let Some(moved) = given_classpath(options)? {
        (settings.classpath, settings.project) = (moved, None);
    }
    settings.allow_side_effects |= options.values("allow_side_effects").contains(&true);
    Ok(settings)
}

/// Compiles the project, with its tests if generators may be among them. That takes none of the run's time.
pub fn build_classpath(project: &Path, generators: &[String]) -> Result<Vec<PathBuf>, Error> {
    remark(&format!("Building {} for its classpath", project.display()));
    let budget = Budget::new(MAX_BUILD_TIME, None, interrupt::flag());
    let classpath = statewalk_java::classpath_of(project, !generators.is_empty(), &budget);
    Error::if_interrupted()?;
    Ok(classpath?)
}
