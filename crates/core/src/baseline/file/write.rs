//! Writes a baseline.

use super::{END, FORMAT, HEAD, escape};
use crate::baseline::lines::hunks;
use crate::baseline::{Baseline, Standing, State, Tour};

#[derive(Default)]
struct Text(String);

impl Baseline {
    pub fn to_text(&self) -> String {
        let mut text = Text::default();
        text.line(0, HEAD, &FORMAT.to_string());
        text.line(0, "target", &self.target);
        text.line(0, "subject", &self.subject);
        self.settings
            .iter()
            .for_each(|(name, value)| text.line(0, "setting", &format!("{name} {value}")));
        for finding in &self.findings {
            let standing =
                if finding.standing == Standing::Accepted { "accepted" } else { "rejected" };
            text.line(
                0,
                "finding",
                &format!("{} {standing} {} {}", finding.id, finding.kind, finding.message),
            );
        }
        self.fleeting.iter().for_each(|line| text.line(0, "fleeting", line));
        self.states.iter().for_each(|(name, state)| text.state(name, state));
        self.tours.iter().for_each(|tour| text.tour(tour));
        format!("{}\n{END}\n", text.0)
    }
}

impl Text {
    fn line(&mut self, depth: usize, keyword: &str, text: &str) {
        let gap = if text.is_empty() { "" } else { " " };
        self.0.extend(["  ".repeat(depth).as_str(), keyword, gap, &escape(text), "\n"]);
    }

    fn state(&mut self, name: &str, state: &State) {
        self.0.push('\n');
        self.line(0, "state", name);
        state.reach.iter().for_each(|step| self.line(1, "reach", step));
        state.shows.iter().for_each(|line| self.line(1, "shows", line));
        for (key, outcome) in &state.outcomes {
            self.line(1, "on", key);
            if outcome.label != *key {
                self.line(2, "label", &outcome.label);
            }
            outcome.gives.iter().for_each(|line| self.line(2, "gives", line));
            match &outcome.leads_to {
                Some(next) if next == name => {}
                Some(next) => self.line(2, "to", next),
                None => self.line(2, "stops", ""),
            }
            match outcome.standing {
                Standing::Accepted => {}
                Standing::Rejected => self.line(2, "rejected", ""),
                Standing::Unreviewed => self.line(2, "unreviewed", ""),
            }
        }
    }

    fn tour(&mut self, tour: &Tour) {
        self.0.push('\n');
        self.line(0, "tour", "");
        let mut before: &[String] = &[];
        for (place, stop) in tour.iter().enumerate() {
            self.line(1, "do", &stop.key);
            if stop.state != Baseline::state_before(tour, place) {
                self.line(2, "in", &stop.state);
            }
            for (old, new) in hunks(before, &stop.lines) {
                self.line(2, "@", &(old.start + 1).to_string());
                before[old].iter().for_each(|line| self.line(2, "-", line));
                stop.lines[new].iter().for_each(|line| self.line(2, "+", line));
            }
            before = &stop.lines;
        }
    }
}
