//! Which actions have brought which others onto the screen, as a menu's button does its items.
//!
//! The graph knows that only for the state in which it happened, and the way back there is often a
//! reset and a long walk. The same button will most likely open the same menu in any other state.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ranking::SHARE_OF_AN_OPENER;
use crate::graph::Move;
use crate::{ActionId, ActionKind, Effect, Graph};

/// A menu, its submenu, and a dialog.
const MAX_DEPTH: u32 = 3;
/// Where most actions replace the whole screen, three of them reveal much of the app.
const MAX_REVEALED: usize = 300;

#[derive(Default)]
pub(super) struct Openers {
    revealed: FxHashMap<ActionId, Vec<ActionId>>,
    moves_seen: usize,
}

impl Openers {
    /// Adds the moves that were made since the last call.
    pub fn learn(&mut self, graph: &Graph) {
        for made in &graph.moves.all()[self.moves_seen..] {
            let Move::Act(from, action, Effect::Arrived { view, .. }) = *made else { continue };
            let (before, after) = (&graph[from], &graph[view]);
            if graph[before.state].route != graph[after.state].route {
                continue;
            }
            let old = FxHashSet::from_iter(&before.candidates);
            let revealed = self.revealed.entry(action).or_default();
            // Of what was shown already, the move says nothing: it may have closed the menu.
            revealed.retain(|it| old.contains(it));
            revealed.extend(after.candidates.iter().filter(|it| !old.contains(it)));
        }
        self.moves_seen = graph.moves.all().len();
    }

    /// The action's priority for the sake of the best that it would reveal, by itself or through
    /// further openers. `priority_of` gives `None` for an action that is not to be revealed.
    pub fn priority(
        &self,
        graph: &Graph,
        opener: ActionId,
        priority_of: impl Fn(ActionId) -> Option<f32>,
    ) -> f32 {
        let (mut best, mut share, mut seen) = (0.0_f32, 1.0, FxHashSet::default());
        let mut openers = vec![opener];
        for _ in 0..MAX_DEPTH {
            share *= SHARE_OF_AN_OPENER;
            let lists = std::mem::take(&mut openers).into_iter().filter_map(|opener| {
                self.revealed.get(&opener).filter(|_| is_worth_repeating(graph, opener))
            });
            for &action in lists.flatten().take(MAX_REVEALED) {
                if let Some(priority) = seen.insert(action).then(|| priority_of(action)).flatten() {
                    best = best.max(share * priority);
                    openers.push(action);
                }
            }
        }
        best
    }
}

/// A write shows another record each time, and going back may lead anywhere.
fn is_worth_repeating(graph: &Graph, action: ActionId) -> bool {
    !graph.writes.contains(&action)
        && !graph[action].is_disruptive
        && graph[action].kind != ActionKind::Return
}
