//! What a mouse, a finger and a keyboard can do, in no browser's terms.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn toward(self, other: Self, part: f64) -> Self {
        Self { x: self.x + (other.x - self.x) * part, y: self.y + (other.y - self.y) * part }
    }
}

/// How to aim at a control. See page/aim.js.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct AimOptions {
    pub spot: Option<[f64; 2]>,
    pub on_text: bool,
    pub no_scroll: bool,
    pub avoids_inner_controls: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Button {
    Left,
    Right,
}

#[derive(Clone)]
pub(crate) enum Input {
    Move(Point),
    /// A move with the left button held.
    DragMove(Point),
    /// With the count of clicks in a row.
    Down(Point, Button, u8),
    Up(Point, Button, u8),
    Wheel(Point, f64),
    TouchStart(Point),
    TouchMove(Point),
    TouchEnd,
    KeyPress(Chord),
    /// All at once, as when pasting.
    Text(String),
}

pub(crate) fn clicks(at: Point, button: Button, count: u8) -> Vec<Input> {
    let each =
        (1..=count).flat_map(|nth| [Input::Down(at, button, nth), Input::Up(at, button, nth)]);
    std::iter::once(Input::Move(at)).chain(each).collect()
}

/// The last characters are real keys, for those who listen to keys, and the others go in at once.
pub(crate) fn typing(text: &str, real_keys: usize) -> Vec<Input> {
    if text.is_empty() {
        return vec![Input::KeyPress(Chord::of("Delete"))];
    }
    let keys = text.bytes().rev().take(real_keys).take_while(u8::is_ascii_graphic).count();
    let (bulk, tail) = text.split_at(text.len() - keys);
    let strokes = tail.chars().map(|letter| Input::KeyPress(Chord::of(&letter.to_string())));
    (!bulk.is_empty()).then(|| Input::Text(bulk.into())).into_iter().chain(strokes).collect()
}

/// A key on a US keyboard, with the modifiers that are held.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Chord {
    /// As in a `KeyboardEvent`.
    pub key: String,
    pub code: String,
    pub key_code: u32,
    pub alt: bool,
    pub control: bool,
    pub meta: bool,
    pub shift: bool,
}

/// Each key's name, its key code, and the character that WebDriver writes it as.
pub(super) const NAMED_KEYS: [(&str, u32, char); 14] = [
    ("Backspace", 8, '\u{E003}'),
    ("Tab", 9, '\u{E004}'),
    ("Enter", 13, '\u{E006}'),
    ("Escape", 27, '\u{E00C}'),
    ("Space", 32, ' '),
    ("PageUp", 33, '\u{E00E}'),
    ("PageDown", 34, '\u{E00F}'),
    ("End", 35, '\u{E010}'),
    ("Home", 36, '\u{E011}'),
    ("ArrowLeft", 37, '\u{E012}'),
    ("ArrowUp", 38, '\u{E013}'),
    ("ArrowRight", 39, '\u{E014}'),
    ("ArrowDown", 40, '\u{E015}'),
    ("Delete", 46, '\u{E017}'),
];
/// Each key's character alone and with Shift.
const PUNCTUATION: [(&str, &str, u32); 9] = [
    (";:", "Semicolon", 186),
    ("=+", "Equal", 187),
    (",<", "Comma", 188),
    ("-_", "Minus", 189),
    (".>", "Period", 190),
    ("/?", "Slash", 191),
    ("[{", "BracketLeft", 219),
    ("]}", "BracketRight", 221),
    ("'\"", "Quote", 222),
];

impl Chord {
    /// Reads `Escape`, `?` or `Control+Shift+k`.
    pub fn of(text: &str) -> Self {
        let mut chord = Self::default();
        let mut key = text;
        while let Some((modifier, rest)) = key.split_once('+').filter(|(name, _)| !name.is_empty())
        {
            match modifier.to_ascii_lowercase().as_str() {
                "alt" => chord.alt = true,
                "meta" => chord.meta = true,
                "shift" => chord.shift = true,
                _ => chord.control = true,
            }
            key = rest;
        }
        let function = key.strip_prefix('F').and_then(|digits| digits.parse::<u8>().ok());
        let named = NAMED_KEYS.iter().find(|(name, ..)| *name == key).map(|(_, code, _)| *code);
        let mark = PUNCTUATION.iter().find(|(marks, ..)| key.len() == 1 && marks.contains(key));
        (chord.code, chord.key_code) = match (key.as_bytes(), mark) {
            (_, Some((marks, code, key_code))) => {
                chord.shift |= marks.ends_with(key);
                ((*code).into(), *key_code)
            }
            ([digit @ b'0'..=b'9'], _) => (format!("Digit{key}"), (*digit).into()),
            ([letter], _) if letter.is_ascii_alphabetic() => {
                chord.shift |= letter.is_ascii_uppercase();
                (format!("Key{}", key.to_ascii_uppercase()), letter.to_ascii_uppercase().into())
            }
            _ => {
                (key.into(), named.or(function.map(|number| 111 + u32::from(number))).unwrap_or(0))
            }
        };
        chord.key = match key {
            "Space" => " ".into(),
            _ if chord.shift && key.len() == 1 => key.to_ascii_uppercase(),
            _ => key.into(),
        };
        chord
    }

    /// What it would type.
    pub fn text(&self) -> &str {
        match self.key.as_str() {
            _ if self.alt || self.control || self.meta => "",
            "Enter" => "\r",
            key if key.chars().count() == 1 => key,
            _ => "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chords_have_the_codes_of_a_us_keyboard() {
        let read = |text: &str| {
            let chord = Chord::of(text);
            format!("{:?} {} {} {:?}", chord.key, chord.code, chord.key_code, chord.text())
        };
        assert_eq!(read("Control+Shift+k"), r#""K" KeyK 75 """#);
        assert_eq!(read("Control++"), r#""+" Equal 187 """#);
        assert_eq!(read("?"), r#""?" Slash 191 "?""#);
        assert_eq!(read("Space"), r#"" " Space 32 " ""#);
        assert_eq!(read("F2"), r#""F2" F2 113 """#);
    }
}
