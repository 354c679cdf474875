//! The graph that a baseline's tours form, both by states and by exact screens.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::compare::Volatile;
use super::listing::Listing;
use super::steps::Wanted;
use crate::baseline::lines::{kind_of, without_numbers, without_target, without_value};
use crate::baseline::placeholders::{OWN, literal_part};
use crate::baseline::{
    Baseline, Decision, Difference, Outcome, START, State, Stop, Tour, WILDCARD, untyped,
};
use crate::screen::mask;
use crate::{Fingerprint, Step};

const MAX_TITLE: usize = 40;

/// The index of a tour, and that of a stop in it.
pub(super) type StopId = (usize, usize);
/// A state's name and an action's key.
pub(super) type Transition = (String, String);

/// Screens with the same route, headings and kinds of control are one state, whose name stays
/// as long as they do.
pub(super) fn state_name(screen: &Listing, volatile: &Volatile) -> String {
    let lines = screen.lines.iter().filter(|line| !line.is_listed && !volatile.holds(&line.text));
    let lines = Vec::from_iter(lines.map(|line| match kind_of(&line.text) {
        "route" => untyped(&line.text).replace(WILDCARD, "*"),
        _ => literal_part(without_value(without_target(&line.text))),
    }));
    let identifying = lines.iter().filter_map(|line| match kind_of(line) {
        "text" | "title" | "further" | "tooltip" => None,
        "route" => Some(mask::route(line)),
        "heading" => Some(mask::heading(line)),
        _ => Some(mask::words(&line.replace('"', " "))),
    });
    let hash = identifying
        .collect::<BTreeSet<_>>()
        .iter()
        .fold(Fingerprint::default(), |whole, line| whole.and_text(line));
    let called =
        |kind: &str| lines.iter().find_map(|line| line.strip_prefix(kind)?.strip_prefix(' '));
    let title: String =
        called("heading").or(called("title")).unwrap_or_default().chars().take(MAX_TITLE).collect();
    let route = mask::route(called("route").unwrap_or_default());
    [route, mask::heading(&title), format!("[{:06x}]", hash.0 >> 40)]
        .join(" ")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// The states that the tours pass. `labels` has one for each stop.
pub(super) fn states_of(tours: &[Tour], labels: &[Vec<String>]) -> BTreeMap<String, State> {
    let mut states = BTreeMap::from([(START.to_owned(), State::default())]);
    for (tour, labels) in tours.iter().zip(labels) {
        for (index, (Stop { key, state, .. }, label)) in tour.stops.iter().zip(labels).enumerate() {
            states.entry(state.clone()).or_default();
            let outcome = Outcome {
                label: label.clone(),
                leads_to: Some(state.clone()),
                ..Outcome::default()
            };
            let from = states.entry(Baseline::state_before(&tour.stops, index).into()).or_default();
            from.outcomes.entry(key.clone()).or_insert(outcome);
        }
    }
    states
}

/// Indexes a baseline's stops, for routes and for what its states always show.
pub(super) struct BaselineGraph<'a> {
    pub baseline: &'a Baseline,
    /// For each tour and stop, the number of its screen. 0 is no screen at all.
    screens: Vec<Vec<usize>>,
    /// The last stop of the shortest route to each state.
    last_stops: FxHashMap<&'a str, StopId>,
    /// Every line of every screen, without its numbers.
    vocabulary: FxHashSet<String>,
    /// The lines that each state shows at all its stops.
    constants: FxHashMap<&'a str, FxHashSet<&'a String>>,
    /// The state for each [`state_name`], which it may have kept from before a change.
    states_by_name: FxHashMap<String, &'a str>,
    pub volatile: Volatile,
}

impl<'a> BaselineGraph<'a> {
    pub fn of(baseline: &'a Baseline) -> Self {
        let mut numbers = FxHashMap::<&[String], usize>::default();
        let mut number = |stop: &'a Stop| {
            let next = numbers.len() + 1;
            *numbers.entry(&stop.lines).or_insert(next)
        };
        let tours = baseline.tours.iter();
        let screens = tours.map(|tour| tour.stops.iter().map(&mut number).collect()).collect();
        let (volatile, mut seen) = (Volatile::of(&baseline.volatile_lines), FxHashSet::default());
        let (mut constants, mut states_by_name) = (FxHashMap::default(), FxHashMap::default());
        let mut lines = FxHashSet::default();
        for stop in baseline.stops().filter(|stop| seen.insert((&stop.state, &stop.lines))) {
            let (own, listing): (FxHashSet<_>, _) =
                (stop.lines.iter().collect(), Listing::from_stored(&stop.lines));
            let all: &mut FxHashSet<_> =
                constants.entry(stop.state.as_str()).or_insert_with(|| own.clone());
            all.retain(|line| own.contains(line));
            states_by_name.entry(state_name(&listing, &volatile)).or_insert(stop.state.as_str());
            lines.extend(listing.texts());
        }
        let vocabulary = lines.iter().map(|line| without_numbers(line)).collect();
        let last_stops = FxHashMap::default();
        let mut graph =
            Self { baseline, screens, last_stops, vocabulary, constants, states_by_name, volatile };
        graph.last_stops =
            graph.search(START, |id| Some((graph.state_before(id), graph.stop(id).state.as_str())));
        graph
    }

    pub fn stop_ids(&self) -> impl Iterator<Item = StopId> + use<'a> {
        let tours = self.baseline.tours.iter().enumerate();
        tours.flat_map(|(tour, own)| (0..own.stops.len()).map(move |stop| (tour, stop)))
    }

    pub fn stop(&self, (tour, stop): StopId) -> &'a Stop {
        &self.baseline.tours[tour].stops[stop]
    }

    pub fn step(&self, (tour, stop): StopId) -> Step {
        self.baseline.step(&self.baseline.tours[tour].stops, stop)
    }

    pub fn state_before(&self, (tour, stop): StopId) -> &'a str {
        Baseline::state_before(&self.baseline.tours[tour].stops, stop)
    }

    pub fn lines_before(&self, (tour, stop): StopId) -> &'a [String] {
        stop.checked_sub(1).map_or(&[], |before| &self.stop((tour, before)).lines)
    }

    pub fn wanted(&self, id: StopId, row: usize) -> Wanted<'a> {
        Wanted { key: &self.stop(id).key, before: self.lines_before(id), row }
    }

    /// Whether the screen is that of another of the baseline's states than the stop's.
    pub fn is_another_state(&self, id: StopId, screen: &Listing) -> bool {
        let state = self.states_by_name.get(&state_name(screen, &self.volatile));
        state.is_some_and(|state| *state != self.stop(id).state)
    }

    pub fn transition(&self, id: StopId) -> Transition {
        (self.state_before(id).into(), self.stop(id).key.clone())
    }

    pub fn decision(&self, id: StopId) -> Decision {
        let outcome = self.baseline.outcome(self.state_before(id), &self.stop(id).key);
        outcome.map_or(Decision::Accepted, |outcome| outcome.decision)
    }

    pub fn route_to_state(&self, name: &str) -> Option<Vec<StopId>> {
        let back = std::iter::successors(self.last_stops.get(name), |id| {
            self.last_stops.get(self.state_before(**id))
        });
        let route: Vec<StopId> = back.copied().collect();
        (name == START || !route.is_empty()).then(|| route.into_iter().rev().collect())
    }

    /// Gives, for any stop, the shortest route of usable stops to the very screen that it starts
    /// from.
    pub fn exact_routes<U: Fn(StopId) -> bool>(
        &self,
        is_usable: U,
    ) -> impl Fn(StopId) -> Option<Vec<StopId>> + use<'_, 'a, U> {
        let last_stops = self.search(0, |id| {
            is_usable(id).then(|| (self.screen_before(id), self.screens[id.0][id.1]))
        });
        move |goal| {
            let back = std::iter::successors(last_stops.get(&self.screen_before(goal)), |id| {
                last_stops.get(&self.screen_before(**id))
            });
            let route: Vec<StopId> = back.copied().collect();
            (goal.1 == 0 || !route.is_empty()).then(|| route.into_iter().rev().collect())
        }
    }

    /// The part of a difference at this stop that no other route could explain: lines that no
    /// screen ever had, and missing ones that the state always has.
    pub fn route_independent_part(&self, id: StopId, difference: &Difference) -> Difference {
        let always = self.constants.get(self.stop(id).state.as_str());
        let moved: FxHashSet<&String> = difference.extra.iter().collect();
        // Text may be data, which another route would not have put there.
        let is_fixed = |line: &&String| {
            always.is_some_and(|always| always.contains(line))
                && !moved.contains(line)
                && kind_of(line) != "text"
                && !line.contains(OWN)
        };
        let is_unheard_of = |line: &&String| {
            kind_of(line) != "sends"
                && !line.contains(OWN)
                && !self.vocabulary.contains(&without_numbers(line))
        };
        Difference {
            missing: difference.missing.iter().filter(is_fixed).cloned().collect(),
            extra: difference.extra.iter().filter(is_unheard_of).cloned().collect(),
        }
    }

    fn screen_before(&self, (tour, stop): StopId) -> usize {
        stop.checked_sub(1).map_or(0, |before| self.screens[tour][before])
    }

    /// Breadth-first. Returns the last stop of the shortest route to each node but the start.
    fn search<N: Copy + Eq + std::hash::Hash>(
        &self,
        start: N,
        ends: impl Fn(StopId) -> Option<(N, N)>,
    ) -> FxHashMap<N, StopId> {
        let mut edges = FxHashMap::<N, Vec<(StopId, N)>>::default();
        for (id, (from, to)) in self.stop_ids().filter_map(|id| Some((id, ends(id)?))) {
            edges.entry(from).or_default().push((id, to));
        }
        let (mut last_stops, mut queue) = (FxHashMap::default(), VecDeque::from([start]));
        while let Some(node) = queue.pop_front() {
            for (id, to) in edges.remove(&node).unwrap_or_default() {
                if to != start && !last_stops.contains_key(&to) {
                    last_stops.insert(to, id);
                    queue.push_back(to);
                }
            }
        }
        last_stops
    }
}
