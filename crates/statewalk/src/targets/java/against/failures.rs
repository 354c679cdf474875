//! Replays each build's failures on the other, to tell which are old and which are fixed.

use statewalk_core::baseline::Sighting;
use statewalk_core::sequences::Subject;
use statewalk_core::{Budget, Fault, Finding, Record, Severity};
use statewalk_java::Error::{Halted, JvmFailed, OutOfReach, Unusable};
use statewalk_java::{JavaClass, are_alike, class_of};

use super::Builds;
use super::tally::Tally;
use crate::exit::Error;
use crate::targets::java::walks::Walks;
use crate::targets::start::unlimited;

// A failure may be flaky, by the run or by the JVM. Both are guesses.
const REPLAYS_IN_A_JVM: usize = 8;
const JVMS_OF_THE_OLD_BUILD: usize = 3;

/// Returns the failures that only the old build has.
pub fn compare(
    builds: &Builds,
    classes: &[String],
    new_run: &Record,
    old_run: &Record,
    tally: &mut Tally,
) -> Result<Vec<Fault>, Error> {
    // An old failure that was not replayed would fail the run, so this may overrun --time.
    let budget = unlimited();
    let mut old = Replayer { build: &builds.old, budget: &budget, open: None };
    let mut new = Replayer { build: &builds.new, budget: &budget, open: None };
    let mut fixed = Vec::new();
    for class in classes {
        let is_of_it = |finding: &&Finding| class_of(&finding.steps) == Some(class);
        let mut open = Vec::new();
        for finding in new_run.findings.iter().filter(is_of_it) {
            // One that does not come back cannot be asked about. Then the same code is the evidence.
            if builds.survey.is_identical
                || (!finding.reproduced() && !builds.is_changed(class))
                || old_run.findings.iter().any(|theirs| theirs.id == finding.id)
            {
                tally.against.old_findings.insert(finding.id.clone());
            } else {
                open.push((finding, old.shows(class, finding)?));
            }
        }
        for _ in 1..JVMS_OF_THE_OLD_BUILD {
            let unsettled =
                open.iter_mut().filter(|(_, it)| matches!(it, Shown::No | Shown::Unknown(_)));
            for (index, (finding, shown)) in unsettled.enumerate() {
                old.open.take_if(|_| index == 0);
                *shown = old.shows(class, finding)?;
            }
        }
        for (finding, shown) in open {
            match shown {
                Shown::Yes => _ = tally.against.old_findings.insert(finding.id.clone()),
                Shown::Unknown(why) => tally.note_unreplayed(&finding.id, &why),
                Shown::No | Shown::LacksTheSteps => {}
            }
        }
        for finding in old_run.findings.iter().filter(is_of_it).filter(|it| it.reproduced()) {
            if finding.fault.severity == Severity::Failure
                && !builds.survey.is_identical
                && matches!(new.shows(class, finding)?, Shown::No)
            {
                let what = finding.fault.message.clone();
                tally.against.fixed.push(Sighting { what, steps: finding.steps.clone() });
                fixed.push(finding.fault.clone());
            }
        }
    }
    Ok(fixed)
}

/// Whether a build has a failure.
enum Shown {
    Yes,
    No,
    LacksTheSteps,
    /// The replay itself failed, for this reason.
    Unknown(String),
}

struct Replayer<'a> {
    build: &'a Walks,
    budget: &'a Budget,
    open: Option<JavaClass<'a>>,
}

impl Replayer<'_> {
    fn shows(&mut self, class: &str, finding: &Finding) -> Result<Shown, Error> {
        let opened = match self.open.take() {
            Some(open) if open.alphabet().name == class => Ok(open),
            Some(earlier) => earlier.open_next(class),
            None => JavaClass::open(class, self.build.launch(self.budget)),
        };
        let shown = opened.and_then(|opened| {
            let class = self.open.insert(opened);
            for _ in 0..REPLAYS_IN_A_JVM {
                if class.reproduce(&finding.steps)?.iter().any(|it| are_alike(it, &finding.fault)) {
                    return Ok(Shown::Yes);
                }
            }
            Ok(class.missing_step(&finding.steps)?.map_or(Shown::No, |_| Shown::LacksTheSteps))
        });
        match shown {
            Err(Unusable(_) | OutOfReach(_)) => Ok(Shown::LacksTheSteps),
            Err(why @ (JvmFailed(_) | Halted)) => Ok(Shown::Unknown(why.to_string())),
            shown => Ok(shown?),
        }
    }
}
