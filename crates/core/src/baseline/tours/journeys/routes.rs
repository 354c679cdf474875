//! The cheapest steps from a fresh start to each screen of the tours.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::baseline::Stop;
pub(super) use crate::baseline::tours::graph::StopId;

/// Screens are told apart by all that they show, since the steps after one may depend on any of that.
pub(super) struct Routes<'a> {
    tours: &'a [Vec<Stop>],
    /// For each screen, the cost of its route and the last stop of that.
    best: FxHashMap<&'a [String], (u32, StopId)>,
}

/// The stops that follow each screen.
pub(super) fn steps_by_screen(tours: &[Vec<Stop>]) -> FxHashMap<&[String], Vec<StopId>> {
    let mut steps = FxHashMap::<&[String], Vec<StopId>>::default();
    for (tour, stops) in tours.iter().enumerate() {
        for stop in 1..stops.len() {
            steps.entry(&stops[stop - 1].lines).or_default().push((tour, stop));
        }
    }
    steps
}

impl<'a> Routes<'a> {
    /// By Dijkstra's algorithm. Of two routes with one cost, that of the earlier tour wins.
    pub fn of(tours: &'a [Vec<Stop>], cost_of: impl Fn(StopId) -> u32) -> Self {
        let (mut steps, mut best) = (steps_by_screen(tours), FxHashMap::default());
        let openings = (0..tours.len()).filter(|tour| !tours[*tour].is_empty());
        let mut queue = BinaryHeap::from_iter(openings.map(|tour| Reverse((0, (tour, 0)))));
        while let Some(Reverse((cost, (tour, stop)))) = queue.pop() {
            let screen: &[String] = &tours[tour][stop].lines;
            best.entry(screen).or_insert((cost, (tour, stop)));
            let onward = steps.remove(screen).into_iter().flatten();
            queue.extend(onward.map(|next| Reverse((cost + cost_of(next), next))));
        }
        Self { tours, best }
    }

    /// The cost of the route to the screen that this stop shows.
    pub fn cost_to_screen_of(&self, id: StopId) -> u32 {
        self.best_for(id).0
    }

    /// It begins by opening the app.
    pub fn to_screen_of(&self, id: StopId) -> Vec<StopId> {
        let earlier = |&(tour, stop): &StopId| Some(self.best_for((tour, stop.checked_sub(1)?)).1);
        let mut route = Vec::from_iter(std::iter::successors(Some(self.best_for(id).1), earlier));
        route.reverse();
        route
    }

    /// Every screen has a route, since its own tour leads there.
    fn best_for(&self, (tour, stop): StopId) -> (u32, StopId) {
        self.best[&self.tours[tour][stop].lines[..]]
    }
}
