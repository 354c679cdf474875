//! Holds a Grid's session from a helper process, the session keeper, which deletes the session
//! however statewalk ends.
//!
//! A request in a Grid's queue cannot be withdrawn, so it may be granted after the run is over.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::Duration;
use std::{env, io, thread};

use serde_json::{Value, json};
use ureq::http::Method;

use crate::wire::{Address, HttpReply, Socket, TIMEOUT, Transport, text};

/// What the keeper's process is called, and how it knows what it is.
const NAME: &str = "statewalk-session-keeper";
/// A Grid answers when its own limit on queueing is over, which is five minutes unless changed.
const QUEUE_TIMEOUT: Duration = Duration::from_secs(3600);
const CHECK_EVERY: Duration = Duration::from_secs(3);
const MAX_DELETE_ATTEMPTS: u32 = 3;
const PAUSE_BETWEEN_DELETES: Duration = Duration::from_secs(1);
/// How long statewalk waits for the keeper to delete the session. In a container, the keeper dies
/// with statewalk.
const MAX_WAIT_FOR_DELETE: Duration = Duration::from_secs(10);
const MAX_WAIT_WHILE_QUEUED: Duration = Duration::from_secs(1);

/// What the Grid said to the request, or why it said nothing.
type Answer = Result<HttpReply, String>;

/// A session that has been asked for. Dropping it gives the session back.
pub(super) struct Lease {
    keeper: Option<Child>,
    /// It closes when the keeper ends.
    answers: Receiver<Answer>,
    is_answered: bool,
    socket: Arc<OnceLock<Socket>>,
}

impl Lease {
    pub(super) fn request(grid: &Address, capabilities: &Value) -> io::Result<Self> {
        // That path still works once an upgrade has replaced the file.
        let program =
            if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { env::current_exe()? };
        let mut keeper = Command::new(program)
            .arg0(NAME)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            // Whoever kills statewalk's whole group must not hit the keeper.
            .process_group(0)
            .spawn()?;
        let (Some(input), Some(output)) = (&mut keeper.stdin, keeper.stdout.take()) else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        // Not as arguments, where other users could read the credentials.
        writeln!(input, "{}", json!({ "grid": grid.given, "capabilities": capabilities }))?;
        let (tell, answers) = mpsc::channel();
        let socket = Arc::<OnceLock<Socket>>::default();
        let to_close = socket.clone();
        thread::spawn(move || {
            let mut lines = BufReader::new(output).lines().map_while(Result::ok);
            if let Some(line) = lines.next() {
                _ = tell
                    .send(serde_json::from_str(&line).unwrap_or_else(|why| Err(why.to_string())));
            }
            // Any further line says that the session is lost.
            lines.filter_map(|_| to_close.get()).for_each(Socket::close);
        });
        Ok(Self { keeper: Some(keeper), answers, is_answered: false, socket })
    }

    /// A hub leaves the socket open when the node behind it dies, so it is closed from here.
    pub(super) fn close_when_lost(&self, transport: &Transport) {
        transport.socket().into_iter().for_each(|socket| _ = self.socket.set(socket));
    }

    pub(super) fn answer_within(&mut self, timeout: Duration) -> Option<Answer> {
        let answer = match self.answers.recv_timeout(timeout) {
            Ok(answer) => answer,
            Err(RecvTimeoutError::Timeout) => return None,
            Err(RecvTimeoutError::Disconnected) => Err(format!("{NAME} has ended")),
        };
        self.is_answered = true;
        Some(answer)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let Some(mut keeper) = self.keeper.take() else { return };
        drop(keeper.stdin.take());
        if self.is_answered || self.answer_within(MAX_WAIT_WHILE_QUEUED).is_some() {
            self.answer_within(MAX_WAIT_FOR_DELETE);
        }
        thread::spawn(move || keeper.wait());
    }
}

/// Whether this process was started to [`keep_session`]. A program that uses a Grid must ask first.
pub fn is_session_keeper() -> bool {
    env::args_os().next().is_some_and(|name| name == NAME)
}

/// Asks for the session that standard input describes, and keeps it until that closes.
pub fn keep_session() -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let order: Value = serde_json::from_str(&line)?;
    let grid = Address::parse(text(&order["grid"])).map_err(io::Error::other)?;
    let request = json!({ "capabilities": order["capabilities"] }).to_string();
    let answer: Answer = grid
        .request(Method::POST, "/session", &request, QUEUE_TIMEOUT)
        .map_err(|error| error.to_string());
    // Nobody may be listening any more.
    _ = writeln!(io::stdout(), "{}", json!(answer));
    let Some(id) = answer.as_ref().ok().and_then(|reply| reply.body["value"]["sessionId"].as_str())
    else {
        return Ok(());
    };
    let session = format!("/session/{id}");
    let (same_grid, timeouts) = (grid.clone(), format!("{session}/timeouts"));
    thread::spawn(move || keep_alive(&same_grid, &timeouts));
    _ = io::copy(&mut io::stdin(), &mut io::sink());
    delete_session(&grid, &session);
    Ok(())
}

/// Polls the session until the process ends. That also keeps the Grid from taking it for idle, as
/// it is while a person looks at the browser.
fn keep_alive(grid: &Address, harmless_path: &str) {
    // A Grid that does not know the request must not pass for one that has lost the session.
    let mut has_answered = false;
    loop {
        match grid.get(harmless_path).map(|reply| reply.status) {
            Ok(200) => has_answered = true,
            Ok(404 | 500) if has_answered => _ = writeln!(io::stdout(), "lost"),
            _ => {}
        }
        thread::sleep(CHECK_EVERY);
    }
}

/// Whatever the Grid itself answers is final. A proxy's 502, 503 or 504 is retried.
fn delete_session(grid: &Address, session: &str) {
    for _ in 0..MAX_DELETE_ATTEMPTS {
        let reply = grid.request(Method::DELETE, session, "", TIMEOUT);
        if reply.is_ok_and(|reply| !(502..=504).contains(&reply.status)) {
            return;
        }
        thread::sleep(PAUSE_BETWEEN_DELETES);
    }
}
