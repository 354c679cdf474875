//! Input as WebDriver's actions.

use serde_json::{Value, json};

use super::evaluate::call_polyfill;
use crate::browser::input::{Button, Chord, Input, NAMED_KEYS, Point};
use crate::wire::Plan;

const BEFORE_F1: u32 = 0xE030;
/// Alt, Control, Meta and Shift.
const MODIFIERS: [char; 4] = ['\u{E00A}', '\u{E009}', '\u{E03D}', '\u{E008}'];

/// Sends the inputs in order. Consecutive mouse inputs go together, since Firefox counts clicks
/// only within a call.
pub(super) fn perform(window: &str, inputs: &[Input], pointer: &mut Point) -> Plan {
    let mut whole = Plan::NOTHING;
    for run in inputs.chunk_by(|one, next| is_mouse(one) && is_mouse(next)) {
        let actions = run.iter().flat_map(|input| actions(input, pointer)).collect();
        let by_device = call(window, &run[0], actions);
        let part = match &run[0] {
            Input::Text(text) => call_polyfill(window, "insertText", &[text.as_str().into()])
                .then(|is_done| if is_done == true { Plan::NOTHING } else { by_device }),
            _ => by_device,
        };
        whole = whole.then(|_| part);
    }
    whole
}

fn is_mouse(input: &Input) -> bool {
    matches!(input, Input::Move(_) | Input::DragMove(_) | Input::Down(..) | Input::Up(..))
}

/// Performs the actions with the device that `input` is for.
fn call(window: &str, input: &Input, actions: Vec<Value>) -> Plan {
    let mut source = match input {
        Input::TouchStart(_) | Input::TouchMove(_) | Input::TouchEnd => {
            json!({ "id": "finger", "type": "pointer", "parameters": { "pointerType": "touch" } })
        }
        Input::Wheel(..) => json!({ "id": "wheel", "type": "wheel" }),
        Input::KeyPress(_) | Input::Text(_) => json!({ "id": "keyboard", "type": "key" }),
        Input::Move(_) | Input::DragMove(_) | Input::Down(..) | Input::Up(..) => {
            json!({ "id": "mouse", "type": "pointer" })
        }
    };
    source["actions"] = actions.into();
    Plan::call("input.performActions", json!({ "context": window, "actions": [source] }))
}

fn actions(input: &Input, pointer: &mut Point) -> Vec<Value> {
    let to = |Point { x, y }: Point| json!({ "type": "pointerMove", "x": x, "y": y });
    let button = |kind: &str, button: Button| json!({ "type": kind, "button": if button == Button::Left { 0 } else { 2 } });
    match input {
        Input::Move(at) | Input::DragMove(at) => {
            // A move to where the mouse is would be left out, though the page may be another.
            let is_there = std::mem::replace(pointer, *at) == *at;
            let beside = is_there.then(|| to(Point { x: (at.x - 1.0).abs(), ..*at }));
            beside.into_iter().chain([to(*at)]).collect()
        }
        Input::Down(_, which, _) => vec![button("pointerDown", *which)],
        Input::Up(_, which, _) => vec![button("pointerUp", *which)],
        Input::Wheel(at, turn) => {
            let [x, y, turn] = [at.x, at.y, *turn].map(|number| number as i64);
            vec![json!({ "type": "scroll", "x": x, "y": y, "deltaX": 0, "deltaY": turn })]
        }
        Input::TouchStart(at) => vec![to(*at), button("pointerDown", Button::Left)],
        Input::TouchMove(at) => vec![to(*at)],
        Input::TouchEnd => vec![button("pointerUp", Button::Left)],
        Input::KeyPress(chord) => stroke(&keys_of(chord)),
        Input::Text(text) => text.chars().flat_map(|letter| stroke(&[letter])).collect(),
    }
}

/// Presses them in order, and lets them go in reverse.
fn stroke(keys: &[char]) -> Vec<Value> {
    let downs = keys.iter().map(|key| json!({ "type": "keyDown", "value": key }));
    downs.chain(keys.iter().rev().map(|key| json!({ "type": "keyUp", "value": key }))).collect()
}

fn keys_of(Chord { key, alt, control, meta, shift, .. }: &Chord) -> Vec<char> {
    let held = MODIFIERS.into_iter().zip([alt, control, meta, shift]).filter(|(_, held)| **held);
    let named = NAMED_KEYS.iter().find(|(name, ..)| name == key).map(|(.., code)| *code);
    let number = key.strip_prefix('F').and_then(|digits| digits.parse::<u8>().ok());
    let function = number.and_then(|number| char::from_u32(BEFORE_F1 + u32::from(number)));
    held.map(|(code, _)| code).chain(named.or(function).or(key.parse().ok())).collect()
}
