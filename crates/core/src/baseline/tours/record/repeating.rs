//! Goes a tour again, masks what varies, and ends it before the first step that is unsteady.

use super::{Edge, Recorder, Recording, Source};
use crate::baseline::Difference;
use crate::baseline::patterns::{OWN, TYPED, generalize};
use crate::baseline::tours::steps::Wanted;
use crate::run::Ended;
use crate::{ActionId, StateId, Target};

/// How often a transition is taken in vain, before it is left out.
const MAX_ATTEMPTS: u32 = 3;
/// What the server's data has taken away seldom comes back.
const MAX_ATTEMPTS_WITH_LASTING_DATA: u32 = 2;

impl<T: Target> Recorder<'_, '_, '_, T> {
    pub(super) fn repeat(&mut self, tour: usize) -> Result<(), Ended<T::Error>> {
        let (mut draft, extent) = {
            let shared = self.shared.lock();
            (shared.drafts[tour].clone(), shared.variation.extent())
        };
        // Once as a user would, so that nothing is kept that only haste has caused.
        self.walker.allow_fast_forward(draft.visits != 1);
        self.walker.set_clock(draft.clock);
        let mut end = None;
        for place in 0..draft.stops.len() {
            let before = draft.before(place);
            let stop = &mut draft.stops[place];
            let seen = self.step(&Wanted { key: &stop.key, before: &before, row: 0 })?;
            let Some(seen) = seen else {
                end = Some((place, None));
                break;
            };
            let (screen, effects) = self.masked(&seen);
            let variation = &mut self.shared.lock().variation;
            let reconciled = match seen.is_gone() {
                true => Err(Difference::default()),
                false => variation.reconcile(&before, &mut stop.screen, screen),
            };
            if let Err(difference) = reconciled {
                tracing::debug!(tour, place, stop.key, ?difference, "unsteady");
                end = Some((place, Some(difference)));
                break;
            }
            variation.reconcile_effects(&mut stop.effects, &effects);
            if seen.key.replace(OWN, TYPED) == stop.key.replace(OWN, TYPED) {
                stop.label = generalize(&stop.label, &self.source.masks.for_recording(&seen.label));
            }
        }
        let shared = &mut *self.shared.lock();
        draft.visits += 1;
        draft.is_in_doubt = shared.variation.extent() > extent;
        let cut_off =
            end.as_ref().map(|(place, _)| draft.stops.split_off(*place)).unwrap_or_default();
        shared.drafts[tour] = draft;
        let Some((first, (place, difference))) = cut_off.first().zip(end) else { return Ok(()) };
        tracing::debug!(tour, place, first.key, lost = cut_off.len(), "cut");
        match difference {
            Some(Difference { missing, extra }) => {
                let example = extra.into_iter().chain(missing).next();
                shared.unsteady.extend(first.edges.iter().map(|edge| (*edge, example.clone())));
                if place == 0 {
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
}

impl Recording {
    pub(super) fn waiting_in(&self, state: StateId) -> impl Iterator<Item = Edge> {
        self.waiting.range((state, ActionId(0))..=(state, ActionId(u32::MAX))).copied()
    }

    /// Whether a route on the map is yet to be tried for some transition that is waiting.
    pub(super) fn seeks_any(&self) -> bool {
        !self.waiting.is_subset(&self.missed)
    }

    pub(super) fn fail(&mut self, edges: impl IntoIterator<Item = Edge>, source: &Source) {
        for edge in edges {
            *self.failures.entry(edge).or_default() += 1;
            if !self.may_wait(&edge, source) {
                self.waiting.remove(&edge);
            }
        }
    }

    pub(super) fn put_back(&mut self, edges: impl Iterator<Item = Edge>, source: &Source) {
        let edges = Vec::from_iter(edges.filter(|edge| self.may_wait(edge, source)));
        self.waiting.extend(edges);
        self.agenda.reopen();
    }

    fn may_wait(&self, edge: &Edge, source: &Source) -> bool {
        let most =
            if source.has_lasting_data { MAX_ATTEMPTS_WITH_LASTING_DATA } else { MAX_ATTEMPTS };
        source.wanted.contains(edge)
            && !self.unsteady.contains_key(edge)
            && !self.nameless.contains(edge)
            && !self.gone.contains(edge)
            && !self.switches.contains(edge)
            && self.failures.get(edge).is_none_or(|failures| *failures < most)
    }
}
