//! `--against`: explores the new build, and compares it with the old one.
//!
//! The classes that reach changed code come first. Each group is explored, then `failures` asks each
//! build about those of the other, and `classes` compares their outcomes. `tally` sums all that up.

mod classes;
mod failures;
mod tally;

use std::path::PathBuf;
use std::time::Duration;

use statewalk_core::baseline::Masks;
use statewalk_core::sequences::ClassRun;
use statewalk_core::{Budget, Event, Record, RunInfo, StopReason};
use statewalk_java::Survey;

use super::walks::Walks;
use crate::exit::Error;
use crate::output::terminal::remark;
use tally::Tally;

// How the time is shared. All are guesses, and what one part leaves goes to the next.
/// For the classes that reach changed code, if there are others.
const SHARE_OF_CHANGED_CLASSES: f64 = 0.85;
/// Of a group's time, for exploring the new build.
const SHARE_OF_THE_NEW_BUILD: f64 = 0.3;
/// The old build is explored too, for its failures and for the branches that only it has.
const SHARE_OF_THE_OLD_BUILD: f64 = 0.15;

/// What `--against` and `--mask` say.
pub struct OldBuild {
    /// As the user has written it.
    pub name: String,
    pub classpath: Vec<PathBuf>,
    pub masks: Vec<String>,
}

pub struct Builds {
    new: Walks,
    old: Walks,
    pub name: String,
    masks: Masks,
    survey: Survey,
}

impl Builds {
    /// Fails if the old build cannot be the one that was meant.
    pub fn prepare(subject: &str, walks: &Walks, old_build: OldBuild) -> Result<Self, Error> {
        let OldBuild { name, classpath, masks } = old_build;
        if let Some(absent) = classpath.iter().find(|entry| !entry.exists()) {
            return Err(Error::BadInput(format!(
                "the entry {absent:?} of --against does not exist. Give the old build's classpath, as for java -cp"
            )));
        } else if classpath.is_empty() {
            return Err(Error::BadInput(format!(
                "--against {name:?} matches no jar. Give the old build's classpath, as for java -cp"
            )));
        } else if classpath == walks.settings.classpath {
            remark("--against is the new build's own classpath, so it is compared with itself.");
        }
        let masks = Masks::new(&masks).map_err(Error::BadInput)?;
        let (mut new, mut old) = (walks.clone(), walks.clone());
        new.other_build.clone_from(&classpath);
        old.other_build = std::mem::replace(&mut old.settings.classpath, classpath);
        let survey = Survey::of(subject, new.launch(&new.budget))?;
        if !new.is_package {
            // The user may have spelled a nested class otherwise.
            survey.classes.iter().for_each(|class| new.classes = vec![class.name.clone()]);
        }
        Ok(Self { new, old, name, masks, survey })
    }

    pub fn compare(&self, run: &mut ClassRun) -> Result<StopReason, Error> {
        let budget = &self.new.budget;
        let mut tally = Tally::new(&self.name, &self.survey);
        let (changed, others): (Vec<_>, Vec<_>) =
            self.new.classes.iter().cloned().partition(|class| self.is_changed(class));
        let first_share = if others.is_empty() { 1.0 } else { SHARE_OF_CHANGED_CLASSES };
        let mut reasons = Vec::new();
        for (group, share) in [(changed, first_share), (others, 1.0)] {
            if !group.is_empty() {
                let portion = budget.portion(budget.time_left().mul_f64(share));
                let ending = self.compare_group(group, &portion, run, &mut tally);
                // What was found before an error still counts.
                if ending.is_ok() || !run.record().walks.is_empty() {
                    run.note_check(tally.checked())?;
                }
                reasons.push(ending?);
            }
        }
        tally.gaps().into_iter().try_for_each(|gap| run.note_inconclusive(gap))?;
        reasons.extend(tally.was_hurried().then_some(StopReason::Time));
        let worst = reasons.into_iter().max_by_key(|it| (!it.is_final(), *it == StopReason::Limit));
        let interruption = budget.halt().filter(|reason| *reason == StopReason::Interrupted);
        Ok(interruption.or(worst).unwrap_or(StopReason::Exhausted))
    }

    /// Returns why the exploring has stopped.
    fn compare_group(
        &self,
        group: Vec<String>,
        budget: &Budget,
        run: &mut ClassRun,
        tally: &mut Tally,
    ) -> Result<StopReason, Error> {
        let time = budget.time_left();
        let mut common = group.clone();
        common.retain(|class| self.is_in_both(class));
        let reason = explore(&self.new, group.clone(), time.mul_f64(SHARE_OF_THE_NEW_BUILD), run)?;
        let old_run = self.explore_old(&common, time.mul_f64(SHARE_OF_THE_OLD_BUILD))?;
        let fixed = failures::compare(self, &common, run.record(), &old_run, tally)?;
        let explored = classes::Explored { new: run.record(), old: &old_run, fixed: &fixed };
        for (class, outcome) in classes::compare_all(self, &group, &explored, budget) {
            match self.is_in_both(class) {
                true => tally.add(class, self.is_changed(class), outcome?),
                false => tally.note_run(outcome?.ran),
            }
        }
        Ok(reason)
    }

    /// That run is not stored. A class that cannot be walked is left to the comparison, to say why.
    fn explore_old(&self, classes: &[String], time: Duration) -> Result<Record, Error> {
        let changed = Vec::from_iter(classes.iter().filter(|it| self.is_changed(it)).cloned());
        let mut events = Vec::<Event>::new();
        let mut run = ClassRun::start(RunInfo::default(), &self.old.budget, &mut events)?;
        if !changed.is_empty() {
            _ = explore(&self.old, changed, time, &mut run);
        }
        Ok(run.record().clone())
    }

    fn is_changed(&self, class: &str) -> bool {
        self.survey.classes.iter().any(|known| known.name == class && known.is_changed)
    }

    fn is_in_both(&self, class: &str) -> bool {
        self.survey.classes.iter().any(|known| known.name == class && known.is_in_both)
    }
}

fn explore(
    build: &Walks,
    classes: Vec<String>,
    time: Duration,
    run: &mut ClassRun,
) -> Result<StopReason, Error> {
    let mut walks = build.clone();
    (walks.classes, walks.budget) = (classes, build.budget.portion(time));
    match walks.walk_all(run) {
        // The comparison searches too, so it can do without a walk that had no time to begin.
        Err(error) => walks.budget.halt().ok_or(error),
        ending => ending,
    }
}
