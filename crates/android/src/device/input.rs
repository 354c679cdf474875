//! Touches, keys and text, through `input`, and an emulator's calls.

use super::{Device, TIMEOUT, error_in, quoted};
use crate::Error;

/// Longer than Android's threshold at its usual settings.
const LONG_PRESS_MILLIS: u32 = 1100;
/// Slow enough to fling little, so that the same swipe ends at the same row.
pub(crate) const SWIPE_MILLIS: u32 = 800;
/// Before Android 7, a command may have only 4,096 bytes.
const MAX_KEYS_AT_ONCE: usize = 150;
/// A number from the range that is reserved for fiction.
const CALLER: &str = "2025550142";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    pub x: i32,
    pub y: i32,
}

/// `input text` can type only what the virtual key map has.
pub(crate) fn can_type(letter: char) -> bool {
    letter == ' ' || letter.is_ascii_graphic()
}

impl Device {
    pub fn tap(&self, Point { x, y }: Point) -> Result<(), Error> {
        self.input(&format!("tap {x} {y}"))
    }

    pub fn long_press(&self, Point { x, y }: Point) -> Result<(), Error> {
        self.input(&format!("swipe {x} {y} {x} {y} {LONG_PRESS_MILLIS}"))
    }

    pub fn swipe(&self, from: Point, to: Point) -> Result<(), Error> {
        self.input(&format!("swipe {} {} {} {} {SWIPE_MILLIS}", from.x, from.y, to.x, to.y))
    }

    /// Keys are named without `KEYCODE_`.
    pub fn press(&self, keys: &[&str]) -> Result<(), Error> {
        keys.chunks(MAX_KEYS_AT_ONCE).try_for_each(|keys| {
            let codes = keys.iter().map(|key| format!(" KEYCODE_{}", key.to_ascii_uppercase()));
            self.input(&format!("keyevent{}", String::from_iter(codes)))
        })
    }

    pub fn type_text(&self, text: &str) -> Result<(), Error> {
        text_arguments(text)
            .iter()
            .try_for_each(|piece| self.input(&format!("text {}", quoted(piece))))
    }

    /// Turns the screen on, and lifts a lock that has no code.
    pub fn wake(&self) -> Result<(), Error> {
        self.press(&["WAKEUP"])?;
        self.shell("wm dismiss-keyguard").map(drop)
    }

    pub fn can_be_called(&self) -> bool {
        self.serial.starts_with("emulator-")
    }

    /// Returns whether the emulator's console agreed.
    pub fn ring(&mut self) -> Result<bool, Error> {
        self.originals.is_ringing = true;
        self.telephone("call")
    }

    pub fn hang_up(&mut self) -> Result<(), Error> {
        if self.originals.is_ringing {
            self.telephone("cancel")?;
            self.originals.is_ringing = false;
        }
        Ok(())
    }

    fn telephone(&self, verb: &str) -> Result<bool, Error> {
        let answer = self.adb.run(&["-s", &self.serial, "emu", "gsm", verb, CALLER], TIMEOUT)?;
        Ok(answer.is_some_and(|answer| answer.succeeded && !answer.text().contains("KO")))
    }

    fn input(&self, arguments: &str) -> Result<(), Error> {
        match error_in(&self.shell(&format!("input {arguments}"))?) {
            Some(error_text) if error_text.contains("INJECT_EVENTS") => {
                Err(Error::InputRefused(error_text))
            }
            _ => Ok(()),
        }
    }
}

/// The arguments for `input text`, which turns `%s` into a space and has no escape for it.
fn text_arguments(text: &str) -> Vec<String> {
    let parted = text.replace("%s", "%\0s");
    let pieces = parted.split('\0').filter(|piece| !piece.is_empty());
    pieces.map(|piece| piece.replace(' ', "%s")).collect()
}

/// The keys that a sign-in step can press, as `KeyEvent` names them after `KEYCODE_`: those of
/// phones, keyboards and remote controls. Android silently ignores a name that it does not know.
const KEY_NAMES: &str = "ALT_LEFT ALT_RIGHT APOSTROPHE APP_SWITCH ASSIST AT BACK BACKSLASH BREAK \
    BUTTON_A BUTTON_B BUTTON_SELECT BUTTON_START BUTTON_X BUTTON_Y CALL CAMERA CAPS_LOCK CLEAR \
    COMMA COPY CTRL_LEFT CTRL_RIGHT CUT DEL DPAD_CENTER DPAD_DOWN DPAD_LEFT DPAD_RIGHT DPAD_UP \
    ENDCALL ENTER EQUALS ESCAPE F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 FORWARD FORWARD_DEL GRAVE \
    HELP HOME INSERT LANGUAGE_SWITCH LEFT_BRACKET MEDIA_FAST_FORWARD MEDIA_NEXT MEDIA_PAUSE \
    MEDIA_PLAY MEDIA_PLAY_PAUSE MEDIA_PREVIOUS MEDIA_REWIND MEDIA_STOP MENU META_LEFT META_RIGHT \
    MINUS MOVE_END MOVE_HOME MUTE NAVIGATE_IN NAVIGATE_NEXT NAVIGATE_OUT NAVIGATE_PREVIOUS \
    NOTIFICATION NUMPAD_0 NUMPAD_1 NUMPAD_2 NUMPAD_3 NUMPAD_4 NUMPAD_5 NUMPAD_6 NUMPAD_7 NUMPAD_8 \
    NUMPAD_9 NUMPAD_ADD NUMPAD_COMMA NUMPAD_DIVIDE NUMPAD_DOT NUMPAD_ENTER NUMPAD_EQUALS \
    NUMPAD_MULTIPLY NUMPAD_SUBTRACT NUM_LOCK PAGE_DOWN PAGE_UP PASTE PERIOD PLUS POUND POWER \
    REFRESH RIGHT_BRACKET SEARCH SEMICOLON SETTINGS SHIFT_LEFT SHIFT_RIGHT SLASH SLEEP SPACE STAR \
    TAB VOLUME_DOWN VOLUME_MUTE VOLUME_UP WAKEUP ZOOM_IN ZOOM_OUT";

/// Android's name for a key, given that or the web's, in any case.
pub(crate) fn android_key(given: &str) -> Result<String, Error> {
    let name = given.to_ascii_uppercase();
    let name = match name.strip_prefix("KEYCODE_").unwrap_or(&name) {
        "ARROWDOWN" => "DPAD_DOWN",
        "ARROWLEFT" => "DPAD_LEFT",
        "ARROWRIGHT" => "DPAD_RIGHT",
        "ARROWUP" => "DPAD_UP",
        "BACKSPACE" => "DEL",
        "DELETE" => "FORWARD_DEL",
        "END" => "MOVE_END",
        "PAGEDOWN" => "PAGE_DOWN",
        "PAGEUP" => "PAGE_UP",
        name => name,
    };
    let is_character = matches!(name.as_bytes(), [only] if only.is_ascii_alphanumeric());
    let is_key = is_character || KEY_NAMES.split(' ').any(|known| known == name);
    if is_key { Ok(name.into()) } else { Err(Error::UnknownKey(given.into())) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percent_sign_before_an_s_ends_a_piece() {
        assert_eq!(text_arguments("a b%s%%s 5% "), ["a%sb%", "s%%", "s%s5%%s"]);
        assert!(text_arguments("").is_empty());
    }
}
