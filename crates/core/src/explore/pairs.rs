//! The last resort before a run is exhausted: actions that change the screen but not the state,
//! such as ticking a box, are each followed by every other action of that state.

use rustc_hash::FxHashSet;

use super::walker::Walker;
use crate::journal::Ended;
use crate::route::Search;
use crate::{ActionId, Event, Graph, Nature, StateId, Target};

/// How often an action is repeated while it keeps showing something new.
const MOST_REPEATS: usize = 12;
/// Below this prior, what is no control and did nothing alone is not worth a pair.
const PROMISING: f32 = 0.5;

/// With no first action, the second is tried on the untouched screen, such as an empty form.
type Pair = (Option<ActionId>, ActionId);

#[derive(Clone, Debug, Default)]
pub(crate) struct Pairs {
    /// Once for each route and not for each state, which keeps their number small.
    taken: FxHashSet<Pair>,
    retried: FxHashSet<Pair>,
}

impl Pairs {
    pub fn note(&mut self, pair: Pair, in_vain: bool) {
        if !(in_vain && self.retried.insert(pair)) {
            self.taken.insert(pair);
        }
    }

    /// Only the first view's actions pair up, or each row that a pair adds would make more pairs.
    fn left_in(&self, graph: &Graph, state: StateId) -> Option<Pair> {
        let untouched = &graph[*graph[state].views.first()?];
        let edges = untouched.offers.iter().map(|action| (*action, &graph[state].edges[action]));
        let usable: Vec<_> = edges
            .filter(|(action, edge)| {
                let may_matter = edge.reacted
                    || graph[*action].nature == Nature::Control
                    || graph[*action].prior >= PROMISING;
                may_matter && !edge.arrivals.is_empty() && graph.why_avoided(*action).is_none()
            })
            .collect();
        let mut stirring = (usable.iter())
            .filter(|(action, edge)| edge.stirred && graph[*action].nature != Nature::Return)
            .peekable();
        stirring.peek()?;
        let never_tried_untouched = usable.iter().filter(|(_, edge)| {
            let mut sources = edge.arrivals.iter().flat_map(|arrival| &arrival.sources);
            sources.all(|view| graph[*view].prints.details != untouched.prints.details)
        });
        stirring
            .flat_map(|(first, _)| usable.iter().map(|(second, _)| (Some(*first), *second)))
            .chain(never_tried_untouched.map(|(second, _)| (None, *second)))
            .find(|pair| !self.taken.contains(pair))
    }
}

/// Returns whether a pair was left.
pub(super) fn try_next<T: Target>(walker: &mut Walker<T>) -> Result<bool, Ended<T::Error>> {
    let (graph, pairs, here) = (walker.graph(), &walker.record().pairs, walker.state());
    let mut search = Search::from(graph, here);
    let mut states = here.into_iter().chain(search.by_ref().map(|(state, _)| state));
    let found = states.find_map(|state| Some((state, pairs.left_in(graph, state)?)));
    let Some((state, (first, second))) = found else { return Ok(false) };
    let untouched = Some(graph[graph[state].views[0]].prints.details);
    let route = if first.is_none() && walker.details() != untouched {
        let mut afresh = Search::from(graph, None);
        afresh.find(|(reached, _)| *reached == state);
        afresh.route_to(state)
    } else if here == Some(state) {
        Vec::new()
    } else {
        search.route_to(state)
    };
    walker.follow(&route)?;
    let (before, mut in_vain) = (walker.details(), walker.state() != Some(state));
    match first {
        _ if in_vain => {}
        None => _ = walker.act(second)?,
        Some(first) if first == second => repeat(walker, state, first)?,
        Some(first) => {
            if walker.act(first)? && walker.state() == Some(state) {
                // It may have cleared a box that was ticked, and will then tick it next time.
                in_vain = before != untouched && walker.details() != before;
                walker.act(second)?;
            }
        }
    }
    walker.emit(Event::PairTried { first, second, in_vain })?;
    Ok(true)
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
