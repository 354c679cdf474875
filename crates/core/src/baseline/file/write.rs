//! Writes a baseline.

use rustc_hash::FxHashMap;

use super::{END, FORMAT, HEAD, escape};
use crate::baseline::diff::hunks;
use crate::baseline::{Baseline, Standing, State, Tour};

#[derive(Default)]
struct Text(String);

impl Baseline {
    /// Whether the text of a baseline has the format that [`to_text`](Self::to_text) writes.
    pub fn has_latest_format(text: &str) -> bool {
        text.lines().any(|line| line.trim().ends_with(&format!("{HEAD} {FORMAT}")))
    }

    pub fn to_text(&self) -> String {
        let mut text = Text::default();
        text.line(0, HEAD, &FORMAT.to_string());
        text.line(0, "target", &self.target);
        text.line(0, "subject", &self.subject);
        self.settings
            .iter()
            .for_each(|(name, value)| text.line(0, "setting", &format!("{name} {value}")));
        if self.has_lasting_data {
            text.line(0, "data", "lasts");
        }
        for finding in &self.findings {
            let standing =
                if finding.standing == Standing::Accepted { "accepted" } else { "rejected" };
            text.line(
                0,
                "finding",
                &format!("{} {standing} {} {}", finding.id, finding.kind, finding.message),
            );
            finding.function.iter().for_each(|name| text.line(1, "function", name));
            finding.after.iter().for_each(|key| text.line(1, "after", key));
        }
        self.volatile_lines.iter().for_each(|line| text.line(0, "fleeting", line));
        self.states.iter().for_each(|(name, state)| text.state(name, state));
        let mut first_screens = FxHashMap::default();
        self.tours.iter().for_each(|tour| text.tour(tour, &mut first_screens));
        for (reason, steps) in &self.unchecked {
            text.0.push('\n');
            text.line(0, "unchecked", reason);
            steps.iter().for_each(|step| text.line(1, "step", step));
        }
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

    fn tour<'a>(&mut self, tour: &'a Tour, first_screens: &mut FxHashMap<&'a str, &'a [String]>) {
        self.0.push('\n');
        self.line(0, "tour", "");
        tour.visits.iter().for_each(|visits| self.line(1, "seen", &visits.to_string()));
        tour.recorded.iter().for_each(|time| self.line(1, "recorded", &time.to_string()));
        let mut before: &[String] = &[];
        for (place, stop) in tour.stops.iter().enumerate() {
            self.line(1, "do", &stop.key);
            stop.effects.iter().for_each(|effect| self.line(2, "it", effect));
            let has_moved = stop.state != Baseline::state_before(&tour.stops, place);
            match first_screens.get(stop.state.as_str()) {
                _ if !has_moved => {}
                Some(first) => {
                    self.line(2, "again", &stop.state);
                    before = first;
                }
                None => self.line(2, "in", &stop.state),
            }
            let is_new_state = has_moved && !first_screens.contains_key(stop.state.as_str());
            first_screens.entry(&stop.state).or_insert(&stop.lines);
            for (old, new) in hunks(before, &stop.lines) {
                self.line(2, "@", &(old.start + 1).to_string());
                if is_new_state && !old.is_empty() {
                    self.line(2, "drop", &old.len().to_string());
                } else {
                    before[old].iter().for_each(|line| self.line(2, "-", line));
                }
                stop.lines[new].iter().for_each(|line| self.line(2, "+", line));
            }
            before = &stop.lines;
        }
    }
}
