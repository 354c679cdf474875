//! Turns the browser's raw faults into those that the engine gets: excused, mapped to sources,
//! scrubbed, and attributed to the step that caused them.

use rustc_hash::{FxHashMap, FxHashSet};
use statewalk_core::{Doubt, Fault, SeenFault, Severity};

use super::step::StepRunner;
use crate::browser::{Page, RawFault};
use crate::coverage::CoverageTracker;
use crate::faults::{MissingScripts, ScreenChange, ScreenSummary};
use crate::{Settings, faults};

/// What is kept from step to step, to attribute and excuse faults.
#[derive(Default)]
pub(super) struct FaultCollector {
    /// Faults that were taken early from a browser, such as one that has been dropped since.
    pub raw_faults: Vec<RawFault>,
    /// The number of the browser's first action in each step since the reset.
    pub step_starts: Vec<u64>,
    /// The page's clock was set back at the latest reset.
    pub is_clock_set_back: bool,
    /// The walk has begun at an address, and not at the app's first page.
    pub began_at_an_address: bool,
    /// The screen before the latest step, and that step's label. `None` once it has been judged,
    /// or if the step led to no screen.
    pub latest_step: Option<(ScreenSummary, String)>,
    /// By an error's id, whether a missing script explains them. Finding out reads the source.
    excuses: FxHashMap<String, bool>,
    /// The missing scripts that have made some script of the app throw.
    blocking_scripts: FxHashSet<String>,
}

impl FaultCollector {
    pub fn begin_walk(&mut self) {
        self.raw_faults.clear();
        self.step_starts.clear();
        (self.latest_step, self.began_at_an_address) = (None, false);
    }

    fn steps_since(&self, action: u64) -> usize {
        self.step_starts.iter().rev().take_while(|start| **start > action).count()
    }

    fn excuse(&mut self, mut raw: RawFault, page: Option<&mut Page>) -> RawFault {
        let Some(missing) = raw.missing_scripts.take() else { return raw };
        let has_stopped_a_script =
            missing.urls.iter().any(|url| self.blocking_scripts.contains(url));
        let is_excused = *self.excuses.entry(raw.fault.id()).or_insert_with(|| {
            let (source, others) =
                page.map(|page| page.sources_around(&missing.thrower)).unwrap_or_default();
            MissingScripts {
                urls: &missing.urls,
                source: &source,
                other_sources: &others,
                has_stopped_a_script,
            }
            .explain(&raw.fault.message)
        });
        if is_excused {
            raw.fault = faults::excused_by(&missing.urls.join(" or "), raw.fault);
            self.blocking_scripts.extend(missing.urls);
        }
        raw
    }

    pub fn take(
        &mut self,
        mut page: Option<&mut Page>,
        runner: &StepRunner,
        coverage: &mut CoverageTracker,
        settings: &Settings,
    ) -> Vec<SeenFault> {
        let mut raw_faults = Vec::new();
        for raw in self.take_with_screen_faults(page.as_deref_mut(), runner) {
            raw_faults.push(self.excuse(raw, page.as_deref_mut()));
        }
        let (mut faults, origins): (Vec<Fault>, Vec<_>) =
            raw_faults.into_iter().map(|seen| (seen.fault, (seen.action, seen.doubt))).unzip();
        if let Some(page) = page {
            page.read_scripts(coverage, &faults);
        }
        coverage.map_stacks(&mut faults);
        let seen = faults.into_iter().zip(origins).map(|(mut fault, (action, doubt))| {
            for text in [&mut fault.message, &mut fault.cause].into_iter().chain(&mut fault.stack) {
                runner.secrets.scrub(text);
            }
            if settings.fail_on.contains(&fault.kind) {
                fault.severity = Severity::Failure;
            }
            let is_missing_page = ["broken_link", "error_page"].contains(&fault.kind.as_str());
            let doubt = doubt
                .or((is_missing_page && runner.has_other_workers()).then_some(Doubt::OtherWorkers));
            let steps_ago = self.steps_since(action);
            // A page may count on what the one before it has stored. But a server must answer anyway,
            // and no page may hang or crash.
            let is_of_the_address = self.began_at_an_address
                && steps_ago == self.step_starts.len()
                && fault.kind != "server_error"
                && doubt != Some(Doubt::BusyMachine);
            let doubt = is_of_the_address.then_some(Doubt::OpenedByAddress).or(doubt);
            let doubt = self.is_clock_set_back.then_some(Doubt::ClockSetBack).or(doubt);
            let doubt = doubt.filter(|_| fault.severity == Severity::Failure);
            SeenFault { fault, steps_ago, doubt }
        });
        seen.filter(|seen| !settings.ignores(&seen.fault)).collect()
    }

    /// The browser's faults, and those that only the screen shows. A caught error counts only if it
    /// took the screen down, and an error page only if no other failure explains it.
    fn take_with_screen_faults(
        &mut self,
        page: Option<&mut Page>,
        runner: &StepRunner,
    ) -> Vec<RawFault> {
        let mut raw_faults = std::mem::take(&mut self.raw_faults);
        let (step, model) = (self.latest_step.take(), runner.model.as_ref());
        let change = step.as_ref().zip(model);
        let change = change.map(|((before, _), after)| ScreenChange::between(before, &after.dom));
        let Some(page) = page else {
            raw_faults.retain(|raw| raw.reached_framework != Some(false));
            return raw_faults;
        };
        if change.as_ref().is_some_and(ScreenChange::announces_a_failure) {
            page.search_error_boundaries();
        }
        raw_faults.extend(page.take_raw_faults());
        raw_faults.retain(|raw| match (raw.reached_framework, &change) {
            (None, _) => true,
            (Some(has_reached), Some(change)) => {
                change.is_crash_by(&raw.fault.message, has_reached)
            }
            (Some(has_reached), None) => has_reached,
        });
        // One error is one fault, even if the app, or React in development, has logged it too.
        let failures = raw_faults.iter().filter(|seen| seen.fault.severity == Severity::Failure);
        let failures = Vec::from_iter(
            failures.map(|seen| (seen.fault.kind.clone(), seen.fault.message.clone())),
        );
        raw_faults.retain(|RawFault { fault, .. }| {
            !failures.iter().any(|(kind, message)| match fault.kind.as_str() {
                "console_error" => kind == "caught_exception" && fault.message.contains(message),
                "caught_exception" => kind == "exception" && fault.message == *message,
                _ => false,
            })
        });
        if let (Some(change), Some((_, label))) = (change, &step)
            && failures.is_empty()
        {
            let doubt = page.servers().are_disrupted.then_some(Doubt::Outage);
            let shown = change.error_page(label).or_else(|| change.shown_crash());
            raw_faults.extend(shown.map(|fault| RawFault::new(fault, page.action_number(), doubt)));
        }
        raw_faults
    }
}
