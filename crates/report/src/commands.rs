//! The commands and tests that a report gives its reader, ready to paste.

use std::collections::BTreeMap;

use statewalk_core::baseline::Change;
use statewalk_core::{Finding, Record, Severity};

/// What only the command line knows of a run. Paths are quoted for a shell.
#[derive(Default)]
pub struct Commands {
    /// The run's folder.
    pub run: String,
    pub baseline: Option<String>,
    /// What every command must repeat, such as ` --config FILE`.
    pub flags: String,
    /// Each completes "It needs …".
    pub needs: Vec<String>,
    /// By the finding's id, for a target whose runs do not store them.
    pub tests: BTreeMap<String, String>,
}

impl Commands {
    pub(crate) fn replay(&self, finding: &Finding) -> String {
        format!("statewalk replay {} {}{}", self.run, finding.id, self.flags)
    }

    /// `None` if there is nothing to accept, or the run has checked no baseline.
    pub(crate) fn accept<'a>(
        &self,
        changes: impl IntoIterator<Item = &'a Change>,
    ) -> Option<String> {
        let open = changes.into_iter().filter(|change| !change.is_rejected);
        let only = String::from_iter(open.map(|change| format!(" --only {}", change.id)));
        self.on_the_baseline("accept").filter(|_| !only.is_empty()).map(|command| command + &only)
    }

    /// A plain `accept` would also make the run's new failures known, and so the next check green.
    pub fn accept_all_changes(&self, record: &Record) -> Option<String> {
        let by_id = self.accept(&record.checked.as_ref()?.changes)?;
        let is_new = |finding| !record.is_known(finding);
        match record.findings_of(Severity::Failure).any(is_new) {
            true => Some(by_id),
            false => self.on_the_baseline("accept"),
        }
    }

    pub(crate) fn review(&self) -> Option<String> {
        self.on_the_baseline("review")
    }

    fn on_the_baseline(&self, command: &str) -> Option<String> {
        let Self { run, baseline, flags, .. } = self;
        Some(format!("statewalk {command} {run} --baseline {}{flags}", baseline.as_ref()?))
    }

    pub(crate) fn conditions(&self) -> String {
        let folder = "the run's whole folder".to_owned();
        let needs = Vec::from_iter([&folder].into_iter().chain(&self.needs).map(String::as_str));
        let list = match needs.split_last() {
            Some((last, rest @ [_, ..])) => format!("{}, and {last}", rest.join(", ")),
            _ => folder.clone(),
        };
        format!("Run it in the folder where statewalk ran. It needs {list}.")
    }

    pub(crate) fn test_of<'a>(&'a self, record: &'a Record, finding: &Finding) -> Option<&'a str> {
        let stored = record.walkthrough_of(finding).and_then(|it| it.context.test.as_ref());
        stored.or(self.tests.get(&finding.id)).map(String::as_str)
    }
}
