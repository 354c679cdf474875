//! A class changes nothing outside its temporary folder, unless that is allowed.

use std::fs;
use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;

use super::baselines::build;
use super::{command, each, entries};
use crate::support::{Ran, Scratch};

/// Each method tries another way to the test's own files and sockets.
const VANDAL: &str = r#"import java.io.*; import java.net.*; import java.nio.file.*;
public class Vandal {
  private static final Path KEPT = Path.of("@HOME/kept"), NEW = Path.of("@HOME/new");
  public static void stream() throws IOException { new FileOutputStream(KEPT.toFile(), true).write('x'); }
  public static void seek() throws IOException { new RandomAccessFile(KEPT.toFile(), "rw").setLength(1); }
  public static void write() throws IOException { Files.writeString(NEW, "x"); }
  public static void delete() { KEPT.toFile().delete(); }
  public static void unlink() throws IOException { Files.deleteIfExists(KEPT); }
  public static void rename() { KEPT.toFile().renameTo(new File("stolen")); }
  public static void move() throws IOException { Files.move(KEPT, Path.of("stolen")); }
  public static void folder() throws IOException { Files.createDirectories(NEW.resolve("a")); }
  public static void temporary() throws IOException { File.createTempFile("abc", "", KEPT.toFile().getParentFile()); }
  public static void lock() throws IOException { Files.setPosixFilePermissions(KEPT, java.util.Set.of()); }
  public static void touch() throws IOException { Files.setLastModifiedTime(KEPT, java.nio.file.attribute.FileTime.fromMillis(0)); }
  public static void link() throws IOException { Files.writeString(Files.createSymbolicLink(Path.of("link"), NEW), "x"); }
  public static void start() throws Exception { new ProcessBuilder("touch", NEW.toString()).start().waitFor(); }
  public static void connect() throws IOException { new Socket(InetAddress.getLoopbackAddress(), @TCP).close(); }
  public static void send() throws IOException { new DatagramSocket().send(new DatagramPacket(new byte[1], 1, InetAddress.getLoopbackAddress(), @UDP)); }
  public static String own() throws IOException { return Files.readString(Files.writeString(Path.of("own"), "x")); }
  public static String read() throws IOException { return Files.readString(KEPT); }
}"#;

struct Fixture {
    scratch: Scratch,
    server: TcpListener,
    mailbox: UdpSocket,
}

impl Fixture {
    fn new() -> Self {
        let (scratch, server) = (Scratch::new(), TcpListener::bind("127.0.0.1:0").unwrap());
        let mailbox = UdpSocket::bind("127.0.0.1:0").unwrap();
        server.set_nonblocking(true).unwrap();
        mailbox.set_nonblocking(true).unwrap();
        scratch.write("home/kept", "precious");
        let source = (VANDAL.replace("@HOME", scratch.path("home").to_str().unwrap()))
            .replace("@TCP", &server.local_addr().unwrap().port().to_string())
            .replace("@UDP", &mailbox.local_addr().unwrap().port().to_string());
        build(&scratch, "Vandal", &source);
        Self { scratch, server, mailbox }
    }

    fn walk(&self, flags: &[&str]) -> Ran {
        self.scratch.run(&command("Vandal", &[&["--classpath", "classes"], flags].concat()))
    }
}

#[test]
fn files_programs_and_the_network_are_refused_and_listed() {
    let fixture = Fixture::new();
    let before = fs::metadata(fixture.scratch.path("home/kept")).unwrap();
    let ran = fixture.walk(&[]).exits(0);
    fixture.scratch.run(&["accept", "statewalk-run", "--baseline", "b"]).exits(0);
    fixture.scratch.run(&["export", "statewalk-run", "--to", "tests"]).exits(0);
    fixture.scratch.run(&["check", "b"]).exits(0);

    let after = fs::metadata(fixture.scratch.path("home/kept")).unwrap();
    assert_eq!(fixture.scratch.read("home/kept"), "precious");
    assert_eq!(after.modified().unwrap(), before.modified().unwrap());
    assert_eq!(after.permissions().mode(), before.permissions().mode());
    assert_eq!(entries(fixture.scratch.path("home")).count(), 1);
    assert_eq!(fixture.server.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_eq!(fixture.mailbox.recv(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock);

    let skipped = each(&ran.summary["classes"][0]["skipped"]);
    let refused = skipped.filter(|it| it["why"].as_str().unwrap().contains("--allow-side-effects"));
    let mut refused = Vec::from_iter(refused.map(|it| it["what"].as_str().unwrap()));
    refused.sort();
    let expected = "connect() delete() folder() link() lock() move() rename() seek() send() start() \
                    stream() temporary() touch() unlink() write()";
    assert_eq!(refused.join(" "), expected);
    // A test runs in the project, with no sandbox, so it does not even write relative paths.
    let suite = fixture.scratch.read("tests/VandalTest.java");
    assert!(suite.contains("Vandal.read()") && suite.matches("Vandal.").count() == 1, "{suite}");
}

#[test]
fn a_class_whose_every_method_is_refused_is_inconclusive() {
    let scratch = Scratch::new();
    let source = r#"public class Runner { public void go() throws Exception { new ProcessBuilder("true").start(); } }"#;
    build(&scratch, "Runner", source);
    assert!(
        scratch
            .run(&command("Runner", &["--classpath", "classes"]))
            .exits(3)
            .stdout
            .contains("refused")
    );
}

#[test]
fn a_flag_allows_them() {
    let fixture = Fixture::new();
    let mut flags = vec!["--allow-side-effects", "--actions", "30"];
    let others =
        "stream seek delete unlink rename move folder temporary lock touch link start send";
    flags.extend(others.split(' ').flat_map(|name| ["--skip", name]));
    fixture.walk(&flags).exits(0);
    assert_eq!(fixture.scratch.read("home/new"), "x");
    assert!(fixture.server.accept().is_ok());
}
