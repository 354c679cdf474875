//! Which actions have brought which others onto the screen, as a menu's button does its items.
//!
//! The graph knows that only for the state in which it happened, and the way back there is often a
//! reset and a long walk. The same button will most likely open the same menu in any other state.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ranking::SHARE_OF_A_TRIGGER;
use crate::graph::Move;
use crate::{ActionId, ActionKind, Effect, Graph};

/// A menu, its submenu, and a dialog.
const MAX_DEPTH: u32 = 3;
/// Where most actions replace the whole screen, three of them reveal much of the app.
const MAX_REVEALED: usize = 300;

#[derive(Default)]
pub(super) struct Triggers {
    revealed: FxHashMap<ActionId, Vec<ActionId>>,
    moves_seen: usize,
}

impl Triggers {
    /// Adds the moves that were made since the last call.
    pub fn learn(&mut self, graph: &Graph) {
        for made in &graph.moves.all()[self.moves_seen..] {
            let Move::Act(from, action, effect) = made else { continue };
            let (before, action) = (&graph[*from], *action);
            let after = match *effect {
                Effect::Refused(_) => continue,
                Effect::Arrived { view, .. }
                    if graph[graph[view].state].route == graph[before.state].route =>
                {
                    &graph[view]
                }
                _ => {
                    self.revealed.remove(&action);
                    continue;
                }
            };
            let old = FxHashSet::from_iter(&before.candidates);
            let revealed = self.revealed.entry(action).or_default();
            // Of what was shown already, the move says nothing: it may have closed the menu.
            revealed.retain(|it| old.contains(it));
            revealed.extend(after.candidates.iter().filter(|it| !old.contains(it)));
        }
        self.moves_seen = graph.moves.all().len();
    }

    /// The action's priority for the sake of the best that it would reveal, by itself or through
    /// further triggers. `priority_of` gives `None` for an action that is not to be revealed.
    pub fn priority(
        &self,
        graph: &Graph,
        trigger: ActionId,
        priority_of: impl Fn(ActionId) -> Option<f32>,
    ) -> f32 {
        let (mut best, mut share, mut seen) = (0.0_f32, 1.0, FxHashSet::default());
        let mut triggers = vec![trigger];
        for _ in 0..MAX_DEPTH {
            share *= SHARE_OF_A_TRIGGER;
            let lists = std::mem::take(&mut triggers).into_iter().filter_map(|trigger| {
                self.revealed.get(&trigger).filter(|_| is_worth_repeating(graph, trigger))
            });
            for &action in lists.flatten().take(MAX_REVEALED) {
                if let Some(priority) = seen.insert(action).then(|| priority_of(action)).flatten() {
                    best = best.max(share * priority);
                    triggers.push(action);
                }
            }
        }
        best
    }
}

/// A write shows another record each time, and going back may lead anywhere.
fn is_worth_repeating(graph: &Graph, action: ActionId) -> bool {
    !graph.has_written(action)
        && !graph[action].is_disruptive
        && graph[action].kind != ActionKind::Return
}
