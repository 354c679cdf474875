//! Which failures each build has, so that those of both are old, and those of the old alone are fixed.

use std::collections::{BTreeMap, BTreeSet};

use super::ledger::steps_of;
use super::walk::Move;
use crate::baseline::{Decision, JudgedFinding, Sighting};
use crate::findings::MAX_FINDINGS;
use crate::screen::mask;
use crate::{Finding, Reproduction, SeenFault, Severity};

/// A failure of one build, after the step that caused it.
struct Failure {
    finding: Finding,
    moves: Vec<Move>,
    /// A replay has shown it in the old build, and not in the new.
    is_fixed: bool,
}

/// By the fault's id, and the key of the step before it.
type ById = BTreeMap<(String, String), Failure>;

#[derive(Default)]
pub(super) struct Failures {
    old: ById,
    new: ById,
}

impl Failures {
    /// `moves` have led to the faults, which are the old build's or else the new one's.
    pub fn note(&mut self, is_old: bool, faults: &[SeenFault], moves: &[Move]) {
        let known = if is_old { &mut self.old } else { &mut self.new };
        for SeenFault { fault, steps_ago, doubt } in faults {
            let moves = &moves[..moves.len().saturating_sub(*steps_ago).max(1).min(moves.len())];
            let steps = steps_of(moves);
            let after = steps.last().map(|last| last.key.clone()).unwrap_or_default();
            if fault.severity == Severity::Failure && known.len() < MAX_FINDINGS {
                let finding = Finding {
                    id: fault.id(),
                    fault: fault.clone(),
                    state: None,
                    steps,
                    reproduction: Reproduction::NotReplayed,
                    sightings: 1,
                    replays: 0,
                    came_back: 0,
                    doubt: *doubt,
                };
                let failure = Failure { finding, moves: moves.into(), is_fixed: false };
                known.entry((fault.id(), after)).or_insert(failure);
            }
        }
    }

    pub fn is_old(&self, finding: &Finding) -> bool {
        let sightings = self.new.values().map(|it| &it.finding).filter(|it| it.id == finding.id);
        sightings.chain([finding]).any(|sighting| has(&self.old, sighting))
    }

    pub fn old_among(&self, findings: &[Finding]) -> BTreeSet<String> {
        let failures = findings.iter().filter(|it| it.fault.severity == Severity::Failure);
        failures.filter(|it| self.is_old(it)).map(|it| it.id.clone()).collect()
    }

    /// The id and the moves of each failure that only the old build has shown.
    pub fn perhaps_fixed(&self) -> BTreeMap<String, Vec<Move>> {
        let only_old = self.old.values().filter(|it| it.finding.doubt.is_none() && !self.lasts(it));
        only_old.map(|it| (it.finding.id.clone(), it.moves.clone())).collect()
    }

    pub fn note_fixed(&mut self, id: &str) {
        let failure = self.old.values_mut().find(|it| it.finding.id == id);
        failure.into_iter().for_each(|failure| failure.is_fixed = true);
    }

    pub fn fixed(&self) -> Vec<Sighting> {
        let fixed = self.old.values().filter(|it| it.is_fixed && !self.lasts(it));
        let sighting = |Failure { finding: Finding { fault, steps, .. }, .. }: &Failure| Sighting {
            what: format!("{}: {}", fault.kind, fault.message.lines().next().unwrap_or_default()),
            steps: steps.clone(),
        };
        fixed.map(sighting).collect()
    }

    /// Whether the new build has shown the old one's failure, after whatever step.
    fn lasts(&self, failure: &Failure) -> bool {
        let sightings = self.old.values().filter(|it| it.finding.id == failure.finding.id);
        sightings.into_iter().any(|sighting| has(&self.new, &sighting.finding))
    }

    /// The planner does not hear of what the replays of differences break.
    pub fn met_only_in_replays(&self, findings: &[Finding]) -> Vec<Finding> {
        let mut ids = BTreeSet::from_iter(findings.iter().map(|it| &it.id));
        let met = self.new.values().map(|it| &it.finding);
        met.filter(|it| it.doubt.is_none() && ids.insert(&it.id)).cloned().collect()
    }
}

/// Whether one of the failures is the same bug. An edit moves a bug's position and so its id, and a
/// minifier renames its function. Then the same message after the same step is all that is left.
fn has(failures: &ById, finding: &Finding) -> bool {
    let sought = JudgedFinding::of(finding, Decision::Accepted);
    failures.values().any(|failure| {
        let known = JudgedFinding::of(&failure.finding, Decision::Accepted);
        let is_as_sure = failure.finding.doubt.is_none() || finding.doubt.is_some();
        let is_the_same = known.covers(finding)
            || ((&known.kind, &known.after) == (&sought.kind, &sought.after)
                && mask::words(&known.message) == mask::words(&sought.message));
        is_as_sure && is_the_same
    })
}
