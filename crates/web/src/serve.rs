//! Serves a folder on loopback, for as long as the run lasts.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use url::Url;

const LONGEST_HEAD: u64 = 64 * 1024;
const IDLE_CONNECTION: Duration = Duration::from_secs(120);

pub(crate) struct FolderServer {
    address: SocketAddr,
    stopped: Arc<AtomicBool>,
}

impl FolderServer {
    pub fn start(folder: &Path) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let server = Self { address: listener.local_addr()?, stopped: Arc::default() };
        let (folder, stopped) = (folder.to_owned(), server.stopped.clone());
        thread::spawn(move || {
            let running = listener.incoming().take_while(|_| !stopped.load(Ordering::Relaxed));
            for stream in running.flatten() {
                let folder = folder.clone();
                // A thread each: a pool would leave connections waiting behind idle ones.
                thread::spawn(move || converse(&stream, &folder));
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

fn converse(stream: &TcpStream, folder: &Path) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(IDLE_CONNECTION))?;
    stream.set_write_timeout(Some(IDLE_CONNECTION))?;
    let (mut input, mut output) = (BufReader::new(stream), BufWriter::new(stream));
    loop {
        let mut head = Vec::new();
        let mut limited = input.by_ref().take(LONGEST_HEAD);
        while !head.ends_with(b"\r\n\r\n") {
            if limited.read_until(b'\n', &mut head)? == 0 {
                return Ok(());
            }
        }
        let mut headers = [httparse::EMPTY_HEADER; 128];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(&head).map_err(io::Error::other)?;
        let length = request
            .headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case("content-length"));
        let length = length.and_then(|header| str::from_utf8(header.value).ok()?.parse().ok());
        io::copy(&mut input.by_ref().take(length.unwrap_or(0)), &mut io::sink())?;
        answer(
            &mut output,
            folder,
            request.method.unwrap_or_default(),
            request.path.unwrap_or("/"),
        )?;
        output.flush()?;
    }
}

fn answer(output: &mut impl Write, folder: &Path, method: &str, target: &str) -> io::Result<()> {
    let address = target.split('?').next().unwrap_or(target);
    let Some(mut path) = inside(folder, address) else {
        return refuse(output, "404 Not Found", "");
    };
    if method != "GET" && method != "HEAD" {
        return refuse(output, "405 Method Not Allowed", "Allow: GET, HEAD\r\n");
    }
    if path.is_dir() {
        if !address.ends_with('/') {
            return refuse(output, "301 Moved Permanently", &format!("Location: {address}/\r\n"));
        }
        path.push("index.html");
    }
    let Some(Ok(file)) = path.is_file().then(|| File::open(&path)) else {
        return refuse(output, "404 Not Found", "");
    };
    let length = file.metadata()?.len();
    let kind = mime_guess::from_path(&path).first_or_octet_stream();
    let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
    write!(
        output,
        "HTTP/1.1 200 OK\r\nContent-Type: {kind}{charset}\r\nContent-Length: {length}\r\n\r\n"
    )?;
    io::copy(&mut file.take(if method == "GET" { length } else { 0 }), output).map(drop)
}

fn refuse(output: &mut impl Write, status: &str, headers: &str) -> io::Result<()> {
    write!(output, "HTTP/1.1 {status}\r\n{headers}Content-Length: 0\r\n\r\n")
}

/// The file that an address names, unless it climbs out of the folder.
fn inside(folder: &Path, address: &str) -> Option<PathBuf> {
    let decoded = percent_decode_str(address).decode_utf8().ok()?;
    let relative = Path::new(decoded.trim_start_matches('/'));
    let stays = relative.components().all(|part| matches!(part, Component::Normal(_)));
    stays.then(|| folder.join(relative))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_address_leads_out_of_the_folder() {
        let folder = Path::new("/site");
        assert_eq!(inside(folder, "/a%20b/c.js"), Some("/site/a b/c.js".into()));
        assert_eq!(inside(folder, "//etc/passwd"), Some("/site/etc/passwd".into()));
        assert_eq!(inside(folder, "/a/../../secret"), None);
        assert_eq!(inside(folder, "/%2e%2e%2fsecret"), None);
    }
}
