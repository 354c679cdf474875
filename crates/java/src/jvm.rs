//! One JVM with the agent in it: starting it, asking it, and making sure that it ends.

use std::ffi::OsString;
use std::io::{BufReader, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use regex::Regex;
use serde::de::DeserializeOwned;
use statewalk_core::Budget;
use statewalk_process::{Pipes, Process, Workplace};

use crate::jdk::{GUARD, USER_OPTIONS};
use crate::wire::{self, Death, Message, Note};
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
    process: Process,
    requests: Sender<Vec<u8>>,
    /// In batches, since a send on a channel takes longer than the agent takes for an answer.
    messages: Receiver<Vec<Message>>,
    /// Whether its search has been sent the corpus.
    pub is_searching: bool,
}

impl Launch<'_> {
    /// `flags` are for the JVM. `task` holds the agent's options beside those of the settings.
    pub fn start(self, flags: &[&str], task: &[String]) -> Result<Jvm, Error> {
        let workplace = Workplace::new("jvm")?;
        let folder = workplace.folder().join("work");
        fs::create_dir(&folder)?;
        let mut command = workplace.command(&self.jdk.java);
        let clashing = Regex::new(CLASHING).ok();
        for name in USER_OPTIONS {
            if let Some((options, clashing)) = env::var(name).ok().zip(clashing.as_ref()) {
                command.env(name, &*clashing.replace_all(&options, ""));
            }
        }
        let guard = self.jdk.agent.join(GUARD);
        command
            .args(["-Xbootclasspath/a:", "-javaagent:"].map(|flag| joined(flag, guard.as_ref())))
            .arg(format!("-Dstatewalk.allowSideEffects={}", self.settings.allow_side_effects))
            .args(FLAGS)
            .args(flags)
            .args(STEADY_HASHES.iter().filter(|_| self.steady_hashes))
            .args(
                OPENED.iter().map(|package| format!("--add-opens=java.base/{package}=ALL-UNNAMED")),
            )
            .arg(format!("-Xmx{}m", self.settings.heap.megabytes))
            .arg(joined("-Djava.io.tmpdir=", folder.as_os_str()))
            .arg("-cp")
            .arg(&self.jdk.agent)
            .arg("statewalk.agent.Agent")
            .args(task)
            .args(self.options())
            .current_dir(&folder);
        let (process, Pipes { mut to_child, from_child }) =
            Process::start_with_pipes(command, workplace)
                .map_err(|error| Error::JvmFailed(error.to_string()))?;

        let (requests, to_write) = mpsc::channel::<Vec<u8>>();
        let (have_read, messages) = mpsc::channel();
        thread::spawn(move || to_write.iter().try_for_each(|bytes| to_child.write_all(&bytes)));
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
        Ok(Jvm { process, requests, messages, is_searching: false })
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

impl Reply {
    /// For a request that has one answer.
    pub fn read<T: DeserializeOwned>(mut self) -> Result<Result<T, Death>, Error> {
        if let Some(death) = self.death {
            return Ok(Err(death));
        }
        let Some(Message::Note(note)) = self.messages.pop() else { return Err(Error::Halted) };
        let Note::Reply(answer) = *note else { return Err(Error::Halted) };
        serde_json::from_value(answer).map(Ok).map_err(|error| Error::JvmFailed(error.to_string()))
    }
}

impl Jvm {
    pub fn send(&self, request: Vec<u8>) {
        // If the JVM is gone, the wait for the reply says so.
        _ = self.requests.send(request);
    }

    /// If the budget halts, the reply is what has come so far, and the JVM is of no more use.
    pub fn reply(&mut self, launch: Launch) -> Result<Reply, Error> {
        let (mut messages, mut last_message) = (Vec::new(), Instant::now());
        while launch.budget.halt().is_none() {
            let batch = match self.messages.recv_timeout(HALT_POLL) {
                Ok(batch) => batch,
                Err(RecvTimeoutError::Timeout) if last_message.elapsed() < MAX_SILENCE => continue,
                Err(_) => {
                    return Ok(Reply {
                        messages,
                        death: Some(self.with_exit_status(Death::default())),
                    });
                }
            };
            last_message = Instant::now();
            for message in batch {
                match message {
                    Message::End => return Ok(Reply { messages, death: None }),
                    Message::Heartbeat => {}
                    Message::Answer(_) | Message::Execution(_) => messages.push(message),
                    Message::Note(note) => match *note {
                        Note::Death(death) => {
                            return Ok(Reply {
                                messages,
                                death: Some(self.with_exit_status(death)),
                            });
                        }
                        Note::Broken(bug) => {
                            return Err(Error::JvmFailed(format!("statewalk's agent threw {bug}")));
                        }
                        Note::Unusable { message, is_out_of_reach: true, .. } => {
                            return Err(Error::OutOfReach(message));
                        }
                        Note::Unusable { message, candidates, .. } => {
                            return Err(error::unusable(message, &candidates, launch.settings));
                        }
                        _ => messages.push(Message::Note(note)),
                    },
                }
            }
        }
        if messages.is_empty() { Err(Error::Halted) } else { Ok(Reply { messages, death: None }) }
    }

    /// The first lines of its error output.
    pub fn error_output(&self) -> String {
        let log = self.process.log();
        let lines = log.lines().filter(|line| !line.is_empty() && !line.contains("Picked up"));
        lines
            .take(2)
            .collect::<Vec<_>>()
            .join(" ")
            .replace("Error: ", "")
            .chars()
            .take(400)
            .collect()
    }

    fn with_exit_status(&mut self, mut death: Death) -> Death {
        if let Some(status) = self.process.exit_within(EXIT_GRACE) {
            death.status =
                status.code().map_or_else(|| status.to_string(), |code| format!("status {code}"));
        }
        death
    }
}

fn joined(start: &str, rest: &std::ffi::OsStr) -> OsString {
    let mut whole = OsString::from(start);
    whole.push(rest);
    whole
}
