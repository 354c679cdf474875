//! The user's own commands, which start the app and restore its data.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use statewalk_core::Budget;
use statewalk_process::{Process, WorkDir};
use url::{Position, Url};

use crate::{Access, Error, ShellCommand};

const MAX_WAIT: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(50);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(1);
/// Time for a command such as `docker compose up` to stop what runs outside its process group.
const SECONDS_OF_GRACE: u64 = 3;
const LAST_LINES: usize = 10;
const MAX_LINE: usize = 300;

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
            return Err(job.timed_out(reason, access, budget));
        }
    }
    Ok(Some(job))
}

/// Runs the reset command, if there is one.
pub(crate) fn restore_data(access: &Access, budget: &Budget) -> Result<(), Error> {
    let Some(command) = &access.reset_command else { return Ok(()) };
    let mut job = Job::start("--reset-command", command, 0)?;
    while job.may_go_on(budget) {
        match job.process.exit_within(POLL) {
            Some(status) if status.success() => return Ok(()),
            Some(status) => {
                let reason = format!("{}. Check that it runs by itself", ending(status));
                return Err(job.failed(reason, access));
            }
            None => {}
        }
    }
    let reason = "did not end within a minute. Check that it runs by itself".into();
    Err(job.timed_out(reason, access, budget))
}

impl Job {
    fn start(
        flag: &'static str,
        given: &ShellCommand,
        seconds_of_grace: u64,
    ) -> Result<Self, Error> {
        let process = WorkDir::with_grace("command", seconds_of_grace).and_then(|work_dir| {
            let mut command = work_dir.command("/bin/sh");
            command.arg("-c").arg(&given.line).current_dir(given.folder.join("."));
            Process::start(command, work_dir)
        });
        let process = process.map_err(|error| Error::CommandFailed {
            flag,
            reason: format!("could not be started: {error}"),
        })?;
        Ok(Self { flag, process, deadline: Instant::now() + MAX_WAIT })
    }

    fn may_go_on(&self, budget: &Budget) -> bool {
        budget.halt().is_none() && Instant::now() < self.deadline
    }

    fn timed_out(&self, reason: String, access: &Access, budget: &Budget) -> Error {
        if budget.halt().is_some() { Error::Halted } else { self.failed(reason, access) }
    }

    fn failed(&self, mut reason: String, access: &Access) -> Error {
        let mut log = self.process.log();
        access.secrets().scrub(&mut log);
        let lines: Vec<&str> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        if !lines.is_empty() {
            reason.push_str(". Its last output:");
        }
        for line in &lines[lines.len().saturating_sub(LAST_LINES)..] {
            reason.push_str("\n    ");
            reason.extend(line.chars().take(MAX_LINE));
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
    addresses.find_map(|address| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT).ok())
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

#[cfg(test)]
mod tests {
    use std::net::TcpListener;
    use std::{fs, thread};

    use tempfile::TempDir;

    use super::*;

    fn budget(time: Duration) -> Budget {
        Budget::new(time, None, Default::default())
    }

    fn access(line: &str, folder: &TempDir) -> Access {
        let command = Some(ShellCommand { line: line.into(), folder: folder.path().into() });
        Access {
            serve_command: command.clone(),
            reset_command: command,
            templates: vec![crate::Template {
                purpose: crate::Purpose::Header,
                text: "hunter2".into(),
                variables: vec![("TOKEN".into(), 0..7)],
            }],
            ..Access::default()
        }
    }

    /// A port on an address that nothing else in the tests listens on.
    fn listener() -> (TcpListener, Url) {
        let listener =
            TcpListener::bind("127.0.0.2:0").or_else(|_| TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap()).parse().unwrap();
        (listener, url)
    }

    /// Forked children of other tests hold a closed listener open for a moment.
    fn closed_url() -> Url {
        let url = listener().1;
        while connect(&url).is_some() {
            thread::sleep(POLL);
        }
        url
    }

    #[test]
    fn serving_waits_until_the_app_behind_the_port_answers() {
        let (folder, url) = (TempDir::new().unwrap(), closed_url());
        let (started, address) =
            (folder.path().join("started"), url.socket_addrs(|| None).unwrap());
        let app = thread::spawn(move || {
            while !started.exists() {
                thread::sleep(POLL);
            }
            let listener = TcpListener::bind(&address[..]).unwrap();
            for reply in ["", "HTTP/1.1 502 ", "HTTP/1.1 401 "] {
                let mut stream = listener.accept().unwrap().0;
                _ = stream.read(&mut [0; 1024]).unwrap();
                fs::write(&started, reply).unwrap();
                stream.write_all(reply.as_bytes()).unwrap();
            }
        });
        let job = serve(&url, &access("touch started; exec sleep 600", &folder), &budget(MAX_WAIT));
        assert!(job.unwrap().is_some());
        assert_eq!(fs::read_to_string(folder.path().join("started")).unwrap(), "HTTP/1.1 401 ");
        app.join().unwrap();
    }

    #[test]
    fn an_app_that_is_up_is_not_started_again() {
        let (_listener, url) = listener();
        let job = serve(&url, &access("exit 1", &TempDir::new().unwrap()), &budget(MAX_WAIT));
        assert!(job.unwrap().is_none());
    }

    #[test]
    fn a_failing_command_shows_its_last_output_without_secrets() {
        let (folder, budget) = (TempDir::new().unwrap(), budget(MAX_WAIT));
        let access = access("seq 100; echo wrong hunter2 >&2; exit 4", &folder);
        for error in
            [serve(&closed_url(), &access, &budget).err(), restore_data(&access, &budget).err()]
        {
            let message = error.unwrap().to_string();
            assert!(
                message.contains("status 4") && message.ends_with("100\n    wrong [secret]"),
                "{message}"
            );
            assert_eq!(message.lines().count(), 1 + LAST_LINES);
        }
    }

    #[test]
    fn resetting_runs_in_the_given_folder_and_ends_with_the_budget() {
        let folder = TempDir::new().unwrap();
        restore_data(&access("touch restored", &folder), &budget(MAX_WAIT)).unwrap();
        assert!(folder.path().join("restored").exists());
        let endless = access("sleep 600", &folder);
        assert!(matches!(restore_data(&endless, &budget(POLL)), Err(Error::Halted)));
        assert!(matches!(serve(&closed_url(), &endless, &budget(POLL)), Err(Error::Halted)));
    }
}
