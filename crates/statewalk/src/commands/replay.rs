//! `statewalk replay`.

use std::thread;
use std::time::Duration;

use serde::de::DeserializeOwned;
use statewalk_core::sequences::Subject;
use statewalk_core::{Budget, Finding, Record, Replayed, Target};
use statewalk_java::{JavaClass, Jdk, class_of};
use statewalk_web::{Settings, WebApp};

use super::android::Plan;
use super::java::classpath;
use crate::access::reopened;
use crate::args::ReplayArguments;
use crate::closing::{headline, print_steps};
use crate::config::Config;
use crate::exit::{Error, Exit};
use crate::interrupt;
use crate::run_folder::RunFolder;
use crate::terminal::{count, remark, say};

const MAX_REPLAY: Duration = Duration::from_secs(600);

pub fn replay(flags: ReplayArguments) -> Result<Exit, Error> {
    let config = Config::load(flags.config.as_deref())?;
    let record = RunFolder::at(&flags.run).load()?.record;
    let finding = find(&record, &flags.finding)?;
    let budget = Budget::new(MAX_REPLAY, None, interrupt::flag());
    match record.info.target.as_str() {
        "web" => in_browser(reopened(stored(&record)?, flags.app, &config)?, finding, &budget),
        "android" => {
            let plan = Plan::reopening("run", stored(&record)?, flags.android, &config)?;
            replay_on(&mut plan.open(&budget)?, finding)
        }
        "java" => in_jvm(&flags, &config, stored(&record)?, finding, &budget),
        other => Err(Error::BadInput(format!(
            "this statewalk cannot replay a run on {other:?}. Upgrade it"
        ))),
    }
}

pub(super) fn stored<T: DeserializeOwned>(record: &Record) -> Result<T, Error> {
    serde_json::from_value(record.info.settings.clone())
        .map_err(|error| Error::BadInput(format!("cannot read the run's settings: {error}")))
}

fn in_jvm(
    flags: &ReplayArguments,
    config: &Config,
    mut settings: statewalk_java::Settings,
    finding: &Finding,
    budget: &Budget,
) -> Result<Exit, Error> {
    settings.classpath =
        classpath(flags.classpath.as_deref(), config).unwrap_or(settings.classpath);
    let jdk = Jdk::find(budget)?;
    let mut class =
        JavaClass::open(class_of(&finding.steps).unwrap_or_default(), &jdk, &settings, budget)?;
    if let Some(step) = class.missing_step(&finding.steps)? {
        return Err(Error::BadInput(format!(
            "the class no longer allows `{}`. Walk it again",
            step.label
        )));
    }
    say(&headline(finding));
    let fault = class.reproduce(&finding.steps, &finding.id)?;
    Ok(tell(finding, &Replayed { performed: finding.steps.clone(), fault }))
}

fn in_browser(settings: Settings, finding: &Finding, budget: &Budget) -> Result<Exit, Error> {
    let headed = settings.headed;
    let mut app = WebApp::start(settings, budget.clone())?;
    let exit = replay_on(&mut app, finding)?;
    if headed {
        remark("The window stays open for up to ten minutes. Ctrl-C closes it.");
        while budget.halt().is_none() {
            thread::sleep(Duration::from_millis(100));
        }
    }
    Ok(exit)
}

fn replay_on<T: Target<Error: Into<Error>>>(app: &mut T, finding: &Finding) -> Result<Exit, Error> {
    say(&headline(finding));
    let replayed = statewalk_core::replay(app, finding).map_err(Into::into)?;
    Ok(tell(finding, &replayed))
}

fn find<'a>(record: &'a Record, wanted: &str) -> Result<&'a Finding, Error> {
    let mut matching = record.findings.iter().filter(|finding| finding.id.starts_with(wanted));
    let problem = match (matching.next(), matching.next()) {
        (Some(finding), None) => return Ok(finding),
        (None, _) if record.findings.is_empty() => {
            return Err(Error::BadInput("the run has no findings".into()));
        }
        (None, _) => "no",
        (Some(_), Some(_)) => "more than one",
    };
    let all: Vec<String> = record.findings.iter().map(headline).collect();
    Err(Error::BadInput(format!(
        "{problem} finding has an id that starts with {wanted:?}. Give one of:\n{}",
        all.join("\n")
    )))
}

fn tell(finding: &Finding, replayed: &Replayed) -> Exit {
    if finding.steps.is_empty() || !replayed.performed.is_empty() {
        print_steps(&replayed.performed, usize::MAX);
    }
    let Some(fault) = &replayed.fault else {
        let missing = finding.steps.len() - replayed.performed.len();
        if missing == 0 {
            say("It did not come back.");
            return Exit::Clean;
        }
        say(&format!(
            "It did not come back, but {} could not be performed. If the app's data has moved on, restore it.",
            count(missing, "step")
        ));
        return Exit::CouldNotRun;
    };
    say(&format!("It came back: {}", fault.message));
    fault.stack.iter().for_each(|frame| say(&format!("    at {frame}")));
    Exit::Findings
}
