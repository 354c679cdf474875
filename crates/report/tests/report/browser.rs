//! Runs one scenario of scenarios.js against a report in real Chromium.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use rustix::process::{Pid, Signal, geteuid, kill_process_group};
use sha2::{Digest, Sha256};

const DEADLINE: Duration = Duration::from_secs(90);
const BROWSERS: [&str; 4] =
    ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];

/// Panics unless the scenario passes, and the page logs nothing else, such as an error.
pub fn play(scenario: &str, html: &str) {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("report.html");
    fs::write(&page, with_scenarios(html)).unwrap();
    let mut browser =
        Browser::open(&format!("file://{}?{scenario}", page.display()), folder.path());
    let message = browser.first_console_message();
    assert!(message.contains("\"scenario passed\""), "{message}");
}

/// Adds the script to the page's policy, which so stays in force.
fn with_scenarios(html: &str) -> String {
    let script = include_str!("scenarios.js").replace("\r\n", "\n");
    let hash = BASE64_STANDARD.encode(Sha256::digest(&script));
    let allowed = html.replacen("script-src ", &format!("script-src 'sha256-{hash}' "), 1);
    format!("{allowed}<script type=\"module\">{script}</script>")
}

fn installed_browser() -> PathBuf {
    let path = env::var_os("PATH").unwrap_or_default();
    (BROWSERS.iter())
        .flat_map(|name| env::split_paths(&path).map(move |folder| folder.join(name)))
        .chain([PathBuf::from("/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")])
        .find(|program| program.is_file())
        .expect("these tests need Chromium or Chrome on PATH")
}

struct Browser(Child);

impl Browser {
    fn open(url: &str, folder: &Path) -> Self {
        let child = Command::new(installed_browser())
            .args(["--headless", "--enable-logging=stderr", "--window-size=1280,800"])
            .args(["--no-first-run", "--disable-background-networking"])
            .args(geteuid().is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", folder.join("profile").display()))
            .arg(url)
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .process_group(0)
            .spawn();
        Self(child.unwrap())
    }

    fn first_console_message(&mut self) -> String {
        let stderr = BufReader::new(self.0.stderr.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            stderr.lines().map_while(Result::ok).try_for_each(|l| sender.send(l))
        });
        let deadline = Instant::now() + DEADLINE;
        let mut log = Vec::new();
        loop {
            match lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) if line.contains(":CONSOLE") => return line,
                Ok(line) => log.push(line),
                Err(error) => panic!("the page said nothing ({error}):\n{}", log.join("\n")),
            }
        }
    }
}

impl Drop for Browser {
    /// The command may be a shell wrapper, so its whole group must go.
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}
