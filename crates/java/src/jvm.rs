//! One JVM with the agent in it: starting it, asking it, and making sure that it ends.

use std::ffi::{OsStr, OsString};
use std::io::{BufReader, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use regex::Regex;
use serde::de::DeserializeOwned;
use statewalk_core::Budget;
use statewalk_process::{Pipes, Process, WorkDir};

use crate::jdk::{GUARD, USER_OPTIONS};
use crate::wire::{self, Death, Message, Request};
use crate::{Error, Jdk, Settings, error};

const HALT_POLL: Duration = Duration::from_millis(50);
/// The agent reports hangs itself. This is for a JVM so stuck that it cannot.
const MAX_SILENCE: Duration = Duration::from_secs(20);
/// How long a JVM that is ending may take, for the sake of its exit status.
const EXIT_GRACE: Duration = Duration::from_millis(500);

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

/// The user's options that would clash with the agent's own, or make it wait for a debugger.
const CLASHING: &str = r"(^|\s)(-Xm[snx]|-XX:|-agentlib:jdwp|-Xrunjdwp|-Djava\.io\.tmpdir=)\S*";

/// How a JVM is started.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub(crate) jdk: &'a Jdk,
    pub(crate) settings: &'a Settings,
    pub(crate) budget: &'a Budget,
    pub(crate) steady_hashes: bool,
    pub(crate) other_build: &'a [PathBuf],
}

/// What came back for a request, and how that ended.
pub(crate) struct Reply {
    pub messages: Vec<Message>,
    pub death: Option<Death>,
}

pub(crate) struct Jvm<'a> {
    launch: Launch<'a>,
    process: Process,
    requests: Sender<Request>,
    /// In batches, since a send on a channel takes longer than the agent takes for an answer.
    messages: Receiver<Vec<Message>>,
    /// Whether its search has been sent the corpus.
    pub is_searching: bool,
}

impl<'a> Launch<'a> {
    pub fn new(jdk: &'a Jdk, settings: &'a Settings, budget: &'a Budget) -> Self {
        Self { jdk, settings, budget, steady_hashes: false, other_build: &[] }
    }

    /// The search then steers towards the methods that this classpath lacks, or has with other code.
    #[must_use]
    pub fn beside(self, other_build: &'a [PathBuf]) -> Self {
        Self { other_build, ..self }
    }

    /// `flags` are for the JVM. Without a `time_zone` it runs in the machine's.
    pub(crate) fn start(self, flags: &[&str], time_zone: Option<&str>) -> Result<Jvm<'a>, Error> {
        let settings = self.settings;
        let work_dir = WorkDir::new("jvm")?;
        let folder = work_dir.folder().join("work");
        fs::create_dir(&folder)?;
        let mut command = work_dir.command(&self.jdk.java);
        let clashing = Regex::new(CLASHING).ok();
        for name in USER_OPTIONS {
            if let Some((options, clashing)) = env::var(name).ok().zip(clashing.as_ref()) {
                command.env(name, &*clashing.replace_all(&options, ""));
            }
        }
        let guard = self.jdk.agent.join(GUARD);
        command
            .args(["-Xbootclasspath/a:", "-javaagent:"].map(|flag| joined(flag, guard.as_ref())))
            .arg(format!("-Dstatewalk.allowSideEffects={}", settings.allow_side_effects))
            .args(FLAGS)
            .args(flags)
            .args(STEADY_HASHES.iter().filter(|_| self.steady_hashes))
            .args(
                OPENED.iter().map(|package| format!("--add-opens=java.base/{package}=ALL-UNNAMED")),
            )
            .arg(format!("-Xmx{}m", settings.heap.megabytes))
            .arg(joined("-Djava.io.tmpdir=", folder.as_os_str()))
            .arg("-cp")
            .arg(&self.jdk.agent)
            .arg("statewalk.agent.Agent")
            .args(time_zone.map(|zone| format!("zone={zone}")))
            .arg(format!("object-methods={}", settings.object_methods))
            .arg(format!("state-depth={}", settings.state_depth))
            .arg(format!("hang-millis={}", settings.hang_after_millis))
            .args(settings.generators.iter().map(|class| format!("generator={class}")))
            .args(settings.skip.iter().map(|pattern| format!("skip={pattern}")))
            .args(settings.classpath.iter().map(|entry| joined("classpath=", entry.as_ref())))
            .args(self.other_build.iter().map(|entry| joined("other-build=", entry.as_ref())))
            .current_dir(&folder);
        let (process, Pipes { mut to_child, from_child }) =
            Process::start_with_pipes(command, work_dir)
                .map_err(|error| Error::JvmFailed(error.to_string()))?;

        let (requests, to_write) = mpsc::channel::<Request>();
        let (have_read, messages) = mpsc::channel();
        thread::spawn(move || {
            to_write.iter().try_for_each(|request| to_child.write_all(&request.0))
        });
        thread::spawn(move || {
            let (mut input, mut batch) =
                (BufReader::with_capacity(1 << 16, from_child), Vec::new());
            while let Ok(message) = wire::read(&mut input) {
                batch.push(message);
                if input.buffer().is_empty() {
                    _ = have_read.send(std::mem::take(&mut batch));
                }
            }
            _ = have_read.send(batch);
        });
        Ok(Jvm { launch: self, process, requests, messages, is_searching: false })
    }
}

impl Reply {
    /// For a request that has one answer.
    pub fn read<T: DeserializeOwned>(mut self) -> Result<Result<T, Death>, Error> {
        if let Some(death) = self.death {
            return Ok(Err(death));
        }
        let Some(Message::Reply(answer)) = self.messages.pop() else { return Err(Error::Halted) };
        serde_json::from_value(answer).map(Ok).map_err(|error| Error::JvmFailed(error.to_string()))
    }
}

impl Jvm<'_> {
    /// If the budget halts, the reply is what has come so far, and the JVM is of no more use.
    pub fn ask(&mut self, request: Request) -> Result<Reply, Error> {
        // If the JVM is gone, the wait for the reply says so.
        _ = self.requests.send(request);
        let (mut messages, mut last_message) = (Vec::new(), Instant::now());
        while self.launch.budget.halt().is_none() {
            let batch = match self.messages.recv_timeout(HALT_POLL) {
                Ok(batch) => batch,
                Err(RecvTimeoutError::Timeout) if last_message.elapsed() < MAX_SILENCE => continue,
                Err(_) => return Ok(self.last_reply(messages, Death::default())),
            };
            last_message = Instant::now();
            for message in batch {
                match message {
                    Message::End => return Ok(Reply { messages, death: None }),
                    Message::Heartbeat => {}
                    Message::Death(death) => return Ok(self.last_reply(messages, *death)),
                    Message::Broken(bug) => {
                        return Err(Error::JvmFailed(format!("statewalk's agent threw {bug}")));
                    }
                    Message::Unusable(why) => return Err(Error::Unusable(why)),
                    Message::OutOfReach(why) => return Err(Error::OutOfReach(why)),
                    Message::NoSuchClass { name, present } => {
                        return Err(error::no_such_class(&name, &present, self.launch.settings));
                    }
                    message => messages.push(message),
                }
            }
        }
        if messages.is_empty() { Err(Error::Halted) } else { Ok(Reply { messages, death: None }) }
    }

    /// The first lines of its error output.
    pub fn error_output(&self) -> String {
        let log = self.process.log();
        let lines = log.lines().filter(|line| !line.is_empty() && !line.contains("Picked up"));
        let text = Vec::from_iter(lines.take(2)).join(" ").replace("Error: ", "");
        format!("{text:.400}")
    }

    /// The reply of a JVM that is ending, with its exit status.
    fn last_reply(&mut self, messages: Vec<Message>, mut death: Death) -> Reply {
        if let Some(status) = self.process.exit_within(EXIT_GRACE) {
            death.status =
                status.code().map_or_else(|| status.to_string(), |code| format!("status {code}"));
        }
        Reply { messages, death: Some(death) }
    }
}

fn joined(start: &str, rest: &OsStr) -> OsString {
    let mut whole = OsString::from(start);
    whole.push(rest);
    whole
}
