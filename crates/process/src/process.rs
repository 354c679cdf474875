//! A running program with all that it starts, which ends when it is dropped.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek, SeekFrom};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use command_fds::{CommandFdExt, FdMapping};
use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

use crate::WorkDir;

const LOG: &str = "output.log";
const MAX_LOG_BYTES: u64 = 1 << 20;
const POLL: Duration = Duration::from_millis(2);

pub struct Process {
    child: Child,
    work_dir: WorkDir,
}

/// Our ends of the pipes that a program reads as descriptor 3 and writes as descriptor 4.
pub struct Pipes {
    pub to_child: PipeWriter,
    pub from_child: PipeReader,
}

impl Process {
    /// Starts what [`WorkDir::command`] gave. A program that cannot be run exits with 126 or 127,
    /// and the log says why.
    pub fn start(mut command: Command, work_dir: WorkDir) -> io::Result<Self> {
        let log = File::options().create(true).append(true).open(work_dir.folder().join(LOG))?;
        let child = command
            .stdin(work_dir.lifeline()?)
            .stdout(log.try_clone()?)
            .stderr(log)
            // Its own group keeps Ctrl-C from it, and lets one signal end wrappers and helpers.
            .process_group(0)
            .spawn()?;
        Ok(Self { child, work_dir })
    }

    pub fn start_with_pipes(mut command: Command, work_dir: WorkDir) -> io::Result<(Self, Pipes)> {
        let ((its_input, to_child), (from_child, its_output)) = (io::pipe()?, io::pipe()?);
        command
            .fd_mappings(vec![
                FdMapping { parent_fd: its_input.into(), child_fd: 3 },
                FdMapping { parent_fd: its_output.into(), child_fd: 4 },
            ])
            .map_err(io::Error::other)?;
        Ok((Self::start(command, work_dir)?, Pipes { to_child, from_child }))
    }

    pub fn folder(&self) -> &Path {
        self.work_dir.folder()
    }

    /// How the program ended, if it does within this time.
    pub fn exit_within(&mut self, patience: Duration) -> Option<ExitStatus> {
        let started = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && started.elapsed() < patience {
            thread::sleep(POLL);
        }
        self.child.try_wait().ok().flatten()
    }

    /// The last megabyte of its standard output and error.
    pub fn log(&self) -> String {
        let mut bytes = Vec::new();
        _ = File::open(self.folder().join(LOG)).and_then(|mut file| {
            file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MAX_LOG_BYTES)))?;
            file.take(MAX_LOG_BYTES).read_to_end(&mut bytes)
        });
        String::from_utf8_lossy(&bytes).into_owned()
    }

    fn ask_to_end(&mut self, group: Pid) {
        _ = kill_process_group(group, Signal::TERM);
        let started = Instant::now();
        self.exit_within(self.work_dir.grace);
        while test_kill_process_group(group).is_ok() && started.elapsed() < self.work_dir.grace {
            thread::sleep(POLL);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let group = Pid::from_child(&self.child);
        if !self.work_dir.grace.is_zero() {
            self.ask_to_end(group);
        }
        _ = kill_process_group(group, Signal::KILL);
        // In case it has left its group.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
