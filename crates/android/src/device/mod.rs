//! One device, and its shell. Each of the device's own programs sits behind one module.

mod adb;
mod input;
mod log;
mod packages;
mod preferences;
mod screen;

use std::time::Duration;

pub use adb::probe_adb;
use adb::{Adb, BETWEEN_TRIES, TIMEOUT};
pub(crate) use input::{Point, SWIPE_MILLIS, android_key, can_type};
pub(crate) use log::Log;
pub(crate) use packages::Task;
use preferences::Originals;
use statewalk_core::Budget;

use crate::Error;

/// A loose cable or a restart of adb's server takes a device away for a moment.
const TIME_TO_COME_BACK: Duration = Duration::from_secs(5);
/// Each script prints this last, since adb reports a dropped connection like a finished script.
const END: &str = "statewalk-end";
/// The first API level with `exec-out`.
const OLDEST_API: u32 = 21;

pub(crate) struct Device {
    adb: Adb,
    pub serial: String,
    api: u32,
    /// The option that `pm` needs if the current user is not the owner.
    for_user: String,
    originals: Originals,
}

impl Device {
    /// Without a serial, exactly one device must be attached.
    pub fn connect(serial: Option<&str>, budget: Budget) -> Result<Self, Error> {
        let adb = Adb::find(budget)?;
        let serial = adb.choose_device(serial)?;
        let (api, for_user, originals) = Default::default();
        let mut device = Self { adb, serial, api, for_user, originals };
        let api = device.shell("getprop ro.build.version.sdk")?;
        device.api = api.parse().ok().filter(|api| *api >= OLDEST_API).ok_or(Error::TooOld(api))?;
        if let Ok(user @ 1..) = device.shell("am get-current-user")?.parse::<u32>() {
            device.for_user = format!(" --user {user}");
        }
        device.note_rotation()?;
        Ok(device)
    }

    /// Polls `ask` until it gives `Some`. Returns `None` after the timeout.
    pub fn until<T>(
        &self,
        timeout: Duration,
        ask: impl FnMut() -> Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        self.adb.poll(timeout, BETWEEN_TRIES, ask)
    }

    /// What the script prints, errors included. Exit codes are not to be trusted on Android.
    fn shell(&self, script: &str) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.shell_bytes(script, TIMEOUT)?).trim().into())
    }

    fn shell_bytes(&self, script: &str, timeout: Duration) -> Result<Vec<u8>, Error> {
        let whole = format!("{script}; echo {END}");
        let answer = self.adb.run(&["-s", &self.serial, "exec-out", &whole], timeout)?;
        let printed = answer.as_ref().map(|answer| answer.output.trim_ascii_end());
        if let Some(printed) = printed.and_then(|printed| printed.strip_suffix(END.as_bytes())) {
            return Ok(printed.into());
        }
        let is_back = || Ok(self.adb.is_ready(&self.serial)?.then_some(()));
        self.until(TIME_TO_COME_BACK, is_back)?.ok_or(Error::DeviceLost(self.serial.clone()))?;
        // Only the first two words are reported, since the rest may be a password being typed.
        Err(Error::Unanswered(Vec::from_iter(script.split(' ').take(2)).join(" ")))
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.adb.budget = None;
        self.restore_settings();
    }
}

/// As one word for the device's shell, whatever it holds.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// The line in which one of Android's programs says that it has failed.
fn error_in(printed: &str) -> Option<String> {
    let is_error = |line: &&str| {
        let first_word = line.split(' ').next().unwrap_or_default();
        first_word == "Error:" || first_word.ends_with("Exception:") || line.starts_with("Security")
    };
    printed.lines().map(str::trim).rfind(is_error).map(str::to_owned)
}
