//! The baseline of a class or a package: the settings that it holds, recording it, and checking it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use statewalk_core::baseline::classes::{self, Draft, MAX_OUTCOMES, Share, is_package};
use statewalk_core::baseline::{Afterwards, Baseline, Checked, Masks, Proposal};
use statewalk_core::sequences::{Plan, Survey, Walk};
use statewalk_core::{Budget, Record, RunInfo, StopReason};
use statewalk_java::Error::{Halted, OutOfReach, Unusable};
use statewalk_java::{JavaClass, Settings};

use super::java::{DEFAULT_DEPTH, Stored, classpath, classpath_of};
use super::java_walks::Walks;
use super::replay::stored;
use super::{Start, failing_kinds, unlimited};
use crate::args::SubjectArguments;
use crate::baseline_file::{BaselineFile, without_defaults};
use crate::config::{Config, joined};
use crate::exit::{Error, Exit};
use crate::progress::Progress;
use crate::recorder::Recorder;

/// What a baseline keeps of a run's flags.
#[derive(Serialize, Deserialize)]
struct Kept {
    #[serde(flatten)]
    settings: Settings,
    depth: usize,
    masks: Vec<String>,
}

impl Default for Kept {
    fn default() -> Self {
        Self { settings: Settings::default(), depth: DEFAULT_DEPTH.into(), masks: Vec::new() }
    }
}

/// Records the run's behaviour beside that in the file.
pub fn propose(
    record: &Record,
    file: &BaselineFile,
    flags: SubjectArguments,
    config: &Config,
) -> Result<Proposal, Error> {
    let (subject, old) = (&record.info.subject, &file.baseline);
    let mut run: Stored = stored(record)?;
    let plan = run.plan;
    let moved = classpath(flags.classpath.as_deref(), config);
    run.settings.allow_side_effects |= flags.allow_side_effects;
    run.settings.project.take_if(|_| moved.is_some());
    run.settings.classpath = moved.unwrap_or(run.settings.classpath);
    let settings = with_additions(run.settings, subject, file, config)?;
    let (patterns, masks) = file.masks(&joined(config.mask.0.clone(), &flags.masks.mask))?;
    let walks = Walks::prepare(subject, settings.clone(), plan, &unlimited())?;

    // A project's dependencies lie in other places on other machines.
    let project = settings.project.as_ref().map(|folder| file.relative(folder));
    let entries = settings.classpath.iter().filter(|_| project.is_none());
    let classpath = entries.map(|entry| file.relative(entry)).collect();
    // No file may lift the sandbox on another's machine.
    let settings = Settings { classpath, project, allow_side_effects: false, ..settings };
    let kept = Kept { settings, depth: plan.depth, masks: patterns };
    let mut proposal = Proposal {
        old: old.clone(),
        new: Baseline {
            target: "java".into(),
            subject: subject.clone(),
            settings: without_defaults(&kept),
            ..Baseline::default()
        },
        ..Proposal::default()
    };
    let progress = Progress::start();
    let walked = record.walks.iter().map(|walk| walk.name.as_str());
    for class in classes_of(subject, old, walked) {
        progress.print(&format!("Recording what {class} does"));
        let share = Share::of(old, subject, class, &masks);
        let search = walk_of(record, subject, class).and_then(|walk| walk.search.as_ref());
        let corpus = search.map(|search| search.corpus.clone()).unwrap_or_default();
        let draft = match open(&walks, class)
            .and_then(|mut class| classes::propose(&mut class, &share, plan.depth, &corpus))
        {
            Err(Unusable(why) | OutOfReach(why)) if is_package(subject) => {
                Draft::of_lost(&share, class, &why)
            }
            draft => draft?,
        };
        if draft.left_out + draft.glanced > 0 {
            progress.print(&format!(
                "A baseline holds about {MAX_OUTCOMES} outcomes of a class. States with only their observers: {}. States left out, with all that follows them: {}.",
                draft.glanced, draft.left_out
            ));
        }
        draft.add_to(&mut proposal, sequences_of(record, subject, class));
    }
    proposal.add_findings(&record.findings);
    Ok(proposal)
}

/// `statewalk check`.
pub fn check(
    file: &BaselineFile,
    flags: SubjectArguments,
    config: &Config,
    start: Start,
    afterwards: Afterwards,
) -> Result<Exit, Error> {
    let Kept { mut settings, depth, .. } = file.settings()?;
    let given = classpath(flags.classpath.as_deref(), config);
    settings.project = settings.project.filter(|_| given.is_none()).map(|it| file.absolute(&it));
    let own = settings.classpath.iter().map(|entry| file.absolute(entry)).collect();
    let built = settings.project.as_deref().map(|it| classpath_of(it, &settings.generators));
    let found = built.transpose()?;
    settings.allow_side_effects = flags.allow_side_effects;
    settings.classpath = given.or(found).unwrap_or(own);
    let subject = file.baseline.subject.clone();
    let settings = with_additions(settings, &subject, file, config)?;
    let (_, masks) = file.masks(&joined(config.mask.0.clone(), &flags.masks.mask))?;
    let plan = Plan { depth, ..Plan::default() };
    check_with(subject, (settings, plan), (file, &masks), start, afterwards)
}

pub fn check_with(
    subject: String,
    (settings, plan): (Settings, Plan),
    (file, masks): (&BaselineFile, &Masks),
    Start { budget, seed, folder, .. }: Start,
    afterwards: Afterwards,
) -> Result<Exit, Error> {
    let stored = Stored { settings, plan };
    let settings = serde_json::to_value(&stored).map_err(Error::saving)?;
    let walks = Walks::prepare(&subject, stored.settings, plan, &budget)?;
    let mut info = RunInfo { target: "java".into(), subject, seed, settings };
    file.note_in(&mut info);
    folder.admit(&info, Some(file))?;
    let mut recorder = Recorder::new(folder);
    let check = Check { walks: &walks, baseline: &file.baseline, masks, budget: &budget };
    let ending = Walks::conclude(Survey::start(info, &budget, &mut recorder), |survey| {
        check.carry_out(survey, afterwards)
    });
    recorder.finish(ending)
}

/// Adds the baseline's lists and the config's, so that a method which was skipped stays so.
pub fn with_additions(
    settings: Settings,
    subject: &str,
    file: &BaselineFile,
    config: &Config,
) -> Result<Settings, Error> {
    let own = &file.baseline.subject;
    if file.is_there() && own != subject && (is_package(own) || is_package(subject)) {
        let cause = format!("it is of {own}, and not of {subject}. Give another file");
        return Err(file.bad_line("subject ", cause));
    }
    let kept = file.settings::<Kept>()?.settings;
    Ok(Settings {
        generators: joined(kept.generators, &settings.generators),
        skip: joined(joined(kept.skip, &settings.skip), &config.skip),
        object_methods: kept.object_methods || settings.object_methods,
        allow_side_effects: settings.allow_side_effects || config.allow_side_effects,
        fail_on: joined(settings.fail_on, &failing_kinds(Vec::new(), &config.fail_on)),
        ..settings
    })
}

struct Check<'a> {
    walks: &'a Walks,
    baseline: &'a Baseline,
    masks: &'a Masks,
    budget: &'a Budget,
}

impl Check<'_> {
    fn carry_out(&self, survey: &mut Survey, afterwards: Afterwards) -> Result<StopReason, Error> {
        let subject = survey.record().info.subject.clone();
        let walks_on = !matches!(afterwards, Afterwards::Stop);
        let findings = self.baseline.findings.iter().cloned().collect();
        let (mut checked, mut drafts) = (Checked { findings, ..Checked::default() }, Vec::new());
        for class in classes_of(&subject, self.baseline, []) {
            let share = Share::of(self.baseline, &subject, class, self.masks);
            let outcome = open(self.walks, class).and_then(|mut witness| {
                if !walks_on {
                    return classes::check(&mut witness, &share);
                }
                let draft =
                    classes::propose(&mut witness, &share, self.walks.plan.depth, &[].into())?;
                let checked = draft.checked.clone();
                drafts.push((class, draft));
                Ok(checked)
            });
            checked.add(match outcome {
                Err(OutOfReach(why)) => Draft::of_lost(&share, class, &why).checked,
                Err(Unusable(why)) if is_package(&subject) => {
                    Draft::of_lost(&share, class, &why).checked
                }
                Err(Halted) => Checked {
                    unchecked: share.outcomes(),
                    is_cut_short: true,
                    ..Checked::default()
                },
                outcome => outcome?,
            });
        }
        checked.is_thin = checked.changes.is_empty() && checked.unchecked > checked.tally.confirmed;
        survey.note_check(checked.clone())?;
        if checked.is_cut_short || !walks_on {
            return Ok(self.budget.halt().unwrap_or(StopReason::Exhausted));
        }
        if let Afterwards::ExploreFor(time) = afterwards {
            self.budget.end_in(time);
        }
        let reason = match self.walks.of_all(survey) {
            // The check stands, even if no time was left to load the class once more.
            Err(error) => self.budget.halt().ok_or(error)?,
            Ok(reason) => reason,
        };
        for (class, draft) in drafts {
            checked.tally.predicted +=
                draft.predicted(sequences_of(survey.record(), &subject, class));
        }
        survey.note_check(checked)?;
        Ok(reason)
    }
}

fn open<'a>(walks: &'a Walks, class: &str) -> Result<JavaClass<'a>, statewalk_java::Error> {
    JavaClass::open(class, &walks.jdk, &walks.settings, &walks.budget)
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

/// The user may have spelled a single class's name otherwise than its account does.
fn walk_of<'a>(record: &'a Record, subject: &str, class: &str) -> Option<&'a Walk> {
    if is_package(subject) { record.walk_of(class) } else { record.walks.first() }
}

fn sequences_of(record: &Record, subject: &str, class: &str) -> u64 {
    let depths = walk_of(record, subject, class).into_iter().flat_map(|walk| &walk.depths);
    depths.map(|depth| depth.run).sum()
}
