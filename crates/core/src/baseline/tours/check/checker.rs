//! What all workers have learned in a check. It takes no steps itself: it hands out the jobs, puts
//! each difference down to a [`Cause`], so that one cause is one change, and sums up at the end.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use jiff::Timestamp;

use super::cause::{Cause, Evidence, Kind, Route, Status};
use crate::baseline::lines::{has_words, kind_of};
use crate::baseline::patterns::shows_failure;
use crate::baseline::tours::compare::{Comparer, derails};
use crate::baseline::tours::graph::{BaselineGraph, StopId, Transition};
use crate::baseline::tours::listing::Listing;
use crate::baseline::tours::steps::{MAY_FORK, Seen, shows_own_text};
use crate::baseline::tours::{RELOAD, missing_action};
use crate::baseline::{
    Baseline, Change, Checked, Decision, Difference, Masks, Reason, TYPED, Tally, WILDCARD,
};

/// Each return to a blocked tour costs a reset. Past this many, what lies behind a block stays
/// unchecked.
const MAX_RETURNS: u32 = 40;
/// A check stops at this many causes, since an app that differs in more ways is another app.
pub(in crate::baseline) const MAX_CHANGES: usize = 30;
/// Fewer visits may well have missed that a step leads to either of two states.
const VISITS_FOR_A_FORK: u32 = 8;
/// A check that leaves more than one outcome in this many unchecked proves too little.
const MAX_UNCHECKED_SHARE: usize = 3;
/// The masks may hide at most this many tenths of all lines.
const MAX_MASKED_TENTHS: u64 = 8;
/// The most times that one tour is followed.
const MAX_ROUNDS: u32 = 4;

pub(in crate::baseline) fn is_thin(unchecked: usize, all: usize) -> bool {
    MAX_UNCHECKED_SHARE * unchecked > all
}

/// Takes how many lines the screens had, and how many of them the masks hid.
pub(in crate::baseline) fn is_overmasked((lines, masked): (u64, u64)) -> bool {
    10 * masked > MAX_MASKED_TENTHS * lines
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Job {
    Follow { tour: usize },
    Confirm { cause: usize },
}

#[derive(Default)]
pub(super) struct JobQueue {
    waiting: VecDeque<Job>,
    under_way: Vec<Job>,
    is_confirming: bool,
    /// The causes that were confirmed.
    confirmed: Vec<usize>,
    /// The tours that were postponed, until the others may have made the data that they need.
    postponed: Vec<usize>,
    /// How many stops are to be taken in all, and how many were.
    stops: (u64, u64),
}

impl JobQueue {
    /// The tours come first, and the causes once all tours are done. A tour is followed half as
    /// often as it was recorded: that fits in the time of the run, and shows more of what goes
    /// wrong only at times.
    pub fn of(baseline: &Baseline) -> Self {
        let rounds = Vec::from_iter(
            baseline.tours.iter().map(|tour| (tour.visits.unwrap_or(0) / 2).clamp(1, MAX_ROUNDS)),
        );
        let due =
            |round| (0..rounds.len()).filter(|tour| rounds[*tour] > round).collect::<Vec<_>>();
        let tours = Vec::from_iter((0..MAX_ROUNDS).flat_map(due));
        let stops = tours.iter().map(|tour| baseline.tours[*tour].stops.len() as u64).sum();
        let waiting = tours.into_iter().map(|tour| Job::Follow { tour }).collect();
        Self { waiting, stops: (stops, 0), ..Self::default() }
    }

    /// Counts this many more stops as done. Returns how many there are, and how many are done.
    pub fn advance(&mut self, stops: usize) -> (u64, u64) {
        self.stops.1 = (self.stops.1 + stops as u64).min(self.stops.0);
        self.stops
    }

    /// The tour is followed once more after all others, unless that was tried.
    pub fn postpone(&mut self, tour: usize) {
        if !self.postponed.contains(&tour) {
            self.postponed.push(tour);
            self.waiting.push_back(Job::Follow { tour });
        }
    }

    /// Whether a worker that was given no job may yet get one.
    pub fn is_busy(&self) -> bool {
        !self.under_way.is_empty()
    }
}

/// How a worker's app has come to be where it is.
#[derive(Default)]
pub(super) struct Path {
    /// The stops since the last reset.
    pub route: Vec<StopId>,
    /// All has been as recorded since the tour began, so the app's hidden state is as it was then.
    pub is_exact: bool,
    /// What the app's clock is set back to, since the tour differs by the date alone.
    pub clock: Option<Timestamp>,
    /// Late work was waited for since the last reset.
    pub has_waited: bool,
    /// The latest step was among the candidates, and could not be performed.
    pub was_refused: bool,
}

impl Path {
    pub fn fresh() -> Self {
        Self { is_exact: true, ..Self::default() }
    }
}

/// What all workers have learned of the app's differences.
pub(super) struct Checker<'a> {
    graph: &'a BaselineGraph<'a>,
    masks: &'a Masks,
    pub jobs: JobQueue,
    pub causes: Vec<Cause>,
    /// The transitions that do not lead where they did, with the cause if that is a change.
    blocked: BTreeMap<Transition, Option<usize>>,
    /// The stops that were compared, and whether each did as expected at some time.
    compared: BTreeMap<StopId, bool>,
    /// Their transitions.
    checked: BTreeSet<Transition>,
    /// The transitions that showed their own text when they were recorded, and whose row is on a
    /// later page today.
    paged_away: BTreeSet<Transition>,
    /// How many lines the screens had, and how many of them the masks hid.
    lines: (u64, u64),
    reached: BTreeSet<&'a str>,
    returns: u32,
    /// For each transition, in how many replays in a row it has led to another state.
    detours: BTreeMap<Transition, u32>,
    /// How many transitions the graph had when the check was done. `None` until then.
    pub known_transitions: Option<usize>,
}

impl<'a> Checker<'a> {
    pub fn new(graph: &'a BaselineGraph<'a>, masks: &'a Masks) -> Self {
        Self {
            graph,
            masks,
            jobs: JobQueue::of(graph.baseline),
            causes: Vec::new(),
            blocked: BTreeMap::new(),
            compared: BTreeMap::new(),
            checked: BTreeSet::new(),
            paged_away: BTreeSet::new(),
            lines: (0, 0),
            reached: BTreeSet::new(),
            returns: 0,
            detours: BTreeMap::new(),
            known_transitions: None,
        }
    }

    pub fn claim_job(&mut self) -> Option<Job> {
        let jobs = &mut self.jobs;
        if jobs.waiting.is_empty() && !jobs.is_busy() && !jobs.is_confirming {
            jobs.is_confirming = true;
            let mut causes = Vec::from_iter(0..self.causes.len());
            causes.sort_by_key(|index| {
                (self.causes[*index].is_off_its_tour(), self.causes[*index].route.len())
            });
            jobs.waiting.extend(causes.into_iter().map(|cause| Job::Confirm { cause }));
        }
        loop {
            let index = self.jobs.waiting.iter().position(|job| !self.must_wait(*job))?;
            let job = self.jobs.waiting.remove(index)?;
            // Of the causes that blame one action, only the quickest to show is confirmed.
            if let Job::Confirm { cause } = job
                && let Some(&original) =
                    self.jobs.confirmed.iter().find(|it| self.are_duplicates(**it, cause))
            {
                self.causes[cause].status = Status::DuplicateOf(original);
            } else {
                self.jobs.under_way.push(job);
                return Some(job);
            }
        }
    }

    /// A job that was not finished goes to the next who asks.
    pub fn release_job(&mut self, job: Job, is_finished: bool) {
        if let Some(own) = self.jobs.under_way.iter().position(|other| *other == job) {
            self.jobs.under_way.remove(own);
        }
        match job {
            _ if !is_finished => self.jobs.waiting.push_front(job),
            Job::Confirm { cause } if self.causes[cause].status == Status::Confirmed => {
                self.jobs.confirmed.push(cause);
            }
            _ => {}
        }
    }

    /// Whether the job's cause may yet prove a duplicate of one that is being confirmed.
    fn must_wait(&self, job: Job) -> bool {
        let Job::Confirm { cause } = job else { return false };
        self.jobs.under_way.iter().any(|other| match *other {
            Job::Confirm { cause: other } => self.are_duplicates(other, cause),
            Job::Follow { .. } => false,
        })
    }

    pub fn difference(&self, id: StopId, seen: Option<&Seen>) -> Difference {
        let comparer =
            Comparer { volatile: &self.graph.volatile, masks: self.masks, is_newly_traced: false };
        let tour = &self.graph.baseline.tours[id.0];
        match seen {
            Some(seen) => comparer.difference(tour, self.graph.stop(id), seen),
            None => missing_action(&self.graph.step(id).label),
        }
    }

    pub fn unexplained(&self, path: &Path, id: StopId, seen: Option<&Seen>) -> Difference {
        // A missing control already showed as a difference on an earlier screen, unless it was in a
        // row of data.
        let may_be_data = self.graph.baseline.has_lasting_data && !path.was_refused;
        if seen.is_none() && (may_be_data || self.latest_cause_on(path).is_some()) {
            return Difference::default();
        }
        let whole = self.difference(id, seen);
        let causes = self.causes.iter().filter(|cause| cause.is_in(&whole));
        causes.fold(whole.clone(), |rest, cause| cause.rest_of(&rest))
    }

    /// The part of the difference that no cause explains yet. Off the recorded route, it counts
    /// only if no route could excuse it.
    pub fn new_difference(
        &self,
        path: &Path,
        id: StopId,
        seen: Option<&Seen>,
    ) -> Option<Difference> {
        let new = self.unexplained(path, id, seen);
        let is_route_independent =
            || seen.is_some() && !self.graph.route_independent_part(id, &new).is_empty();
        (!new.is_empty() && (path.is_exact || is_route_independent())).then_some(new)
    }

    /// Returns in how many replays in a row the step has now led to another state.
    pub fn count_detours(&mut self, id: StopId, seen: Option<&Seen>) -> u32 {
        let is_detour = self.is_detour(id, seen);
        let detours = self.detours.entry(self.graph.transition(id)).or_default();
        *detours = if is_detour { *detours + 1 } else { 0 };
        *detours
    }

    fn is_detour(&self, id: StopId, seen: Option<&Seen>) -> bool {
        let screen = |seen: &Seen| Listing::of(&seen.screen, |line| self.masks.for_recording(line));
        !self.difference(id, seen).is_empty()
            && seen.is_some_and(|seen| self.graph.is_another_state(id, &screen(seen)))
    }

    pub fn kind_of_cause(&self, id: StopId, seen: Option<&Seen>, difference: &Difference) -> Kind {
        if self.is_detour(id, seen) {
            Kind::Detour
        } else if difference.moved().is_empty() {
            Kind::Content
        } else {
            Kind::Order
        }
    }

    /// Adds a cause that has shown in `shown` of two tries.
    pub fn add_cause(&mut self, path: &Path, difference: Difference, kind: Kind, shown: u32) {
        let Some(&origin) = path.route.last() else { return };
        tracing::debug!(?origin, shown, ?difference, "differs");
        self.causes.push(Cause {
            difference,
            kind,
            sightings: [origin].into(),
            route: path.route.clone(),
            origin,
            status: Status::Confirmed,
            tries: 2,
            shown,
            clock: path.clock,
            marks: None,
        });
    }

    /// Whether both first showed after the same action on the same page. Its data and the part
    /// after a `#` may differ, and so what goes wrong there may look different each time.
    fn are_duplicates(&self, one: usize, other: usize) -> bool {
        let (one, other) = (&self.causes[one], &self.causes[other]);
        let action = |cause: &Cause| {
            let lines = self.graph.lines_before(cause.origin).iter();
            let page = lines.filter_map(|line| match kind_of(line) {
                "route" => line.split('#').next(),
                "title" | "heading" => Some(line),
                _ => None,
            });
            (&self.graph.stop(cause.origin).key, Vec::from_iter(page))
        };
        one.kind != Kind::Rejected && other.kind != Kind::Rejected && action(one) == action(other)
    }

    pub fn note_rejected(&mut self, path: &Path, id: StopId) {
        let effect = Difference::between(self.graph.lines_before(id), &self.graph.stop(id).lines);
        let is_here = |other: &StopId| self.graph.transition(*other) == self.graph.transition(id);
        let is_the_same = |cause: &Cause| {
            cause.kind == Kind::Rejected
                && (cause.difference == effect || cause.sightings.iter().any(is_here))
        };
        match self.causes.iter().position(is_the_same) {
            Some(index) => _ = self.causes[index].sightings.insert(id),
            None => self.add_cause(path, effect, Kind::Rejected, 2),
        }
    }

    fn note_sightings(&mut self, id: StopId, difference: &Difference) {
        for cause in self.causes.iter_mut().filter(|cause| cause.is_in(difference)) {
            cause.sightings.insert(id);
        }
    }

    fn is_there_from_the_start(&self, difference: &Difference) -> bool {
        let at_start =
            self.causes.iter().filter(|cause| cause.sightings.iter().any(|(_, stop)| *stop == 0));
        at_start.fold(difference.clone(), |rest, cause| rest.without(&cause.difference)).is_empty()
    }

    fn latest_cause_on(&self, path: &Path) -> Option<usize> {
        path.route
            .iter()
            .rev()
            .find_map(|id| self.causes.iter().rposition(|cause| cause.sightings.contains(id)))
    }

    /// Notes what came of the stop. Returns whether the tour can go on from it.
    pub fn note_stop(
        &mut self,
        path: &mut Path,
        id: StopId,
        seen: Option<&Seen>,
        is_explained: bool,
    ) -> bool {
        let (stop, transition) = (self.graph.stop(id), self.graph.transition(id));
        let difference = self.difference(id, seen);
        self.note_sightings(id, &difference);
        seen.into_iter().for_each(|seen| self.count_masked_lines(seen));
        let is_paged_away = difference.is_empty()
            && (stop.sends() || stop.key == RELOAD)
            && shows_own_text(&stop.lines)
            && seen.is_some_and(|seen| !shows_own_text(&seen.screen.lines));
        if is_paged_away {
            self.paged_away.insert(transition);
        } else if seen.is_some() || self.causes.iter().any(|cause| cause.sightings.contains(&id)) {
            *self.compared.entry(id).or_default() |= difference.is_empty();
            self.checked.insert(transition);
        }
        let is_off = self.is_off(id, seen)
            || (!is_explained && self.graph.decision(id) != Decision::Accepted);
        if is_off {
            self.block(path, id);
        } else {
            self.reached.insert(&stop.state);
        }
        // After any other difference, the app's hidden state may differ too.
        path.is_exact &= self.is_there_from_the_start(&difference)
            || (is_explained && difference.is_a_rewording());
        !is_off && is_explained
    }

    /// Whether the step has not led where it did.
    pub fn is_off(&self, id: StopId, seen: Option<&Seen>) -> bool {
        let (before, expected) = (self.graph.lines_before(id), &self.graph.stop(id).lines);
        seen.is_none()
            || self.is_detour(id, seen)
            || derails(&self.difference(id, seen), before, expected)
    }

    pub fn block(&mut self, path: &Path, id: StopId) {
        let cause = self.latest_cause_on(path);
        self.blocked.entry(self.graph.transition(id)).or_insert(cause);
    }

    fn is_open(&self, id: StopId) -> bool {
        !self.blocked.contains_key(&self.graph.transition(id))
    }

    fn count_masked_lines(&mut self, seen: &Seen) {
        for line in
            seen.screen.lines.iter().filter(|line| !["route", "title"].contains(&kind_of(line)))
        {
            let line = self.masks.by_user(line);
            self.lines.0 += 1;
            self.lines.1 += u64::from(line.contains(WILDCARD) && !has_words(&line));
        }
    }

    /// The stops that lead round what is blocked, if the stop is worth one of the returns.
    pub fn route_back_to(&mut self, goal: StopId) -> Option<Vec<StopId>> {
        if self.checked.contains(&self.graph.transition(goal)) || self.returns >= MAX_RETURNS {
            return None;
        }
        let route = self.graph.exact_routes(|id| self.is_open(id))(goal)?;
        self.returns += 1;
        Some(route)
    }

    /// A route back to a tour may lack a step that changed no screen, such as putting a thing into
    /// a basket. So a difference must show on the tour itself, unless a change or lasting data may
    /// block the tour.
    pub fn put_back_on_its_tour(&mut self, index: usize) {
        let is_barred = !self.jobs.confirmed.is_empty() || self.graph.baseline.has_lasting_data;
        let cause = &mut self.causes[index];
        if cause.is_off_its_tour() && !is_barred && cause.kind != Kind::Rejected {
            (cause.route, cause.tries, cause.shown) = (cause.tour_prefix(), 0, 0);
        }
    }

    /// Makes this the cause's route, and returns the id of the change.
    pub fn keep_route(&mut self, index: usize, route: &Route, seen: Option<&Seen>) -> String {
        let shown = route.stops.last().map(|id| self.difference(*id, seen)).unwrap_or_default();
        let cause = &mut self.causes[index];
        // The numbers are those that these steps show.
        if route.is_exact && cause.kind != Kind::Rejected && shown.overlaps(&cause.difference) {
            cause.difference = shown.shared_with(&cause.difference);
        } else if cause.kind == Kind::Order && route.is_exact {
            cause.difference = shown.moved();
        }
        cause.route.clone_from(&route.stops);
        self.change(index).id
    }

    pub fn evidence_for(&self, index: usize, route: &Route) -> Evidence {
        let (cause, graph) = (&self.causes[index], self.graph);
        let transition = route.stops.last().map(|id| graph.transition(*id));
        let stops = graph.stop_ids().filter(|id| Some(graph.transition(*id)) == transition);
        let may_fork = |id: &StopId| graph.stop(*id).effects.iter().any(|it| it == MAY_FORK);
        // Format 1 has each tour three times at least.
        let visits = stops.map(|(tour, _)| graph.baseline.tours[tour].visits.unwrap_or(3)).sum();
        let is_known_to_fork = route.stops.last().is_some_and(may_fork);
        let forks = cause.kind == Kind::Detour && (is_known_to_fork || visits < VISITS_FOR_A_FORK);
        let uses_a_foreign_row = route.stops.iter().any(|id| graph.stop(*id).key.contains(TYPED));
        Evidence {
            tries: cause.tries,
            shown: cause.shown,
            visits,
            must_be_steady: forks || is_known_to_fork || uses_a_foreign_row,
            is_a_failure: cause.difference.extra.iter().any(|line| shows_failure(line)),
            is_rejected: cause.kind == Kind::Rejected,
            forks,
        }
    }

    /// The routes that could show the cause, from the shortest to the one that did.
    pub fn routes_to(&self, index: usize) -> Vec<Route> {
        let cause = &self.causes[index];
        let own = Route { stops: cause.route.clone(), is_exact: true };
        // It has not shown on its own route yet.
        if cause.tries == 0 {
            return vec![own];
        }
        // A screen may show what an earlier step has written, and no other route would write that.
        let has_written = |id: &StopId| self.graph.stop(*id).sends();
        let is_about_data =
            self.graph.baseline.has_lasting_data && cause.route.iter().any(has_written);
        let exact_route = self.graph.exact_routes(|id| self.is_open(id));
        let by_screens = cause.sightings.iter().filter(|_| !is_about_data).filter_map(|&id| {
            Some(Route { stops: [exact_route(id)?, vec![id]].concat(), is_exact: true })
        });
        let route_independent = cause.sightings.iter().filter(|id| {
            cause.kind != Kind::Rejected
                && !self.graph.route_independent_part(**id, &cause.difference).is_empty()
        });
        let by_states = route_independent.filter_map(|&id| {
            let route = self.graph.route_to_state(self.graph.state_before(id));
            let route = route.filter(|route| route.iter().all(|id| self.is_open(*id)))?;
            Some(Route { stops: [route, vec![id]].concat(), is_exact: false })
        });
        let length = |route: &Route| route.stops.len();
        let shortest =
            by_screens.min_by_key(length).into_iter().chain(by_states.min_by_key(length));
        let mut routes: Vec<Route> =
            shortest.filter(|route| length(route) < cause.route.len()).collect();
        routes.push(own);
        routes.sort_by_key(length);
        routes
    }

    pub fn is_shown(&self, index: usize, path: &Path, route: &Route, seen: Option<&Seen>) -> bool {
        let Some(&at) = route.stops.last() else { return false };
        let (cause, difference) = (&self.causes[index], self.difference(at, seen));
        match cause.kind {
            Kind::Rejected => self.unexplained(path, at, seen).is_empty(),
            _ if route.is_exact => cause.is_in(&difference),
            _ => {
                let part = self.graph.route_independent_part(at, &cause.difference);
                part.without(&difference).is_empty()
            }
        }
    }

    fn change(&self, index: usize) -> Change {
        let cause = &self.causes[index];
        let steps = cause.route.iter().skip(1).map(|id| self.graph.step(*id)).collect();
        let own = (0..self.causes.len()).filter(|other| self.original_of(*other) == index);
        let sightings = own.flat_map(|other| &self.causes[other].sightings);
        let transitions: BTreeSet<Transition> =
            sightings.map(|id| self.graph.transition(*id)).collect();
        let mut difference = cause.difference.clone();
        let is_rejected = cause.kind == Kind::Rejected;
        if is_rejected {
            let gone = std::mem::take(&mut difference.missing);
            difference.extra.extend(gone.into_iter().map(|line| format!("no more {line}")));
        }
        let screen = cause.route.last().map_or(&[][..], |id| &self.graph.stop(*id).lines);
        Change {
            before: difference.surroundings_in(screen),
            marks: [None, cause.marks.clone()],
            is_rejected,
            sightings: transitions.len() as u64,
            behind: self.behind(index),
            tries: cause.tries,
            shown: cause.shown,
            ..Change::new(steps, difference)
        }
    }

    fn original_of(&self, cause: usize) -> usize {
        if let Status::DuplicateOf(original) = self.causes[cause].status { original } else { cause }
    }

    /// The states that were not reached, and that the tours reach only after this cause blocks them.
    fn behind(&self, cause: usize) -> Vec<String> {
        let blocker = |id: StopId| self.blocked.get(&self.graph.transition(id)).copied().flatten();
        let is_behind = |name: &&String| {
            let mut route = self.graph.route_to_state(name).into_iter().flatten();
            !self.reached.contains(name.as_str())
                && route.find_map(blocker).map(|own| self.original_of(own)) == Some(cause)
        };
        self.graph.baseline.states.keys().filter(is_behind).cloned().collect()
    }

    /// `new` is how many transitions exploring has added.
    pub fn summary(&self, new: u64) -> Checked {
        let lasting =
            (0..self.causes.len()).filter(|index| self.causes[*index].status == Status::Confirmed);
        let changes: Vec<Change> = lasting.map(|index| self.change(index)).collect();
        let as_expected = self.compared.iter().filter(|(_, is_right)| **is_right);
        let as_expected = Vec::from_iter(as_expected.map(|(id, _)| self.graph.transition(*id)));
        let confirmed = BTreeSet::from_iter(&as_expected);
        let flaky = self.causes.iter().filter(|cause| cause.status == Status::Flaky);
        let varying = flaky.flat_map(|cause| {
            let line = cause.difference.extra.iter().chain(&cause.difference.missing).next();
            cause.sightings.iter().map(move |id| (self.graph.transition(*id), line))
        });
        let varying = BTreeMap::from_iter(varying);
        let (mut left_out, mut all, mut unchecked) =
            (self.graph.baseline.unchecked.clone(), BTreeSet::new(), 0);
        for id in self.graph.stop_ids().filter(|id| all.insert(self.graph.transition(*id))) {
            let transition = self.graph.transition(id);
            let reason = match self.checked.contains(&transition) {
                _ if varying.contains_key(&transition) => Reason::Varying,
                true => continue,
                false if self.paged_away.contains(&transition) => Reason::OnALaterPage,
                false if changes.is_empty() => Reason::OutOfReach,
                false => Reason::BehindAChange,
            };
            unchecked += usize::from(!confirmed.contains(&transition));
            let line =
                varying.get(&transition).copied().flatten().map(|line| format!(", as in: {line}"));
            let label = self.graph.step(id).label;
            let step = format!("{label} in {}{}", transition.0, line.unwrap_or_default());
            left_out.entry(reason.words().into()).or_default().insert(step);
        }
        // Their requests and the rest of their screens were compared.
        let partly_checked = self.paged_away.difference(&self.checked).count();
        let asked = new + changes.iter().filter(|change| !change.is_rejected).count() as u64;
        let confirmed = confirmed.len() as u64;
        Checked {
            is_thin: changes.is_empty()
                && (is_thin(unchecked - partly_checked, all.len())
                    || self.causes.len() >= MAX_CHANGES),
            is_overmasked: is_overmasked(self.lines),
            changes,
            tally: Tally { confirmed, predicted: as_expected.len() as u64 - confirmed, asked },
            unchecked: unchecked as u64,
            is_cut_short: false,
            has_explored: false,
            left_out,
            findings: self.graph.baseline.findings.iter().cloned().collect(),
            against: None,
        }
    }
}
