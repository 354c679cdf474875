//! The commands and tests that a report gives its reader, ready to paste.

use std::collections::BTreeMap;

use statewalk_core::baseline::Change;
use statewalk_core::{Finding, Record};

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

    /// Accepts that change, or else all. `None` if the run has checked no baseline.
    pub fn accept(&self, only: Option<&Change>) -> Option<String> {
        let only = only.map(|change| format!(" --only {}", change.id)).unwrap_or_default();
        Some(self.on_the_baseline("accept")? + &only)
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
