//! Carries messages over a pair of pipes or a WebSocket, whatever their protocol.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{iter, thread};

use serde::Deserialize;
use serde_json::Value;
use tungstenite::WebSocket;
use tungstenite::protocol::{Role, WebSocketConfig};
use url::Url;

use super::json::parse_leniently;

/// A reply if it has an id, and otherwise a notification. Untyped, so that no new field can break it.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Message {
    pub id: Option<u64>,
    pub result: Value,
    error: Value,
    message: String,
    pub method: String,
    pub params: Value,
    pub session_id: Option<String>,
}

impl Message {
    /// The DevTools protocol words an error inside `error`, and BiDi beside it.
    pub fn refusal(&self) -> Option<&str> {
        (!self.error.is_null()).then(|| self.error["message"].as_str().unwrap_or(&self.message))
    }
}

/// Threads do the reading and writing, so that a stuck browser can block no caller.
pub struct Transport {
    pub(super) outgoing: Sender<String>,
    pub(super) incoming: Receiver<Message>,
}

impl Transport {
    /// Each message is ended by a zero byte.
    pub fn pipes(
        input: impl Read + Send + 'static,
        mut output: impl Write + Send + 'static,
    ) -> Self {
        let messages = BufReader::with_capacity(1 << 16, input).split(0).map_while(Result::ok);
        Self::start(messages, move |message| output.write_all((message + "\0").as_bytes()))
    }

    /// `patience` is for connecting and for the handshake.
    pub fn web_socket(url: &Url, patience: Duration) -> io::Result<Self> {
        let address = url.socket_addrs(|| None)?.into_iter().next();
        let stream =
            TcpStream::connect_timeout(&address.ok_or(io::ErrorKind::NotFound)?, patience)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(patience))?;
        let socket = Socket { stream: Arc::new(stream), turn_to_write: Arc::default() };
        let config = Some(WebSocketConfig::default().max_message_size(None).max_frame_size(None));
        let (mut reader, _) =
            tungstenite::client::client_with_config(url.as_str(), socket.clone(), config)
                .map_err(|error| io::Error::other(error.to_string()))?;
        socket.stream.set_read_timeout(None)?;
        let mut writer = WebSocket::from_raw_socket(socket, Role::Client, config);
        let frames = iter::from_fn(move || reader.read().ok());
        let messages = frames.filter(|frame| frame.is_text()).map(|frame| frame.into_data());
        Ok(Self::start(messages, move |message| {
            writer.send(message.into()).map_err(io::Error::other)
        }))
    }

    fn start(
        messages: impl Iterator<Item: AsRef<[u8]>> + Send + 'static,
        write: impl FnMut(String) -> io::Result<()> + Send + 'static,
    ) -> Self {
        let (outgoing, to_write) = mpsc::channel();
        let (have_read, incoming) = mpsc::channel();
        thread::spawn(move || to_write.iter().try_for_each(write));
        thread::spawn(move || {
            for bytes in messages {
                match parse_leniently(bytes.as_ref()) {
                    Ok(message) => _ = have_read.send(message),
                    Err(error) => tracing::warn!(%error, "the browser sent something unreadable"),
                }
            }
        });
        Self { outgoing, incoming }
    }
}

/// Shared by both threads. The reading one writes too, when it answers a ping.
#[derive(Clone)]
struct Socket {
    stream: Arc<TcpStream>,
    turn_to_write: Arc<Mutex<()>>,
}

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = (&*self.stream).read(buffer)?;
        // Firefox holds each message back until the last is acknowledged, which would take 40 ms.
        #[cfg(target_os = "linux")]
        std::os::linux::net::TcpStreamExt::set_quickack(&*self.stream, true)?;
        Ok(length)
    }
}

impl Write for Socket {
    fn write(&mut self, frames: &[u8]) -> io::Result<usize> {
        let _turn = self.turn_to_write.lock().unwrap_or_else(PoisonError::into_inner);
        (&*self.stream).write_all(frames).map(|()| frames.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, sink};
    use std::net::TcpListener;
    use std::sync::mpsc::RecvTimeoutError;

    use serde_json::json;

    use super::*;

    const PATIENCE: Duration = Duration::from_secs(30);
    const HUGE: usize = 17 << 20;

    fn huge_reply() -> String {
        json!({ "id": 1, "result": "x".repeat(HUGE) }).to_string()
    }

    fn assert_it_arrives_and_then_the_end(Transport { incoming, .. }: Transport) {
        assert_eq!(incoming.recv_timeout(PATIENCE).unwrap().result.as_str().unwrap().len(), HUGE);
        assert_eq!(incoming.recv_timeout(PATIENCE).unwrap_err(), RecvTimeoutError::Disconnected);
    }

    #[test]
    fn a_huge_reply_comes_whole_through_a_pipe_and_then_the_end_is_noticed() {
        let pipes = Transport::pipes(Cursor::new(huge_reply() + "\0"), sink());
        assert_it_arrives_and_then_the_end(pipes);
    }

    #[test]
    fn a_huge_reply_comes_whole_through_a_socket_and_then_the_end_is_noticed() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = Url::parse(&format!("ws://{}", listener.local_addr().unwrap())).unwrap();
        thread::spawn(move || {
            let mut browser = tungstenite::accept(listener.accept().unwrap().0).unwrap();
            browser.send(huge_reply().into()).unwrap();
        });
        assert_it_arrives_and_then_the_end(Transport::web_socket(&url, PATIENCE).unwrap());
    }
}
