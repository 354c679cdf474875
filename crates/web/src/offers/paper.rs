//! The actions of the four strategies in section 5.2.1 of the StyleX paper.

use statewalk_core::{ActionKind, Fingerprint};
use statewalk_style::Event;

use super::{Direction, Gesture, Menu, Promise};
use crate::Strategy;

impl Menu<'_> {
    /// Offers are listed in the order of the document, and of an element's events.
    pub(super) fn add_as_the_paper_does(&mut self, index: usize, strategy: Strategy) {
        let control = self.scene.control(index);
        let is_predicted = |event| control.prediction(event).is_some_and(|it| it.is_positive);
        let events = Event::ALL.into_iter().filter(|event| match (strategy, event) {
            (Strategy::Def, Event::Click) => control.is_link_or_button,
            (Strategy::Rnd, Event::Click) => true,
            (Strategy::StylexClick, Event::Click) | (Strategy::StylexEvents, _) => {
                is_predicted(*event)
            }
            _ => false,
        });
        for event in events {
            let (gesture, verb) = gesture_for(event, &self.scene.locators[index].key);
            let offer =
                self.add(index, gesture, verb, (verb, ""), Promise(ActionKind::Control, 1.0));
            // The paper counts by element, whatever the event.
            offer.signature = Fingerprint(control.signature.into());
        }
    }
}

/// Real input that raises the event.
fn gesture_for(event: Event, key: &str) -> (Gesture, &'static str) {
    match event {
        Event::Click => (Gesture::Click, "click"),
        Event::MouseOver => (Gesture::Hover, "hover over"),
        Event::MouseOut => (Gesture::Brush, "move the pointer across"),
        // The paper draws the button at random. A step must stay the same in a replay.
        Event::MouseDown if Fingerprint::of(key).0.is_multiple_of(3) => {
            (Gesture::RightClick, "right-click")
        }
        Event::MouseDown => (Gesture::Drag(Direction::Right), "drag right"),
        Event::TouchStart => (Gesture::Tap, "tap"),
    }
}
