//! The last resort before a run is exhausted: actions that change the screen but not the state,
//! such as ticking a box, are each followed by every other action of that state.

use rustc_hash::FxHashSet;

use super::walker::Walker;
use crate::journal::Ended;
use crate::route::Search;
use crate::{ActionId, Graph, StateId, Target};

/// How often an action is repeated while it keeps showing something new.
const MOST_REPEATS: usize = 12;

#[derive(Default)]
pub(super) struct Pairs {
    /// Once for each route and not for each state, which keeps their number small.
    taken: FxHashSet<(ActionId, ActionId)>,
}

impl Pairs {
    /// Returns whether a pair was left.
    pub fn try_next<T: Target>(&mut self, walker: &mut Walker<T>) -> Result<bool, Ended<T::Error>> {
        let (graph, here) = (walker.graph(), walker.state());
        let mut search = Search::from(graph, here);
        let mut states = here.into_iter().chain(search.by_ref().map(|(state, _)| state));
        let found = states.find_map(|state| Some((state, self.left_in(graph, state)?)));
        let Some((state, (first, second))) = found else { return Ok(false) };
        drop(states);
        self.taken.insert((first, second));
        if here != Some(state) && walker.follow(&search.route_to(state))?.is_none() {
            return Ok(true);
        }
        if first == second {
            repeat(walker, state, first)?;
        } else if stir(walker, state, first)? {
            walker.act(second)?;
        }
        Ok(true)
    }

    fn left_in(&self, graph: &Graph, state: StateId) -> Option<(ActionId, ActionId)> {
        let usable = graph[state].edges.iter().filter(|(action, edge)| {
            !edge.arrivals.is_empty() && graph.why_avoided(**action).is_none()
        });
        let stirring = usable.clone().filter(|(_, edge)| edge.stirred);
        stirring
            .flat_map(|(first, _)| usable.clone().map(move |(second, _)| (*first, *second)))
            .find(|pair| !self.taken.contains(pair))
    }
}

/// Performs the action, twice if that only switched it back. Returns whether the state held.
fn stir<T: Target>(
    walker: &mut Walker<T>,
    state: StateId,
    action: ActionId,
) -> Result<bool, Ended<T::Error>> {
    let times_before = walker.times_since_reset(action);
    let before = walker.details();
    if !walker.act(action)? {
        return Ok(false);
    }
    if times_before % 2 == 1 && walker.state() == Some(state) && walker.details() != before {
        walker.act(action)?;
    }
    Ok(walker.state() == Some(state))
}

fn repeat<T: Target>(
    walker: &mut Walker<T>,
    state: StateId,
    action: ActionId,
) -> Result<(), Ended<T::Error>> {
    let mut shown = vec![walker.details()];
    while shown.len() <= MOST_REPEATS && walker.act(action)? && walker.state() == Some(state) {
        if shown.contains(&walker.details()) {
            break;
        }
        shown.push(walker.details());
    }
    Ok(())
}
