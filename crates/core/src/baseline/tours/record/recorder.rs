//! One worker's part in recording. Each kind of [`Job`] is a method: start at [`Recorder::do_jobs`].

use std::collections::BTreeSet;

use jiff::Timestamp;
use parking_lot::Mutex;

use super::recording::{Job, Recording};
use super::switches::{Keys, MIN_HIDDEN, Switch, switches_in};
use super::{Draft, DraftStop, Edge, Source};
use crate::baseline::lines::without_numbers;
use crate::baseline::patterns::generalize;
use crate::baseline::tours::compare::{Comparer, Volatile};
use crate::baseline::tours::listing::Listing;
use crate::baseline::tours::steps::{self, Seen, Wanted, candidate_for, shows_own_text};
use crate::baseline::tours::{OPEN, RELOAD};
use crate::baseline::{Difference, OWN, Stop, TYPED, Tour, matches};
use crate::explore::{WorkResult, Worker};
use crate::graph::{Hop, Search};
use crate::replay::{Input, Next, Player, Reproducer, Taken};
use crate::run::Ended;
use crate::screen::mask;
use crate::{ActionId, StateId, StopReason, Target};

/// A longer tour would make each retry costly, and lose more to one unsteady step.
const MAX_TOUR: usize = 60;
/// With lasting data more steps are unsteady, and a change is shown by all the steps before it. A
/// trace of the run may be longer, since its later steps need its earlier ones.
const MAX_TOUR_WITH_LASTING_DATA: usize = 40;
/// A trace of the run is adopted as a tour while this many of four steps are new transitions.
const MIN_NEW_QUARTERS: usize = 3;
/// With lasting data, a trace is taken again only if it gains one transition for this many steps.
const MAX_STEPS_FOR_A_TRANSITION: usize = 5;
/// How many controls that replaced the hidden ones are tried to undo a switch. Each costs a reset.
const MAX_SUCCESSORS: usize = 3;
const MAX_HOVERS: usize = 100;
/// For how many switches a way to undo them is looked for.
const MAX_SEARCHES: usize = 5;

pub(super) struct Recorder<'r, 't, 'j, T> {
    worker: &'r mut Worker<'t, 'j, T>,
    source: &'r Source<'r>,
    /// Never held while the worker is in its target.
    shared: &'r Mutex<Recording>,
    /// The state of the run that the screen stands for.
    at: Option<StateId>,
    /// The tour that it is recording or repeating.
    draft: Draft,
    /// The run's transitions that the step under way makes, and those of them that were waiting.
    edges: Vec<Edge>,
    claimed: Vec<Edge>,
}

impl<'r, 't, 'j, T: Target> Recorder<'r, 't, 'j, T> {
    pub fn new(
        worker: &'r mut Worker<'t, 'j, T>,
        source: &'r Source,
        shared: &'r Mutex<Recording>,
    ) -> Self {
        let (at, draft, edges, claimed) = Default::default();
        Self { worker, source, shared, at, draft, edges, claimed }
    }

    /// Returns when no worker has any left.
    pub fn do_jobs(&mut self) -> WorkResult<T, StopReason> {
        loop {
            let job = self.shared.lock().claim_job(self.source);
            let Some(job) = job else {
                if !self.shared.lock().jobs.is_busy() {
                    return Ok(StopReason::Exhausted);
                }
                self.worker.shared.await_progress()?;
                continue;
            };
            tracing::debug!(?job);
            let known = self.worker.record().findings.len();
            let result = match job {
                Job::Follow { tour } => self.follow(tour),
                Job::SwitchBack => self.switch_back(),
                Job::Adopt { trace } => self.adopt_if_efficient(&self.source.traces[trace]),
                Job::Extend => self.extend_to_waiting(&[]),
                Job::Approach { edge } => self.retrace(&self.source.direct_trace_to(edge)),
                Job::Retrace { trace } => self.retrace(&self.source.traces[trace]),
                Job::Repeat { tour } => self.repeat(tour),
            };
            if let Job::Follow { tour } | Job::Repeat { tour } = job
                && tour < self.source.old.tours.len()
            {
                let met = self.worker.record().findings[known..].iter().map(|it| it.id.clone());
                self.shared.lock().met_on_old_tours.extend(met);
            }
            self.shared.lock().release_job(job, result.is_ok(), self.source);
            self.worker.shared.notify_progress();
            result?;
        }
    }

    /// Takes an old tour again. If it differs today, it is also taken with the clock of its own
    /// day, and the closer result is kept.
    fn follow(&mut self, index: usize) -> WorkResult<T> {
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
    ) -> WorkResult<T, (Draft, usize)> {
        let (old, masks) = (self.source.old, self.source.masks);
        let is_newly_traced = self.source.has_lasting_data != old.has_lasting_data;
        let comparer =
            Comparer { volatile: &Volatile::of(&old.volatile_lines), masks, is_newly_traced };
        self.begin(clock);
        let mut differences = 0;
        let find = |this: &mut Self, (index, was): (usize, &Stop)| {
            let before = index.checked_sub(1).map_or(&[][..], |before| &tour.stops[before].lines);
            this.find_and_claim(&Wanted { key: &was.key, before, row: 0 })
        };
        self.take_steps(tour.stops.iter().enumerate(), find, |this, (index, was), taken| {
            let seen = this.append(&was.key, taken, None);
            let (Some(seen), Some(stop)) = (seen, this.draft.stops.last_mut()) else {
                differences += 1;
                return Ok(Next::Continue);
            };
            let (difference, label) =
                (comparer.difference(tour, was, &seen), old.step(&tour.stops, index).label);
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
            stop.origin = Some(index);
            differences += difference.len();
            Ok(Next::Continue)
        })?;
        Ok((std::mem::take(&mut self.draft), differences))
    }

    /// Takes the steps of `lead_in`, and then waiting transitions, nearest first, until only a reset
    /// would lead to more.
    fn extend_to_waiting(&mut self, lead_in: &[Edge]) -> WorkResult<T> {
        let most = if self.source.has_lasting_data { MAX_TOUR_WITH_LASTING_DATA } else { MAX_TOUR };
        self.begin(None);
        self.draft.recorded = self.source.masks.time_to_note();
        self.extend(&Wanted::key(OPEN), None)?;
        let mut has_tried_any = !lead_in.is_empty();
        for &edge in lead_in {
            self.treat_as(edge.0);
            self.take_edge(edge, None)?;
        }
        while self.at.is_some()
            && (self.draft.stops.len() < most || self.draft.last_new_stop().is_none())
        {
            if let Some(edge) = self.next_waiting_candidate() {
                if !self.take_edge(edge, None)? {
                    self.shared.lock().fail([edge], self.source);
                }
                has_tried_any = true;
                continue;
            }
            let Some((goal, route)) = self.route_to_waiting() else { break };
            let is_fresh = self.draft.stops.len() == 1;
            if route[0].action.is_none() && !is_fresh {
                break;
            }
            let has_arrived = self.travel(&route, is_fresh)?;
            // From a fresh start the way may well be open.
            if !has_arrived && self.draft.last_new_stop().is_some() {
                break;
            } else if !has_arrived || self.next_waiting_candidate().is_none() {
                let shared = &mut *self.shared.lock();
                let missed = Vec::from_iter(shared.waiting_in(goal));
                shared.missed.extend(missed);
            }
            has_tried_any = true;
            if !has_arrived {
                break;
            }
        }
        if self.draft.last_new_stop().is_some() {
            self.reload_if_saved()?;
        }
        let mut shared = self.shared.lock();
        shared.jobs.is_extending &= has_tried_any;
        let last = self.draft.last_new_stop();
        self.draft.stops.truncate(last.map_or(1, |last| last + 1));
        if last.is_some() || shared.drafts.is_empty() {
            shared.drafts.push(std::mem::take(&mut self.draft));
        }
        Ok(())
    }

    /// Where nearly each step of the run's trace was a new transition, no route on the graph is
    /// shorter, and its order is known to work with the server's data.
    fn adopt_if_efficient(&mut self, trace: &[Edge]) -> WorkResult<T> {
        let (mut waiting, mut gain, mut length) = (self.shared.lock().waiting.clone(), 0, 0);
        for (steps, edge) in (1..=MAX_TOUR).zip(trace) {
            if waiting.remove(edge) {
                gain += 1;
                length = if 4 * gain >= MIN_NEW_QUARTERS * steps { steps } else { length };
            }
        }
        if length == 0 { Ok(()) } else { self.extend_to_waiting(&trace[..length]) }
    }

    /// A state may allow an action only after a certain history, which no route on the graph has.
    /// The trace that first took it does.
    fn retrace(&mut self, trace: &[Edge]) -> WorkResult<T> {
        let mut shared = self.shared.lock();
        let steady =
            trace.split(|edge| shared.unsteady.contains_key(edge)).next().unwrap_or_default();
        let trace =
            Vec::from_iter(steady.iter().copied().filter(|edge| !shared.gone.contains(edge)));
        let gain =
            &(&shared.left(self.source) - &shared.retraced) & &trace.iter().copied().collect();
        let Some(last) = trace.iter().rposition(|edge| gain.contains(edge)) else { return Ok(()) };
        if self.source.has_lasting_data && last >= gain.len() * MAX_STEPS_FOR_A_TRANSITION {
            return Ok(());
        }
        shared.waiting.extend(&gain);
        shared.missed.extend(&gain);
        shared.retraced.extend(&gain);
        drop(shared);
        self.extend_to_waiting(&trace[..=last])
    }

    /// Replays a tour, masks what varies, and cuts it off before the first step that is unsteady.
    fn repeat(&mut self, tour: usize) -> WorkResult<T> {
        let extent = {
            let shared = self.shared.lock();
            self.draft = shared.drafts[tour].clone();
            shared.variation.extent()
        };
        // One visit is at a user's pace, so that nothing is kept that only fast-forwarding causes.
        self.worker.allow_fast_forward(self.draft.visits != 1);
        self.worker.target.set_clock(self.draft.clock);
        // Text that rotates with each page would look steady if the tour were as long as its period.
        if self.draft.visits == 2 {
            self.worker.open()?;
        }
        let mut end = None;
        let find = |this: &mut Self, index: usize| {
            let (key, before) = (&this.draft.stops[index].key, &this.draft.before(index));
            steps::find(this.worker, &Wanted { key, before, row: 0 })
        };
        self.take_steps(0..self.draft.stops.len(), find, |this, index, taken| {
            let Some(seen) = this.count_step(taken) else {
                end = Some((index, None));
                return Ok(Next::Stop);
            };
            let (screen, effects) = this.masked(&seen);
            let (before, stop) = (this.draft.before(index), &mut this.draft.stops[index]);
            let variation = &mut this.shared.lock().variation;
            let reconciled = match seen.is_gone() {
                true => Err(Difference::default()),
                false => variation.reconcile(&before, &mut stop.screen, screen),
            };
            if let Err(difference) = reconciled {
                tracing::debug!(tour, index, stop.key, ?difference, "unsteady");
                end = Some((index, Some(difference)));
                return Ok(Next::Stop);
            }
            variation.reconcile_effects(&mut stop.effects, &effects);
            if seen.key.replace(OWN, TYPED) == stop.key.replace(OWN, TYPED) {
                stop.label = generalize(&stop.label, &this.source.masks.for_recording(&seen.label));
            }
            Ok(Next::Continue)
        })?;
        let (shared, mut draft) = (&mut *self.shared.lock(), std::mem::take(&mut self.draft));
        draft.visits += 1;
        draft.is_in_doubt = shared.variation.extent() > extent;
        let cut_off =
            end.as_ref().map(|(index, _)| draft.stops.split_off(*index)).unwrap_or_default();
        shared.drafts[tour] = draft;
        let Some((first, (index, difference))) = cut_off.first().zip(end) else { return Ok(()) };
        tracing::debug!(tour, index, first.key, lost = cut_off.len(), "cut");
        match difference {
            Some(Difference { missing, extra }) => {
                let example = extra.into_iter().chain(missing).next();
                shared.unsteady.extend(first.edges.iter().map(|edge| (*edge, example.clone())));
                if index == 0 {
                    shared.unsteady_opening = example;
                }
            }
            None if self.source.has_lasting_data => shared.gone.extend(&first.edges),
            None => shared.unsteady.extend(first.edges.iter().map(|edge| (*edge, None))),
        }
        // If nothing is learned, the same tour may be drafted again, and must not be for ever.
        let covered = shared.covered();
        let lost =
            cut_off.iter().flat_map(|stop| &stop.edges).filter(|edge| !covered.contains(edge));
        let lost = Vec::from_iter(lost.copied());
        shared.put_back(lost.iter().copied(), self.source);
        if first.edges.is_empty() {
            shared.fail(lost, self.source);
        }
        Ok(())
    }

    /// Undoes each [switch](super::switches) that is off, and keeps the proven ones out of tours.
    fn switch_back(&mut self) -> WorkResult<T> {
        self.reopen()?;
        let (graph, mut searched) = (&self.source.graph, Keys::new());
        for switch in switches_in(graph, self.controls()) {
            let is_proved = if switch.is_off(&self.controls()) {
                searched.len() < MAX_SEARCHES
                    && searched.insert(graph[switch.action].key.clone())
                    && self.undo(&switch)?
            } else {
                switch.hidden.len() >= MIN_HIDDEN && (switch.is_last || switch.was_undone_in(graph))
            };
            tracing::debug!(step = graph[switch.action].label, is_proved, "may hide for good");
            if is_proved {
                let shared = &mut *self.shared.lock();
                let moves = graph.moves.all().iter();
                shared.switches.extend(moves.filter_map(|made| switch.flip_by(graph, made)));
                shared.waiting.retain(|edge| !shared.switches.contains(edge));
            }
        }
        Ok(())
    }

    /// Returns whether the app opens with what was hidden, and leaves it freshly opened. The step
    /// itself is taken once at most, since it may be one that deletes a row.
    fn undo(&mut self, switch: &Switch) -> WorkResult<T, bool> {
        let graph = &self.source.graph;
        let own = &graph[switch.action].key;
        if self.try_key(own)? {
            return self.is_back(switch);
        }
        let successors = &switch.successors & &self.controls();
        for key in
            successors.iter().take(MAX_SUCCESSORS).filter(|_| switch.hidden.len() >= MIN_HIDDEN)
        {
            if self.try_key(key)? && self.is_back(switch)? {
                return Ok(true);
            }
        }
        if let Some(opener) = switch.opener
            && self.try_key(&graph[opener].key)?
        {
            if self.try_key(own)? {
                return self.is_back(switch);
            }
            self.reopen()?;
        }
        for key in self.hovers() {
            if self.try_key(&key)? && self.try_key(own)? {
                break;
            }
        }
        self.is_back(switch)
    }

    fn is_back(&mut self, switch: &Switch) -> WorkResult<T, bool> {
        self.reopen()?;
        Ok(!switch.is_off(&self.controls()))
    }

    fn reopen(&mut self) -> WorkResult<T> {
        self.worker.allow_fast_forward(true);
        let opened = self.take(Some(Input::Open))?;
        self.count_step(opened);
        Ok(())
    }

    /// Returns whether it was among the candidates, and was performed.
    fn try_key(&mut self, key: &str) -> WorkResult<T, bool> {
        let input = Input::by_key(self.worker.candidates(), key);
        Ok(self.worker.take(input)?.done().is_some())
    }

    /// One of each kind, the likeliest first.
    fn hovers(&self) -> Vec<String> {
        let mut hovers = Vec::from_iter(
            self.worker.candidates().iter().filter(|it| it.key.starts_with("hover")),
        );
        hovers.sort_by(|one, other| other.prior.total_cmp(&one.prior));
        let mut kinds = Keys::new();
        hovers.retain(|candidate| kinds.insert(without_numbers(&candidate.key)));
        hovers.into_iter().take(MAX_HOVERS).map(|candidate| candidate.key.clone()).collect()
    }

    /// The screen's controls, by their keys in the run.
    fn controls(&self) -> Keys {
        let controls = self.worker.candidates().iter().filter(|it| it.kind.is_control());
        let aliases = self.worker.description().into_iter().flat_map(|seen| &seen.aliases);
        controls.map(|it| &it.key).chain(aliases.map(|(_, key)| key)).cloned().collect()
    }

    /// A page may show a text that it has sent, whether or not the server has kept it.
    fn reload_if_saved(&mut self) -> WorkResult<T> {
        if self.draft.shows_own_text_from_memory()
            && let Some(seen) = self.extend(&Wanted::key(RELOAD), self.at)?
            && let Some(stop) = self.draft.stops.last_mut()
        {
            stop.is_new |= shows_own_text(&seen.screen.lines);
        }
        Ok(())
    }

    fn begin(&mut self, clock: Option<Timestamp>) {
        self.worker.allow_fast_forward(true);
        self.worker.target.set_clock(clock);
        self.draft = Draft { visits: 1, clock, ..Draft::default() };
    }

    fn route_to_waiting(&self) -> Option<(StateId, Vec<Hop>)> {
        let shared = self.shared.lock();
        let avoided = shared.unsteady.keys().chain(&shared.nameless).chain(&shared.gone);
        let avoided = avoided.copied().collect();
        let mut search = Search::avoiding(&self.source.graph, Some(self.at?), &avoided);
        let (goal, _) = search.find(|(state, _)| {
            shared.waiting_in(*state).any(|edge| !shared.missed.contains(&edge))
        })?;
        Some((goal, search.route_to(goal)))
    }

    /// Returns whether every hop could be taken. One that leads elsewhere ends the route.
    fn travel(&mut self, route: &[Hop], is_fresh: bool) -> WorkResult<T, bool> {
        for hop in route {
            match hop.action.zip(self.at) {
                Some((action, from)) if !self.take_edge((from, action), Some(hop.arrives))? => {
                    // Only the trace that made this control shows it, and other routes may still
                    // work.
                    if self.source.has_lasting_data
                        && self.shared.lock().gone.insert((from, action))
                    {
                        return Ok(true);
                    }
                    return Ok(false);
                }
                Some(_) => {}
                // The app has opened in another of the run's first states, as its data has moved on.
                None if is_fresh && self.treat_as(hop.arrives) => {}
                None => return Ok(false),
            }
            if self.at != Some(hop.arrives) {
                break;
            }
        }
        Ok(true)
    }

    /// Treats the screen as this state of the run, if it is on the same route and only data can
    /// have made it another. Returns whether it now stands for that state.
    fn treat_as(&mut self, state: StateId) -> bool {
        let Some(own) = self.worker.state() else { return false };
        let routes =
            [&self.worker.graph()[own], &self.source.graph[state]].map(|it| mask::route(&it.route));
        let [ours, theirs] = routes.each_ref().map(|route| route.split('/'));
        let is_same_route = ours.clone().count() == theirs.clone().count()
            && ours.zip(theirs).all(|(one, other)| one == other || one == "*" || other == "*");
        if is_same_route && (self.source.has_lasting_data || self.state_in_the_run().is_none()) {
            self.at = Some(state);
        }
        self.at == Some(state)
    }

    fn state_in_the_run(&self) -> Option<StateId> {
        let (view, run) = (self.worker.view()?, &self.source.graph);
        let is_old = |state: &StateId| state.index() < run.states.len();
        run.views.get(view.index()).map(|view| view.state).or(self.worker.state().filter(is_old))
    }

    /// Transitions that stay in the state come first, to save the way back. Then the run's own
    /// order is kept, which is known to come back to what is left here.
    fn next_waiting_candidate(&self) -> Option<Edge> {
        let mut shared = self.shared.lock();
        let states = [self.at, self.state_in_the_run()].into_iter().flatten();
        let offered = states
            .flat_map(|state| shared.waiting_in(state))
            .filter(|edge| self.candidate_of(edge.1).is_some());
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

    fn candidate_of(&self, action: ActionId) -> Option<usize> {
        let key = &self.source.graph[action].key;
        let by_alias =
            || self.worker.description()?.aliases.iter().find(|it| it.1 == *key).map(|it| it.0);
        let candidates = || self.worker.candidates().iter();
        // A link's key holds its route, and the record that this walk has made has another name.
        let by_route =
            || candidates().position(|it| self.source.has_lasting_data && covers(&it.key, key));
        candidates().position(|it| it.key == *key).or_else(by_alias).or_else(by_route)
    }

    fn key_of(&self, action: ActionId) -> Option<String> {
        self.key_at(self.candidate_of(action)?)
    }

    fn key_at(&self, candidate: usize) -> Option<String> {
        self.worker.description()?.keys.get(candidate)?.clone()
    }

    fn take_edge(&mut self, edge: Edge, hoped_for: Option<StateId>) -> WorkResult<T, bool> {
        let hoped_for = hoped_for.or(self.source.graph[edge.0].edges[&edge.1].usual_arrival());
        // A switch is skipped: what the run did after it can be done without it.
        if self.shared.lock().switches.contains(&edge) {
            return Ok(hoped_for.is_some_and(|state| self.treat_as(state)));
        }
        let route = |state: StateId| &self.source.graph[state].route;
        // Other controls that lead away may well need what a reload would clear.
        let is_a_link = self.source.graph[edge.1].key.starts_with("click link");
        if is_a_link && hoped_for.is_some_and(|state| route(state) != route(edge.0)) {
            self.reload_if_saved()?;
        }
        let Some(key) = self.key_of(edge.1) else { return Ok(false) };
        let wanted = Wanted::key(&key);
        Ok(self.extend(&wanted, hoped_for)?.is_some())
    }

    /// The run's transitions that the candidates with this key make.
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
        wanted: &Wanted,
        hoped_for: Option<StateId>,
    ) -> WorkResult<T, Option<Seen>> {
        let input = self.find_and_claim(wanted);
        let taken = self.take(input)?;
        Ok(self.append(wanted.key, taken, hoped_for))
    }

    /// Claims the waiting transitions that the step makes, so that no other worker takes them.
    fn find_and_claim(&mut self, wanted: &Wanted) -> Option<Input> {
        let key = candidate_for(self.worker, wanted).and_then(|index| self.key_at(index));
        self.edges = key.map(|key| self.edges_with(&key)).unwrap_or_default();
        let waiting = &mut self.shared.lock().waiting;
        self.claimed = self.edges.iter().copied().filter(|edge| waiting.remove(edge)).collect();
        steps::find(self.worker, wanted)
    }

    /// Follows [`Self::find_and_claim`], once the step was taken.
    fn append(
        &mut self,
        key: &str,
        taken: Taken<Option<Seen>>,
        hoped_for: Option<StateId>,
    ) -> Option<Seen> {
        let (edges, claimed) = (std::mem::take(&mut self.edges), std::mem::take(&mut self.claimed));
        let seen = self.count_step(taken);
        self.at = self
            .state_in_the_run()
            .or(self.at.filter(|_| seen.is_none() && self.worker.view().is_some()));
        let Some(seen) = seen.filter(|seen| !seen.is_gone()) else {
            self.shared.lock().waiting.extend(claimed);
            return None;
        };
        for edge in &claimed {
            let shared = &mut *self.shared.lock();
            shared.missed.remove(edge);
            shared.retraced.remove(edge);
        }
        let run = &self.source.graph;
        let usual = edges.first().map_or(&run.reset, |(state, action)| &run[*state].edges[action]);
        let usual = usual.usual_arrival().filter(|_| key == OPEN || !edges.is_empty());
        hoped_for.or(usual).into_iter().for_each(|state| _ = self.treat_as(state));
        let (screen, effects) = self.masked(&seen);
        let label = self.source.masks.for_recording(&seen.label);
        let (key, screen, is_new) = (seen.key.clone(), screen.without_data(), !claimed.is_empty());
        let stop = DraftStop { key, label, screen, effects, edges, is_new, origin: None };
        self.draft.stops.push(stop);
        Some(seen)
    }

    /// Counts a step, taken or not, and reports the progress.
    fn count_step(&mut self, taken: Taken<Option<Seen>>) -> Option<Seen> {
        let mut shared = self.shared.lock();
        shared.steps_taken += 1;
        let (done, to_come) = (shared.steps_taken, shared.steps_to_come(self.source));
        self.worker.shared.journal.sink.progress(done, done + to_come);
        taken.done().flatten()
    }

    /// The screen and the effects as they go into a baseline.
    fn masked(&self, seen: &Seen) -> (Listing, Vec<String>) {
        let mask = |line: &str| self.source.masks.for_recording(line);
        let screen = Listing::of(&seen.screen, mask);
        let effects = seen.effects.iter().map(|line| mask(line)).chain(screen.junk_among_data());
        let effects = effects.collect();
        (screen, effects)
    }
}

/// Whether the keys are equal, but for the parts of a route that are masked in the first.
fn covers(masked: &str, key: &str) -> bool {
    let [ours, theirs] = [masked, key].map(|key| key.split(['/', ' ']));
    ours.clone().count() == theirs.clone().count()
        && ours.zip(theirs).all(|(own, other)| own == other || own == "*")
}

impl<T: Target> Player for Recorder<'_, '_, '_, T> {
    type Seen = Option<Seen>;
    type Error = Ended<T::Error>;

    fn open(&mut self) -> WorkResult<T, Self::Seen> {
        steps::open(self.worker, self.source.masks)
    }

    fn perform(&mut self, index: usize) -> WorkResult<T, Option<Self::Seen>> {
        steps::perform(self.worker, index, self.source.masks)
    }
}
