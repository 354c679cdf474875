//! What can keep statewalk from driving an app, and what to do about each.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "adb was not found. Install Android's platform-tools (on Debian, `apt install adb`), and put adb on the PATH or set ANDROID_HOME"
    )]
    NoAdb,
    #[error("cannot run adb: {0}")]
    Adb(#[from] io::Error),
    #[error("adb's server does not work: {0}. Try `adb kill-server`")]
    Server(String),
    #[error(
        "no device is connected. Start an emulator, or plug in a phone with USB debugging on, and check `adb devices`"
    )]
    NoDevice,
    #[error("several devices are connected: {0}. Choose one with --device")]
    SeveralDevices(String),
    #[error("the device {0} is not connected. Check `adb devices`")]
    UnknownDevice(String),
    #[error("the device {0} is unauthorised. Unlock it, and allow USB debugging when it asks")]
    Unauthorised(String),
    #[error("the device {serial} is {state}. Connect it again, or wait until it has started")]
    NotReady { serial: String, state: String },
    #[error("the device {0} has gone away. Connect it again, and go on with `statewalk resume`")]
    DeviceLost(String),
    #[error("the device did not answer `{0}`. Restart it, or connect it again")]
    Unanswered(String),
    #[error("the device runs an Android older than 5.0, or does not say which: {0:?}")]
    TooOld(String),
    #[error("{0:?} is neither a package, such as com.example.app, nor an APK that exists")]
    BadSubject(String),
    #[error("cannot use {}: {reason}", path.display())]
    BadApk { path: PathBuf, reason: String },
    #[error("{0} is empty. Give it a value, or leave it out")]
    EmptyOption(&'static str),
    #[error("{0} has a character that adb cannot type. Use printable ASCII")]
    Untypable(String),
    #[error("the config presses {0:?}, which is no key. Use a name such as Enter, Tab or Back")]
    UnknownKey(String),
    #[error("Maestro cannot press {0:?}. Sign in with another key, such as Enter, or with a click")]
    KeyBeyondMaestro(String),
    #[error(
        "--against starts each build from no data, and {0} is on the device already. Give --clear-data, which erases its data"
    )]
    HasData(String),
    #[error("the device refused to install the app: {0}")]
    Install(String),
    #[error("{package} is not installed on {serial}. Install it, or give its APK")]
    NotInstalled { package: String, serial: String },
    #[error("{0} has no activity for the launcher, so it cannot be opened")]
    NoLauncher(String),
    #[error("the app cannot be started: {0}")]
    Launch(String),
    #[error(
        "the app was started, but {0} stays in front. Unlock the device, and open the app once by hand"
    )]
    NotInFront(String),
    #[error(
        "the device refused to clear the app's data (`pm clear`): {0}. Allow it in the developer options, or give the package without --clear-data"
    )]
    Clear(String),
    #[error(
        "the device refuses injected input: {0}. Allow it in the developer options, such as under \"USB debugging (Security settings)\""
    )]
    InputRefused(String),
    #[error(
        "the app's first screen cannot be read: {0}. uiautomator needs a screen that comes to rest, and no other automation running"
    )]
    Unreadable(String),
    #[error("the device's log cannot be read, so no crash would be seen: {0}")]
    Log(String),
    #[error("signing in failed at {0}")]
    SignIn(String),
    #[error("the run ended before the app had opened. Give it more --time")]
    Halted,
}

impl Error {
    pub fn is_bad_input(&self) -> bool {
        matches!(
            self,
            Self::SeveralDevices(_)
                | Self::BadSubject(_)
                | Self::HasData(_)
                | Self::BadApk { .. }
                | Self::EmptyOption(_)
                | Self::Untypable(_)
                | Self::UnknownKey(_)
                | Self::KeyBeyondMaestro(_)
        )
    }
}
