//! Carries messages over a pair of pipes or a WebSocket, whatever their protocol.

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;
use std::{io, iter, thread};

use serde::Deserialize;
use serde_json::Value;
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{ClientRequestBuilder, WebSocket};
use url::Url;

use super::json::parse_leniently;
use super::socket::Socket;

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
    /// The DevTools protocol puts an error's message inside `error`, and BiDi beside it.
    pub fn refusal(&self) -> Option<&str> {
        (!self.error.is_null()).then(|| self.error["message"].as_str().unwrap_or(&self.message))
    }
}

/// Threads do the reading and writing, so that a stuck browser can block no caller.
pub struct Transport {
    pub(super) outgoing: Sender<String>,
    pub(super) incoming: Receiver<Message>,
    socket: Option<Socket>,
}

impl Transport {
    /// Each message is ended by a zero byte.
    pub fn pipes(
        input: impl Read + Send + 'static,
        mut output: impl Write + Send + 'static,
    ) -> Self {
        let messages = BufReader::with_capacity(1 << 16, input).split(0).map_while(Result::ok);
        Self::start(messages, move |message| output.write_all((message + "\0").as_bytes()), None)
    }

    /// `host` goes into the `Host` header in place of the URL's. `timeout` is for connecting and
    /// for the handshake.
    pub fn web_socket(
        url: &Url,
        host: Option<&str>,
        authorization: Option<String>,
        timeout: Duration,
    ) -> io::Result<Self> {
        let mut named = url.clone();
        named.set_host(host.or(url.host_str())).map_err(io::Error::other)?;
        let mut request =
            ClientRequestBuilder::new(named.as_str().parse().map_err(io::Error::other)?);
        if let Some(authorization) = authorization {
            request = request.with_header("Authorization", authorization);
        }
        let socket = Socket::connect(url, timeout)?;
        let config = Some(WebSocketConfig::default().max_message_size(None).max_frame_size(None));
        let (mut reader, _) =
            tungstenite::client::client_with_config(request, socket.clone(), config)
                .map_err(|error| io::Error::other(error.to_string()))?;
        socket.wait_for_ever()?;
        let mut writer = WebSocket::from_raw_socket(socket.clone(), Role::Client, config);
        let frames = iter::from_fn(move || reader.read().ok());
        let messages = frames.filter(|frame| frame.is_text()).map(|frame| frame.into_data());
        let write = move |message: String| writer.send(message.into()).map_err(io::Error::other);
        Ok(Self::start(messages, write, Some(socket)))
    }

    pub fn socket(&self) -> Option<Socket> {
        self.socket.clone()
    }

    fn start(
        messages: impl Iterator<Item: AsRef<[u8]>> + Send + 'static,
        write: impl FnMut(String) -> io::Result<()> + Send + 'static,
        socket: Option<Socket>,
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
        Self { outgoing, incoming, socket }
    }
}

impl Drop for Transport {
    /// A browser that outlives it must see that statewalk has gone.
    fn drop(&mut self) {
        self.socket.iter().for_each(Socket::close);
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, sink};
    use std::net::TcpListener;
    use std::sync::mpsc::RecvTimeoutError;

    use serde_json::json;

    use super::*;

    const TIMEOUT: Duration = Duration::from_secs(30);
    const HUGE: usize = 17 << 20;

    fn huge_reply() -> String {
        json!({ "id": 1, "result": "x".repeat(HUGE) }).to_string()
    }

    fn assert_it_arrives_and_then_the_end(transport: Transport) {
        let incoming = &transport.incoming;
        assert_eq!(incoming.recv_timeout(TIMEOUT).unwrap().result.as_str().unwrap().len(), HUGE);
        assert_eq!(incoming.recv_timeout(TIMEOUT).unwrap_err(), RecvTimeoutError::Disconnected);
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
        assert_it_arrives_and_then_the_end(
            Transport::web_socket(&url, None, None, TIMEOUT).unwrap(),
        );
    }
}
