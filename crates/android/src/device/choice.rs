//! Which devices adb knows, and which of them is meant.

use std::time::Duration;

use super::adb::Adb;
use crate::Error;

const PATIENCE: Duration = Duration::from_secs(20);
/// A server that has just started takes a moment to notice the devices.
const TIME_TO_APPEAR: Duration = Duration::from_secs(2);
const READY: &str = "device";

pub(super) fn choose(adb: &Adb, wanted: Option<&str>) -> Result<String, Error> {
    let mut choice = Err(Error::NoDevice);
    adb.until(TIME_TO_APPEAR, || {
        choice = among(&listed(adb)?, wanted);
        Ok(matches!(choice, Ok(_) | Err(Error::SeveralDevices(_))).then_some(()))
    })?;
    choice
}

pub(super) fn is_ready(adb: &Adb, serial: &str) -> Result<bool, Error> {
    Ok(among(&listed(adb)?, Some(serial)).is_ok())
}

/// Starts the server, if none runs.
fn listed(adb: &Adb) -> Result<String, Error> {
    match adb.run(&["devices"], PATIENCE)? {
        Some(answer) if answer.succeeded => Ok(String::from_utf8_lossy(&answer.output).into()),
        Some(answer) => Err(Error::Server(answer.said())),
        None => Err(Error::Server("it does not answer".into())),
    }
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
