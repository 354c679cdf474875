//! An adb server of the test's own, the simulated devices that are connected to it, and statewalk's folder.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use super::journal::Journal;
use crate::support::{Ran, Running, Scratch, wait_until};

const DEVICE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/device");

/// A program that ends when its standard input closes, so that not even a killed test leaves it behind.
struct Tethered(Child);

impl Tethered {
    fn start(command: &mut Command) -> Self {
        Self(command.stdin(Stdio::piped()).spawn().unwrap())
    }
}

impl Drop for Tethered {
    fn drop(&mut self) {
        // Waiting closes its standard input first.
        _ = self.0.wait();
    }
}

pub struct Rig {
    devices: Vec<Tethered>,
    _server: Tethered,
    variables: Vec<(&'static str, String)>,
    /// Of the device that was connected last.
    pub serial: String,
    pub scratch: Scratch,
}

impl Rig {
    pub fn without_devices() -> Self {
        let scratch = Scratch::new();
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let variables = vec![
            ("ANDROID_ADB_SERVER_PORT", port.to_string()),
            // This one would win, if the user had set it.
            ("ADB_SERVER_SOCKET", format!("tcp:{port}")),
            ("HOME", scratch.path("").display().to_string()),
            // The server must find no device but those that the test connects.
            ("ADB_MDNS", "0".into()),
            ("ADB_USB", "0".into()),
            ("ADB_EMU", "0".into()),
        ];
        let mut server = Tethered::start(
            Command::new("sh")
                .args(["-c", "adb server nodaemon & read -r _; kill $!; wait"])
                .envs(variables.iter().cloned())
                .stderr(Stdio::null()),
        );
        assert!(Command::new("adb").arg("version").output().is_ok(), "these tests need adb");
        wait_until("adb listens", || {
            assert!(server.0.try_wait().unwrap().is_none());
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        });
        Self { devices: Vec::new(), _server: server, variables, serial: String::new(), scratch }
    }

    /// With one phone. The options are those of tests/device/README.md, between spaces.
    pub fn phone(options: &str) -> Self {
        let mut rig = Self::without_devices();
        rig.connect_phone(options.split_whitespace());
        rig
    }

    pub fn emulator(options: &str) -> Self {
        Self::emulator_in_state(options, "device")
    }

    /// `adb connect` waits ten seconds for a phone that does not come online, but not for an emulator.
    pub fn emulator_in_state(options: &str, state: &str) -> Self {
        let mut rig = Self::without_devices();
        let ports = rig.start_device(options.split_whitespace());
        rig.serial = format!("emulator-{}", ports["console"]);
        rig.connect(&format!("emu:{},{}", ports["console"], ports["adb"]), state);
        rig
    }

    pub fn connect_phone<'a>(&mut self, options: impl IntoIterator<Item = &'a str>) {
        self.serial = format!("127.0.0.1:{}", self.start_device(options)["adb"]);
        self.connect(&self.serial, "device");
    }

    fn start_device<'a>(&mut self, options: impl IntoIterator<Item = &'a str>) -> Value {
        let mut device = Tethered::start(
            Command::new("node")
                .arg(format!("{DEVICE}/main.mjs"))
                .args(options)
                .arg("--journal")
                .arg(self.scratch.path(&format!("journal-{}", self.devices.len() + 1)))
                .stdout(Stdio::piped()),
        );
        let mut ports = String::new();
        BufReader::new(device.0.stdout.take().unwrap()).read_line(&mut ports).unwrap();
        self.devices.push(device);
        serde_json::from_str(&ports).expect("the device did not start")
    }

    fn connect(&self, address: &str, state: &str) {
        self.adb(&["connect", address]);
        let line = format!("{}\t{state}", self.serial);
        wait_until(&line, || self.adb(&["devices"]).contains(&line));
    }

    /// What it printed, errors last.
    pub fn adb(&self, arguments: &[&str]) -> String {
        let mut adb = Command::new("adb");
        adb.args(arguments).envs(self.variables.iter().cloned()).env_remove("ANDROID_SERIAL");
        let output = adb.current_dir(self.scratch.path("")).output().unwrap();
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
    }

    pub fn build_apk(&self, app: &str, file: &str, split: Option<&str>) {
        self.scratch.write(file, "");
        let mut node = Command::new("node");
        node.arg(format!("{DEVICE}/build-apk.mjs")).arg(app).arg(self.scratch.path(file));
        assert!(node.args(split).status().unwrap().success());
    }

    /// Of the device that was connected last.
    pub fn journal(&self) -> Journal {
        Journal::read(&self.scratch.read(&format!("journal-{}", self.devices.len())))
    }

    pub fn start_with(&self, variables: &[(&str, &str)], arguments: &[&str]) -> Running<'_> {
        let own = self.variables.iter().map(|(name, value)| (*name, value.as_str()));
        let variables: Vec<_> = own.chain(variables.iter().copied()).collect();
        self.scratch.start_with(&variables, arguments)
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.start_with(&[], arguments).finish()
    }

    /// `statewalk android` with a fixed seed.
    pub fn android(&self, subject: &str, flags: &[&str]) -> Ran {
        self.run(&[&["android", subject, "--seed", "1"], flags].concat())
    }

    /// Explores until nothing is left.
    #[track_caller]
    pub fn explore(&self, subject: &str, flags: &[&str]) -> Ran {
        let ran = self.android(subject, flags);
        assert_eq!(ran.summary["stop_reason"], "exhausted", "{}{}", ran.stderr, ran.stdout);
        ran
    }
}
