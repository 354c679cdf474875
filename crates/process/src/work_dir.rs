//! A temporary folder for one program, and the reaper that clears up if statewalk is killed.

use std::ffi::OsStr;
use std::fs::{self, DirBuilder};
use std::io::{self, PipeWriter};
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::process::CommandExt;
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, iter, thread};

const SHELL: &str = "/bin/sh";
const REAPER: &str = include_str!("reaper.sh");
/// The shell sends its pid to the reaper before it execs, so the program never runs untracked.
const ANNOUNCE_AND_RUN: &str = r#"echo $$ >&0 && exec "$@" </dev/null"#;

pub struct WorkDir {
    folder: PathBuf,
    pub(crate) grace: Duration,
    reaper: Reaper,
}

impl WorkDir {
    /// For a program that may simply be killed. `purpose` goes into the folder's name.
    pub fn new(purpose: &str) -> io::Result<Self> {
        Self::with_grace(purpose, 0)
    }

    /// As [`Self::new`], for a program that cannot use the system's temporary folder.
    pub fn within(parent: &Path, purpose: &str) -> io::Result<Self> {
        Self::create(parent, purpose, 0)
    }

    /// For a program that gets SIGTERM and this long to stop what it started, before SIGKILL.
    pub fn with_grace(purpose: &str, seconds: u64) -> io::Result<Self> {
        Self::create(&env::temp_dir(), purpose, seconds)
    }

    fn create(parent: &Path, purpose: &str, seconds: u64) -> io::Result<Self> {
        let random: String = iter::repeat_with(fastrand::alphanumeric).take(10).collect();
        let folder = path::absolute(parent)?.join(format!("statewalk-{purpose}-{random}"));
        // The reaper comes first, so that the folder is never without one.
        let reaper = Reaper::start(&folder, seconds)?;
        DirBuilder::new().mode(0o700).create(&folder)?;
        Ok(Self { folder, grace: Duration::from_secs(seconds), reaper })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The command to give arguments to, and then to start as a [`Process`](crate::Process).
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(SHELL);
        command.args(["-c", ANNOUNCE_AND_RUN, "statewalk"]).arg(program);
        command
    }

    pub(crate) fn lifeline(&self) -> io::Result<PipeWriter> {
        self.reaper.lifeline.try_clone()
    }
}

impl Drop for WorkDir {
    fn drop(&mut self) {
        // Dying helpers may still write for a moment.
        for _ in 0..20 {
            if fs::remove_dir_all(&self.folder).is_ok() || !self.folder.exists() {
                break;
            }
            thread::sleep(Duration::from_millis(10));
        }
    }
}

struct Reaper {
    shell: Child,
    /// When this pipe closes, the reaper kills the program and removes the folder.
    lifeline: PipeWriter,
}

impl Reaper {
    fn start(folder: &Path, seconds_of_grace: u64) -> io::Result<Self> {
        let (its_input, lifeline) = io::pipe()?;
        let shell = Command::new(SHELL)
            .args(["-c", REAPER, "statewalk-reaper"])
            .arg(folder)
            .arg(seconds_of_grace.to_string())
            .current_dir("/")
            .stdin(its_input)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Whoever kills statewalk's whole group must not hit the reaper.
            .process_group(0)
            .spawn()?;
        Ok(Self { shell, lifeline })
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        _ = self.shell.kill();
        _ = self.shell.wait();
    }
}
