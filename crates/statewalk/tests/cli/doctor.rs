//! `statewalk doctor`, on machines that have only some programs. macOS has browsers outside the PATH.

use std::fs;
use std::net::TcpListener;

use crate::support::{Ran, Scratch};

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/web");
const REAL_ADB: (&str, &str) = ("adb", r#"exec adb "$@""#);
const BROKEN: &str = "echo 'libmissing.so: cannot open' >&2; exit 127";

/// Only these scripts are on its PATH.
struct Machine(Scratch);

impl Machine {
    fn with(programs: &[(&str, &str)]) -> Self {
        let scratch = Scratch::new();
        programs.iter().for_each(|(name, script)| scratch.install(name, script));
        Self(scratch)
    }

    fn program(&self, name: &str) -> String {
        self.0.path("bin").join(name).display().to_string()
    }

    fn doctor(&self, arguments: &[&str]) -> Ran {
        self.doctor_with(&[], arguments)
    }

    fn doctor_with(&self, variables: &[(&str, &str)], arguments: &[&str]) -> Ran {
        let (path, home) = (self.program(""), self.0.path("").display().to_string());
        let homes = ["HOME", "ANDROID_HOME", "ANDROID_SDK_ROOT"].map(|name| (name, home.as_str()));
        let variables =
            [&[("PATH", path.as_str()), ("JAVA_HOME", "")], &homes[..], variables].concat();
        self.0.start_with(&variables, &[&["doctor"], arguments].concat()).finish()
    }
}

#[track_caller]
fn says(ran: Ran, code: i32, phrases: &[&str]) -> String {
    let said = ran.exits(code).stdout;
    phrases.iter().for_each(|phrase| assert!(said.contains(phrase), "it did not say {phrase:?}"));
    said
}

fn real_chromium() -> String {
    format!("exec '{TESTS}/windowless.sh' \"$@\"")
}

#[test]
fn with_nothing_installed_it_says_what_to_install_and_exits_3() {
    let phrases =
        ["No browser was found", "apt install chromium", "platform-tools", "JDK 17", "any target"];
    says(Machine::with(&[]).doctor(&[]), 3, &phrases);
}

#[test]
fn only_the_targets_in_use_decide_the_exit_code() {
    let machine = Machine::with(&[REAL_ADB]);
    says(machine.doctor(&[]), 0, &["web: not ready", "java: not ready", "Ready: android."]);
    says(machine.doctor(&["android", "java"]), 3, &["and not ready: java."]);
    machine.0.write("dist/index.html", "");
    says(machine.doctor(&[]), 3, &["android: ready", "and not ready: web."]);
    assert!(!says(machine.doctor(&["android"]), 0, &[]).contains("web:"));
    machine.0.write("statewalk.toml", "android = 'com.example.shop'");
    says(machine.doctor(&[]), 0, &["Ready: android."]);
    machine.doctor(&["ios"]).fails_saying(2, &["web, android, java"]);
}

#[test]
fn the_first_browser_that_starts_is_the_one_that_runs_use() {
    let machine = Machine::with(&[("chromium", BROKEN), ("google-chrome", &real_chromium())]);
    let failed = format!("{} did not start", machine.program("chromium"));
    let used = format!("Runs use {} (Chromium ", machine.program("google-chrome"));
    says(machine.doctor(&["web"]), 0, &[&failed, "libmissing.so", &used]);
    assert_eq!(fs::read_dir(machine.0.path("tmp")).unwrap().count(), 0);
}

#[test]
fn firefox_alone_is_ready_once_it_is_chosen() {
    let machine = Machine::with(&[("firefox", r#"exec firefox-esr "$@""#)]);
    says(machine.doctor(&["web"]), 3, &["With --browser firefox, "]);
    machine.0.write("statewalk.toml", "browser = 'firefox'");
    says(machine.doctor(&["web"]), 0, &[&format!("Runs use {}", machine.program("firefox"))]);
}

#[test]
fn the_configs_own_browser_is_tried_in_place_of_the_installed_ones() {
    let machine = Machine::with(&[("chromium", &real_chromium()), ("own-chrome", BROKEN)]);
    machine.0.write("statewalk.toml", "browser = 'bin/own-chrome'");
    says(machine.doctor(&["web"]), 3, &["own-chrome", "libmissing.so"]);
    says(machine.doctor(&["web", "--browser", "bin/chromium"]), 0, &["Runs use"]);
    says(machine.doctor(&["web", "--browser", "bin/typo"]), 3, &["is not there"]);

    let machine = Machine::with(&[]);
    let grid = TcpListener::bind("127.0.0.1:0").unwrap();
    machine.0.write("statewalk.toml", &format!("grid = 'http://{}'", grid.local_addr().unwrap()));
    says(machine.doctor(&["web"]), 0, &["was not tried"]);
    // A run would ask the grid for it.
    says(machine.doctor(&["web", "--browser", "firefox"]), 0, &["was not tried"]);
}

#[test]
fn a_config_that_asks_for_a_window_needs_a_display() {
    let machine = Machine::with(&[("chromium", &real_chromium())]);
    machine.0.write("statewalk.toml", "headed = true");
    says(machine.doctor(&["web"]), 3, &["there is no display"]);
    says(machine.doctor(&["web", "--browser", "bin/chromium"]), 3, &["there is no display"]);
}

#[test]
fn adb_is_tried_without_starting_its_server() {
    let machine = Machine::with(&[("adb", r#"echo "$@" >>calls; exec adb "$@""#)]);
    let free = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let socket = format!("tcp:{}", free.port());
    let ran = machine.doctor_with(&[("ADB_SERVER_SOCKET", &socket)], &["android"]);
    says(ran, 0, &[&format!("Runs use {} (platform-tools ", machine.program("adb"))]);
    assert_eq!(machine.0.read("calls"), "version\n");

    let machine = Machine::with(&[("adb", BROKEN)]);
    says(machine.doctor(&["android"]), 3, &["libmissing.so", "platform-tools again"]);
}

#[test]
fn the_jdk_must_be_new_enough_and_run_the_agent() {
    says(Scratch::new().run(&["doctor", "java"]), 0, &["java (Java ", "Ready: java."]);
    // The agent is cached by now, so javac is not there to notice these.
    let cases = [
        (r#"echo 'openjdk version "1.8.0_392"' >&2"#, "is Java 1.8.0_392. Install JDK 17"),
        (BROKEN, "does not run (libmissing.so"),
        (r#"echo 'openjdk version "21"' >&2; [ "$1" = -version ]"#, "the JVM failed"),
    ];
    for (java, phrase) in cases {
        says(Machine::with(&[("java", java)]).doctor(&["java"]), 3, &[phrase]);
    }
    let ran = Machine::with(&[]).doctor_with(&[("JAVA_HOME", "moved")], &["java"]);
    says(ran, 3, &["JAVA_HOME is \"moved\""]);
}
