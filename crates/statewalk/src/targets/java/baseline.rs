//! The baseline of a class or a package: the settings that it holds, recording it, and checking it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use statewalk_core::baseline::classes::{self, ClassBaseline, Draft, MAX_OUTCOMES, is_package};
use statewalk_core::baseline::{AfterCheck, Baseline, Checked, Masks, Proposal};
use statewalk_core::sequences::{ClassRun, Plan, Walk};
use statewalk_core::{Record, StopReason};
use statewalk_java::Error::{Halted, OutOfReach, Unusable};
use statewalk_java::Settings;

use super::options::{DEFAULT_DEPTH, Keys, Stored, build_classpath, reopened};
use super::walks::Walks;
use crate::baseline_file::{BaselineFile, without_defaults};
use crate::config::joined;
use crate::exit::Error;
use crate::output::progress::Progress;
use crate::targets::profile::Options;
use crate::targets::shared_values::failing_kinds;
use crate::targets::start::{Check, stored_settings, unlimited};

/// What a baseline keeps of a run's flags.
#[derive(Serialize, Deserialize)]
struct BaselineSettings {
    #[serde(flatten)]
    settings: Settings,
    depth: usize,
    masks: Vec<String>,
}

impl Default for BaselineSettings {
    fn default() -> Self {
        Self { settings: Settings::default(), depth: DEFAULT_DEPTH.into(), masks: Vec::new() }
    }
}

/// Records the run's behaviour beside that in the file.
pub fn propose(options: &Options, record: &Record, file: &BaselineFile) -> Result<Proposal, Error> {
    let (subject, old) = (&record.info.subject, &file.baseline);
    let Stored { settings, plan } = stored_settings(record)?;
    let settings = with_additions(reopened(settings, options)?, subject, file, options)?;
    let (patterns, masks) = file.masks(&options.masks())?;
    let walks = Walks::prepare(subject, settings.clone(), plan, &unlimited())?;

    // A project's dependencies lie in other places on other machines.
    let project = settings.project.as_ref().map(|folder| file.relative(folder));
    let entries = settings.classpath.iter().filter(|_| project.is_none());
    let classpath = entries.map(|entry| file.relative(entry)).collect();
    // No file may lift the sandbox on another's machine.
    let settings = Settings { classpath, project, allow_side_effects: false, ..settings };
    let kept = BaselineSettings { settings, depth: plan.depth, masks: patterns };
    let settings = without_defaults(&kept);
    let new = Baseline { subject: subject.clone(), settings, ..Baseline::default() };
    let mut proposal = Proposal { old: old.clone(), new, ..Proposal::default() };
    let progress = Progress::start();
    let walked = record.walks.iter().map(|walk| walk.name.as_str());
    for class in classes_of(subject, old, walked) {
        progress.print(&format!("Recording what {class} does"));
        let saved = ClassBaseline::of(old, subject, class, &masks);
        let search = walk_of(record, subject, class).and_then(|walk| walk.search.as_ref());
        let corpus = search.map(|search| search.corpus.clone()).unwrap_or_default();
        let propose = |mut executor| classes::propose(&mut executor, &saved, plan.depth, &corpus);
        let draft = match walks.open(class).and_then(propose) {
            Err(Unusable(why) | OutOfReach(why)) if is_package(subject) => {
                Draft::of_missing_class(&saved, class, &why)
            }
            draft => draft?,
        };
        if draft.left_out + draft.partial_states > 0 {
            progress.print(&format!(
                "A baseline holds about {MAX_OUTCOMES} outcomes of a class. States with only their observers: {}. States left out, with all that follows them: {}.",
                draft.partial_states, draft.left_out
            ));
        }
        draft.add_to(&mut proposal, sequences_of(record, subject, class));
    }
    proposal.add_findings(&record.findings);
    Ok(proposal)
}

/// The settings for `statewalk check`. The baseline's project is built, unless a classpath is given.
pub fn stored_in(file: &BaselineFile, options: &Options) -> Result<Stored, Error> {
    let BaselineSettings { mut settings, depth, .. } = file.settings()?;
    settings.project = settings.project.map(|folder| file.absolute(&folder));
    settings.classpath.iter_mut().for_each(|entry| *entry = file.absolute(entry));
    // Only the flag or the key may lift the sandbox, whatever the file says.
    let mut settings = reopened(Settings { allow_side_effects: false, ..settings }, options)?;
    if let Some(project) = &settings.project {
        settings.classpath = build_classpath(project, &settings.generators)?;
    }
    Ok(Stored { settings, plan: Plan { depth, ..Plan::default() } })
}

/// Adds the baseline's lists and the config's, so that a method which was skipped stays so.
pub fn with_additions(
    settings: Settings,
    subject: &str,
    file: &BaselineFile,
    options: &Options,
) -> Result<Settings, Error> {
    let own = &file.baseline.subject;
    if file.is_there() && own != subject && (is_package(own) || is_package(subject)) {
        let cause = format!("it is of {own}, and not of {subject}. Give another file");
        return Err(file.bad_line("subject ", cause));
    }
    let (kept, keys) =
        (file.settings::<BaselineSettings>()?.settings, options.config.keys::<Keys>()?);
    Ok(Settings {
        generators: joined(kept.generators, &settings.generators),
        skip: joined(joined(kept.skip, &settings.skip), &keys.skip),
        object_methods: kept.object_methods || settings.object_methods,
        allow_side_effects: settings.allow_side_effects || keys.allow_side_effects,
        fail_on: joined(settings.fail_on, &failing_kinds(Vec::new(), &keys.fail_on)),
        ..settings
    })
}

/// Checks each class, and then walks on if the check is to.
pub fn check(
    walks: &Walks,
    check: &Check,
    masks: &Masks,
    run: &mut ClassRun,
) -> Result<StopReason, Error> {
    let (baseline, after_check, budget) = (&check.file.baseline, check.after_check, &walks.budget);
    let subject = run.record().info.subject.clone();
    let walks_on = !matches!(after_check, AfterCheck::Stop);
    let findings = baseline.findings.iter().cloned().collect();
    let (mut checked, mut drafts) = (Checked { findings, ..Checked::default() }, Vec::new());
    for class in classes_of(&subject, baseline, []) {
        let saved = ClassBaseline::of(baseline, &subject, class, masks);
        let outcome = walks.open(class).and_then(|mut executor| {
            if !walks_on {
                return classes::check(&mut executor, &saved);
            }
            let draft = classes::propose(&mut executor, &saved, walks.plan.depth, &[].into())?;
            let checked = draft.checked.clone();
            drafts.push((class, draft));
            Ok(checked)
        });
        checked.add(match outcome {
            Err(OutOfReach(why)) => Draft::of_missing_class(&saved, class, &why).checked,
            Err(Unusable(why)) if is_package(&subject) => {
                Draft::of_missing_class(&saved, class, &why).checked
            }
            Err(Halted) => {
                Checked { unchecked: saved.outcomes(), is_cut_short: true, ..Checked::default() }
            }
            outcome => outcome?,
        });
    }
    checked.is_thin = checked.changes.is_empty() && checked.unchecked > checked.tally.confirmed;
    run.note_check(checked.clone())?;
    if checked.is_cut_short || !walks_on {
        return Ok(budget.halt().unwrap_or(StopReason::Exhausted));
    }
    if let AfterCheck::ExploreFor(time) = after_check {
        budget.end_in(time);
    }
    let reason = match walks.walk_all(run) {
        // The check stands, even if no time was left to load the class once more.
        Err(error) => budget.halt().ok_or(error)?,
        Ok(reason) => reason,
    };
    for (class, draft) in drafts {
        checked.tally.predicted += draft.predicted(sequences_of(run.record(), &subject, class));
    }
    run.note_check(checked)?;
    Ok(reason)
}

fn classes_of<'a>(
    subject: &'a str,
    baseline: &'a Baseline,
    walked: impl IntoIterator<Item = &'a str>,
) -> BTreeSet<&'a str> {
    match is_package(subject) {
        true => classes::classes_in(baseline).chain(walked).collect(),
        false => [subject].into(),
    }
}

/// The user may have spelled a single class's name otherwise than its walk does.
fn walk_of<'a>(record: &'a Record, subject: &str, class: &str) -> Option<&'a Walk> {
    if is_package(subject) { record.walk_of(class) } else { record.walks.first() }
}

fn sequences_of(record: &Record, subject: &str, class: &str) -> u64 {
    let depths = walk_of(record, subject, class).into_iter().flat_map(|walk| &walk.depths);
    depths.map(|depth| depth.run).sum()
}
