//! Input as the browser's own events, which a page cannot tell from a user's.

use serde_json::{Value, json};

use crate::browser::input::{Button, Chord, Input, Point};
use crate::wire::Call;

pub(super) fn calls(input: &Input) -> Vec<Call> {
    let name = |button: &Button| if *button == Button::Left { "left" } else { "right" };
    let call = match input {
        Input::Move(at) => mouse("mouseMoved", *at, "none", 0, 0),
        Input::DragMove(at) => mouse("mouseMoved", *at, "left", 1, 0),
        Input::Down(at, button, count) => {
            let held = if *button == Button::Left { 1 } else { 2 };
            mouse("mousePressed", *at, name(button), held, *count)
        }
        Input::Up(at, button, count) => mouse("mouseReleased", *at, name(button), 0, *count),
        Input::Wheel(Point { x, y }, turn) => {
            let params =
                json!({ "type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": turn });
            ("Input.dispatchMouseEvent", params)
        }
        Input::TouchStart(at) => touch("touchStart", Some(*at)),
        Input::TouchMove(at) => touch("touchMove", Some(*at)),
        Input::TouchEnd => touch("touchEnd", None),
        Input::Text(text) => ("Input.insertText", json!({ "text": text })),
        Input::KeyPress(chord) => {
            let down = if chord.text().is_empty() { "rawKeyDown" } else { "keyDown" };
            return vec![key(down, chord, chord.text()), key("keyUp", chord, "")];
        }
    };
    vec![call]
}

fn mouse(kind: &str, Point { x, y }: Point, button: &str, held: u8, clicks: u8) -> Call {
    let params = json!({ "type": kind, "x": x, "y": y, "button": button, "buttons": held, "clickCount": clicks });
    ("Input.dispatchMouseEvent", params)
}

fn touch(kind: &str, at: Option<Point>) -> Call {
    let points: Vec<Value> = at.iter().map(|at| json!({ "x": at.x, "y": at.y })).collect();
    ("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": points }))
}

fn key(kind: &str, chord: &Chord, text: &str) -> Call {
    let held = [chord.alt, chord.control, chord.meta, chord.shift];
    let modifiers: u8 =
        held.iter().zip([1, 2, 4, 8]).map(|(is_held, bit)| u8::from(*is_held) * bit).sum();
    let params = json!({
        "type": kind,
        "key": chord.key,
        "code": chord.code,
        "windowsVirtualKeyCode": chord.key_code,
        "modifiers": modifiers,
        "text": text,
    });
    ("Input.dispatchKeyEvent", params)
}
