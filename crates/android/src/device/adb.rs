//! Finds and runs the adb program, each time with a deadline, and chooses among its devices.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Seek};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use statewalk_core::Budget;

use crate::Error;

/// Where Android Studio puts the SDK in the home folder, on Linux and on macOS.
const STUDIOS: [&str; 2] = ["Android/Sdk", "Library/Android/sdk"];
const POLL: Duration = Duration::from_millis(2);
pub(super) const BETWEEN_TRIES: Duration = Duration::from_millis(50);
pub(super) const TIMEOUT: Duration = Duration::from_secs(20);
/// A server that has just started takes a moment to notice the devices.
const TIME_TO_APPEAR: Duration = Duration::from_secs(2);
const READY: &str = "device";

pub(super) struct Adb {
    pub program: PathBuf,
    /// `None` while tidying up, which must go on after the run has ended.
    pub budget: Option<Budget>,
}

pub(super) struct Output {
    pub succeeded: bool,
    pub output: Vec<u8>,
    pub stderr: String,
}

impl Output {
    /// Standard output and standard error, on one line.
    pub fn text(&self) -> String {
        let all = format!("{} {}", String::from_utf8_lossy(&self.output), self.stderr);
        all.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

impl Adb {
    pub fn find(budget: Budget) -> Result<Self, Error> {
        let named = ["ANDROID_HOME", "ANDROID_SDK_ROOT"].into_iter().filter_map(env::var_os);
        let named = named.filter(|sdk| !sdk.is_empty()).map(PathBuf::from);
        let studios =
            env::home_dir().into_iter().flat_map(|home| STUDIOS.map(|sdk| home.join(sdk)));
        let mut in_sdks = named.chain(studios).map(|sdk| sdk.join("platform-tools/adb"));
        let program = which::which("adb").ok().or_else(|| in_sdks.find(|adb| adb.is_file()));
        Ok(Self { program: program.ok_or(Error::NoAdb)?, budget: Some(budget) })
    }

    /// `None` if it has not ended in time.
    pub fn run(
        &self,
        arguments: &[impl AsRef<OsStr>],
        timeout: Duration,
    ) -> Result<Option<Output>, Error> {
        // Not pipes, which the server that adb may start would keep open.
        let (output, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut child = Command::new(&self.program)
            .args(arguments)
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(stderr.try_clone()?)
            // Its own group keeps Ctrl-C from it.
            .process_group(0)
            .spawn()?;
        let ended = self.poll(timeout, POLL, || Ok(child.try_wait()?));
        _ = (child.kill(), child.wait());
        let Some(status) = ended? else { return Ok(None) };
        let stderr = String::from_utf8_lossy(&contents(stderr)?).into_owned();
        Ok(Some(Output { succeeded: status.success(), output: contents(output)?, stderr }))
    }

    /// The serial of the `wanted` device, or else of the only one.
    pub fn choose_device(&self, wanted: Option<&str>) -> Result<String, Error> {
        let mut choice = Err(Error::NoDevice);
        self.poll(TIME_TO_APPEAR, BETWEEN_TRIES, || {
            choice = among(&self.list_devices()?, wanted);
            Ok(matches!(choice, Ok(_) | Err(Error::SeveralDevices(_))).then_some(()))
        })?;
        choice
    }

    pub fn is_ready(&self, serial: &str) -> Result<bool, Error> {
        Ok(among(&self.list_devices()?, Some(serial)).is_ok())
    }

    /// Starts adb's server, if none runs.
    fn list_devices(&self) -> Result<String, Error> {
        match self.run(&["devices"], TIMEOUT)? {
            Some(answer) if answer.succeeded => Ok(String::from_utf8_lossy(&answer.output).into()),
            Some(answer) => Err(Error::Server(answer.text())),
            None => Err(Error::Server("it does not answer".into())),
        }
    }

    /// Calls `ask` until it gives `Some`. Returns `None` after the timeout.
    pub fn poll<T>(
        &self,
        timeout: Duration,
        pause: Duration,
        mut ask: impl FnMut() -> Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        let started = Instant::now();
        loop {
            if self.budget.as_ref().and_then(Budget::halt).is_some() {
                return Err(Error::Halted);
            }
            match ask()? {
                None if started.elapsed() < timeout => thread::sleep(pause),
                answer => return Ok(answer),
            }
        }
    }
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The program and its version. No device is asked for, since that would start adb's server.
pub fn probe_adb(budget: &Budget) -> Result<(PathBuf, String), Error> {
    let adb = Adb::find(budget.clone())?;
    let error_text = match adb.run(&["version"], TIMEOUT) {
        Ok(Some(answer)) if answer.succeeded => {
            let printed = String::from_utf8_lossy(&answer.output);
            // The first line has the protocol's version, and the second that of platform-tools.
            let release = printed.lines().find_map(|line| line.strip_prefix("Version "));
            let version = release.map(|number| format!("platform-tools {}", number.trim()));
            return Ok((adb.program, version.unwrap_or_else(|| answer.text())));
        }
        Ok(Some(answer)) => answer.text(),
        Ok(None) => "it does not answer".into(),
        Err(Error::Adb(error)) => error.to_string(),
        Err(other) => return Err(other),
    };
    Err(Error::Adb(io::Error::other(format!(
        "{} failed ({error_text:.200}). Install Android's platform-tools again",
        adb.program.display()
    ))))
}

fn among(listing: &str, wanted: Option<&str>) -> Result<String, Error> {
    let all = listing.lines().filter_map(|line| line.trim_end().split_once('\t'));
    let mut devices =
        Vec::from_iter(all.filter(|(serial, _)| wanted.is_none_or(|it| it == *serial)));
    // An emulator that was closed may stay listed.
    if devices.iter().any(|(_, state)| *state == READY) {
        devices.retain(|(_, state)| *state != "offline");
    }
    match devices[..] {
        [] => Err(wanted.map_or(Error::NoDevice, |serial| Error::UnknownDevice(serial.into()))),
        [(serial, READY)] => Ok(serial.into()),
        [(serial, "unauthorized")] => Err(Error::Unauthorised(serial.into())),
        [(serial, state)] => {
            Err(Error::NotReady { serial: serial.into(), state: format!("not ready ({state})") })
        }
        _ => Err(Error::SeveralDevices(
            Vec::from_iter(devices.iter().map(|(serial, _)| *serial)).join(", "),
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_only_device_that_is_not_offline_is_meant() {
        let listing = "List of devices attached\r\nemulator-5554\toffline\r\nR58M\tdevice\r\n\r\n";
        assert_eq!(among(listing, None).unwrap(), "R58M");
        assert!(among(listing, Some("emulator-5554")).unwrap_err().to_string().contains("offline"));
        assert!(matches!(among(listing, Some("R58")), Err(Error::UnknownDevice(_))));
    }
}
