//! The result of checking a baseline or comparing with another build, as a run stores it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::findings::{Decision, JudgedFinding};
use crate::{Finding, Marks, Step};

/// The steps that are not checked, by the words of their reason.
pub type Unchecked = BTreeMap<String, BTreeSet<String>>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Checked {
    pub changes: Vec<Change>,
    pub tally: Tally,
    /// The baseline's outcomes that were not checked: they lie behind a change, or time ran out.
    pub unchecked: u64,
    /// The run stopped before it had been through the baseline, so no changes is no pass.
    pub is_cut_short: bool,
    /// The check was finished, but could compare too little of the baseline for a pass.
    pub is_thin: bool,
    /// The run went on to explore, once the baseline was checked.
    pub has_explored: bool,
    /// The masks hide nearly all that the screens show.
    pub is_overmasked: bool,
    /// The steps that this check could not compare, and those that the baseline has left out.
    pub left_out: Unchecked,
    /// The baseline's verdicts on findings.
    pub findings: Vec<JudgedFinding>,
    /// `None` if the run was compared with a baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<Against>,
}

/// What comparing with an old build has shown, besides the changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Against {
    /// The old build, as the user named it.
    pub subject: String,
    /// The ids of the findings that the old build has too.
    pub old_findings: BTreeSet<String>,
    /// The failures that only the old build has.
    pub fixed: Vec<Sighting>,
    /// The controls or methods that only the new build has.
    pub additions: Vec<Sighting>,
    /// Differences that did not come back, or that one build also shows between two visits.
    pub noise: Vec<Sighting>,
    /// The functions or methods that are new, or whose code differs. `None` if that is not known.
    pub changed_code: Option<Vec<ChangedCode>>,
}

/// Something that was seen, in one line for people, and the steps that led to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sighting {
    pub what: String,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ChangedCode {
    pub name: String,
    pub file: String,
    /// From 1, or 0 if it is not known.
    pub line: u32,
    pub has_run: bool,
}

/// One cause of differences from the baseline, which came back when it was tried again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Change {
    pub id: String,
    /// The shortest steps that are known to show it.
    pub steps: Vec<Step>,
    /// Only the lines that differ.
    pub expected: Vec<String>,
    pub actual: Vec<String>,
    /// Nothing has changed, but the outcome was rejected in a review. `actual` is that outcome.
    pub is_rejected: bool,
    /// How many outcomes show it.
    pub sightings: u64,
    /// The names of the states that could not be reached because of it.
    pub behind: Vec<String>,
    /// How often its steps were tried, and how often they showed it. Both are 0 if that was not counted.
    pub tries: u32,
    pub shown: u32,
    /// The baseline's lines around those that were expected, from which the screen can be drawn.
    pub before: Vec<String>,
    /// Where the lines that differ are, in the old build's picture and in the new one's.
    pub marks: [Option<Marks>; 2],
}

/// How the outcomes were judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    /// Outcomes that agree with an answer that was given for them.
    pub confirmed: u64,
    /// Outcomes that follow from the answers for others.
    pub predicted: u64,
    /// Outcomes that are new or changed, and need an answer.
    pub asked: u64,
}

impl Change {
    /// Such as "in 8 of 10 tries", unless it shows each time.
    pub fn rate(&self) -> Option<String> {
        (self.shown < self.tries).then(|| format!("in {} of {} tries", self.shown, self.tries))
    }
}

impl Checked {
    /// The accepted findings that are not among these. They need not be fixed, since nothing has taken their steps again.
    pub fn known_but_not_met(&self, findings: &[Finding]) -> Vec<&JudgedFinding> {
        let accepted = self.findings.iter().filter(|known| known.decision == Decision::Accepted);
        accepted.filter(|known| !findings.iter().any(|finding| known.covers(finding))).collect()
    }

    /// Whether the finding was accepted, or the old build has it too, so that it fails no run.
    pub fn knows(&self, finding: &Finding) -> bool {
        let accepts =
            |known: &JudgedFinding| known.decision == Decision::Accepted && known.covers(finding);
        self.findings.iter().any(accepts)
            || self.against.as_ref().is_some_and(|it| it.old_findings.contains(&finding.id))
    }
}
