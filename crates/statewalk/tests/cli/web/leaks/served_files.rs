//! What statewalk's folder server gives out, and the one that is exported with tests.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::os::unix::fs::symlink;
use std::sync::mpsc;

use crate::support::{Scratch, background, wait_until};
use crate::web::explore_in;
use crate::web::server::{Reply, Server};

const EXPORTED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../web/playwright/serve.mjs");

const SERVED: [&str; 11] = [
    "/data.json",
    "/alias.json",
    "/.well-known/config.json",
    "/.vite/manifest.json",
    "/.next/static/app.js",
    "/node_modules/.pnpm/a@1/node_modules/a/index.js",
    "/node_modules/a/index.js",
    "/node_modules/@acme/ui/package.json",
    "/node_modules/@acme/ui/dist/ui.js",
    "/node_modules/stored/index.js",
    "/sub/",
];
const REFUSED: [&str; 16] = [
    "/.env",
    "/%2eenv",
    "/sub/../.env",
    "/sub%2f..%2f.env",
    "/.git/config",
    "//.git/config",
    "/.well-known/.env",
    "/.next/server/keys.json",
    "/env.txt",
    "/linked.txt",
    "/up/outside.txt",
    "/up/outside.js",
    "/../outside.txt",
    "/%2e%2e/outside.txt",
    "/node_modules/@acme/ui/.npmrc",
    "/node_modules/parent/outside.txt",
];

fn project() -> Scratch {
    let scratch = Scratch::new();
    for name in [
        "outside.txt",
        "outside.js",
        "ui/package.json",
        "ui/dist/ui.js",
        "ui/.npmrc",
        ".store/stored/index.js",
        "site/data.json",
        "site/sub/index.html",
        "site/.env",
        "site/.git/config",
        "site/.well-known/config.json",
        "site/.well-known/.env",
        "site/.vite/manifest.json",
        "site/.next/static/app.js",
        "site/.next/server/keys.json",
        "site/node_modules/.pnpm/a@1/node_modules/a/index.js",
        "site/node_modules/@acme/readme.txt",
    ] {
        scratch.write(name, "{}");
    }
    for (link, target) in [
        ("alias.json", "data.json"),
        ("env.txt", ".env"),
        ("linked.txt", "../outside.txt"),
        ("up", ".."),
        ("node_modules/a", ".pnpm/a@1/node_modules/a"),
        ("node_modules/@acme/ui", "../../../ui"),
        ("node_modules/stored", "../../.store/stored"),
        ("node_modules/parent", "../.."),
    ] {
        symlink(target, scratch.path("site").join(link)).unwrap();
    }
    scratch
}

/// By hand, since a browser would tidy the path and set the host.
fn is_served(port: &str, host: &str, path: &str) -> bool {
    let mut stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}:{port}\r\n\r\n").unwrap();
    BufReader::new(stream).lines().next().unwrap().unwrap().contains(" 200 ")
}

/// The paths and hosts that get the wrong answer.
fn mistakes_of(port: &str) -> Vec<&'static str> {
    let mut wrong =
        Vec::from_iter(SERVED.into_iter().filter(|path| !is_served(port, "127.0.0.1", path)));
    wrong.extend(REFUSED.into_iter().filter(|path| is_served(port, "127.0.0.1", path)));
    let hosts = [("localhost", true), ("other.test", false), ("localhost.other.test", false)];
    for (host, is_own) in hosts {
        wrong.extend((is_served(port, host, "/data.json") != is_own).then_some(host));
    }
    wrong
}

/// A server to which a page tells its port, and what `probe` makes of that while the page waits.
fn prober<T: Send + 'static>(probe: fn(&str) -> T) -> (Server, String, mpsc::Receiver<T>) {
    let (sender, results) = mpsc::channel();
    let server = Server::with(move |request| {
        _ = sender.send(probe(request.target.split_once('?')?.1));
        Some(Reply::new("200", ""))
    });
    let url = server.url("port");
    let script = format!("<script>fetch('{url}?' + location.port, {{ mode: 'no-cors' }})</script>");
    (server, script, results)
}

#[test]
fn a_folder_keeps_its_dotfiles_and_what_is_outside_and_each_refusal_is_explained_once() {
    let scratch = project();
    let (_server, script, results) = prober(mistakes_of);
    let button = r#"<button onclick="fetch('/.env')">Ask</button>"#;
    scratch.write("site/index.html", &format!("{script}{button}"));
    let said = explore_in(&scratch, "site", &[]).exits(0).stderr;
    assert_eq!(results.try_recv().unwrap(), [""; 0]);
    for remark in ["\"/.env\" is not served", "\"/linked.txt\" is not served", "Host header"] {
        assert_eq!(said.matches(remark).count(), 1, "{remark}");
    }
}

#[test]
fn the_exported_server_has_the_same_rules() {
    let scratch = project();
    let folder = format!("APP_FOLDER={}", scratch.path("site").display());
    let server = background("env", &[&folder, "node", EXPORTED]);
    wait_until("it listens", || server.log().ends_with('\n'));
    let log = server.log();
    let port = log.trim().trim_end_matches('/').rsplit(':').next().unwrap();
    assert_eq!(mistakes_of(port), [""; 0]);
    assert_eq!(server.log().matches("/linked.txt is not served").count(), 1);
}

#[test]
fn a_single_page_gets_what_it_loads_from_above_its_folder_and_nothing_else_there() {
    let scratch = Scratch::new();
    let (_server, script, results) = prober(|port| {
        let paths = ["/unnamed.js", "/keys.json", "/icons/notes.txt", "/icons/2.svg", "/paper.svg"];
        Vec::from_iter(paths.into_iter().filter(|path| is_served(port, "127.0.0.1", path)))
    });
    let picture = r#"<svg xmlns="http://www.w3.org/2000/svg"/>"#;
    for (name, text) in [
        ("lib.js", "function fail() { throw Error(window.word); }"),
        ("src/main.mjs", "import { word } from './word.mjs'; window.word = word;"),
        ("src/word.mjs", "export const word = 'loaded';"),
        ("css/look.css", "body { background: url(../paper.svg) }"),
        ("paper.svg", picture),
        ("icons/1.svg", picture),
        ("icons/2.svg", picture),
        ("icons/notes.txt", "private"),
        ("unnamed.js", "private"),
        ("keys.json", "private"),
        ("demo/lib.js", "// Another file, which nothing loads."),
    ] {
        scratch.write(name, text);
    }
    let page = r#"<!doctype html><link rel=stylesheet href=../css/look.css>
        <script src="../lib.js?v=2"></script><script type="module" src="../src/main.mjs"></script>
        <img id="icon" alt=""><script>icon.src = `../icons/${1}.svg`; "../keys.json", "../";</script>
        <button onclick="fail()">Go</button>"#;
    scratch.write("demo/page.html", &format!("{page}{script}"));
    let ran = explore_in(&scratch, "demo/page.html", &[]).exits(1);
    assert_eq!(ran.findings(), [r#"exception: Error: loaded <- click button "Go""#]);
    assert_eq!(ran.warnings(), [""; 0]);
    let stack = ran.summary["findings"][0]["stack"].to_string();
    assert!(stack.contains("(/lib.js:1:") && stack.contains("(/page.html:"), "{stack}");
    assert_eq!(results.try_recv().unwrap(), ["/icons/2.svg", "/paper.svg"]);
}
