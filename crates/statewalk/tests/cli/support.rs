//! Runs the binary in a scratch folder, under a deadline, and reads what it wrote.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use statewalk_process::{Process, WorkDir};
use tempfile::TempDir;

/// Far more than anything needs, so that only a real hang meets it.
const DEADLINE: Duration = Duration::from_secs(150);

const STATEWALK: &str = env!("CARGO_BIN_EXE_statewalk");
const OFFLINE_FIREFOX: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/web/offline");

/// Whether `statewalk web` is tested in Firefox, and not in Chromium.
pub fn in_firefox() -> bool {
    let choice = env::var("STATEWALK_TEST_BROWSER").unwrap_or("chromium".into());
    assert!(choice == "chromium" || choice == "firefox", "STATEWALK_TEST_BROWSER is {choice:?}");
    choice == "firefox"
}

/// Starts a program that ends with the test, with all that it has started.
pub fn background(program: impl AsRef<OsStr>, arguments: &[&str]) -> Process {
    let work_dir = WorkDir::new("test").unwrap();
    let mut command = work_dir.command(program);
    command.args(arguments).current_dir(work_dir.folder()).env("TMPDIR", work_dir.folder());
    Process::start(command, work_dir).unwrap()
}

pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < DEADLINE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// What `make` returns, made once for each build of statewalk and each `name`. It is kept in a file,
/// since each test has a process of its own.
pub fn once(name: &str, make: impl FnOnce() -> String) -> String {
    let built = fs::metadata(env!("CARGO_BIN_EXE_statewalk")).unwrap().modified().unwrap();
    let build = format!("{built:?}\n");
    let path = format!("{}/once-{name}", env!("CARGO_TARGET_TMPDIR"));
    let lock = File::create(format!("{path}.lock")).unwrap();
    lock.lock().unwrap();
    if let Some(kept) = fs::read_to_string(&path).unwrap_or_default().strip_prefix(&build) {
        return kept.into();
    }
    let made = make();
    fs::write(path, build + &made).unwrap();
    made
}

/// The working directory of one test's commands.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(TempDir::new().unwrap());
        fs::create_dir(scratch.path("tmp")).unwrap();
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// Puts a script into `bin`, for a test that makes that the PATH. The script has the real one.
    pub fn install(&self, name: &str, script: &str) {
        let file = format!("bin/{name}");
        let path = format!("{OFFLINE_FIREFOX}:{}", env::var("PATH").unwrap());
        self.write(&file, &format!("#!/bin/bash\nexport PATH='{path}'\n{script}\n"));
        fs::set_permissions(self.path(&file), Permissions::from_mode(0o755)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn start(&self, arguments: &[&str]) -> Running<'_> {
        self.start_with(&[], arguments)
    }

    pub fn start_with(&self, variables: &[(&str, &str)], arguments: &[&str]) -> Running<'_> {
        Running { child: self.command(variables, arguments).spawn().unwrap(), scratch: self }
    }

    /// With standard input and output on a terminal.
    pub fn start_in(&self, terminal: File, arguments: &[&str]) -> Running<'_> {
        let mut command = self.command(&[("NO_COLOR", "")], arguments);
        command.stdin(terminal.try_clone().unwrap()).stdout(terminal);
        Running { child: command.spawn().unwrap(), scratch: self }
    }

    fn command(&self, variables: &[(&str, &str)], arguments: &[&str]) -> Command {
        // Later commands learn the browser from the run or the baseline.
        let names_browser = arguments.iter().any(|argument| argument.starts_with("--browser"));
        let is_for_firefox = in_firefox() && arguments.first() == Some(&"web") && !names_browser;
        let mut command = self.program(STATEWALK, variables);
        command.args(arguments).args(is_for_firefox.then_some("--browser=firefox"));
        command
    }

    /// Gives the line to a shell that has statewalk on its PATH, as one who has pasted it would.
    pub fn paste(&self, line: &str) -> Ran {
        let folder = std::path::Path::new(STATEWALK).parent().unwrap().display();
        let path = format!("{folder}:{OFFLINE_FIREFOX}:{}", env::var("PATH").unwrap());
        let child = self.program("sh", &[("PATH", &path)]).args(["-c", line]).spawn().unwrap();
        Running { child, scratch: self }.finish()
    }

    fn program(&self, program: &str, variables: &[(&str, &str)]) -> Command {
        let mut command = Command::new(program);
        command
            .env("PATH", format!("{OFFLINE_FIREFOX}:{}", env::var("PATH").unwrap()))
            .current_dir(self.0.path())
            .env("TMPDIR", self.path("tmp"))
            .env("XDG_CACHE_HOME", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache"))
            .env_remove("ANDROID_SERIAL")
            .envs(variables.iter().copied())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .stdin(Stdio::null())
            .stdout(File::create(self.path("stdout")).unwrap())
            .stderr(File::create(self.path("stderr")).unwrap());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.start(arguments).finish()
    }
}

pub struct Running<'a> {
    child: Child,
    scratch: &'a Scratch,
}

impl Running<'_> {
    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    pub fn finish(mut self) -> Ran {
        wait_until("statewalk ends", || self.has_ended());
        let summary = self.scratch.read("statewalk-run/summary.json");
        Ran {
            code: self.child.wait().unwrap().code(),
            stdout: self.scratch.read("stdout"),
            stderr: self.scratch.read("stderr"),
            summary: serde_json::from_str(&summary).unwrap_or_default(),
        }
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// From the default run folder. Null if there is none.
    pub summary: Value,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        // Shown only if the test fails, here or later.
        println!("{}{}{}", self.stderr, self.stdout, self.summary);
        assert_eq!(self.code, Some(code));
        self
    }

    #[track_caller]
    pub fn fails_saying(self, code: i32, phrases: &[&str]) {
        let ran = self.exits(code);
        assert_eq!(ran.stderr.matches("error:").count(), 1);
        for phrase in phrases {
            assert!(ran.stderr.contains(phrase), "it did not say {phrase:?}");
        }
    }

    /// Each as `kind: message <- step, step`, sorted.
    pub fn findings(&self) -> Vec<String> {
        lines(&self.summary["findings"])
    }

    pub fn warnings(&self) -> Vec<String> {
        lines(&self.summary["warnings"])
    }
}

fn lines(findings: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let line = |finding: &Value| {
        let steps: Vec<String> = finding["steps"].as_array().unwrap().iter().map(text).collect();
        format!("{}: {} <- {}", text(&finding["kind"]), text(&finding["message"]), steps.join(", "))
    };
    let mut lines: Vec<String> = findings.as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines
}
