//! Chooses few journeys that cover the goals of the tours, and then the code.
//!
//! The smallest cover is NP-hard to find, so this is greedy. It goes for the farthest goal first,
//! since the way there covers nearer ones for nothing.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::goals::{Goal, goals_of, shows_something};
use super::naming::{area_of, area_of_screen, control_in};
use super::rehearsal::{Rehearsal, Replayed};
use super::routes::{Routes, StopId, steps_by_screen};
use super::{Journey, JourneyStep, Purpose};
use crate::Target;
use crate::baseline::Stop;

/// A journey takes further steps only until it has this many. It is a guess at what reads well.
const MAX_STEPS: usize = 8;
/// A route takes three steps that cover something rather than two that do not, but no more.
const COST_OF_A_NEW_STEP: u32 = 2;
const COST_OF_A_KNOWN_STEP: u32 = 3;
/// Going back or reloading depends on the steps before, and makes a poor way to get somewhere.
const COST_WITHOUT_A_CONTROL: u32 = 10;

/// Journeys that reach each state of the tours, use each control, and run the code that the tours
/// do. The target must not have measured any coverage yet. `progress` takes the steps made so far.
pub fn few_journeys<'a, T: Target>(
    target: &mut T,
    tours: &'a [Vec<Stop>],
    progress: &mut dyn FnMut(u64),
) -> Result<Vec<Journey<'a>>, T::Error> {
    let Some(opening) = Journey::opening(tours) else { return Ok(Vec::new()) };
    let mut planner = Planner {
        tours,
        goals: goals_of(tours),
        next_steps: steps_by_screen(tours),
        covered: FxHashSet::from_iter([Goal::State(opening.steps[0].stop.state.clone())]),
        spare_steps: tours.iter().map(|stops| stops.len() as u64).sum(),
        rehearsal: Rehearsal::new(target, tours, progress),
        journeys: vec![opening],
    };
    planner.cover_goals()?;
    if planner.rehearsal.measures_code() {
        planner.add_goals_for_code()?;
        planner.cover_goals()?;
    }
    // A reader meets the simple cases first.
    planner.journeys.sort_by_key(|journey| journey.steps.len());
    Ok(planner.journeys)
}

struct Planner<'a, 'b, T> {
    tours: &'a [Vec<Stop>],
    /// By tour and stop.
    goals: Vec<Vec<Vec<Goal>>>,
    next_steps: FxHashMap<&'a [String], Vec<StopId>>,
    /// With those that were given up, since no route to them could be taken.
    covered: FxHashSet<Goal>,
    /// How many more may go into second tries. Where the server keeps data, no route may ever show
    /// what was recorded, and this keeps the search from costing more than the tours.
    spare_steps: u64,
    rehearsal: Rehearsal<'b, T>,
    journeys: Vec<Journey<'a>>,
}

impl<'a, T: Target> Planner<'a, '_, T> {
    fn cover_goals(&mut self) -> Result<(), T::Error> {
        loop {
            let routes = Routes::of(self.tours, |id| self.cost_of(id));
            let Some((goal, id)) = self.farthest_goal(&routes) else { return Ok(()) };
            if let Some((route, replayed)) = self.route_through(id, &routes)? {
                let journey = self.journey_along(&route, replayed)?;
                self.journeys.push(journey);
            }
            self.covered.insert(goal);
        }
    }

    /// Follows the tours once more. Whatever code is new by then was run by no journey.
    fn add_goals_for_code(&mut self) -> Result<(), T::Error> {
        for (tour, stops) in self.tours.iter().enumerate() {
            for (index, stop) in stops.iter().enumerate() {
                if self.rehearsal.replay(&[stop])? == Replayed::Blocked {
                    break;
                }
                let can_be_checked = index > 0 && shows_something(&stops[index - 1], stop);
                if self.rehearsal.has_run_new_code && can_be_checked {
                    self.goals[tour][index].push(Goal::Code((tour, index)));
                }
            }
        }
        Ok(())
    }

    fn stop(&self, (tour, stop): StopId) -> &'a Stop {
        &self.tours[tour][stop]
    }

    fn open_goals(&self, (tour, stop): StopId) -> impl Iterator<Item = &Goal> {
        self.goals[tour][stop].iter().filter(|goal| !self.covered.contains(goal))
    }

    fn purpose_of(&self, id: StopId) -> Purpose {
        self.open_goals(id).map(Goal::purpose).max().unwrap_or(Purpose::LeadIn)
    }

    fn cost_of(&self, id: StopId) -> u32 {
        match self.purpose_of(id) {
            _ if control_in(&self.stop(id).key).is_none() => COST_WITHOUT_A_CONTROL,
            Purpose::LeadIn => COST_OF_A_KNOWN_STEP,
            _ => COST_OF_A_NEW_STEP,
        }
    }

    /// The open goal whose nearest step is farthest from a fresh start, and that step.
    fn farthest_goal(&self, routes: &Routes) -> Option<(Goal, StopId)> {
        let mut nearest = BTreeMap::<&Goal, (u32, StopId)>::new();
        for &(tour, stop) in self.next_steps.values().flatten() {
            for goal in self.open_goals((tour, stop)) {
                let cost = routes.cost_to_screen_of((tour, stop - 1)) + self.cost_of((tour, stop));
                let way = (cost, (tour, stop));
                nearest.entry(goal).and_modify(|known| *known = way.min(*known)).or_insert(way);
            }
        }
        let farthest = nearest.into_iter().max_by_key(|(_, (cost, id))| (*cost, Reverse(*id)));
        farthest.map(|(goal, (_, id))| (goal.clone(), id))
    }

    /// The best of the routes that end in this step, which leaves the app at its end.
    fn route_through(
        &mut self,
        id: StopId,
        routes: &Routes,
    ) -> Result<Option<(Vec<StopId>, Replayed)>, T::Error> {
        let (mut passable, mut is_at_its_end) = (None, false);
        for (nth, route) in self.routes_through(id, routes).into_iter().enumerate() {
            let cost = if nth == 0 { 0 } else { route.len() as u64 };
            let Some(left) = self.spare_steps.checked_sub(cost) else { break };
            (self.spare_steps, is_at_its_end) = (left, false);
            match self.replay(&route)? {
                Replayed::AsRecorded => return Ok(Some((route, Replayed::AsRecorded))),
                Replayed::Differently if passable.is_none() => {
                    (passable, is_at_its_end) = (Some(route), true);
                }
                _ => {}
            }
        }
        if let Some(route) = passable.as_ref().filter(|_| !is_at_its_end) {
            self.replay(route)?;
        }
        Ok(passable.map(|route| (route, Replayed::Differently)))
    }

    /// From the shortest to the surest. Each keeps twice as many of the tour's own last steps as
    /// the one before, and the last is the tour itself.
    fn routes_through(&self, (tour, stop): StopId, routes: &Routes) -> Vec<Vec<StopId>> {
        let stops = &self.tours[tour];
        let has_an_effect = |index: &usize| {
            stops[*index].lines != stops[index - 1].lines || !stops[*index].effects.is_empty()
        };
        let joining = |kept: usize| {
            let own = (stop + 1 - kept..=stop).filter(has_an_effect).map(|index| (tour, index));
            routes.to_screen_of((tour, stop - kept)).into_iter().chain(own).collect()
        };
        let lengths = std::iter::successors(Some(1), |kept| Some(kept * 2));
        let mut all: Vec<Vec<StopId>> =
            lengths.take_while(|kept| *kept <= stop).map(joining).collect();
        all.push((0..=stop).map(|index| (tour, index)).collect());
        let keys = |route: &[StopId]| Vec::from_iter(route.iter().map(|id| &self.stop(*id).key));
        all.dedup_by(|one, other| keys(one) == keys(other));
        all
    }

    fn replay(&mut self, route: &[StopId]) -> Result<Replayed, T::Error> {
        let stops = Vec::from_iter(route.iter().map(|id| self.stop(*id)));
        self.rehearsal.replay(&stops)
    }

    /// Covers the route's goals, and goes on while the next step covers another in the same area.
    fn journey_along(
        &mut self,
        route: &[StopId],
        replayed: Replayed,
    ) -> Result<Journey<'a>, T::Error> {
        let mut steps = Vec::from_iter(route.iter().map(|id| self.cover(*id)));
        let weight = |index: &usize| {
            let JourneyStep { stop, purpose } = steps[*index];
            (purpose > Purpose::LeadIn, control_in(&stop.key).is_some(), purpose)
        };
        let subject = (0..steps.len()).max_by_key(weight).unwrap_or(0);
        let area = area_of(&steps, subject);
        while let [.., last] = steps[..]
            && steps.len() <= MAX_STEPS
            && area_of_screen(last.stop, steps[0].stop) == area
            && let Some(next) = self.best_step_from(last.stop)
            && self.replay(&[next])? >= replayed
        {
            steps.push(self.cover(next));
        }
        // What is done on a page says more than the link that led there.
        let route_at = |index: usize| steps[index].stop.lines.first();
        let stays = |index: &usize| *index > 0 && route_at(*index) == route_at(index - 1);
        let subject = (subject..steps.len()).take(2).find(stays).unwrap_or(subject);
        Ok(Journey { steps, subject, area })
    }

    /// One that stays on the page comes first, since the journey can go on after it.
    fn best_step_from(&self, screen: &Stop) -> Option<StopId> {
        let steps = self.next_steps.get(&screen.lines[..])?.iter().copied();
        steps.filter(|id| self.purpose_of(*id) != Purpose::LeadIn).min_by_key(|id| {
            (self.stop(*id).lines.first() != screen.lines.first(), Reverse(self.purpose_of(*id)))
        })
    }

    fn cover(&mut self, id: StopId) -> JourneyStep<'a> {
        let step = JourneyStep { stop: self.stop(id), purpose: self.purpose_of(id) };
        self.covered.extend(self.goals[id.0][id.1].iter().cloned());
        step
    }
}
