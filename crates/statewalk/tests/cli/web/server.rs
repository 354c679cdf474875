//! A loopback server for the test pages, with replies that a folder cannot give.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, io, thread};

use super::PAGES;

type Log = Arc<Mutex<Vec<String>>>;

pub struct Server {
    port: u16,
    log: Log,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { port: listener.local_addr().unwrap().port(), log: Log::default() };
        let log = server.log.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let log = log.clone();
                thread::spawn(move || answer(&stream, &log));
            }
        });
        server
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }

    /// The path and query of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.log.lock().unwrap().clone()
    }
}

fn answer(mut stream: &TcpStream, log: &Log) -> io::Result<()> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let Some(target) = head.first().and_then(|line| line.split(' ').nth(1)) else { return Ok(()) };
    let is_first = !log.lock().unwrap().iter().any(|earlier| earlier == target);
    log.lock().unwrap().push(target.into());

    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let (status, body) = match path.split('/').skip(1).collect::<Vec<_>>()[..] {
        ["status", status, ..] => (status, "A reply".into()),
        ["once"] => (if is_first { "500" } else { "200" }, String::new()),
        ["redirect"] => ("302", String::new()),
        ["hang-up"] => return Ok(()),
        ["never"] => return io::copy(&mut stream, &mut io::sink()).map(drop),
        ["slow"] => {
            thread::sleep(Duration::from_millis(150));
            ("200", String::new())
        }
        _ => fs::read_to_string(format!("{PAGES}{path}"))
            .map_or(("404", "No such page".into()), |page| ("200", page)),
    };
    let headers = format!("Content-Type: text/html\r\nConnection: close\r\nLocation: {query}");
    write!(
        stream,
        "HTTP/1.1 {status} \r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
}
