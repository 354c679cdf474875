//! Goes a tour for the first time: an old one again, or a new one to what is waiting.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::{Draft, DraftStop, Edge, Recorder};
use crate::baseline::patterns::{OWN, TYPED};
use crate::baseline::tours::compare::{Comparer, Volatile};
use crate::baseline::tours::listing::Listing;
use crate::baseline::tours::steps::{Seen, Wanted, key_today, shows_own_text, take};
use crate::baseline::tours::{OPEN, RELOAD};
use crate::baseline::{Tour, matches};
use crate::graph::{Leg, Search};
use crate::run::Ended;
use crate::screen::mask;
use crate::{ActionId, StateId, Target};

/// A longer tour would make each retry dear, and lose more to one unsteady step.
const MAX_TOUR: usize = 60;
/// With lasting data more steps are unsteady, and a change is shown by all the steps before it.
/// A walk of the run may be longer, since its later steps need its earlier ones.
const MAX_TOUR_WITH_LASTING_DATA: usize = 40;
/// A walk of the run is a tour as it is, if so many of four steps are new transitions.
const MIN_NEW_QUARTERS: usize = 3;
/// With lasting data, a walk is retraced only if it has a missing transition in so many steps.
const MAX_STEPS_FOR_A_TRANSITION: usize = 5;

impl<T: Target> Recorder<'_, '_, '_, T> {
    /// If it differs today, it is taken by the clock of its own day too, and the closer one is kept.
    pub(super) fn follow(&mut self, index: usize) -> Result<(), Ended<T::Error>> {
        let (tour, masks) = (&self.source.old.tours[index], self.source.masks);
        let (mut draft, mut differences) = self.follow_at(tour, None)?;
        draft.recorded = masks.time_to_note();
        if let Some(time) = masks.past_time(tour.recorded).filter(|_| differences > 0) {
            let (then, fewer) = self.follow_at(tour, Some(time))?;
            if fewer < differences {
                (draft, differences) = (Draft { recorded: tour.recorded, ..then }, fewer);
            }
        }
        let is_as_recorded =
            differences == 0 && self.source.has_lasting_data == self.source.old.has_lasting_data;
        if let Some(visits) = tour.visits.filter(|_| is_as_recorded) {
            (draft.visits, draft.is_settled, draft.recorded) = (visits, true, tour.recorded);
        }
        self.shared.lock().drafts[index] = draft;
        Ok(())
    }

    /// Leaves out the steps that can no longer be taken. Returns how many lines and steps differ.
    fn follow_at(
        &mut self,
        tour: &Tour,
        clock: Option<Timestamp>,
    ) -> Result<(Draft, usize), Ended<T::Error>> {
        let (old, masks) = (self.source.old, self.source.masks);
        let is_newly_traced = self.source.has_lasting_data != old.has_lasting_data;
        let comparer =
            Comparer { volatile: &Volatile::of(&old.volatile_lines), masks, is_newly_traced };
        let (mut draft, mut differences) = (self.begin(clock), 0);
        for (place, was) in tour.stops.iter().enumerate() {
            let before = place.checked_sub(1).map_or(&[][..], |before| &tour.stops[before].lines);
            let wanted = Wanted { key: &was.key, before, row: 0 };
            let seen = self.extend(&mut draft, &wanted, None)?;
            let (Some(seen), Some(stop)) = (seen, draft.stops.last_mut()) else {
                differences += 1;
                continue;
            };
            let (difference, label) =
                (comparer.difference(tour, was, &seen), old.step(&tour.stops, place).label);
            // What still holds is kept as it was written, whatever would be masked at this hour.
            if difference.is_empty() && tour.visits.is_some() && !is_newly_traced {
                (stop.screen, stop.effects) = (comparer.stored(was), was.effects.clone());
                if differences == 0 {
                    (stop.key, stop.label) = (was.key.clone(), label.clone());
                }
            }
            if matches(&label, &stop.label) {
                stop.label = label;
            }
            stop.origin = Some(place);
            differences += difference.len();
        }
        Ok((draft, differences))
    }

    /// Takes the steps of `lead_in`, and then waiting transitions, nearest first, until only a reset
    /// would lead to more.
    pub(super) fn roam(&mut self, lead_in: &[Edge]) -> Result<(), Ended<T::Error>> {
        let most = if self.source.has_lasting_data { MAX_TOUR_WITH_LASTING_DATA } else { MAX_TOUR };
        let (mut draft, mut has_tried_any) = (self.open()?, !lead_in.is_empty());
        for &edge in lead_in {
            self.take_for(edge.0);
            self.perform(&mut draft, edge, None)?;
        }
        while self.at.is_some() && (draft.stops.len() < most || draft.last_new_stop().is_none()) {
            if let Some(edge) = self.next_on_offer() {
                if !self.perform(&mut draft, edge, None)? {
                    self.shared.lock().fail([edge], self.source);
                }
                has_tried_any = true;
                continue;
            }
            let Some((goal, route)) = self.route_to_waiting() else { break };
            let is_fresh = draft.stops.len() == 1;
            if route[0].action.is_none() && !is_fresh {
                break;
            }
            let has_arrived = self.travel(&mut draft, &route, is_fresh)?;
            // From a fresh start the way may well be open.
            if !has_arrived && draft.last_new_stop().is_some() {
                break;
            } else if !has_arrived || self.next_on_offer().is_none() {
                let shared = &mut *self.shared.lock();
                let missed = Vec::from_iter(shared.waiting_in(goal));
                shared.missed.extend(missed);
            }
            has_tried_any = true;
            if !has_arrived {
                break;
            }
        }
        if draft.last_new_stop().is_some() {
            self.reload_if_saved(&mut draft)?;
        }
        let mut shared = self.shared.lock();
        shared.agenda.is_roaming &= has_tried_any;
        let last = draft.last_new_stop();
        draft.stops.truncate(last.map_or(1, |last| last + 1));
        if last.is_some() || shared.drafts.is_empty() {
            shared.drafts.push(draft);
        }
        Ok(())
    }

    /// Where nearly each step of the run's walk was a new transition, no route on the map is shorter,
    /// and its order is known to work with the server's data.
    pub(super) fn retrace_if_rich(&mut self, walk: &[Edge]) -> Result<(), Ended<T::Error>> {
        let (mut waiting, mut gain, mut length) = (self.shared.lock().waiting.clone(), 0, 0);
        for (steps, edge) in (1..=MAX_TOUR).zip(walk) {
            if waiting.remove(edge) {
                gain += 1;
                length = if 4 * gain >= MIN_NEW_QUARTERS * steps { steps } else { length };
            }
        }
        if length == 0 { Ok(()) } else { self.roam(&walk[..length]) }
    }

    /// A state may offer an action only after a certain history, which no route on the map has.
    /// The walk that first took it does.
    pub(super) fn retrace(&mut self, walk: &[Edge]) -> Result<(), Ended<T::Error>> {
        let mut shared = self.shared.lock();
        let steady =
            walk.split(|edge| shared.unsteady.contains_key(edge)).next().unwrap_or_default();
        let walk =
            Vec::from_iter(steady.iter().copied().filter(|edge| !shared.gone.contains(edge)));
        let gain =
            &(&shared.left(self.source) - &shared.retraced) & &walk.iter().copied().collect();
        let Some(last) = walk.iter().rposition(|edge| gain.contains(edge)) else { return Ok(()) };
        if self.source.has_lasting_data && last >= gain.len() * MAX_STEPS_FOR_A_TRANSITION {
            return Ok(());
        }
        shared.waiting.extend(&gain);
        shared.missed.extend(&gain);
        shared.retraced.extend(&gain);
        drop(shared);
        self.roam(&walk[..=last])
    }

    /// A page may show a text that it has sent, whether or not the server has kept it.
    fn reload_if_saved(&mut self, draft: &mut Draft) -> Result<(), Ended<T::Error>> {
        if draft.shows_own_text_from_memory()
            && let Some(seen) =
                self.extend(draft, &Wanted { key: RELOAD, before: &[], row: 0 }, self.at)?
            && let Some(stop) = draft.stops.last_mut()
        {
            stop.is_new |= shows_own_text(&seen.screen.lines);
        }
        Ok(())
    }

    fn begin(&mut self, clock: Option<Timestamp>) -> Draft {
        self.walker.allow_fast_forward(true);
        self.walker.set_clock(clock);
        Draft { visits: 1, clock, ..Draft::default() }
    }

    fn open(&mut self) -> Result<Draft, Ended<T::Error>> {
        let mut draft = Draft { recorded: self.source.masks.time_to_note(), ..self.begin(None) };
        self.extend(&mut draft, &Wanted { key: OPEN, before: &[], row: 0 }, None)?;
        Ok(draft)
    }

    fn route_to_waiting(&self) -> Option<(StateId, Vec<Leg>)> {
        let shared = self.shared.lock();
        let avoided = shared.unsteady.keys().chain(&shared.nameless).chain(&shared.gone);
        let avoided = avoided.copied().collect();
        let mut search = Search::avoiding(&self.source.graph, self.at?, &avoided);
        let (goal, _) = search.find(|(state, _)| {
            shared.waiting_in(*state).any(|edge| !shared.missed.contains(&edge))
        })?;
        Some((goal, search.route_to(goal)))
    }

    /// Returns whether every leg could be taken. One that leads elsewhere ends the route.
    fn travel(
        &mut self,
        draft: &mut Draft,
        route: &[Leg],
        is_fresh: bool,
    ) -> Result<bool, Ended<T::Error>> {
        for leg in route {
            match leg.action.zip(self.at) {
                Some((action, from))
                    if !self.perform(draft, (from, action), Some(leg.arrives))? =>
                {
                    // Without the walk that made it, it is not there, and other routes may be.
                    if self.source.has_lasting_data
                        && self.shared.lock().gone.insert((from, action))
                    {
                        return Ok(true);
                    }
                    return Ok(false);
                }
                Some(_) => {}
                // The app has opened in another of the run's first states, as its data has moved on.
                None if is_fresh && self.take_for(leg.arrives) => {}
                None => return Ok(false),
            }
            if self.at != Some(leg.arrives) {
                break;
            }
        }
        Ok(true)
    }

    /// Takes the screen for this state of the run, if it is on the same route and if only data can
    /// have made it another. Returns whether it now stands for that state.
    fn take_for(&mut self, state: StateId) -> bool {
        let Some(own) = self.walker.state() else { return false };
        let routes =
            [&self.walker.graph()[own], &self.source.graph[state]].map(|it| mask::route(&it.route));
        let [ours, theirs] = routes.each_ref().map(|route| route.split('/'));
        let is_same_route = ours.clone().count() == theirs.clone().count()
            && ours.zip(theirs).all(|(one, other)| one == other || one == "*" || other == "*");
        if is_same_route && (self.source.has_lasting_data || self.state_in_the_run().is_none()) {
            self.at = Some(state);
        }
        self.at == Some(state)
    }

    fn state_in_the_run(&self) -> Option<StateId> {
        let (view, run) = (self.walker.view()?, &self.source.graph);
        let is_old = |state: &StateId| state.index() < run.states.len();
        run.views.get(view.index()).map(|view| view.state).or(self.walker.state().filter(is_old))
    }

    /// Those that stay in the state come first, to save the way back. Then the run's own order is
    /// kept, which is known to come back to what is left here.
    fn next_on_offer(&self) -> Option<Edge> {
        let mut shared = self.shared.lock();
        let states = [self.at, self.state_in_the_run()].into_iter().flatten();
        let offered = states
            .flat_map(|state| shared.waiting_in(state))
            .filter(|edge| self.offer_of(edge.1).is_some());
        let (named, nameless): (Vec<Edge>, Vec<Edge>) =
            offered.partition(|edge| self.key_of(edge.1).is_some());
        for edge in nameless {
            shared.waiting.remove(&edge);
            shared.nameless.insert(edge);
        }
        let leaves = |(state, action): &Edge| {
            self.source.graph[*state].edges[action].usual_arrival() != Some(*state)
        };
        named.into_iter().min_by_key(|edge| (leaves(edge), self.source.first_moves.get(edge)))
    }

    fn offer_of(&self, action: ActionId) -> Option<usize> {
        let key = &self.source.graph[action].key;
        let by_alias =
            || self.walker.description()?.aliases.iter().find(|it| it.1 == *key).map(|it| it.0);
        self.walker
            .candidates()
            .iter()
            .position(|candidate| candidate.key == *key)
            .or_else(by_alias)
    }

    fn key_of(&self, action: ActionId) -> Option<String> {
        self.walker.description()?.keys.get(self.offer_of(action)?)?.clone()
    }

    fn perform(
        &mut self,
        draft: &mut Draft,
        edge: Edge,
        hoped_for: Option<StateId>,
    ) -> Result<bool, Ended<T::Error>> {
        let hoped_for = hoped_for.or(self.source.graph[edge.0].edges[&edge.1].usual_arrival());
        // What the run did after it can be done without it.
        if self.shared.lock().switches.contains(&edge) {
            return Ok(hoped_for.is_some_and(|state| self.take_for(state)));
        }
        let route = |state: StateId| &self.source.graph[state].route;
        // Other controls that lead away may well need what a reload would clear.
        let is_a_link = self.source.graph[edge.1].key.starts_with("click link");
        if is_a_link && hoped_for.is_some_and(|state| route(state) != route(edge.0)) {
            self.reload_if_saved(draft)?;
        }
        let Some(key) = self.key_of(edge.1) else { return Ok(false) };
        let wanted = Wanted { key: &key, before: &[], row: 0 };
        Ok(self.extend(draft, &wanted, hoped_for)?.is_some())
    }

    /// The run's transitions that are made by taking the offers with this key.
    fn edges_with(&self, key: &str) -> Vec<Edge> {
        let (run, key) = (&self.source.graph, key.replace(OWN, TYPED));
        let states = BTreeSet::from_iter([self.at, self.state_in_the_run()].into_iter().flatten());
        let tried = states
            .into_iter()
            .flat_map(|state| run[state].edges.tried().map(move |(action, _)| (state, *action)));
        tried
            .filter(|edge| self.key_of(edge.1).is_some_and(|own| own.replace(OWN, TYPED) == key))
            .collect()
    }

    /// Adds the step to the tour, if it can be taken and the app is still there after it.
    fn extend(
        &mut self,
        draft: &mut Draft,
        wanted: &Wanted,
        hoped_for: Option<StateId>,
    ) -> Result<Option<Seen>, Ended<T::Error>> {
        let key = key_today(self.walker, wanted);
        let edges = key.map(|key| self.edges_with(&key)).unwrap_or_default();
        // No other worker takes them meanwhile.
        let claimed = Vec::from_iter(
            edges.iter().copied().filter(|edge| self.shared.lock().waiting.remove(edge)),
        );
        let seen = self.step(wanted)?;
        self.at = self
            .state_in_the_run()
            .or(self.at.filter(|_| seen.is_none() && self.walker.view().is_some()));
        let Some(seen) = seen.filter(|seen| !seen.is_gone()) else {
            self.shared.lock().waiting.extend(claimed);
            return Ok(None);
        };
        for edge in &claimed {
            let shared = &mut *self.shared.lock();
            shared.missed.remove(edge);
            shared.retraced.remove(edge);
        }
        let run = &self.source.graph;
        let usual = edges.first().map_or(&run.reset, |(state, action)| &run[*state].edges[action]);
        let usual = usual.usual_arrival().filter(|_| wanted.key == OPEN || !edges.is_empty());
        hoped_for.or(usual).into_iter().for_each(|state| _ = self.take_for(state));
        let (screen, effects) = self.masked(&seen);
        let label = self.source.masks.for_recording(&seen.label);
        let (key, is_new) = (seen.key.clone(), !claimed.is_empty());
        draft.stops.push(DraftStop {
            key,
            label,
            screen: screen.without_data(),
            effects,
            edges,
            is_new,
            origin: None,
        });
        Ok(Some(seen))
    }

    pub(super) fn step(&mut self, wanted: &Wanted) -> Result<Option<Seen>, Ended<T::Error>> {
        let seen = take(self.walker, wanted, self.source.masks)?;
        let mut shared = self.shared.lock();
        shared.steps_taken += 1;
        let (done, to_come) = (shared.steps_taken, shared.steps_to_come(self.source));
        self.walker.seat.journal.tell_progress(done, done + to_come);
        Ok(seen)
    }

    /// The screen and the effects as they go into a baseline.
    pub(super) fn masked(&self, seen: &Seen) -> (Listing, Vec<String>) {
        let mask = |line: &str| self.source.masks.for_recording(line);
        let screen = Listing::of(&seen.screen, mask);
        let effects = seen.effects.iter().map(|line| mask(line)).chain(screen.junk_among_data());
        let effects = effects.collect();
        (screen, effects)
    }
}
