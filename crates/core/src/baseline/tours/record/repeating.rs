//! Goes a tour again and again, until what is left of it is the same each time.

use super::{Draft, Edge, Recorder};
use crate::Target;
use crate::baseline::lines::generalize;
use crate::baseline::tours::{GONE, take};
use crate::journal::Ended;

/// How many repeats in a row must teach nothing.
const QUIET_REPEATS: u32 = 2;
/// The same, if a step of the tour is known to lead to several states.
const QUIET_REPEATS_IN_DOUBT: u32 = 3;
const MOST_REPEATS: u32 = 8;

impl<T: Target> Recorder<'_, '_, T> {
    /// Returns the transitions that the tour had before any was cut off.
    pub(super) fn steady(&mut self, draft: &mut Draft) -> Result<Vec<Edge>, Ended<T::Error>> {
        let drafted = draft.edges.iter().flatten().copied().collect();
        let mut quiet = 0;
        for repeat in 0..MOST_REPEATS {
            let before = (self.variation.extent(), draft.stops.len());
            // Once as a user would, so that nothing is kept that only haste has caused.
            self.walker.allow_haste(repeat > 0);
            self.repeat(draft)?;
            quiet =
                if before == (self.variation.extent(), draft.stops.len()) { quiet + 1 } else { 0 };
            let is_in_doubt = draft.edges.iter().flatten().any(|(state, action)| {
                self.walker.graph()[*state].edges[action].arrivals.len() > 1
            });
            if quiet >= if is_in_doubt { QUIET_REPEATS_IN_DOUBT } else { QUIET_REPEATS } {
                break;
            }
        }
        Ok(drafted)
    }

    /// Goes the tour again, masks what varies, and ends it before the first step that is unsteady.
    fn repeat(&mut self, draft: &mut Draft) -> Result<(), Ended<T::Error>> {
        for place in 0..draft.stops.len() {
            let (label, seen) = take(&mut self.walker, &draft.stops[place].key)?;
            let again = seen.filter(|lines| lines != &[GONE]).map(|lines| self.masked(&lines));
            let (earlier, later) = draft.stops.split_at_mut(place);
            let before = earlier.last().map_or(&[][..], |stop| &stop.lines);
            if !again
                .is_some_and(|again| self.variation.reconcile(before, &mut later[0].lines, &again))
            {
                self.unsteady.extend(draft.edges[place]);
                draft.stops.truncate(place);
                draft.labels.truncate(place);
                draft.edges.truncate(place);
                break;
            }
            draft.labels[place] =
                generalize(&draft.labels[place], &self.masks.for_recording(&label));
        }
        Ok(())
    }

    pub(super) fn masked(&self, lines: &[String]) -> Vec<String> {
        lines.iter().map(|line| self.masks.for_recording(line)).collect()
    }
}
