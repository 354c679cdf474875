//! What the device shows: its widgets, what has the focus, the keyboard, and its pixels.

use std::time::Duration;

use super::{Device, TIMEOUT};
use crate::Error;
use crate::parse::{Dump, Focus};

/// The first API level on which the focus is among the displays, and no longer among the windows.
const FOCUS_MOVED_AT_API: u32 = 29;
const TIME_TO_CLOSE_THE_KEYBOARD: Duration = Duration::from_secs(3);

impl Device {
    /// Waits for a second of quiet. The inner error says why this try gave nothing.
    pub fn dump(&self) -> Result<Result<Dump, String>, Error> {
        // A failed dump reports success too, so each gets a new file name: an old file is then never
        // taken for its result.
        let file = format!("/data/local/tmp/statewalk-{:016x}.xml", fastrand::u64(..));
        let script = format!("uiautomator dump {file}; cat {file}; rm -f {file}");
        match self.shell_bytes(&script, TIMEOUT) {
            Ok(printed) => {
                Ok(Dump::parse(&printed)
                    .map_err(|why| why.to_string().trim_end_matches('.').into()))
            }
            Err(Error::Unanswered(_)) => Ok(Err("uiautomator did not answer".into())),
            Err(error) => Err(error),
        }
    }

    pub fn focus(&self) -> Result<Focus, Error> {
        let part = if self.api < FOCUS_MOVED_AT_API { "windows" } else { "displays" };
        let mut lines = self.shell(&format!(
            "dumpsys window {part} | grep -E 'mCurrentFocus|mFocusedApp|Display: mDisplayId'"
        ))?;
        if Focus::parse(&lines).activity.is_none() {
            lines.push('\n');
            lines += &self.shell(
                "dumpsys activity activities | grep -E 'mFocusedActivity|ResumedActivity|Display #'",
            )?;
        }
        Ok(Focus::parse(&lines))
    }

    pub fn shows_keyboard(&self) -> Result<bool, Error> {
        let lines = self.shell("dumpsys input_method | grep -E 'mInputShown|mIsInputViewShown'")?;
        // With a hardware keyboard none is drawn, and Back would go to the app.
        Ok(lines.contains("mInputShown=true") && !lines.contains("mIsInputViewShown=false"))
    }

    /// Returns whether the keyboard is closed afterwards.
    pub fn close_keyboard(&self) -> Result<bool, Error> {
        if !self.shows_keyboard()? {
            return Ok(true);
        }
        self.press(&["BACK"])?;
        let has_closed = || Ok((!self.shows_keyboard()?).then_some(()));
        Ok(self.until(TIME_TO_CLOSE_THE_KEYBOARD, has_closed)?.is_some())
    }

    /// A PNG.
    pub fn screenshot(&self) -> Result<Vec<u8>, Error> {
        self.shell_bytes("screencap -p", TIMEOUT)
    }
}
