//! The items of a navigation look alike on purpose, so they are told apart by where they lead.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashSet;
use statewalk_core::Fingerprint;
use statewalk_core::screen::mask;

use super::{Gesture, Menu, Promise};

/// Loading a page of another kind runs more new code than most clicks do.
const LEAD: f32 = 1.1;
/// More than this are links to data, such as related products or the next month, and may never end.
const MAX_SECTIONS: usize = 50;

/// The first destinations that any browser of the run has seen in a navigation.
#[derive(Default)]
pub(crate) struct Sections(Mutex<FxHashSet<Fingerprint>>);

impl Sections {
    /// `None` for a destination that comes too late to be a section.
    fn look_of(&self, destination: &str) -> Option<Fingerprint> {
        let signature = Fingerprint::of(&mask::route(destination));
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() < MAX_SECTIONS {
            known.insert(signature);
        }
        known.get(&signature).copied()
    }
}

impl Menu<'_> {
    pub(super) fn add_click(&mut self, index: usize, promise: Promise) {
        let destination = self.scene.control(index).section.as_deref();
        let signature =
            destination.and_then(|destination| self.means.sections.look_of(destination));
        let offer = self.add(index, Gesture::Click, "click", ("click", ""), promise);
        if let Some(signature) = signature {
            offer.signature = signature;
            offer.prior *= LEAD;
        }
    }
}
