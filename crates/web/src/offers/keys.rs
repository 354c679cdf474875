//! The keys that are pressed, where something listens for them.

use statewalk_core::ActionKind;

use super::{Gesture, Menu, Promise};
use crate::scene::Control;

const KNOWN: Promise = Promise(ActionKind::Shortcut, 0.7);
const USUAL: Promise = Promise(ActionKind::Shortcut, 0.1);
const ARROWS: [&str; 4] = ["ArrowDown", "ArrowRight", "ArrowUp", "ArrowLeft"];

impl Menu<'_> {
    pub(super) fn add_pressing(&mut self, index: usize) {
        let control = self.scene.control(index);
        if !self.scene.may_use(index) {
            return;
        }
        for chord in &control.shortcuts {
            let verb = format!("press {chord} for");
            self.add(index, Gesture::Shortcut(chord.clone()), &verb, (&verb, ""), KNOWN);
        }
        let Some(known) = &control.keys else { return };
        // A handler whose source names its keys is taken at its word. Chords are guessed from those.
        let named = known.iter().filter(|key| key.len() == 1 || !key.contains('+')).count();
        let usual = usual_keys(control).into_iter().filter(|_| named < 2);
        let usual = usual.filter(|key| known.iter().all(|known| known != key));
        let known = known.iter().map(|key| (key.as_str(), KNOWN));
        for (key, promise) in known.chain(usual.map(|key| (key, USUAL))) {
            if !self.is_unsafe_or_typed(index, key) {
                let verb = format!("press {key} on");
                let offer =
                    self.add(index, Gesture::Press(key.into()), &verb, (&verb, ""), promise);
                // Each key has code of its own, but for the arrows.
                if !ARROWS.contains(&key) {
                    offer.signature = offer.signature.and_text(key);
                }
            }
        }
    }

    fn is_unsafe_or_typed(&self, index: usize, key: &str) -> bool {
        let control = self.scene.control(index);
        let activates = key.ends_with("Enter") || key == "Space";
        if control.takes_text {
            key == "Enter"
                || key == "Space"
                || key.len() == 1
                || (activates && !self.may_submit(index))
        } else {
            // The focus may be on any control inside it.
            let wraps = !control.is_sure() && !control.is_page();
            activates && ((wraps && self.scene.has_dangers()) || self.scene.has_dangerous_dialog())
        }
    }
}

fn usual_keys(control: &Control) -> Vec<&'static str> {
    let (arrows, others): (_, &[&str]) = match control {
        _ if control.takes_text => (&ARROWS[..1], &["Escape"]),
        _ if control.is_page() => {
            (&ARROWS[..], &["Escape", "Enter", "Space", "Delete", "Control+z"])
        }
        // Enter and Space would only click it.
        _ if control.is_sure() => (&ARROWS[..2], &["Escape"]),
        _ => (&ARROWS[..], &["Escape", "Enter", "Space", "Delete"]),
    };
    [arrows, others].concat()
}
