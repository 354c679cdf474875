//! What a surface does depends on the tool that is chosen, which seldom makes another state.

use statewalk_core::{ActionKind, Fingerprint};

use super::{Gesture, Menu, Promise};
use crate::scene::Scene;

const MAX_TOOLS_AT_ONCE: usize = 6;
/// For a stroke and a click. They must come before the next tool is chosen.
const PRIORS: [f32; 2] = [1.5, 1.2];
/// What was marked before the surface came up is more often a setting than its tool.
const SHARE_OF_AN_OLD_CHOICE: f32 = 0.1;
/// On the way of a stroke, so that it hits what one has drawn.
const SPOT: [f64; 2] = [0.5, 0.475];

impl Menu<'_> {
    pub(super) fn add_uses_of_tools(&mut self, surface: usize) {
        let scene = self.scene;
        if !is_for_tools(scene, surface) {
            return;
        }
        for tool in chosen(scene).filter(|tool| *tool != surface).take(MAX_TOOLS_AT_ONCE) {
            let (is_named, tool) = (!scene.control(tool).is_anonymous(), &scene.locators[tool]);
            let Some(name) = tool.lasting_key.as_ref().filter(|_| is_named) else { continue };
            let is_old = self.means.earlier.is_some_and(|earlier| {
                chosen(earlier).any(|other| earlier.locators[other].key == tool.key)
            });
            let share = if is_old { SHARE_OF_AN_OLD_CHOICE } else { 1.0 };
            let ways = [(Gesture::Draw, "drag across"), (Gesture::ClickAt(SPOT), "click")];
            for ((gesture, verb), prior) in ways.into_iter().zip(PRIORS) {
                let (key, after) =
                    (format!("{verb} with {name} on"), format!(" with {}", tool.label));
                let promise = Promise(ActionKind::Extra, prior * share);
                let offer = self.add(surface, gesture, &key, (verb, &after), promise);
                offer.signature = Fingerprint::of(&key);
            }
        }
    }
}

/// One that is named by its text is a page to select from, and more of a kind do the same.
fn is_for_tools(scene: &Scene, surface: usize) -> bool {
    let control = scene.control(surface);
    let is_blank = control.name.is_empty() || ["canvas", "svg"].contains(&control.tag.as_str());
    control.hears != 0 && is_blank && scene.locators[surface].place == 1
}

fn chosen(scene: &Scene) -> impl Iterator<Item = usize> {
    scene.indices().filter(|index| {
        let control = scene.control(*index);
        control.is_chosen && control.href.is_none()
    })
}
