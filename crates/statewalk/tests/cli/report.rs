//! Reads a run's report in a browser, and runs the commands that it prints.

use std::process::Command;

use serde::Deserialize;

use crate::support::Scratch;
use crate::web::WRAPPED_BROWSER;

const READER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/read_report.mjs");

/// See read_report.mjs.
#[derive(Debug, Deserialize)]
pub struct Report {
    pub cards: Vec<Card>,
    pub decisions: Vec<String>,
    errors: Vec<String>,
    pub routes: Vec<String>,
    pub text: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Card {
    pub text: String,
    is_linked: bool,
    pub marks: Vec<Vec<[u32; 2]>>,
    pub log: Vec<String>,
    pub failing_line: Vec<String>,
    pub drawn: Vec<String>,
    pub copied: Vec<String>,
}

impl Report {
    pub fn of(scratch: &Scratch, run: &str) -> Self {
        let mut node = Command::new("node");
        node.arg(READER).arg(scratch.path(run).join("report.html")).arg(WRAPPED_BROWSER);
        let output = node.current_dir(scratch.path("")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let report: Self = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(report.errors, [""; 0]);
        assert!(report.cards.iter().all(|it| it.is_linked), "{report:?}");
        report
    }

    #[track_caller]
    pub fn card(&self, words: &str) -> &Card {
        let card =
            self.cards.iter().find(|card| card.text.lines().take(3).any(|it| it.contains(words)));
        card.unwrap_or_else(|| panic!("no card has {words:?}: {self:?}"))
    }
}
