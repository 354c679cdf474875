//! The map that a baseline's tours draw, by states and by exact screens.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::compare::Volatile;
use super::listing::Listing;
use super::steps::Wanted;
use crate::baseline::lines::{kind_of, without_numbers, without_target, without_value};
use crate::baseline::patterns::{OWN, literal_part};
use crate::baseline::{
    Baseline, Difference, Outcome, START, Standing, State, Stop, Tour, WILDCARD, untyped,
};
use crate::screen::mask;
use crate::{Fingerprint, Step};

const MAX_TITLE: usize = 40;

/// A stop, by its tour and its place in it.
pub(super) type Place = (usize, usize);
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
    let telling = lines.iter().filter_map(|line| match kind_of(line) {
        "text" | "title" | "further" | "tooltip" => None,
        "route" => Some(mask::route(line)),
        "heading" => Some(mask::heading(line)),
        _ => Some(mask::words(&line.replace('"', " "))),
    });
    let print = telling
        .collect::<BTreeSet<_>>()
        .iter()
        .fold(Fingerprint::default(), |whole, line| whole.and_text(line));
    let called =
        |kind: &str| lines.iter().find_map(|line| line.strip_prefix(kind)?.strip_prefix(' '));
    let title: String =
        called("heading").or(called("title")).unwrap_or_default().chars().take(MAX_TITLE).collect();
    let route = mask::route(called("route").unwrap_or_default());
    [route, mask::heading(&title), format!("[{:06x}]", print.0 >> 40)]
        .join(" ")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// The states that the tours pass. `labels` has one for each stop.
pub(super) fn states_of(tours: &[Tour], labels: &[Vec<String>]) -> BTreeMap<String, State> {
    let mut states = BTreeMap::from([(START.to_owned(), State::default())]);
    for (tour, labels) in tours.iter().zip(labels) {
        for (place, (Stop { key, state, .. }, label)) in tour.stops.iter().zip(labels).enumerate() {
            states.entry(state.clone()).or_default();
            let outcome = Outcome {
                label: label.clone(),
                leads_to: Some(state.clone()),
                ..Outcome::default()
            };
            let from = states.entry(Baseline::state_before(&tour.stops, place).into()).or_default();
            from.outcomes.entry(key.clone()).or_insert(outcome);
        }
    }
    states
}

pub(super) struct Atlas<'a> {
    pub baseline: &'a Baseline,
    /// For each tour and stop, the number of its screen. 0 is no screen at all.
    screens: Vec<Vec<usize>>,
    /// The last stop of the shortest way to each state.
    last_stops: FxHashMap<&'a str, Place>,
    /// Every line of every screen, without its numbers.
    vocabulary: FxHashSet<String>,
    /// The lines that each state shows at all its stops.
    constants: FxHashMap<&'a str, FxHashSet<&'a String>>,
    /// The state for each [`state_name`], which it may have kept from before a change.
    states_by_name: FxHashMap<String, &'a str>,
    pub volatile: Volatile,
}

impl<'a> Atlas<'a> {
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
        let mut atlas =
            Self { baseline, screens, last_stops, vocabulary, constants, states_by_name, volatile };
        atlas.last_stops = atlas.search(START, |place| {
            Some((atlas.state_before(place), atlas.stop(place).state.as_str()))
        });
        atlas
    }

    pub fn places(&self) -> impl Iterator<Item = Place> + use<'a> {
        self.baseline
            .tours
            .iter()
            .enumerate()
            .flat_map(|(tour, own)| (0..own.stops.len()).map(move |stop| (tour, stop)))
    }

    pub fn stop(&self, (tour, stop): Place) -> &'a Stop {
        &self.baseline.tours[tour].stops[stop]
    }

    pub fn step(&self, (tour, stop): Place) -> Step {
        self.baseline.step(&self.baseline.tours[tour].stops, stop)
    }

    pub fn state_before(&self, (tour, stop): Place) -> &'a str {
        Baseline::state_before(&self.baseline.tours[tour].stops, stop)
    }

    pub fn lines_before(&self, (tour, stop): Place) -> &'a [String] {
        stop.checked_sub(1).map_or(&[], |before| &self.stop((tour, before)).lines)
    }

    pub fn wanted(&self, place: Place, row: usize) -> Wanted<'a> {
        Wanted { key: &self.stop(place).key, before: self.lines_before(place), row }
    }

    /// Whether the screen is that of another of the baseline's states than the stop's.
    pub fn is_another_state(&self, place: Place, screen: &Listing) -> bool {
        let state = self.states_by_name.get(&state_name(screen, &self.volatile));
        state.is_some_and(|state| *state != self.stop(place).state)
    }

    pub fn transition(&self, place: Place) -> Transition {
        (self.state_before(place).into(), self.stop(place).key.clone())
    }

    pub fn standing(&self, place: Place) -> Standing {
        let outcome = self.baseline.outcome(self.state_before(place), &self.stop(place).key);
        outcome.map_or(Standing::Accepted, |outcome| outcome.standing)
    }

    pub fn way_to_state(&self, name: &str) -> Option<Vec<Place>> {
        let back = std::iter::successors(self.last_stops.get(name), |place| {
            self.last_stops.get(self.state_before(**place))
        });
        let way: Vec<Place> = back.copied().collect();
        (name == START || !way.is_empty()).then(|| way.into_iter().rev().collect())
    }

    /// For any stop, the shortest way to the very screen that it is made from, by usable stops only.
    pub fn exact_ways<U: Fn(Place) -> bool>(
        &self,
        is_usable: U,
    ) -> impl Fn(Place) -> Option<Vec<Place>> + use<'_, 'a, U> {
        let last_stops = self.search(0, |place| {
            is_usable(place).then(|| (self.screen_before(place), self.screens[place.0][place.1]))
        });
        move |goal| {
            let back = std::iter::successors(last_stops.get(&self.screen_before(goal)), |place| {
                last_stops.get(&self.screen_before(**place))
            });
            let way: Vec<Place> = back.copied().collect();
            (goal.1 == 0 || !way.is_empty()).then(|| way.into_iter().rev().collect())
        }
    }

    /// The part of a difference at this stop that would be one by any way of getting there: lines
    /// that no screen ever had, and missing ones that the state always has.
    pub fn evident_part(&self, place: Place, difference: &Difference) -> Difference {
        let always = self.constants.get(self.stop(place).state.as_str());
        let moved: FxHashSet<&String> = difference.extra.iter().collect();
        // Text may be data, which another way would not have put there.
        let is_fixed = |line: &&String| {
            always.is_some_and(|always| always.contains(line))
                && !moved.contains(line)
                && kind_of(line) != "text"
                && !line.contains(OWN)
        };
        Difference {
            missing: difference.missing.iter().filter(is_fixed).cloned().collect(),
            extra: difference
                .extra
                .iter()
                .filter(|line| kind_of(line) != "sends" && !line.contains(OWN))
                .filter(|line| !self.vocabulary.contains(&without_numbers(line)))
                .cloned()
                .collect(),
        }
    }

    fn screen_before(&self, (tour, stop): Place) -> usize {
        stop.checked_sub(1).map_or(0, |before| self.screens[tour][before])
    }

    /// Breadth-first. Returns the last stop of the shortest way to each node but the start.
    fn search<N: Copy + Eq + std::hash::Hash>(
        &self,
        start: N,
        ends: impl Fn(Place) -> Option<(N, N)>,
    ) -> FxHashMap<N, Place> {
        let mut edges = FxHashMap::<N, Vec<(Place, N)>>::default();
        for (place, (from, to)) in self.places().filter_map(|place| Some((place, ends(place)?))) {
            edges.entry(from).or_default().push((place, to));
        }
        let (mut last_stops, mut queue) = (FxHashMap::default(), VecDeque::from([start]));
        while let Some(node) = queue.pop_front() {
            for (place, to) in edges.remove(&node).unwrap_or_default() {
                if to != start && !last_stops.contains_key(&to) {
                    last_stops.insert(to, place);
                    queue.push_back(to);
                }
            }
        }
        last_stops
    }
}
