//! The user's own commands, which start the app and restore its data.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use statewalk_core::Budget;
use statewalk_process::{Process, Workplace};
use url::{Position, Url};

use crate::{Access, Error, Secrets, ShellCommand};

const LONGEST_WAIT: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(50);
const LONGEST_CONNECT: Duration = Duration::from_secs(1);
/// For such as `docker compose up` to stop what runs outside its process group.
const SECONDS_OF_GRACE: u64 = 3;
const LAST_LINES: usize = 10;
const LONGEST_LINE: usize = 300;

/// One of the commands, under way. Dropping it ends all that it started.
pub(crate) struct Job {
    flag: &'static str,
    process: Process,
    deadline: Instant,
}

/// Returns once the app answers, with the server if it had to be started.
pub(crate) fn serve(url: &Url, access: &Access, budget: &Budget) -> Result<Option<Job>, Error> {
    let Some(command) = &access.serve_command else { return Ok(None) };
    let origin = url.origin().ascii_serialization();
    if connect(url).is_some() {
        tracing::warn!("Something already answers at {origin}, so --serve-command is not run.");
        return Ok(None);
    }
    let mut job = Job::start("--serve-command", command, SECONDS_OF_GRACE)?;
    while !answers(url, || job.may_go_on(budget)) {
        if let Some(status) = job.process.exit_within(POLL) {
            let reason =
                format!("{} before {origin} answered. It must keep running", ending(status));
            return Err(job.failed(reason, access));
        }
        if !job.may_go_on(budget) {
            let reason =
                format!("did not make {origin} answer within a minute. Check the URL's port");
            return Err(budget
                .halt()
                .map_or_else(|| job.failed(reason, access), |_| Error::Halted));
        }
    }
    Ok(Some(job))
}

pub(crate) fn restore_data(access: &Access, budget: &Budget) -> Result<(), Error> {
    let Some(command) = &access.reset_command else { return Ok(()) };
    let mut job = Job::start("--reset-command", command, 0)?;
    while job.may_go_on(budget) {
        match job.process.exit_within(POLL) {
            Some(status) if status.success() => return Ok(()),
            Some(status) => {
                return Err(
                    job.failed(format!("{}. Check that it runs by itself", ending(status)), access)
                );
            }
            None => {}
        }
    }
    let reason = "did not end within a minute. Check that it runs by itself".into();
    Err(budget.halt().map_or_else(|| job.failed(reason, access), |_| Error::Halted))
}

impl Job {
    fn start(
        flag: &'static str,
        given: &ShellCommand,
        seconds_of_grace: u64,
    ) -> Result<Self, Error> {
        let process = Workplace::with_grace("command", seconds_of_grace).and_then(|workplace| {
            let mut command = workplace.command("/bin/sh");
            command.arg("-c").arg(&given.line).current_dir(given.folder.join("."));
            Process::start(command, workplace)
        });
        let process = process.map_err(|error| Error::CommandFailed {
            flag,
            reason: format!("could not be started: {error}"),
        })?;
        Ok(Self { flag, process, deadline: Instant::now() + LONGEST_WAIT })
    }

    fn may_go_on(&self, budget: &Budget) -> bool {
        budget.halt().is_none() && Instant::now() < self.deadline
    }

    fn failed(&self, mut reason: String, access: &Access) -> Error {
        let mut log = self.process.log();
        Secrets::of(access).scrub(&mut log);
        let lines: Vec<&str> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        if !lines.is_empty() {
            reason.push_str(". Its last output:");
        }
        for line in &lines[lines.len().saturating_sub(LAST_LINES)..] {
            reason.push_str("\n    ");
            reason.extend(line.chars().take(LONGEST_LINE));
        }
        Error::CommandFailed { flag: self.flag, reason }
    }
}

fn ending(status: ExitStatus) -> String {
    status
        .code()
        .map_or_else(|| format!("ended by {status}"), |code| format!("exited with status {code}"))
}

fn connect(url: &Url) -> Option<TcpStream> {
    let mut addresses = url.socket_addrs(|| None).ok()?.into_iter();
    addresses.find_map(|address| TcpStream::connect_timeout(&address, LONGEST_CONNECT).ok())
}

/// An open port is not enough: proxies and containers accept before the app behind them is up.
fn answers(url: &Url, may_go_on: impl Fn() -> bool) -> bool {
    let Some(mut stream) = connect(url) else { return false };
    if url.scheme() == "https" {
        return true;
    }
    let request = format!(
        "GET {} HTTP/1.1\r\nHost: {}\r\nAccept: text/html\r\nConnection: close\r\n\r\n",
        &url[Position::BeforePath..Position::AfterQuery],
        &url[Position::BeforeHost..Position::AfterPort],
    );
    let sent =
        stream.set_read_timeout(Some(POLL)).and_then(|()| stream.write_all(request.as_bytes()));
    let (mut head, mut filled) = ([0; "HTTP/1.1 200".len()], 0);
    while sent.is_ok() && filled < head.len() && may_go_on() {
        match stream.read(&mut head[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
            Err(_) => break,
        }
    }
    filled == head.len() && ![b"502", b"503", b"504"].iter().any(|status| head.ends_with(*status))
}
