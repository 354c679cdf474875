//! The wire: JSON messages, each ended by a zero byte, over a pair of pipes.

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// A reply if it has an id, and otherwise an event. Untyped, so that no new field can break it.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Message {
    pub id: Option<u64>,
    pub result: Value,
    pub error: Value,
    pub method: String,
    pub params: Value,
    pub session_id: Option<String>,
}

/// Threads do the reading and writing, so that a stuck browser can block no caller.
pub(super) struct Connection {
    outgoing: Sender<Vec<u8>>,
    incoming: Receiver<Message>,
    last_id: u64,
}

impl Connection {
    pub fn over(
        input: impl Read + Send + 'static,
        mut output: impl Write + Send + 'static,
    ) -> Self {
        let (outgoing, to_write) = mpsc::channel::<Vec<u8>>();
        let (have_read, incoming) = mpsc::channel();
        thread::spawn(move || to_write.iter().try_for_each(|bytes| output.write_all(&bytes)));
        thread::spawn(move || {
            for bytes in BufReader::with_capacity(1 << 16, input).split(0).map_while(Result::ok) {
                match parse_leniently(&bytes) {
                    Ok(message) => _ = have_read.send(message),
                    Err(error) => tracing::warn!(%error, "the browser sent something unreadable"),
                }
            }
        });
        Self { outgoing, incoming, last_id: 0 }
    }

    /// Returns the id that the reply will have. With no session, it goes to the browser itself.
    pub fn send(&mut self, session: Option<&str>, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        // Without the arguments, which may be secrets.
        let script = params["expression"].as_str().and_then(|call| call.split('(').next());
        tracing::trace!(id = self.last_id, method, script, "sent");
        let mut command = json!({ "id": self.last_id, "method": method });
        command["params"] = params;
        if let Some(session) = session {
            command["sessionId"] = session.into();
        }
        let mut bytes = command.to_string().into_bytes();
        bytes.push(0);
        // If the browser is gone, the wait for the reply says so.
        _ = self.outgoing.send(bytes);
        self.last_id
    }

    pub fn receive(&self, within: Duration) -> Result<Message, RecvTimeoutError> {
        let message = self.incoming.recv_timeout(within)?;
        tracing::trace!(id = message.id, event = message.method, "received");
        Ok(message)
    }
}

/// JavaScript strings may hold half of a surrogate pair, which Rust's may not.
pub(super) fn parse_leniently<T: DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(json)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(json))))
}

fn without_lone_surrogates(json: &str) -> String {
    let code_unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(start) = rest.find('\\') {
        mended.push_str(&rest[..start]);
        rest = &rest[start..];
        let (length, is_whole) = match code_unit(rest) {
            Some(0xD800..=0xDBFF) if matches!(code_unit(&rest[6..]), Some(0xDC00..=0xDFFF)) => {
                (12, true)
            }
            Some(unit) => (6, !(0xD800..=0xDFFF).contains(&unit)),
            None => (rest.chars().take(2).map(char::len_utf8).sum(), true),
        };
        mended.push_str(if is_whole { &rest[..length] } else { "\u{FFFD}" });
        rest = &rest[length..];
    }
    mended + rest
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, sink};

    use super::*;

    const PATIENCE: Duration = Duration::from_secs(30);

    #[test]
    fn a_lone_surrogate_spoils_nothing_around_it() {
        let text: String = parse_leniently(br#""a\ud83d \ud83d\ude00 \\ud83d \ude00""#).unwrap();
        assert_eq!(text, "a\u{FFFD} \u{1F600} \\ud83d \u{FFFD}");
    }

    #[test]
    fn a_huge_reply_arrives_whole_and_then_the_end_is_noticed() {
        let reply = format!("{}\0", json!({ "id": 1, "result": "x".repeat(17 << 20) }));
        let connection = Connection::over(Cursor::new(reply), sink());
        assert_eq!(connection.receive(PATIENCE).unwrap().result.as_str().unwrap().len(), 17 << 20);
        assert_eq!(connection.receive(PATIENCE).unwrap_err(), RecvTimeoutError::Disconnected);
    }
}
