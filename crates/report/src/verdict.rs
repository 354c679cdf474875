//! What a run comes to, in the same words for every kind of report.

use statewalk_core::baseline::Change;
use statewalk_core::{Finding, Record, Severity, StopReason};

use crate::words::count;

pub(crate) struct Verdict<'a> {
    record: &'a Record,
    pub changes: &'a [Change],
    pub confirmed: Vec<&'a Finding>,
    pub unconfirmed: Vec<&'a Finding>,
    /// Accepted in the baseline.
    pub known: Vec<&'a Finding>,
}

impl<'a> Verdict<'a> {
    pub fn of(record: &'a Record) -> Self {
        let (known, new): (Vec<_>, Vec<_>) =
            record.findings_of(Severity::Failure).partition(|finding| record.is_known(finding));
        let (confirmed, unconfirmed) = new.into_iter().partition(|finding| finding.reproduced());
        let changes = record.checked.as_ref().map_or(&[][..], |checked| &checked.changes);
        Self { record, changes, confirmed, unconfirmed, known }
    }

    pub fn fails(&self) -> bool {
        !self.changes.is_empty() || !self.confirmed.is_empty()
    }

    /// Whether statewalk itself gave up, so that finding nothing proves nothing.
    pub fn is_cut_off(&self) -> bool {
        self.record.checked.as_ref().is_some_and(|checked| checked.is_cut_short)
            || matches!(
                self.record.stop_reason,
                None | Some(StopReason::Error | StopReason::Interrupted)
            )
    }

    pub fn is_doubtful(&self) -> bool {
        let has_failed = self.record.stop_reason == Some(StopReason::Error);
        has_failed || !self.unconfirmed.is_empty() || self.is_empty() || self.unchecked() > 0
    }

    pub fn headline(&self) -> String {
        let failures = [(self.changes.len(), "change"), (self.confirmed.len(), "finding")];
        let failures = failures.iter().filter(|(amount, _)| *amount > 0);
        let failures: Vec<_> = failures.map(|(amount, noun)| count(*amount, noun)).collect();
        match (failures.join(" and "), self.unconfirmed.len()) {
            (failures, 0) if self.fails() => failures,
            (failures, doubtful) if self.fails() => {
                format!("{failures}, and {doubtful} unconfirmed")
            }
            (_, doubtful @ 1..) => count(doubtful, "unconfirmed finding"),
            _ if self.is_empty() => "Nothing explored".into(),
            _ if self.unchecked() > 0 => "No changes in what was checked".into(),
            _ if !self.known.is_empty() => "No changes, no new findings".into(),
            _ if self.record.checked.is_some() => "No changes, no findings".into(),
            _ => "No findings".into(),
        }
    }

    pub fn ending(&self) -> String {
        match self.record.stop_reason {
            Some(reason) => format!("The run stopped because {}.", reason.explanation()),
            None => "The run was cut off before it could finish.".into(),
        }
    }

    fn unchecked(&self) -> u64 {
        self.record.checked.as_ref().map_or(0, |checked| checked.unchecked)
    }

    fn is_empty(&self) -> bool {
        let confirmed = self.record.checked.as_ref().map_or(0, |checked| checked.tally.confirmed);
        self.record.states() == 0 && confirmed == 0
    }
}

/// A sentence to show in place of coverage, if the run's browser cannot measure it.
pub fn why_no_coverage(record: &Record) -> Option<&'static str> {
    (record.info.settings["browser"] == "firefox" && record.coverage.timeline.is_empty())
        .then_some("Coverage is not measured in Firefox. It needs Chromium.")
}
