//! Carries out an action on the device.

use std::time::Duration;

use statewalk_heuristics::secrets::MARK;

use super::AndroidApp;
use super::observer::Foreground;
use crate::Error;
use crate::actions::{Action, controls_in, swipe_points, touch_point};
use crate::device::Task;
use crate::parse::{Dump, Node};

const TIME_TO_CHANGE_APPS: Duration = Duration::from_secs(3);
/// A password field need not show how much it holds, and a secret is replaced by a short mark.
const MAX_HIDDEN_TEXT: usize = 64;
/// A longer text may be on several lines, and End goes only to the end of one.
const SHORT_LINE: usize = 30;
const MAX_DELETIONS: usize = 400;

/// `Err` holds the reason why the action could not be performed.
type Performed = Result<Foreground, String>;

impl AndroidApp {
    /// `dump` is of the screen on which it was offered.
    pub(super) fn perform(&mut self, dump: &Dump, action: &Action) -> Result<Performed, Error> {
        // A dump never shows the keyboard, and the app may have opened it since the last check.
        if !self.device.close_keyboard()? {
            return Ok(Err("the keyboard would not close".into()));
        }
        match action {
            Action::Tap(node) => self.device.tap(touch_point(dump, *node))?,
            Action::LongPress(node) => self.device.long_press(touch_point(dump, *node))?,
            Action::Scroll(node, direction) => {
                let (from, to) = swipe_points(dump, *node, *direction);
                self.device.swipe(from, to)?;
            }
            Action::Type { field, text, enter } => self.write(dump, *field, text, *enter)?,
            Action::Fill(texts) => return self.fill(dump, texts).map(Ok),
            Action::Back => self.device.press(&["BACK"])?,
            Action::Menu => self.device.press(&["MENU"])?,
            Action::Rotate => self.rotate_and_back(dump.rotation)?,
            Action::Home => return self.go_home_and_return().map(Ok),
            Action::Call => return self.receive_a_call(),
            Action::Open(link) => {
                if let Some(why) = self.device.open_link(&self.settings.package, link)? {
                    return Ok(Err(why));
                }
            }
        }
        self.observe_when_loaded().map(Ok)
    }

    /// Replaces what the field holds.
    pub(super) fn write(
        &self,
        dump: &Dump,
        field: usize,
        text: &str,
        enter: bool,
    ) -> Result<(), Error> {
        let node = &dump.nodes[field];
        self.device.tap(touch_point(dump, field))?;
        let length = length_held_by(node);
        if length > 0 {
            self.device.press(&[&["MOVE_END"], &vec!["DEL"; length][..]].concat())?;
        }
        if node.text.len() > SHORT_LINE || node.text.contains('\n') {
            self.device.press(&vec!["FORWARD_DEL"; length])?;
        }
        self.device.type_text(text)?;
        if enter {
            // The app may be closing the keyboard itself, and would then get our Back.
            return self.device.press(&["ENTER"]);
        }
        self.device.close_keyboard().map(drop)
    }

    /// Comes back from another app as a user would, since that is when its result is handled.
    pub(super) fn come_back(&mut self) -> Result<(), Error> {
        self.device.press(&["BACK"])?;
        self.wait_for_focus(true)?;
        // The focus returns before the app has handled the result, and only a dump waits for that.
        _ = self.device.dump()?;
        self.observer.finds_crash(&self.device).map(drop)
    }

    fn fill(&mut self, first: &Dump, texts: &[(String, String)]) -> Result<Foreground, Error> {
        let mut foreground = None;
        for (key, text) in texts {
            let dump = match &foreground {
                None => first,
                Some(Foreground::App { dump, .. }) => dump,
                Some(_) => break,
            };
            if let Some(field) = controls_in(dump).iter().find(|control| control.key == *key) {
                self.write(dump, field.node, text, false)?;
                foreground = Some(self.observer.observe(&mut self.device)?);
            }
        }
        foreground.map_or_else(|| self.observer.observe(&mut self.device), Ok)
    }

    /// Rotates back at once, so that the activity is recreated, and the map gets no second state for
    /// each screen in landscape.
    fn rotate_and_back(&mut self, rotation: u8) -> Result<(), Error> {
        self.device.rotate_to(rotation.wrapping_add(1))?;
        // Nothing else waits until the app is at rest.
        _ = self.device.dump()?;
        self.device.rotate_to(rotation)?;
        self.device.release_rotation()
    }

    fn go_home_and_return(&mut self) -> Result<Foreground, Error> {
        self.device.press(&["HOME"])?;
        self.wait_for_focus(false)?;
        self.device.start(&self.launcher, Task::AsItWas)?;
        self.observe_when_in_front()
    }

    fn receive_a_call(&mut self) -> Result<Performed, Error> {
        let has_rung = self.device.ring()?;
        if has_rung {
            _ = self.device.dump()?;
        }
        self.device.hang_up()?;
        if !has_rung {
            return Ok(Err("the emulator's console refused the call".into()));
        }
        self.observe_when_in_front().map(Ok)
    }

    fn wait_for_focus(&self, is_the_apps: bool) -> Result<(), Error> {
        let has_moved = || {
            let holder = self.device.focus()?.activity.map(|activity| activity.package);
            Ok(holder.filter(|holder| (*holder == self.settings.package) == is_the_apps))
        };
        self.device.until(TIME_TO_CHANGE_APPS, has_moved).map(drop)
    }
}

/// At least as many characters as the field holds, within reason.
pub(crate) fn length_held_by(field: &Node) -> usize {
    let hides_some = field.is_password || field.text.contains(MARK);
    let hidden = if hides_some { MAX_HIDDEN_TEXT } else { 0 };
    (field.text.chars().count() + hidden).min(MAX_DELETIONS)
}
