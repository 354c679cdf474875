//! The apps in tests/apps, each of which has a server. tests/apps/serve.mjs says how to write one.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::Value;
use statewalk_process::Process;

use crate::support::{Ran, background, wait_until};

const SERVE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/apps/serve.mjs");

pub struct App {
    /// With its closing slash.
    pub url: String,
    _server: Process,
}

impl App {
    /// `variant` goes to the app's module. By convention "faulty" has the fault, and "sound" is its twin.
    pub fn start(name: &str, variant: &str) -> Self {
        let server = background("node", &[SERVE, name, variant]);
        let printed = || server.log();
        wait_until("the app listens", || printed().ends_with('\n'));
        assert!(printed().starts_with("http://"), "{name} did not start: {}", printed());
        Self { url: printed().trim().into(), _server: server }
    }

    /// Explores until nothing is left.
    #[track_caller]
    pub fn explore(&self, flags: &[&str]) -> Ran {
        super::explore(&self.url, flags)
    }

    pub fn state(&self) -> Value {
        self.get("/__state")
    }

    /// Sets `state.variant` in the running app, which keeps its address and its data.
    pub fn change_to(&self, variant: &str) {
        self.get(&format!("/__become?{variant}"));
    }

    fn get(&self, path: &str) -> Value {
        let address = self.url.trim_start_matches("http://").trim_end_matches('/');
        let mut stream = TcpStream::connect(address).unwrap();
        stream.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap()
    }

    /// The goals that were reached, sorted.
    pub fn reached(&self) -> Vec<String> {
        let mut goals: Vec<String> =
            serde_json::from_value(self.state()["reached"].take()).unwrap();
        goals.sort();
        goals
    }
}
