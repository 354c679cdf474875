//! Gestures as the browser's own input events, which a page cannot tell from a user's.

use serde::Deserialize;
use serde_json::{Value, json};

use super::tab::{Tab, Trouble, World};
use crate::offers::{Gesture, Move};

type Command = (&'static str, Value);

#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Point {
    x: f64,
    y: f64,
    /// The page had to be scrolled to get there.
    #[serde(default)]
    pub scrolled: bool,
}

pub(super) fn perform(tab: &mut Tab, chosen: &Move, point: Point) -> Result<(), Trouble> {
    match chosen.gesture {
        Gesture::Click => tab.call_all(click(point)),
        Gesture::Type { text, enter } => {
            tab.call_all(click(point))?;
            tab.run_script(World::Reader, "readyToType", &[chosen.control.into()])?;
            tab.call_all(typing(text))?;
            tab.call_all(enter.then(|| press("Enter", "Enter", 13, "\r")).into_iter().flatten())
        }
        Gesture::Select { option } => {
            let arguments = [chosen.control.into(), option.into()];
            if let Some(arrow) =
                tab.run_script(World::Reader, "readyToSelect", &arguments)?.as_str()
            {
                tab.call_all(press(arrow, arrow, if arrow == "ArrowUp" { 38 } else { 40 }, ""))?;
            }
            tab.run_script(World::Reader, "finishSelecting", &arguments).map(drop)
        }
    }
}

/// Takes the pointer off the page, where the next page would find it hovering.
pub(super) fn park_pointer() -> Command {
    ("Input.dispatchMouseEvent", json!({ "type": "mouseMoved", "x": -1, "y": -1 }))
}

fn click(Point { x, y, .. }: Point) -> [Command; 3] {
    let event = |kind: &str, button: &str, held: u8, clicks: u8| {
        let params = json!({ "type": kind, "x": x, "y": y, "button": button, "buttons": held, "clickCount": clicks });
        ("Input.dispatchMouseEvent", params)
    };
    [
        event("mouseMoved", "none", 0, 0),
        event("mousePressed", "left", 1, 1),
        event("mouseReleased", "left", 0, 1),
    ]
}

/// All but the last character go in at once. That one is a real key, for those who listen to keys.
fn typing(text: &str) -> Vec<Command> {
    let Some((start, last)) = text.char_indices().next_back() else { return Vec::new() };
    let (key, capital) = (&text[start..], last.to_ascii_uppercase());
    let code = format!("{}{capital}", if last.is_ascii_digit() { "Digit" } else { "Key" });
    let bulk = (start > 0).then(|| ("Input.insertText", json!({ "text": &text[..start] })));
    bulk.into_iter().chain(press(key, &code, capital.into(), key)).collect()
}

fn press(key: &str, code: &str, key_code: u32, text: &str) -> [Command; 2] {
    let event = |kind: &str, text: &str| {
        let params = json!({ "type": kind, "key": key, "code": code, "windowsVirtualKeyCode": key_code, "text": text });
        ("Input.dispatchKeyEvent", params)
    };
    [event(if text.is_empty() { "rawKeyDown" } else { "keyDown" }, text), event("keyUp", "")]
}
