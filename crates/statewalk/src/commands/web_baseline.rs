//! A web app's baseline: the settings that it holds, recording it, and checking it.

use std::num::NonZeroU16;
use std::path::Path;

use statewalk_core::Record;
use statewalk_core::baseline::{Afterwards, Masks, Proposal};
use statewalk_core::screen::Level;
use statewalk_web::{Deployment, Settings};

use super::accept::proposal_in;
use super::browsers::Browsers;
use super::replay::stored;
use super::{Start, failing_kinds, unlimited};
use crate::access::{reopened, reopened_from};
use crate::args::{MaskArguments, SubjectArguments};
use crate::baseline_file::{BaselineFile, checked_by, without_defaults};
use crate::config::{Config, joined};
use crate::exit::{Error, Exit};
use crate::progress::Progress;
use crate::recorder::Recorder;
use crate::terminal::remark;

/// Records the run's behaviour beside that in the file. Returns the app too, which is still served.
pub fn propose(
    record: Record,
    file: &BaselineFile,
    flags: SubjectArguments,
    config: &Config,
    workers: NonZeroU16,
) -> Result<(Proposal, Deployment), Error> {
    let (old, of_run): (Settings, Settings) = (settings_in(file)?, stored(&record)?);
    // A check at another address, such as a preview's, does not move the app.
    let keeps_subject =
        file.is_there() && (checked_by(&record).is_some() || flags.app.url.is_some());
    let settings = Settings {
        // With another clock or other masks, what has not changed would look as if it had.
        pins: old.pins.or(of_run.pins.clone()),
        masks: joined(old.masks, &of_run.masks),
        mask_selectors: joined(old.mask_selectors, &of_run.mask_selectors),
        ..of_run
    };
    let settings = reopened(with_additions(settings, &flags.masks, config), flags.app, config)?;
    let (level, masks) = level_and_masks(&settings)?;

    let budget = unlimited();
    let mut progress = Progress::start();
    progress.print(&format!("Recording what {} does", settings.public_subject()));
    let workers = usable(workers, file.baseline.will_have_lasting_data(&record));
    let mut browsers = Browsers::prepare(workers, settings, &budget)?;
    browsers.pin(&budget)?;
    let masks = masks.with_clock_since(browsers.settings().pins.as_ref().map(|pins| pins.start));
    let recorded = browsers.workers(&budget).propose(
        (record, level),
        (&file.baseline, &masks),
        &mut progress,
    )?;
    let mut proposal = proposal_in(recorded, file)?;

    let mut kept = with_paths(browsers.settings().clone(), |path| file.relative(path));
    if keeps_subject {
        kept.subject.clone_from(&file.baseline.subject);
    }
    proposal.new.target = "web".into();
    proposal.new.subject = kept.public_subject();
    proposal.new.settings =
        without_defaults(&Settings { subject: String::new(), headed: false, ..kept });
    Ok((proposal, browsers.into_deployment()))
}

/// With lasting data, each tour must find what the tours before it have left, and nothing else.
fn usable(workers: NonZeroU16, has_lasting_data: bool) -> NonZeroU16 {
    if has_lasting_data && workers.get() > 1 {
        remark("One worker is used, since several would change each other's data.");
        return NonZeroU16::MIN;
    }
    workers
}

/// `statewalk check`.
pub fn check(
    file: &BaselineFile,
    flags: SubjectArguments,
    config: &Config,
    start: Start,
    workers: NonZeroU16,
    afterwards: Afterwards,
) -> Result<Exit, Error> {
    let settings = with_additions(settings_in(file)?, &flags.masks, config);
    let settings = reopened_from("baseline", settings, flags.app, config)?;
    check_with(settings, file, start, workers, afterwards)
}

pub fn check_with(
    settings: Settings,
    file: &BaselineFile,
    Start { budget, seed, folder, .. }: Start,
    workers: NonZeroU16,
    afterwards: Afterwards,
) -> Result<Exit, Error> {
    let (level, masks) = level_and_masks(&settings)?;
    let masks = masks.with_clock_since(settings.pins.as_ref().map(|pins| pins.start));
    let workers = usable(workers, file.baseline.has_lasting_data);
    let browsers = Browsers::prepare(workers, settings, &budget)?;
    let mut info = browsers.run_info(seed)?;
    file.note_in(&mut info);
    folder.admit(&info, Some(file))?;
    let mut recorder = Recorder::new(folder);
    let accepted = (&file.baseline, &masks);
    let ending =
        browsers.workers(&budget).check((info, level), accepted, afterwards, &mut recorder);
    recorder.finish(ending.map_err(Error::from))
}

/// The defaults, if the file is not there.
pub fn settings_in(file: &BaselineFile) -> Result<Settings, Error> {
    let settings = Settings {
        subject: file.baseline.subject.clone(),
        masks: file.masks(&[])?.0,
        ..file.settings()?
    };
    settings.level.parse::<Level>().map_err(|cause| file.bad_line("setting level ", cause))?;
    Ok(with_paths(settings, |path| file.absolute(path)))
}

/// Adds the config's lists and the flags' masks. Nothing that is stored is lifted.
pub fn with_additions(settings: Settings, flags: &MaskArguments, config: &Config) -> Settings {
    let hang_after = config.hang_after.as_ref().map(|span| span.0.0.as_millis() as u64);
    Settings {
        hang_after_millis: hang_after.unwrap_or(settings.hang_after_millis),
        fail_on: joined(settings.fail_on, &failing_kinds(Vec::new(), &config.fail_on)),
        exclude: joined(settings.exclude, &config.exclude.0),
        exclude_selectors: joined(settings.exclude_selectors, &config.exclude_selector.0),
        ignore: joined(settings.ignore, &config.ignore.0),
        invariants: joined(settings.invariants, &config.invariant.0),
        masks: joined(joined(settings.masks, &config.mask.0), &flags.mask),
        mask_selectors: joined(
            joined(settings.mask_selectors, &config.mask_selector.0),
            &flags.mask_selector,
        ),
        ..settings
    }
}

pub fn level_and_masks(settings: &Settings) -> Result<(Level, Masks), Error> {
    let level = settings.level.parse().map_err(Error::BadInput)?;
    Ok((level, Masks::new(&settings.masks).map_err(Error::BadInput)?))
}

fn with_paths(mut settings: Settings, convert: impl Fn(&Path) -> std::path::PathBuf) -> Settings {
    if !settings.subject.is_empty() && !settings.subject.contains("://") {
        settings.subject = convert(Path::new(&settings.subject)).to_string_lossy().into_owned();
    }
    settings.model = settings.model.as_deref().map(&convert);
    settings.storage_state = settings.storage_state.as_deref().map(convert);
    settings
}
