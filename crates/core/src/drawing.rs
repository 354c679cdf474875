//! Derives a graph's edges from its moves, and again where a split has changed what they mean.

use std::collections::BTreeSet;

use crate::id::MoveId;
use crate::moves::Move;
use crate::{ActionId, ActionKind, Category, Edge, Edges, Effect, Graph, StateId, ViewId};

impl Graph {
    pub(crate) fn add(&mut self, made: Move) {
        let (source, arrival) = (made.source(), made.arrival());
        let action = if let Move::Act(_, action, _) = made { Some(action) } else { None };
        let id = self.moves.push(made);
        if let Some(view) = arrival {
            let state = &mut self.states[self.views[view.index()].state.index()];
            state.visits += 1;
            state.first_visit.get_or_insert(id);
            self.trails.note(source.zip(action), view, self.cost_of(action));
        }
        if let Some(guess) = action.filter(|id| arrival.is_some() && self[*id].is_guess()) {
            let idle = self.idle_tries.entry(guess).or_insert(Some(0));
            *idle = idle.map(|tries| tries + 1);
        }
        self.draw(id);
    }

    pub(crate) fn attach(&mut self, id: ViewId) {
        let view = &self.views[id.index()];
        let state = &mut self.states[view.state.index()];
        state.views.push(id);
        state.edges.offer(&view.offers);
    }

    pub(crate) fn regroup(&mut self, moved: impl Iterator<Item = (ViewId, StateId)>) {
        let mut touched = Vec::new();
        for (view, to) in moved {
            touched.extend([std::mem::replace(&mut self.views[view.index()].state, to), to]);
        }
        touched.sort_unstable();
        touched.dedup();
        let mut views = Vec::new();
        for state in &touched {
            views.append(&mut self.states[state.index()].views);
            self.states[state.index()].edges = Edges::default();
        }
        views.sort_unstable();
        views.into_iter().for_each(|view| self.attach(view));
        self.redraw_around(&touched);
        self.regrouped.extend(touched);
    }

    /// Derives the edges out of and into these states again, so that a split loses nothing that
    /// was learned before it.
    fn redraw_around(&mut self, touched: &[StateId]) {
        let mut sources: BTreeSet<_> = touched.iter().copied().map(Some).collect();
        for state in touched {
            let views = self[*state].views.iter();
            let visits: Vec<MoveId> = views.flat_map(|view| self.moves.reaching(*view)).collect();
            let source_of = |id: &MoveId| self.moves[*id].source().map(|view| self[view].state);
            sources.extend(visits.iter().map(source_of));
            let state = &mut self.states[state.index()];
            (state.visits, state.first_visit) = (visits.len() as u32, visits.into_iter().min());
        }
        sources.into_iter().for_each(|source| self.redraw(source));
    }

    /// No state stands for the reset.
    fn redraw(&mut self, source: Option<StateId>) {
        let mut departures: Vec<MoveId> = match source {
            Some(state) => {
                self.states[state.index()].edges.forget_attempts();
                self[state].views.iter().flat_map(|view| self.moves.leaving(Some(*view))).collect()
            }
            None => {
                self.reset = Edge::default();
                self.moves.leaving(None).collect()
            }
        };
        departures.sort_unstable();
        departures.into_iter().for_each(|id| self.draw(id));
    }

    fn draw(&mut self, id: MoveId) {
        match self.moves[id].clone() {
            Move::Reset(view) => {
                self.reset.attempts += 1;
                if let Some(view) = view {
                    self.reset.arrive(self[view].state, view);
                }
            }
            Move::Act(from, action, effect) => self.draw_step(id, from, action, effect),
        }
    }

    fn draw_step(&mut self, id: MoveId, from: ViewId, action: ActionId, effect: Effect) {
        let source = self[from].state;
        let mut edge = std::mem::take(self.states[source.index()].edges.entry(action));
        edge.attempts += 1;
        match effect {
            Effect::Arrived { view, reacted } => {
                let state = self[view].state;
                let differs = self[from].prints.details != self[view].prints.details;
                let stirred = state == source && reacted && differs;
                let has_changed = state != source || stirred;
                let earned = Category::of_call(has_changed, self[state].first_visit == Some(id));
                edge.category = edge.category.max(Some(earned));
                edge.reacted |= reacted || state != source;
                edge.stirred |= stirred;
                edge.arrive(state, from);
                if self[action].kind == ActionKind::Extra
                    || (self[action].is_guess() && has_changed)
                {
                    self.idle_tries.insert(action, None);
                }
            }
            Effect::Left(place) => edge.end().left_for = Some(place),
            Effect::Lost => {
                edge.end().lost = true;
                self.fatal.insert(self[action].key.clone());
            }
            Effect::Refused(reason) => edge.refusal = Some(reason),
        }
        *self.states[source.index()].edges.entry(action) = edge;
    }
}
