//! `statewalk check`.

use statewalk_core::baseline::Afterwards;

use super::browsers::worker_count;
use super::{Start, android_baseline, java_baseline, no_baseline_named, unlimited, web_baseline};
use crate::args::CheckArguments;
use crate::baseline_file::BaselineFile;
use crate::ci_files::CiFiles;
use crate::config::Config;
use crate::exit::{Error, Exit};

pub fn check(flags: CheckArguments) -> Result<Exit, Error> {
    let mut config = Config::load(flags.subject.config.as_deref())?;
    let path = flags.file.or(config.baseline.clone()).ok_or_else(|| no_baseline_named("FILE"))?;
    let file = BaselineFile::read(&path, None)?;
    let workers = worker_count(flags.workers, &mut config);
    let ci = CiFiles::new(flags.ci, &config)?;
    let start = Start::within(unlimited(), flags.seed, flags.out, ci, &config)?;
    start.folder.spare(&path)?;
    // The config's `time` is for the exploring commands, and must not make each check explore.
    let afterwards = flags.time.map_or(Afterwards::Stop, |span| Afterwards::ExploreFor(span.0));
    match file.baseline.target.as_str() {
        "web" => web_baseline::check(&file, flags.subject, &config, start, workers, afterwards),
        "android" => android_baseline::check(&file, flags.subject, &config, start, afterwards),
        "java" => java_baseline::check(&file, flags.subject, &config, start, afterwards),
        other => Err(file.bad_line(
            "target ",
            format!("this statewalk cannot check the target {other:?}. Upgrade it"),
        )),
    }
}
