//! Serves a folder on loopback, for as long as the run lasts.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{io, thread};

use percent_encoding::percent_decode_str;
use url::Url;

use super::files::{Files, Refusal};
use crate::lock;

const MAX_HEAD_BYTES: u64 = 64 * 1024;
const IDLE_CONNECTION: Duration = Duration::from_secs(120);
/// A page that asks for many such files must not fill the terminal.
const MAX_WARNINGS: usize = 20;

pub(crate) struct FolderServer {
    address: SocketAddr,
    stopped: Arc<AtomicBool>,
}

impl FolderServer {
    /// Serves a folder, or a page with the folder that it is in.
    pub fn start(subject: &Path) -> io::Result<Self> {
        let responder =
            Arc::new(Responder { files: Files::of(subject)?, warnings: Mutex::default() });
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let server = Self { address: listener.local_addr()?, stopped: Arc::default() };
        let stopped = server.stopped.clone();
        thread::spawn(move || {
            let running = listener.incoming().take_while(|_| !stopped.load(Ordering::Relaxed));
            for stream in running.flatten() {
                let responder = responder.clone();
                // A thread each: a pool would leave connections waiting behind idle ones.
                thread::spawn(move || responder.serve_connection(&stream));
            }
        });
        Ok(server)
    }

    pub fn url(&self) -> io::Result<Url> {
        Url::parse(&format!("http://{}/", self.address)).map_err(io::Error::other)
    }
}

impl Drop for FolderServer {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::Relaxed);
        // Wakes the listening thread, so that it sees the flag.
        _ = TcpStream::connect_timeout(&self.address, Duration::from_secs(1));
    }
}

/// A folder's files do not change during a run, and its port is another in the next. Without this,
/// each reset would fetch every icon again.
const CACHING: &str = "Cache-Control: max-age=86400\r\n";

struct Responder {
    files: Files,
    /// The warnings that have been shown.
    warnings: Mutex<BTreeSet<String>>,
}

impl Responder {
    fn serve_connection(&self, stream: &TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(IDLE_CONNECTION))?;
        stream.set_write_timeout(Some(IDLE_CONNECTION))?;
        let (mut input, mut output) = (BufReader::new(stream), BufWriter::new(stream));
        loop {
            let mut head = Vec::new();
            let mut limited = input.by_ref().take(MAX_HEAD_BYTES);
            while !head.ends_with(b"\r\n\r\n") {
                if limited.read_until(b'\n', &mut head)? == 0 {
                    return Ok(());
                }
            }
            let mut headers = [httparse::EMPTY_HEADER; 128];
            let mut request = httparse::Request::new(&mut headers);
            request.parse(&head).map_err(io::Error::other)?;
            let header = |name: &str| {
                let found = request.headers.iter().find(|own| own.name.eq_ignore_ascii_case(name));
                found.and_then(|header| str::from_utf8(header.value).ok())
            };
            let length = header("content-length").and_then(|length| length.parse().ok());
            io::copy(&mut input.by_ref().take(length.unwrap_or(0)), &mut io::sink())?;
            if header("host").is_some_and(is_loopback) {
                let (method, target) =
                    (request.method.unwrap_or_default(), request.path.unwrap_or("/"));
                self.answer(&mut output, method, target)?;
            } else {
                self.warn_once(
                    "A request was refused, since its Host header is not this machine's.".into(),
                );
                refuse(&mut output, "403 Forbidden", "")?;
            }
            output.flush()?;
        }
    }

    fn answer(&self, output: &mut impl Write, method: &str, target: &str) -> io::Result<()> {
        if method != "GET" && method != "HEAD" {
            return refuse(output, "405 Method Not Allowed", "Allow: GET, HEAD\r\n");
        }
        let address = target.split('?').next().unwrap_or(target);
        let mut name = percent_decode_str(address).decode_utf8_lossy().into_owned();
        if name.ends_with('/') {
            name.push_str("index.html");
        }
        let path = match self.files.find(&name) {
            Ok(path) => path,
            Err(Refusal::Missing) => return say_missing(output, method),
            Err(Refusal::Folder) => {
                // With two slashes in front, it would name a host.
                let location =
                    format!("Location: /{}/\r\n", address.trim_start_matches(['/', '\\']));
                return refuse(output, "301 Moved Permanently", &location);
            }
            Err(Refusal::Forbidden(why)) => {
                self.warn_once(format!("{name:?} is not served, since {why}."));
                return refuse(output, "403 Forbidden", "");
            }
        };
        let Ok(file) = File::open(path) else { return say_missing(output, method) };
        let length = file.metadata()?.len();
        let kind = mime_guess::from_path(&name).first_or_octet_stream();
        let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
        write!(
            output,
            "HTTP/1.1 200 OK\r\nContent-Type: {kind}{charset}\r\n{CACHING}Content-Length: {length}\r\n\r\n"
        )?;
        io::copy(&mut file.take(if method == "GET" { length } else { 0 }), output).map(drop)
    }

    fn warn_once(&self, text: String) {
        let mut told = lock(&self.warnings);
        if told.len() < MAX_WARNINGS && !told.contains(&text) {
            tracing::warn!("{text}");
            told.insert(text);
        }
    }
}

/// Any site can point its own name at 127.0.0.1, and its pages could then read the folder.
fn is_loopback(host: &str) -> bool {
    let name = host.trim_end_matches(|letter: char| letter.is_ascii_digit()).strip_suffix(':');
    let name = name.unwrap_or(host).to_ascii_lowercase();
    ["127.0.0.1", "[::1]", "localhost"].contains(&name.as_str()) || name.ends_with(".localhost")
}

/// With words, since the picture of a broken link would be blank without.
fn say_missing(output: &mut impl Write, method: &str) -> io::Result<()> {
    const PAGE: &str = "<h1>404 Not Found</h1><p>The app's folder has no such file.";
    let (length, body) = (PAGE.len(), if method == "HEAD" { "" } else { PAGE });
    let headers = format!("Content-Type: text/html\r\nContent-Length: {length}\r\n");
    write!(output, "HTTP/1.1 404 Not Found\r\n{headers}\r\n{body}")
}

fn refuse(output: &mut impl Write, status: &str, headers: &str) -> io::Result<()> {
    write!(output, "HTTP/1.1 {status}\r\n{headers}Content-Length: 0\r\n\r\n")
}
