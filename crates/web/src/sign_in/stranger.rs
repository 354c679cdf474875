//! Tells whether a given session does anything, by opening the first page without it.

use std::collections::BTreeSet;

use statewalk_heuristics::words::{Topic, says};

use super::{Session, form};
use crate::access::StorageState;
use crate::browser::{Arrival, Trouble};
use crate::hands::Hands;
use crate::scene::Scene;

impl Session {
    /// Whether a stranger gets all that `home` shows. Leaves the first page open with the session.
    pub(super) fn looks_the_same_without(
        &mut self,
        hands: &mut Hands,
        home: &Scene,
        start: &str,
    ) -> Result<bool, Trouble> {
        self.save_tokens();
        let sightings = hands.page.take_sightings();
        let is_same = match strangers_view(hands, home, start)? {
            None => false,
            Some(view) if texts(home).is_subset(&view) => true,
            // A page that differs on each visit shows nothing by differing.
            Some(view) => strangers_view(hands, home, start)?.is_some_and(|again| again != view),
        };
        hands.page.start_afresh(&self.state)?;
        hands.page.put_back_sightings(sightings);
        self.held = self.state.clone();
        hands.page.open(start)?;
        Ok(is_same)
    }
}

/// `None` if a stranger is refused, or sent elsewhere.
fn strangers_view(
    hands: &mut Hands,
    home: &Scene,
    start: &str,
) -> Result<Option<BTreeSet<String>>, Trouble> {
    hands.page.start_afresh(&StorageState::default())?;
    let Arrival::Settled { .. } = hands.page.open(start)? else { return Ok(None) };
    let scene = hands.observe()?;
    Ok((scene.reading.route == home.reading.route).then(|| texts(&scene)))
}

/// Without a notice that the session is over, which only the holder of a stale one gets.
fn texts(scene: &Scene) -> BTreeSet<String> {
    let mut texts = form::texts(scene);
    texts.extend(scene.reading.widgets.iter().map(|widget| widget.name.clone()));
    texts.retain(|text| !says(text).has(Topic::SignIn) && !text.contains("expired"));
    texts
}
