//! A real Selenium Grid on loopback: a hub, and two nodes with room for one browser each.

use std::net::TcpListener;
use std::path::PathBuf;
use std::{env, fs, process};

use serde_json::{Value, json};
use statewalk_process::Process;

use super::server::Server;
use super::{PAGES, WINDOWLESS_BROWSER};
use crate::support::{Scratch, background, wait_until};
use crate::tools::{fetched, of_the_jdk};

/// As `need_grid` leaves it.
const JARS: &str = "selenium-grid-4.47.0";

pub struct Grid {
    pub port: u16,
    /// What the nodes say is the Grid's address, as they do in Docker. It is no Grid.
    pub decoy: Server,
    /// With their ports.
    nodes: Vec<(u16, Process)>,
    hub: Process,
    bus: [u16; 2],
    ports: Box<dyn Iterator<Item = u16>>,
    files: Scratch,
}

impl Grid {
    pub fn start() -> Self {
        // Below those that the system hands out, which another test may take meanwhile.
        let first = 20_000 + (process::id() % 500) as u16 * 20;
        let mut ports = (first..).filter(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok());
        let [port, publish, subscribe] = [(); 3].map(|()| ports.next().unwrap());
        let bus = [publish, subscribe];
        let hub = start_part("hub", port, bus, &[]);
        let (decoy, files, ports) = (Server::start(), Scratch::new(), Box::new(ports));
        files.write("node.toml", &node_config());
        let mut grid = Self { port, decoy, nodes: Vec::new(), hub, bus, ports, files };
        grid.fill_up();
        grid
    }

    /// Starts nodes until there are two.
    pub fn fill_up(&mut self) {
        let (config, advertised) = (self.files.path("node.toml"), self.decoy.url(""));
        while self.nodes.len() < 2 {
            let port = self.ports.next().unwrap();
            let flags = ["--config", config.to_str().unwrap(), "--grid-url", &advertised];
            self.nodes.push((port, start_part("node", port, self.bus, &flags)));
        }
        wait_until("both nodes have joined", || {
            assert!(self.hub.exit_within(Default::default()).is_none(), "{}", self.hub.log());
            std::thread::sleep(std::time::Duration::from_millis(200));
            self.sessions().len() == 2
        });
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// For each living node that has joined, its place and whether it has a session.
    fn sessions(&self) -> Vec<(usize, bool)> {
        let status = ureq::get(format!("{}/status", self.url())).call();
        let text = status.and_then(|mut reply| reply.body_mut().read_to_string());
        let status: Value = serde_json::from_str(&text.unwrap_or_default()).unwrap_or_default();
        let up = status["value"]["nodes"].as_array().into_iter().flatten();
        let up = up.filter(|node| node["availability"] == "UP");
        up.filter_map(|node| {
            let is_it = |port: &u16| node["uri"] == format!("http://127.0.0.1:{port}");
            let place = self.nodes.iter().position(|(port, _)| is_it(port))?;
            let slots = node["slots"].as_array()?;
            Some((place, slots.iter().any(|slot| !slot["session"].is_null())))
        })
        .collect()
    }

    pub fn taken(&self) -> usize {
        self.sessions().iter().filter(|(_, is_taken)| *is_taken).count()
    }

    /// The nodes would end a session by themselves only after an hour.
    pub fn wait_until_all_are_back(&self) {
        wait_until("every session is given back", || self.taken() == 0);
    }

    /// With its driver and its browser.
    pub fn kill_a_busy_node(&mut self) {
        let (place, _) = self.sessions().into_iter().find(|(_, is_taken)| *is_taken).unwrap();
        self.nodes.remove(place);
    }
}

impl Drop for Grid {
    fn drop(&mut self) {
        // Shown only if the test fails.
        println!("{}", self.hub.log());
        self.nodes.iter().for_each(|(_, node)| println!("{}", node.log()));
    }
}

fn start_part(role: &str, port: u16, bus: [u16; 2], flags: &[&str]) -> Process {
    let [publish, subscribe] = bus.map(|port| format!("tcp://127.0.0.1:{port}"));
    let (jars, port) = (format!("{}/*", fetched(JARS).display()), port.to_string());
    let machine = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", &jars];
    let part = ["org.openqa.selenium.grid.Main", role, "--tracing", "false"];
    let address = ["--host", "127.0.0.1", "--bind-host", "true", "--port", &port];
    let bus = ["--publish-events", &publish, "--subscribe-events", &subscribe];
    background(
        of_the_jdk("java").get_program(),
        &[&machine[..], &part, &address, &bus, flags].concat(),
    )
}

fn node_config() -> String {
    let chrome = json!({
        "browserName": "chrome",
        "goog:chromeOptions": { "binary": WINDOWLESS_BROWSER, "args": ["--no-sandbox"] },
    });
    let firefox = json!({
        "browserName": "firefox",
        "moz:firefoxOptions": { "binary": program(&["firefox-esr", "firefox"]), "prefs": { "network.dns.disabled": true } },
    });
    let drivers = [("chromedriver", chrome), ("geckodriver", firefox)].map(|(name, stereotype)| {
        format!(
            "[[node.driver-configuration]]
display-name = '{name}'
webdriver-executable = {:?}
stereotype = '{stereotype}'
max-sessions = 1
",
            program(&[name])
        )
    });
    format!(
        "[node]
detect-drivers = false
selenium-manager = false
max-sessions = 1
register-cycle = 1
session-timeout = 3600
{}",
        drivers.concat()
    )
}

fn program(names: &[&str]) -> PathBuf {
    let path = env::var_os("PATH").unwrap();
    let mut places = env::split_paths(&path).flat_map(|at| names.iter().map(move |it| at.join(it)));
    // `need_grid` puts a driver that it has fetched on the PATH of scripts/test alone.
    places
        .find(|place| place.is_file())
        .unwrap_or_else(|| fetched(names[0]).join("bin").join(names[0]))
}

/// A proxy before the Grid, with TLS, a password and the prefix `/team`.
pub struct Gate {
    pub port: u16,
    /// The file of its self-signed certificate.
    pub certificate: String,
    _process: Process,
}

impl Gate {
    pub fn before(grid: &Grid, authorization: &str) -> Self {
        let request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=gate -keyout key -out certificate \
            -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
        let mut openssl = process::Command::new("openssl");
        openssl.args(request.split_whitespace()).current_dir(grid.files.path(""));
        assert!(openssl.output().unwrap().status.success());
        let [key, certificate] = ["key", "certificate"].map(|name| {
            fs::canonicalize(grid.files.path(name)).unwrap().to_string_lossy().into_owned()
        });
        let (script, port) = (format!("{PAGES}/../cli/web/gate.mjs"), grid.port.to_string());
        let process =
            background("node", &[&script, &port, &key, &certificate, "/team", authorization]);
        wait_until("the gate listens", || process.log().ends_with('\n'));
        Self { port: process.log().trim().parse().unwrap(), certificate, _process: process }
    }
}
