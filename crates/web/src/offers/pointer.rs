//! What is done with the mouse or a finger.

use statewalk_core::ActionKind;
use statewalk_heuristics::words::Topic;

use super::{Direction, Gesture, Menu, Promise};
use crate::scene::{Evidence, Use};

const MAX_DROP_TARGETS: usize = 4;
/// "Cancel" takes away what there is to try beside it.
const SHARE_OF_A_RETREAT: f32 = 0.45;
/// The model is never so sure that it outweighs what the listeners say.
const BELIEVED_CHANCES: (f32, f32) = (0.25, 0.9);
const SPOTS: [(&str, [f64; 2]); 8] = [
    ("top left", [0.12, 0.12]),
    ("top right", [0.88, 0.12]),
    ("bottom left", [0.12, 0.88]),
    ("bottom right", [0.88, 0.88]),
    ("top", [0.5, 0.15]),
    ("left", [0.15, 0.5]),
    ("right", [0.85, 0.5]),
    ("bottom", [0.5, 0.85]),
];

impl Menu<'_> {
    pub(super) fn add_pointing(&mut self, index: usize) {
        let control = self.scene.control(index);
        let mut sure = if control.evidence == Evidence::Style { 0.8 } else { 1.0 };
        if self.scene.topics[index].has(Topic::Retreat) {
            sure *= SHARE_OF_A_RETREAT;
        }
        for each in &control.uses {
            // Most gestures take longer than a click, and more often do nothing new.
            let share = match each {
                Use::Click | Use::DoubleClick | Use::RightClick | Use::Draw | Use::Carry => 1.0,
                Use::Reveal | Use::Tap | Use::SelectText | Use::Scroll => 0.7,
                Use::Hover | Use::Swipe | Use::Drag | Use::Wheel => 0.3,
            };
            self.add_use(index, *each, Promise(ActionKind::Control, sure * share));
        }
        // What may not be used need not be guessed at either.
        for each in control.guesses.iter().filter(|_| self.scene.may_use(index)) {
            let prior = match (control.evidence, each) {
                (_, Use::Scroll) => 0.3,
                (Evidence::Mention, Use::Click) => 0.6,
                // Few pages listen for these without meaning something by it.
                (_, Use::DoubleClick | Use::RightClick) => 0.1,
                (Evidence::Far, _) => 0.01,
                (Evidence::Mention, _) | (_, Use::Click | Use::Draw) => 0.1,
                _ => 0.04,
            };
            let prediction = each.event().and_then(|event| control.prediction(event));
            let prior = prediction.map_or(prior, |prediction| updated(prior, prediction.chance));
            self.add_use(index, *each, Promise(ActionKind::Guess, prior));
        }
    }

    fn add_use(&mut self, index: usize, what: Use, promise: Promise) {
        let Promise(kind, prior) = promise;
        let extra = Promise(ActionKind::Extra, prior / 4.0);
        let mut plain = |gesture, verb| _ = self.add(index, gesture, verb, (verb, ""), promise);
        match what {
            Use::Click => self.add_click(index, promise),
            Use::DoubleClick => plain(Gesture::DoubleClick, "double-click"),
            Use::RightClick => plain(Gesture::RightClick, "right-click"),
            Use::Hover => plain(Gesture::Hover, "hover over"),
            Use::Reveal => plain(Gesture::Reveal, "hover over"),
            Use::Tap => plain(Gesture::Tap, "tap"),
            Use::SelectText => plain(Gesture::SelectText, "select text in"),
            Use::Scroll => {
                plain(Gesture::ScrollThrough, "scroll through");
                plain(Gesture::ScrollToEnd, "scroll to the end of");
            }
            Use::Draw => {
                plain(Gesture::Draw, "drag across");
                if kind == ActionKind::Control {
                    self.add_uses_of_tools(index);
                }
                for (place, spot) in SPOTS {
                    let verb = format!("click the {place} of");
                    self.add(index, Gesture::ClickAt(spot), &verb, (&verb, ""), extra);
                }
            }
            Use::Swipe => {
                let ways = [
                    (Direction::Left, promise),
                    (Direction::Right, promise),
                    (Direction::Down, extra),
                    (Direction::Up, extra),
                ];
                self.add_ways(index, "swipe", Gesture::Swipe, &ways);
            }
            Use::Wheel => {
                let ways = [(Direction::Down, promise), (Direction::Up, promise)];
                self.add_ways(index, "turn the wheel", Gesture::Wheel, &ways);
            }
            Use::Drag => {
                let ways = [
                    (Direction::Right, promise),
                    (Direction::Down, promise),
                    (Direction::Left, extra),
                    (Direction::Up, extra),
                ];
                let tried = if kind == ActionKind::Guess { 2 } else { ways.len() };
                self.add_ways(index, "drag", Gesture::Drag, &ways[..tried]);
                // Nothing says that it is meant to be dropped anywhere.
                self.add_drops(index, Promise(ActionKind::Extra, prior / 2.0), tried / 2);
            }
            Use::Carry => {
                if !self.add_drops(index, promise, MAX_DROP_TARGETS) {
                    self.add_ways(
                        index,
                        "drag",
                        Gesture::Drag,
                        &[(Direction::Right, extra), (Direction::Down, extra)],
                    );
                }
            }
        }
    }

    fn add_ways(
        &mut self,
        index: usize,
        verb: &str,
        gesture: fn(Direction) -> Gesture,
        ways: &[(Direction, Promise)],
    ) {
        for (direction, promise) in ways {
            let key = format!("{verb} {}", direction.word());
            let (before, after) = match verb {
                "drag" => (verb.to_owned(), format!(" {}", direction.word())),
                _ => (format!("{key} on"), String::new()),
            };
            self.add(index, gesture(*direction), &key, (&before, &after), *promise);
        }
    }

    /// Returns whether there is anywhere to drop it.
    fn add_drops(&mut self, source: usize, promise: Promise, most: usize) -> bool {
        let scene = self.scene;
        let is_target = |index: &usize| {
            *index != source && scene.control(*index).is_drop_target && scene.may_use(*index)
        };
        // Those after it first: the ones before it include its own container.
        let (after, before) = (source..scene.locators.len(), (0..source).rev());
        let mut targets: Vec<usize> = after.chain(before).filter(is_target).collect();
        // A bin among a list's own rows must not be crowded out by them.
        targets.sort_by_key(|target| {
            scene.control(*target).signature == scene.control(source).signature
        });
        for target in targets.iter().take(most) {
            let onto = &scene.locators[*target];
            let (verb, after) =
                (format!("drag onto {} from", onto.key), format!(" onto {}", onto.label));
            self.add(source, Gesture::DragOnto(*target), &verb, ("drag", &after), promise);
        }
        !targets.is_empty()
    }
}

/// Bayes' rule. The model was trained on even classes, so its odds are a ratio of likelihoods.
fn updated(prior: f32, chance: f32) -> f32 {
    let chance = chance.clamp(BELIEVED_CHANCES.0, BELIEVED_CHANCES.1);
    prior * chance / (prior * chance + (1.0 - prior) * (1.0 - chance))
}
