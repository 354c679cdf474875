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
        for finding in new_run.findings.iter().filter(is_of_it) {
            // One that does not come back cannot be asked about. Then the same code is the evidence.
            if (!finding.reproduced() && !builds.is_changed(class))
                || old_run.findings.iter().any(|theirs| theirs.id == finding.id)
                || old.shows(class, finding)? == Some(true)
            {
                tally.against.old_findings.insert(finding.id.clone());
            }
        }
        for finding in old_run.findings.iter().filter(is_of_it).filter(|it| it.reproduced()) {
            if finding.fault.severity == Severity::Failure
                && new.shows(class, finding)? == Some(false)
            {
                let what = finding.fault.message.clone();
                tally.against.fixed.push(Sighting { what, steps: finding.steps.clone() });
                fixed.push(finding.fault.clone());
            }
        }
    }
    Ok(fixed)
}

struct Replayer<'a> {
    build: &'a Walks,
    budget: &'a Budget,
    open: Option<JavaClass<'a>>,
}

impl Replayer<'_> {
    /// `None` if this build cannot take the steps.
    fn shows(&mut self, class: &str, finding: &Finding) -> Result<Option<bool>, Error> {
        let opened = match self.open.take() {
            Some(open) if open.alphabet().name == class => Ok(open),
            Some(earlier) => earlier.open_next(class),
            None => JavaClass::open(class, self.build.launch(self.budget)),
        };
        let shown = opened.and_then(|opened| {
            let class = self.open.insert(opened);
            if class.reproduce(&finding.steps)?.iter().any(|it| are_alike(it, &finding.fault)) {
                return Ok(Some(true));
            }
            Ok(class.missing_step(&finding.steps)?.is_none().then_some(false))
        });
        match shown {
            Err(Unusable(_) | OutOfReach(_) | JvmFailed(_) | Halted) => Ok(None),
            shown => Ok(shown?),
        }
    }
}
