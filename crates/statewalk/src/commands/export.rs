//! `statewalk export`.

use std::num::NonZeroU16;
use std::path::Path;

use statewalk_core::Record;
use statewalk_core::baseline::steady_tours;
use statewalk_web::WebApp;

use super::{android_baseline, junit, unlimited, unsupported, web_baseline};
use crate::args::{ExportArguments, SubjectArguments};
use crate::baseline_file::BaselineFile;
use crate::config::Config;
use crate::exit::{Error, Exit};
use crate::export_folder::ExportFolder;
use crate::interrupt;
use crate::progress::Progress;
use crate::run_folder::RunFolder;
use crate::terminal::{count, say};

pub fn export(flags: ExportArguments) -> Result<Exit, Error> {
    let config = Config::load(flags.subject.config.as_deref())?;
    let record = RunFolder::at(&flags.run).load()?.record;
    let folder = ExportFolder::open(&flags.to)?;
    // Tests are written from a proposal against nothing, whose paths start from their folder.
    let nothing = BaselineFile::absent(&flags.to.join("baseline"));
    let files = tests_of(record, &nothing, flags.subject, &config)?;
    if interrupt::has_happened() {
        return Err(Error::Interrupted);
    }
    folder.write(&files)?;
    say(&format!("Wrote {} to {}:", count(files.len(), "file"), flags.to.display()));
    files.iter().for_each(|(name, _)| say(&format!("  {name}")));
    Ok(Exit::Clean)
}

/// The path of each file within the folder, and its text.
fn tests_of(
    record: Record,
    nothing: &BaselineFile,
    flags: SubjectArguments,
    config: &Config,
) -> Result<Vec<(String, String)>, Error> {
    match record.info.target.as_str() {
        "web" => playwright_tests_of(record, nothing, flags, config),
        "android" => maestro_flows_of(record, nothing, flags, config),
        "java" => junit::tests_of(&record, &flags, config),
        other => Err(unsupported("export", other)),
    }
}

fn playwright_tests_of(
    mut record: Record,
    nothing: &BaselineFile,
    flags: SubjectArguments,
    config: &Config,
) -> Result<Vec<(String, String)>, Error> {
    let findings = record.findings.clone();
    // A test types the same each time that it runs.
    record.has_left_data = false;
    let (proposal, deployment) =
        web_baseline::propose(record, nothing, flags, config, NonZeroU16::MIN)?;
    let mut app = WebApp::on(&deployment, unlimited())?;
    let subject = nothing.relative(Path::new(&app.settings().subject));
    let mut progress = Progress::start();
    let mut tell = |done, all| progress.tell(|| format!("{done} of {all} tests"));
    let export = statewalk_web::export(
        &mut app,
        &steady_tours(&proposal.new),
        &findings,
        &subject,
        &mut tell,
    )?;
    progress.print(&format!(
        "{}, and {} of findings.",
        count(export.regression_tests, "regression test"),
        count(export.finding_tests, "test")
    ));
    Ok(export.files)
}

fn maestro_flows_of(
    record: Record,
    nothing: &BaselineFile,
    flags: SubjectArguments,
    config: &Config,
) -> Result<Vec<(String, String)>, Error> {
    let findings = record.findings.clone();
    let (proposal, mut app) = android_baseline::propose(record, nothing, flags, config)?;
    let mut progress = Progress::start();
    let mut tell = |done, all| progress.tell(|| format!("{done} of {all} flows"));
    let export =
        statewalk_android::export(&mut app, &steady_tours(&proposal.new), &findings, &mut tell)?;
    progress.print(&format!(
        "{}, and {} of findings.",
        count(export.regression_flows, "regression flow"),
        count(export.finding_flows, "flow")
    ));
    Ok(export.files)
}
