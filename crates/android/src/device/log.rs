//! Follows logcat without clearing it, since the log is the user's.

use rustc_hash::FxHashSet;

use super::{Device, quoted};
use crate::Error;

const NOW: &str = "date '+%m-%d %H:%M:%S.000'";
const LOGCAT: &str = "logcat -d -v threadtime -b main -b system -b crash";
const FILTERS: &str =
    "AndroidRuntime:E ActivityManager:I DEBUG:I libc:F flutter:I ReactNativeJS:E '*:S'";
const FAILED: &str = "statewalk-no-log";

pub(crate) struct Log {
    /// By the device's clock, the second in which the last reading began.
    since: String,
    /// The lines of the last read. logcat filters by whole seconds, so the next repeats some.
    last_read: FxHashSet<String>,
}

impl Log {
    /// Skips what has been logged so far.
    pub fn from_now(device: &Device) -> Result<Self, Error> {
        let mut log = Self { since: device.shell(NOW)?, last_read: FxHashSet::default() };
        log.new_lines(device)?;
        Ok(log)
    }

    /// The lines on processes, errors and ANRs since the last call.
    pub fn new_lines(&mut self, device: &Device) -> Result<String, Error> {
        let since = quoted(&self.since);
        let printed =
            device.shell(&format!("{NOW}; {LOGCAT} -T {since} {FILTERS} || echo {FAILED}"))?;
        let (now, lines) = printed.split_once('\n').unwrap_or((&printed, ""));
        if let Some(why) = lines.strip_suffix(FAILED) {
            return Err(Error::Log(why.lines().next().unwrap_or("logcat failed").into()));
        }
        let lines = lines.lines().filter(|line| !line.starts_with("--------- "));
        let new_lines = lines.clone().filter(|line| !self.last_read.contains(*line));
        let new_lines = new_lines.flat_map(|line| [line, "\n"]).collect();
        (self.since, self.last_read) = (now.trim().into(), lines.map(str::to_owned).collect());
        Ok(new_lines)
    }
}
