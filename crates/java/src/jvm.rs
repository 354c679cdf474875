//! One JVM with the agent in it: starting it, asking it, and making sure that it ends.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use command_fds::{CommandFdExt, FdMapping};
use rustix::process::{Pid, Signal, kill_process_group};
use statewalk_core::Budget;
use tempfile::TempDir;

use crate::wire::{self, Death, Message, Note};
use crate::{Error, Jdk, Settings, lookup};

const HALT_CHECK: Duration = Duration::from_millis(50);
/// The agent reports hangs itself. This is for a JVM so stuck that it cannot.
const LONGEST_SILENCE: Duration = Duration::from_secs(20);
/// How long a JVM that is ending may take, for the sake of its exit status.
const LAST_MOMENTS: Duration = Duration::from_millis(500);
const LOG: &str = "stderr.log";

const FLAGS: &[&str] = &[
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-XX:-CreateCoredumpOnCrash",
    // Whose fault an exception is shows in its stack and message.
    "-XX:-OmitStackTraceInFastThrow",
    "-XX:+ShowCodeDetailsInExceptionMessages",
    "-Djava.awt.headless=true",
];
/// Gives every object the same identity hash.
const STEADY_HASHES: [&str; 2] = ["-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=2"];
/// The packages of `java.base` whose fields are read.
const OPENED: &[&str] = &[
    "java.io",
    "java.lang",
    "java.nio",
    "java.text",
    "java.util",
    "java.util.concurrent",
    "java.util.concurrent.atomic",
    "java.util.concurrent.locks",
    "jdk.internal.misc",
];

/// How a JVM is started.
#[derive(Clone, Copy)]
pub(crate) struct Launch<'a> {
    pub jdk: &'a Jdk,
    pub settings: &'a Settings,
    pub budget: &'a Budget,
    pub steady_hashes: bool,
}

/// What came back for a request, and how that ended.
pub(crate) struct Reply {
    pub messages: Vec<Message>,
    pub death: Option<Death>,
}

pub(crate) struct Jvm {
    child: Child,
    requests: Sender<Vec<u8>>,
    /// In bunches, since a channel is slow beside an answer.
    messages: Receiver<Vec<Message>>,
    folder: TempDir,
}

impl Launch<'_> {
    /// `task` holds the agent's options beside those of the settings.
    pub fn start(self, task: &[String]) -> Result<Jvm, Error> {
        let folder = tempfile::Builder::new().prefix("statewalk-jvm-").tempdir()?;
        let workplace = folder.path().join("work");
        fs::create_dir(&workplace)?;
        let ((its_input, mut our_output), (our_input, its_output)) = (io::pipe()?, io::pipe()?);
        let child = Command::new(&self.jdk.java)
            .args(FLAGS)
            .args(STEADY_HASHES.iter().filter(|_| self.steady_hashes))
            .args(
                OPENED.iter().map(|package| format!("--add-opens=java.base/{package}=ALL-UNNAMED")),
            )
            .arg(format!("-Xmx{}m", self.settings.heap.megabytes))
            .arg(joined("-Djava.io.tmpdir=", workplace.as_os_str()))
            .arg("-cp")
            .arg(&self.jdk.agent)
            .arg("statewalk.agent.Agent")
            .args(task)
            .args(self.options())
            .current_dir(&workplace)
            .stdin(Stdio::null())
            .stdout(File::create(folder.path().join(LOG))?)
            .stderr(File::options().append(true).open(folder.path().join(LOG))?)
            // Its own group keeps Ctrl-C from it, and lets one signal end what the class started.
            .process_group(0)
            .fd_mappings(vec![
                FdMapping { parent_fd: its_input.into(), child_fd: 3 },
                FdMapping { parent_fd: its_output.into(), child_fd: 4 },
            ])
            .map_err(io::Error::other)?
            .spawn()
            .map_err(|error| Error::JvmFailed(error.to_string()))?;

        let (requests, to_write) = mpsc::channel::<Vec<u8>>();
        let (have_read, messages) = mpsc::channel();
        thread::spawn(move || to_write.iter().try_for_each(|bytes| our_output.write_all(&bytes)));
        thread::spawn(move || {
            let (mut input, mut bunch) = (BufReader::with_capacity(1 << 16, our_input), Vec::new());
            while let Ok(message) = wire::read(&mut input) {
                bunch.push(message);
                if input.buffer().is_empty() {
                    _ = have_read.send(std::mem::take(&mut bunch));
                }
            }
            _ = have_read.send(bunch);
        });
        Ok(Jvm { child, requests, messages, folder })
    }

    fn options(self) -> Vec<OsString> {
        let settings = self.settings;
        let texts = [
            format!("object-methods={}", settings.object_methods),
            format!("state-depth={}", settings.state_depth),
            format!("hang-millis={}", settings.hang_after_millis),
        ];
        let generators = settings.generators.iter().map(|class| format!("generator={class}"));
        let skipped = settings.skip.iter().map(|pattern| format!("skip={pattern}"));
        let classpath =
            settings.classpath.iter().map(|entry| joined("classpath=", entry.as_os_str()));
        texts
            .into_iter()
            .chain(generators)
            .chain(skipped)
            .map(OsString::from)
            .chain(classpath)
            .collect()
    }
}

impl Jvm {
    pub fn send(&self, request: Vec<u8>) {
        // If the JVM is gone, the wait for the reply says so.
        _ = self.requests.send(request);
    }

    /// If the budget halts, the reply is what has come so far, and the JVM is of no more use.
    pub fn reply(&mut self, launch: Launch) -> Result<Reply, Error> {
        let (mut messages, mut heard) = (Vec::new(), Instant::now());
        while launch.budget.halt().is_none() {
            let bunch = match self.messages.recv_timeout(HALT_CHECK) {
                Ok(bunch) => bunch,
                Err(RecvTimeoutError::Timeout) if heard.elapsed() < LONGEST_SILENCE => continue,
                Err(_) => return Ok(Reply { messages, death: Some(self.after(Death::default())) }),
            };
            heard = Instant::now();
            for message in bunch {
                match message {
                    Message::End => return Ok(Reply { messages, death: None }),
                    Message::Pulse => {}
                    Message::Answer(_) => messages.push(message),
                    Message::Note(note) => match *note {
                        Note::Death(death) => {
                            return Ok(Reply { messages, death: Some(self.after(death)) });
                        }
                        Note::Broken(bug) => {
                            return Err(Error::JvmFailed(format!("statewalk's agent threw {bug}")));
                        }
                        Note::Unusable { message, candidates } => {
                            return Err(lookup::unusable(message, &candidates, launch.settings));
                        }
                        _ => messages.push(Message::Note(note)),
                    },
                }
            }
        }
        if messages.is_empty() { Err(Error::Halted) } else { Ok(Reply { messages, death: None }) }
    }

    /// The first thing that it complained of.
    pub fn complaint(&self) -> String {
        let log = fs::read(self.folder.path().join(LOG)).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let lines = log.lines().filter(|line| !line.is_empty() && !line.starts_with("Picked up"));
        lines
            .take(2)
            .collect::<Vec<_>>()
            .join(" ")
            .replace("Error: ", "")
            .chars()
            .take(400)
            .collect()
    }

    fn after(&mut self, mut death: Death) -> Death {
        let started = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && started.elapsed() < LAST_MOMENTS {
            thread::sleep(Duration::from_millis(2));
        }
        if let Ok(Some(status)) = self.child.try_wait() {
            death.status =
                status.code().map_or_else(|| status.to_string(), |code| format!("status {code}"));
        }
        death
    }
}

impl Drop for Jvm {
    fn drop(&mut self) {
        _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        _ = self.child.wait();
    }
}

fn joined(start: &str, rest: &std::ffi::OsStr) -> OsString {
    let mut whole = OsString::from(start);
    whole.push(rest);
    whole
}
