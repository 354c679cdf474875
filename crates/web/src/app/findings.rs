//! Turns what the browser has seen into the faults of steps.

use rustc_hash::{FxHashMap, FxHashSet};
use statewalk_core::{Doubt, Fault, SeenFault, Severity};

use super::WebApp;
use crate::browser::{Page, Sighting};
use crate::faults::{self, MissingScripts, Outline, ScreenChange};

/// What is kept from one step to the next to judge its faults.
#[derive(Default)]
pub(super) struct Evidence {
    /// Those that are not the current browser's to hand over.
    pub sightings: Vec<Sighting>,
    /// The number of the browser's first action in each step since the reset.
    step_starts: Vec<u64>,
    /// The screen before the latest step, and that step's label. `None` once it has been judged,
    /// or if the step led to no screen.
    latest_step: Option<(Outline, String)>,
    /// For the ids of errors, whether a missing script explains them. Finding out reads the source.
    excuses: FxHashMap<String, bool>,
    /// Those whose lack has stopped some script of the app.
    felt_scripts: FxHashSet<String>,
}

impl Evidence {
    pub fn begin_walk(&mut self) {
        self.sightings.clear();
        self.step_starts.clear();
        self.latest_step = None;
    }

    pub fn note_step(&mut self, first_action: u64) {
        self.step_starts.push(first_action);
    }

    pub fn has_taken_a_step(&self) -> bool {
        !self.step_starts.is_empty()
    }

    pub fn note_arrival(&mut self, before: Outline, label: String) {
        self.latest_step = Some((before, label));
    }

    fn steps_since(&self, action: u64) -> usize {
        self.step_starts.iter().rev().take_while(|start| **start > action).count()
    }

    fn excuse(&mut self, mut sighting: Sighting, page: Option<&mut Page>) -> Sighting {
        let Some(missing) = sighting.missing_scripts.take() else { return sighting };
        let has_stopped_a_script = missing.urls.iter().any(|url| self.felt_scripts.contains(url));
        let is_excused = *self.excuses.entry(sighting.fault.id()).or_insert_with(|| {
            let (source, others) =
                page.map(|page| page.sources_around(&missing.thrower)).unwrap_or_default();
            MissingScripts {
                urls: &missing.urls,
                source: &source,
                other_sources: &others,
                has_stopped_a_script,
            }
            .explain(&sighting.fault.message)
        });
        if is_excused {
            sighting.fault = faults::excused_by(&missing.urls.join(" or "), sighting.fault);
            self.felt_scripts.extend(missing.urls);
        }
        sighting
    }
}

impl WebApp {
    pub(super) fn collect_faults(&mut self) -> Vec<SeenFault> {
        let mut sightings = Vec::new();
        for sighting in self.sightings_with_the_screens() {
            sightings.push(self.evidence.excuse(sighting, self.page.as_mut()));
        }
        let (mut faults, origins): (Vec<Fault>, Vec<_>) =
            sightings.into_iter().map(|seen| (seen.fault, (seen.action, seen.doubt))).unzip();
        if let Some(page) = &mut self.page {
            page.study_scripts(&mut self.coverage, &faults);
        }
        self.coverage.map_stacks(&mut faults);
        let seen = faults.into_iter().zip(origins).map(|(mut fault, (action, doubt))| {
            for text in [&mut fault.message, &mut fault.cause].into_iter().chain(&mut fault.stack) {
                self.visitor.secrets.scrub(text);
            }
            if self.settings.fail_on.contains(&fault.kind) {
                fault.severity = Severity::Failure;
            }
            let is_missing_page = ["broken_link", "error_page"].contains(&fault.kind.as_str());
            let doubt = doubt
                .or((is_missing_page && self.visitor.has_company()).then_some(Doubt::OtherWorkers));
            let doubt = self.is_clock_set_back.then_some(Doubt::ClockSetBack).or(doubt);
            let doubt = doubt.filter(|_| fault.severity == Severity::Failure);
            SeenFault { fault, steps_ago: self.evidence.steps_since(action), doubt }
        });
        seen.filter(|seen| !self.settings.ignores(&seen.fault)).collect()
    }

    /// The browser's sightings, with a caught error only if it took the screen down, and with an
    /// error page that nothing else accounts for.
    fn sightings_with_the_screens(&mut self) -> Vec<Sighting> {
        let mut sightings = std::mem::take(&mut self.evidence.sightings);
        let (step, scene) = (self.evidence.latest_step.take(), self.visitor.scene());
        let change = step.as_ref().zip(scene);
        let change =
            change.map(|((before, _), after)| ScreenChange::between(before, &after.reading));
        let Some(page) = &mut self.page else {
            sightings.retain(|sighting| sighting.reached_framework != Some(false));
            return sightings;
        };
        if change.as_ref().is_some_and(ScreenChange::announces_a_failure) {
            page.search_error_boundaries();
        }
        sightings.extend(page.take_sightings());
        sightings.retain(|sighting| match (sighting.reached_framework, &change) {
            (None, _) => true,
            (Some(has_reached), Some(change)) => {
                change.is_crash_by(&sighting.fault.message, has_reached)
            }
            (Some(has_reached), None) => has_reached,
        });
        // The app has logged it too, or React has in development.
        let failures = sightings.iter().filter(|seen| seen.fault.severity == Severity::Failure);
        let failures = Vec::from_iter(
            failures.map(|seen| (seen.fault.kind.clone(), seen.fault.message.clone())),
        );
        sightings.retain(|Sighting { fault, .. }| {
            !failures.iter().any(|(kind, message)| match fault.kind.as_str() {
                "console_error" => kind == "caught_exception" && fault.message.contains(message),
                "caught_exception" => kind == "exception" && fault.message == *message,
                _ => false,
            })
        });
        if let (Some(change), Some((_, label)), []) = (change, &step, &failures[..]) {
            let doubt = page.servers().are_disturbed.then_some(Doubt::Outage);
            let shown = change.error_page(label).or_else(|| change.shown_crash());
            sightings.extend(shown.map(|fault| Sighting::new(fault, page.action_number(), doubt)));
        }
        sightings
    }
}
