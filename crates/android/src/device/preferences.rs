//! Changes the device's settings, and puts them back.

use super::{Device, error_in, quoted};
use crate::Error;

/// Each is a namespace and a key.
const FOLLOWS_THE_SENSOR: &str = "system accelerometer_rotation";
const ROTATION: &str = "system user_rotation";
const ANIMATIONS: [&str; 3] = [
    "global window_animation_scale",
    "global transition_animation_scale",
    "global animator_duration_scale",
];
const HANDWRITING: &str = "secure stylus_handwriting_enabled";
/// The first API level on which handwriting is on by default.
const HANDWRITING_FROM_API: u32 = 34;

#[derive(Default)]
pub(super) struct Originals {
    /// Each changed setting with the command that restores it, in the order of the changes.
    settings: Vec<(&'static str, String)>,
    /// The command that restores the rotation as it was at first. A dump may change that by itself.
    rotation: Option<String>,
    /// Whether the user has been told that a change was refused.
    has_refused: bool,
    pub is_ringing: bool,
}

impl Device {
    /// Holds the screen at this many quarter turns.
    pub fn rotate_to(&mut self, rotation: u8) -> Result<(), Error> {
        self.change(FOLLOWS_THE_SENSOR, 0)?;
        self.change(ROTATION, rotation % 4)
    }

    pub fn release_rotation(&mut self) -> Result<(), Error> {
        self.put_back(|setting| [FOLLOWS_THE_SENSOR, ROTATION].contains(&setting))
    }

    pub fn stop_animations(&mut self) -> Result<(), Error> {
        ANIMATIONS.into_iter().try_for_each(|setting| self.change(setting, 0))
    }

    /// Otherwise the keyboard may show its stylus tutorial, which takes the typed text and appears
    /// in no dump.
    pub fn stop_handwriting(&mut self) -> Result<(), Error> {
        if self.api < HANDWRITING_FROM_API { Ok(()) } else { self.change(HANDWRITING, 0) }
    }

    pub(super) fn note_rotation(&mut self) -> Result<(), Error> {
        self.originals.rotation = Some(self.command_to_restore(ROTATION)?);
        Ok(())
    }

    pub(super) fn restore_settings(&mut self) {
        _ = self.hang_up();
        if self.put_back(|_| true).is_err() {
            let commands = self.originals.settings.iter().map(|(_, command)| command.as_str());
            tracing::warn!(
                "Some of the device's settings could not be put back. To do so: adb -s {} shell \"{}\"",
                self.serial,
                Vec::from_iter(commands.rev()).join("; ")
            );
        } else if let Some(command) = &self.originals.rotation
            && self.command_to_restore(ROTATION).is_ok_and(|now| now != *command)
        {
            _ = self.shell(command);
        }
    }

    fn change(&mut self, setting: &'static str, value: u8) -> Result<(), Error> {
        if self.originals.settings.iter().all(|(changed, _)| *changed != setting) {
            let command = self.command_to_restore(setting)?;
            self.originals.settings.push((setting, command));
        }
        if let Some(why) = error_in(&self.shell(&format!("settings put {setting} {value}"))?)
            && !std::mem::replace(&mut self.originals.has_refused, true)
        {
            tracing::warn!(
                "The device refuses to change settings, so it may not rotate, or turn off animations and handwriting: {why}"
            );
        }
        Ok(())
    }

    fn command_to_restore(&self, setting: &str) -> Result<String, Error> {
        // Some devices print a linker's warning first.
        Ok(match self.shell(&format!("settings get {setting}"))?.lines().last() {
            // Android keeps the last scale of animations when the setting goes.
            None | Some("null") if ANIMATIONS.contains(&setting) => {
                format!("settings put {setting} 1; settings delete {setting}")
            }
            None | Some("null") => format!("settings delete {setting}"),
            Some(value) => format!("settings put {setting} {}", quoted(value)),
        })
    }

    fn put_back(&mut self, is_due: impl Fn(&str) -> bool) -> Result<(), Error> {
        while let Some(last) = self.originals.settings.iter().rposition(|(name, _)| is_due(name)) {
            self.shell(&self.originals.settings[last].1)?;
            self.originals.settings.remove(last);
        }
        Ok(())
    }
}
