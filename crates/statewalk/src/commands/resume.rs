//! `statewalk resume`.

use statewalk_core::Budget;

use super::android::{self, Plan};
use super::browsers::{Browsers, worker_count};
use super::default_time;
use super::java::{self, Stored, classpath};
use super::replay::stored;
use crate::access::reopened;
use crate::args::ResumeArguments;
use crate::baseline_file::checked_by;
use crate::ci_files::CiFiles;
use crate::config::{Config, either};
use crate::exit::{Error, Exit};
use crate::recorder::Recorder;
use crate::run_folder::RunFolder;
use crate::terminal::remark;
use crate::values::MAX_SPAN;
use crate::{closing, interrupt};

pub fn resume(flags: ResumeArguments) -> Result<Exit, Error> {
    let mut config = Config::load(flags.config.as_deref())?;
    let (time, actions) =
        (either(flags.time, config.time.take()), flags.actions.or(config.actions));
    let budget = Budget::new(
        time.map_or(MAX_SPAN, |span| span.0),
        actions.map(u64::from),
        interrupt::flag(),
    );
    let mut folder = RunFolder::at(&flags.run).with_ci(CiFiles::new(flags.ci, &config)?)?;
    let (record, pictured) = folder.load_to_resume()?;
    if time.is_none() {
        budget.end_in(default_time(&record.info.target));
    }
    checked_by(&record).map_or(Ok(()), |baseline| folder.spare(baseline))?;
    if record.is_finished() {
        drop(record);
        remark("The run is finished, so there is nothing to resume.");
        let run = folder.load()?;
        closing::print(&run.record, folder.path(), &folder.write_reports(&run)?);
        return Ok(closing::exit_for(&run.record));
    }
    match record.info.target.as_str() {
        "web" => {
            let settings = reopened(stored(&record)?, flags.app, &config)?;
            let level = settings.level.parse().map_err(Error::BadInput)?;
            let workers = worker_count(flags.workers, &mut config);
            let browsers = Browsers::prepare(workers, settings, &budget)?;
            let mut recorder = Recorder::resuming(folder, pictured);
            let ending = browsers.workers(&budget).resume(record, level, &mut recorder);
            recorder.finish(ending.map_err(Error::from))
        }
        "android" => {
            let plan = Plan::reopening("run", stored(&record)?, flags.android, &config)?;
            android::resume(record, plan, &budget, Recorder::resuming(folder, pictured))
        }
        "java" => {
            let mut stored: Stored = stored(&record)?;
            if let Some(moved) = classpath(flags.classpath.as_deref(), &config) {
                stored.settings.classpath = moved;
            }
            java::resume(record, stored, &budget, Recorder::resuming(folder, pictured))
        }
        "" => Err(Error::BadInput(
            "the run was killed before anything was saved. Start it again".into(),
        )),
        other => Err(Error::BadInput(format!(
            "this statewalk cannot resume a run on {other:?}. Upgrade it"
        ))),
    }
}
