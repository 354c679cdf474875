//! Finds work beyond the horizon of a large map, without searching for it.

use super::Planner;
use crate::graph::{Leg, Search};
use crate::{Record, StateId};

/// How many of the most promising states compete with the nearest ones, and how many of those that
/// are nearest to a fresh start.
const RIVALS: usize = 4;

impl Planner {
    /// The goal and the route of the best trip along a trail, if it is worth more than `least`.
    pub(super) fn distant_trip(
        &mut self,
        record: &Record,
        here: Option<StateId>,
        least: f32,
    ) -> Option<(StateId, Vec<Leg>)> {
        loop {
            let shallowest = self.ceilings.shallowest().take(RIVALS);
            let rivals = Vec::from_iter(self.ceilings.highest().take(RIVALS).chain(shallowest));
            let (mut best, mut goal) = (least, None);
            for &state in &rivals {
                let cost = record.graph.cost_from_start(state);
                if let Some(score) = self.score_above(best, record, state, cost) {
                    (best, goal) = (score, Some(state));
                }
            }
            match goal.map(|goal| (goal, record.graph.route_by_trail(goal))) {
                Some((goal, Some(route))) => return Some((goal, onward_from(here, route))),
                Some((goal, None)) => {
                    self.ceilings.clear(goal);
                    self.cut_off.insert(goal);
                }
                None if least > 0.0 => return None,
                None if rivals.is_empty() => return self.trip_to_the_cut_off(record, here),
                // They had no work, but with nothing else to do, the next ones must be asked.
                None => rivals.into_iter().for_each(|state| self.ceilings.clear(state)),
            }
        }
    }

    /// Only a search of the whole map finds other ways to them, so they come last.
    fn trip_to_the_cut_off(
        &mut self,
        record: &Record,
        here: Option<StateId>,
    ) -> Option<(StateId, Vec<Leg>)> {
        let mut search = Search::from(&record.graph, here);
        while !self.cut_off.is_empty()
            && let Some((state, _)) = search.next()
        {
            if self.cut_off.remove(&state) && self.best_waiting(record, state).is_some() {
                return Some((state, search.route_to(state)));
            }
        }
        self.cut_off.clear();
        None
    }
}

/// The route without the legs that only lead back to where the app is.
fn onward_from(here: Option<StateId>, mut route: Vec<Leg>) -> Vec<Leg> {
    let passed = route.iter().rev().skip(1).rev().rposition(|leg| Some(leg.arrives) == here);
    route.split_off(passed.map_or(0, |leg| leg + 1))
}
