//! The verdict of a run: passed, failed or inconclusive, and why.
//!
//! [`Record::judge`] computes it, and every output only words it. A pass needs evidence, as a
//! failure does, so most of this file lists the gaps that make a run inconclusive.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;

use crate::graph::Move;
use crate::run::OUT_OF_REACH;
use crate::run::check::{Change, Checked};
use crate::{Finding, Record, Severity, StopReason, count};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The app was really explored, or the baseline really checked, and nothing went wrong.
    Passed,
    Failed,
    /// Nothing is known to be wrong, but that proves nothing.
    Inconclusive,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Passed => "Passed",
            Self::Failed => "Failed",
            Self::Inconclusive => "Inconclusive",
        })
    }
}

/// The verdict with its grounds. Each of the record's failures is in exactly one of the lists.
pub struct Judgement<'a> {
    pub verdict: Verdict,
    /// Sentences for people: what failed, and then `gaps`. For a pass, how much is left.
    pub reasons: Vec<String>,
    /// Why finding nothing would prove nothing, each with what would help.
    pub gaps: Vec<String>,
    pub changes: &'a [Change],
    /// The findings that fail the run. Those that came back are first.
    pub failures: Vec<&'a Finding>,
    /// They may not be the app's fault, and that could not be tested.
    pub undecided: Vec<&'a Finding>,
    pub excused: Vec<&'a Finding>,
    /// Accepted in the baseline, or in the old build too.
    pub known: Vec<&'a Finding>,
}

impl Record {
    /// Whether the run fails for this finding.
    pub fn fails_for(&self, finding: &Finding) -> bool {
        finding.fault.severity == Severity::Failure
            && finding.doubt.is_none()
            && !self.is_known(finding)
    }

    pub fn judge(&self) -> Judgement<'_> {
        let (mut failures, others): (Vec<_>, Vec<_>) =
            self.findings_of(Severity::Failure).partition(|finding| self.fails_for(finding));
        failures.sort_by_key(|finding| !finding.reproduced());
        let (known, doubted): (Vec<_>, Vec<_>) =
            others.into_iter().partition(|finding| self.is_known(finding));
        let (excused, undecided): (Vec<_>, Vec<_>) =
            doubted.into_iter().partition(|finding| finding.is_excused());
        let changes = self.checked.as_ref().map_or(&[][..], |checked| &checked.changes);

        let mut reasons = Vec::from_iter(what_failed(self, changes.len(), failures.len()));
        let gaps = gaps(self, &undecided);
        let verdict = match (reasons.is_empty(), gaps.is_empty()) {
            (false, _) => Verdict::Failed,
            (true, false) => Verdict::Inconclusive,
            (true, true) => Verdict::Passed,
        };
        reasons.extend(gaps.iter().cloned());
        reasons.extend((verdict == Verdict::Passed).then(|| what_is_left(self)));
        Judgement { verdict, reasons, gaps, changes, failures, undecided, excused, known }
    }
}

fn what_failed(record: &Record, changes: usize, failures: usize) -> Option<String> {
    let is_capped = record.capped_findings.contains(&Severity::Failure);
    let findings =
        format!("{}{}", if is_capped { "more than " } else { "" }, count(failures, "finding"));
    let differences = format!("{} against {}", count(changes, "change"), record.reference());
    Some(match (changes, failures) {
        (0, 0) => return None,
        (0, _) => format!("The run has {findings}."),
        (_, 0) => format!("The run has {differences}."),
        _ => format!("The run has {differences}, and {findings}."),
    })
}

fn gaps(record: &Record, undecided: &[&Finding]) -> Vec<String> {
    let mut gaps = record.inconclusive.clone();
    // A reason from the target describes the same gap more exactly.
    if gaps.is_empty() {
        gaps.extend(why_cut_off(record).or_else(|| why_unexplored(record)));
    }
    gaps.extend(why_unchecked(record));
    gaps.extend(undecided.iter().filter_map(|finding| {
        let (kind, doubt) = (finding.fault.kind.replace(['_', '-'], " "), finding.doubt?);
        Some(format!(
            "The {kind} {} may not be the app's fault, since {}, and no replay could test that. Give the run more time, or replay it on fresh data.",
            finding.id,
            doubt.explanation(),
        ))
    }));
    gaps
}

fn why_cut_off(record: &Record) -> Option<String> {
    let how = match record.stop_reason {
        None => "was cut off",
        Some(StopReason::Interrupted) => "was interrupted",
        Some(StopReason::Error) => "met an error",
        Some(_) => return None,
    };
    let remedy =
        if can_be_resumed(record) { "`statewalk resume` goes on with it" } else { "Run it again" };
    Some(format!("The run {how} before it could finish. {remedy}."))
}

/// A comparison keeps the two builds' data alike, which only holds within one run.
fn can_be_resumed(record: &Record) -> bool {
    record.info.old_build().is_none() && record.against().is_none()
}

fn why_unchecked(record: &Record) -> Option<String> {
    let incomplete = |why: String| Some(format!("The check is incomplete: {why}"));
    let cut_short = |unchecked: &str| {
        incomplete(format!(
            "it was cut short with {unchecked} unchecked. Run `statewalk check`, which has no time limit."
        ))
    };
    let Some(checked) = &record.checked else {
        return record.info.baseline().and_then(|_| cut_short("the baseline"));
    };
    let outcomes = count(checked.unchecked, "outcome");
    match checked {
        Checked { is_overmasked: true, .. } => Some("The masks hide nearly all that the screens show, so the check compared next to nothing. Narrow --mask and --mask-selector.".into()),
        Checked { is_cut_short: true, against: Some(_), .. } => Some(
            "The run ended before the builds were compared in all that it had found. Give it more --time.".into(),
        ),
        Checked { is_cut_short: true, .. } => cut_short(&outcomes),
        Checked { is_thin: false, .. } => None,
        Checked { against: Some(_), .. } => Some(format!(
            "The builds were compared in too little: {outcomes} could not be compared, and the report says why."
        )),
        _ if !record.graph.has_opened() => incomplete(format!(
            "{outcomes} could not be compared, since their calls were refused or skipped. Give --allow-side-effects, or accept a run again."
        )),
        _ => incomplete(format!(
            "{outcomes} could not be compared, and the report says why. Give the app the data that the baseline was recorded with, or mask what differs on each visit, and accept a run again."
        )),
    }
}

fn why_unexplored(record: &Record) -> Option<String> {
    let graph = &record.graph;
    let has_checked = record
        .checked
        .as_ref()
        .is_some_and(|checked| checked.tally.confirmed > 0 || !checked.changes.is_empty());
    // One opening may fail by chance, and the planner tries again.
    let starts = graph.moves.leaving(None).map(|id| &graph.moves[id]);
    let is_telling = |made: &&Move| matches!(made, Move::Reset(_)) || made.arrival().is_some();
    let mut openings = starts.filter(is_telling).take(2).map(Move::arrival);
    let has_time_left = record.stop_reason.is_some_and(StopReason::is_final);
    Some(if !graph.states.is_empty() && openings.all(|view| view.is_none()) {
        "The app stopped opening during the run. Check its server's log.".into()
    } else if has_checked && record.info.old_build().is_none_or(|_| !graph.has_opened()) {
        return None;
    } else if graph.reset.attempts == 0 {
        return why_no_class_was_walked(record);
    } else if !record.controls().is_empty() {
        return None;
    } else if record.untried().next().is_none() {
        "The app never showed a screen with anything to use, so nothing was tested. Check that it opens by itself.".into()
    } else if has_time_left {
        format!("No control could be used, so nothing was tested: {}.", commonest_reason(record))
    } else {
        "The run ended before any control was used. Give it more --time or --actions.".into()
    })
}

/// A package passes if at least half of its classes were really tested.
fn why_no_class_was_walked(record: &Record) -> Option<String> {
    let (tested, all) = record.share_walked();
    let passed_over = record.passed_over.iter().map(|class| (&class.what, &*class.why));
    let hindered = record.walks.iter().filter_map(|walk| Some((&walk.name, walk.obstacle()?)));
    let Some((class, why)) = hindered.chain(passed_over).next() else {
        return (all == 0)
            .then(|| "Nothing was explored or checked. Give the run more --time.".into());
    };
    let remedy = match record.stop_reason.is_some_and(StopReason::is_final) {
        true if why.contains("--") => "",
        true if why.contains("refused") => {
            " If its side effects are harmless, give --allow-side-effects."
        }
        true => " Supply what it needs with --generators.",
        false => " Give the run more --time or --actions.",
    };
    (2 * tested < all).then(|| match all {
        1 => format!("{class} was not really tested, since {why}.{remedy}"),
        _ => format!("Only {tested} of {all} classes were really tested. {class} was not, since {why}.{remedy}"),
    })
}

fn commonest_reason(record: &Record) -> String {
    let mut tally: BTreeMap<&str, usize> = BTreeMap::new();
    record.untried().for_each(|untried| *tally.entry(untried.reason).or_default() += 1);
    let (reason, times) = tally.into_iter().max_by_key(|(_, times)| *times).unwrap_or_default();
    format!(
        "{} {} left alone because {reason}",
        count(times, "control"),
        if times == 1 { "was" } else { "were" }
    )
}

/// Those that were tried in no state, as when a step has removed the record that they belong to.
fn controls_out_of_reach(record: &Record) -> usize {
    let lost = record.untried().filter(|left| left.reason == OUT_OF_REACH);
    let mut lost = BTreeSet::from_iter(lost.map(|left| left.action));
    record.controls().iter().for_each(|used| _ = lost.remove(&used.action));
    lost.len()
}

fn what_is_left(record: &Record) -> String {
    let reason = record.stop_reason.unwrap_or(StopReason::Error);
    let unawaited = match record.pending.unsettled().count() {
        0 => String::new(),
        steps => {
            format!(" The slow requests or timers of {} were not waited for.", count(steps, "step"))
        }
    };
    if reason.is_final() {
        let done = match (&record.checked, reason) {
            (None, StopReason::Exhausted) if let lost @ 1.. = controls_out_of_reach(record) => {
                &format!(
                    "Nothing failed, but {} never tried, since the way back there was lost",
                    count(lost, "control") + if lost == 1 { " was" } else { " were" }
                )
            }
            (Some(Checked { against: Some(_), .. }), _) => {
                "Nothing changed or newly failed in what was compared"
            }
            (Some(_), _) => "Nothing changed or failed in what was checked",
            (None, StopReason::Exhausted) => "Nothing failed, and nothing was left to try",
            (None, _) => "Nothing failed within the limit on states",
        };
        return format!("{done}.{unawaited}");
    }
    let unfinished = record.walks.iter().filter(|walk| !walk.is_finished()).count();
    let untried = record.untried().filter(|left| record.graph.why_avoided(left.action).is_none());
    let left = match record.graph.states.is_empty() {
        true if unfinished + record.passed_over.len() == 0 => "every walk finished".into(),
        true => format!("{} not finished", count(unfinished + record.passed_over.len(), "walk")),
        false => format!("{} untried", count(untried.count(), "action")),
    };
    let (until, ending) = (reason.explanation(), format!("with {left}.{unawaited}"));
    match can_be_resumed(record) {
        true => format!("Nothing failed until {until}, {ending} `statewalk resume` goes on."),
        false => format!("Nothing changed or newly failed until {until}, {ending}"),
    }
}
