//! A leak: each lap of a cycle leaves more nodes or listeners behind, after garbage collection.
//!
//! A cycle is found when the walk comes back to a screen. It is then repeated a fixed number of
//! times, whatever is measured, so that the walk does not depend on the collector.

use rustc_hash::FxHashSet;
use statewalk_core::screen::mask;
use statewalk_core::{Fault, Fingerprint, count};

use crate::actions::{Gesture, Intent, Transition};
use crate::browser::{Page, Retained};
use crate::faults::{LEAK, fault};
use crate::snapshot::PageModel;

/// The first two fill caches, and each of the others must add something. A guess.
const LAPS: usize = 5;
const FIRST_MEASURED_LAP: usize = 2;
/// Enough to open a menu, open a dialog from it and close that.
const MAX_LENGTH: usize = 3;
/// How far back the walk is remembered.
const MAX_PATH: usize = 32;

#[derive(Default)]
pub(super) struct Leak {
    /// The walk without its loops.
    path: Vec<Hop>,
    cycle: Option<Cycle>,
    /// The keys of the steps of the cycles that were repeated, in any walk.
    probed: FxHashSet<String>,
}

struct Hop {
    from: Fingerprint,
    route: String,
    key: String,
}

struct Cycle {
    hops: Vec<Hop>,
    /// The steps since it began, with those of its first lap.
    taken: usize,
    /// It has a step that no cycle before it had.
    is_new: bool,
    /// After each lap, for as long as each has added something.
    retained: Option<Vec<Retained>>,
}

impl Leak {
    pub fn begin_walk(&mut self) {
        (self.path, self.cycle) = (Vec::new(), None);
    }

    pub fn judge(&mut self, step: &Transition, page: &mut Page) -> Option<Fault> {
        if !only_looks(step) || page.traffic().has_loaded_a_page {
            self.begin_walk();
            return None;
        }
        let (from, to) = (screen_of(step.before), screen_of(step.after));
        let key = &step.chosen.candidate.key;
        let goes_on = |it: &Cycle| it.hop(0).key == *key && it.hop(1).from == to;
        let Some(mut cycle) = self.cycle.take_if(|cycle| goes_on(cycle)) else {
            let route = mask::route(&step.before.dom.route);
            self.extend_path(Hop { from, route, key: key.clone() }, to);
            return None;
        };
        self.probed.insert(key.clone());
        cycle.taken += 1;
        if cycle.taken.is_multiple_of(cycle.hops.len()) && cycle.laps() >= FIRST_MEASURED_LAP {
            cycle.measure(page);
        }
        if cycle.laps() == LAPS {
            return cycle.fault();
        }
        self.cycle = Some(cycle);
        None
    }

    /// The key of the cycle's next step, and how many steps are left.
    pub fn wanted(&self) -> Option<(&str, u64)> {
        let cycle = self.cycle.as_ref().filter(|cycle| cycle.is_new)?;
        Some((&cycle.hop(0).key, (LAPS * cycle.hops.len() - cycle.taken) as u64))
    }

    fn extend_path(&mut self, hop: Hop, to: Fingerprint) {
        if let Some(Cycle { hops, taken, .. }) = self.cycle.take() {
            let begun = taken % hops.len();
            self.path.extend(hops.into_iter().take(begun));
        }
        self.path.push(hop);
        if let Some(start) = self.path.iter().position(|it| it.from == to) {
            let hops = self.path.split_off(start);
            let is_new = hops.iter().any(|hop| !self.probed.contains(&hop.key));
            let cycle = Cycle { taken: hops.len(), hops, is_new, retained: Some(Vec::new()) };
            self.cycle = (2..=MAX_LENGTH).contains(&cycle.taken).then_some(cycle);
        } else if self.path.len() > MAX_PATH {
            self.path.remove(0);
        }
    }
}

impl Cycle {
    /// The hop that is this many after the next.
    fn hop(&self, ahead: usize) -> &Hop {
        &self.hops[(self.taken + ahead) % self.hops.len()]
    }

    fn laps(&self) -> usize {
        self.taken / self.hops.len()
    }

    fn measure(&mut self, page: &mut Page) {
        // A timer or a request holds on to things only until it is over.
        let Some(mut all) = self.retained.take().filter(|_| !page.has_pending_work()) else {
            return;
        };
        // The browser itself keeps the documents of windows that were opened and closed.
        let is_comparable =
            |now: &Retained| all.last().is_none_or(|it| it.documents == now.documents);
        let Some(now) = page.retained().filter(is_comparable) else { return };
        all.push(now);
        self.retained = (all.len() == 1 || growth(&all) != [0, 0]).then_some(all);
    }

    fn fault(&self) -> Option<Fault> {
        let [nodes, listeners] = growth(self.retained.as_ref()?);
        let parts = [(nodes, "node"), (listeners, "listener")].into_iter();
        let parts = parts.filter(|(number, _)| *number > 0).map(|(it, noun)| count(it, noun));
        let what = Vec::from_iter(parts).join(" and ");
        // The same whichever of its screens the cycle was entered at, and however it is closed.
        let route = self.hops.iter().map(|hop| &hop.route).min()?;
        let message = format!("Each round of {} steps leaves {what} behind", self.hops.len());
        Some(fault(LEAK, &message, format!("{route} {what}")))
    }
}

/// How many nodes and how many listeners every lap has added at least.
fn growth(all: &[Retained]) -> [u64; 2] {
    let least = |of: fn(&Retained) -> u64| {
        all.windows(2).map(|pair| of(&pair[1]).saturating_sub(of(&pair[0]))).min().unwrap_or(0)
    };
    [least(|it| it.nodes), least(|it| it.listeners)]
}

/// An edit may rightly be kept for undoing it, and is not to be repeated for a measurement.
fn only_looks(step: &Transition) -> bool {
    use Gesture::{Back, Click, DoubleClick, Hover, Press, RightClick, Tap};
    let Transition { before, chosen, effects, .. } = *step;
    let is_harmless = || !Intent::of(before, chosen.control).is_for_last();
    !effects.has_written
        && match &chosen.gesture {
            Back | Hover | RightClick => true,
            Click | DoubleClick | Tap => is_harmless(),
            Press(key) => key == "Escape",
            _ => false,
        }
}

/// With the number of elements, so that a list that grows on the screen is no leak.
fn screen_of(page: &PageModel) -> Fingerprint {
    let start = Fingerprint::of(&page.dom.route).and(page.dom.widgets.len() as u64);
    let certain = page.indices().filter(|index| page.control(*index).is_certain());
    certain.fold(start, |all, index| all.and_text(&page.locators[index].key))
}
