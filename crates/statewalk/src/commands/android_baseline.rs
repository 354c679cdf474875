//! An Android app's baseline: the settings that it holds, recording it, and checking it.

use statewalk_android::{AndroidApp, Settings};
use statewalk_core::Record;
use statewalk_core::baseline::{self, Afterwards, Proposal};

use super::accept::proposal_in;
use super::android::{Plan, TARGET};
use super::replay::stored;
use super::{Start, unlimited};
use crate::args::SubjectArguments;
use crate::baseline_file::{BaselineFile, without_defaults};
use crate::config::{Config, joined};
use crate::exit::{Error, Exit};
use crate::progress::Progress;
use crate::recorder::Recorder;

/// Records the run's behaviour beside that in the file. Returns the app too, which is still open.
pub fn propose(
    record: Record,
    file: &BaselineFile,
    flags: SubjectArguments,
    config: &Config,
) -> Result<(Proposal, AndroidApp), Error> {
    let mut settings: Settings = stored(&record)?;
    // With other masks, what has not changed would look as if it had.
    settings.masks = file.masks(&joined(settings.masks, &flags.masks.mask))?.0;
    let plan = Plan::reopening("run", settings, flags.android, config)?;
    let ((level, masks), budget) = (plan.level_and_masks()?, unlimited());

    let mut progress = Progress::start();
    progress.print(&format!("Recording what {} does", plan.settings.package));
    let mut app = plan.open(&budget)?;
    let accepted = (&file.baseline, &masks);
    let recorded = baseline::propose(&mut app, (record, level), accepted, &budget, &mut progress)?;
    let mut proposal = proposal_in(recorded, file)?;

    let mut kept = app.settings().clone();
    kept.apks.iter_mut().for_each(|apk| *apk = file.relative(apk));
    proposal.new.target = TARGET.into();
    proposal.new.subject = std::mem::take(&mut kept.package);
    proposal.new.settings = without_defaults(&kept);
    Ok((proposal, app))
}

/// `statewalk check`.
pub fn check(
    file: &BaselineFile,
    flags: SubjectArguments,
    config: &Config,
    start: Start,
    afterwards: Afterwards,
) -> Result<Exit, Error> {
    let mut settings = settings_in(file)?;
    settings.masks = joined(settings.masks, &flags.masks.mask);
    check_with(
        Plan::reopening("baseline", settings, flags.android, config)?,
        file,
        start,
        afterwards,
    )
}

pub fn check_with(
    plan: Plan,
    file: &BaselineFile,
    Start { budget, seed, folder, .. }: Start,
    afterwards: Afterwards,
) -> Result<Exit, Error> {
    let ((level, masks), mut info) = (plan.level_and_masks()?, plan.info(seed)?);
    file.note_in(&mut info);
    folder.admit(&info, Some(file))?;
    let (mut recorder, accepted) = (Recorder::new(folder), (&file.baseline, &masks));
    let ending =
        plan.into_workers(&budget).check((info, level), accepted, afterwards, &mut recorder);
    recorder.finish(ending.map_err(Error::from))
}

pub fn settings_in(file: &BaselineFile) -> Result<Settings, Error> {
    let mut settings = Settings {
        package: file.baseline.subject.clone(),
        masks: file.masks(&[])?.0,
        ..file.settings()?
    };
    settings.apks.iter_mut().for_each(|apk| *apk = file.absolute(apk));
    Ok(settings)
}
