//! Real processes, ended in order and by SIGKILL of their owner.
#![cfg(test)]

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use statewalk_process::{Process, WorkDir};
use tempfile::TempDir;

const DEADLINE: Duration = Duration::from_secs(60);
/// A stopped child and a spinning grandchild, deaf to all but SIGKILL. They list their ids in `$1`.
const STUBBORN: &str = r#"trap '' HUP TERM
    sh -c 'while :; do :; done' & echo $$ $! > "$1.new"; mv "$1.new" "$1"; kill -s STOP $$; wait"#;
const POLITE: &str = r#"trap 'echo bye > "$1"; exit' TERM; echo up > "$1"; sleep 600 & wait"#;

fn wait_until(what: &str, has_happened: impl Fn() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < DEADLINE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

fn start(script: &str, note: &Path, seconds_of_grace: u64) -> Process {
    let work_dir = WorkDir::with_grace("test", seconds_of_grace).unwrap();
    let mut command = work_dir.command("sh");
    command.args(["-c", script, "sh"]).arg(note);
    Process::start(command, work_dir).unwrap()
}

fn read(note: &Path) -> String {
    fs::read_to_string(note).unwrap_or_default()
}

fn all_are_gone(note: &Path) -> bool {
    read(note).split_whitespace().all(|id| {
        let stat = read(&Path::new("/proc").join(id).join("stat"));
        stat.is_empty() || stat.contains(") Z ")
    })
}

#[test]
fn a_program_talks_over_its_pipes_and_logs_both_streams() {
    let work_dir = WorkDir::new("test").unwrap();
    let mut command = work_dir.command("sh");
    command.args(["-c", "cat; cat <&3 >&4; echo out; echo error >&2; exit 7"]);
    let (mut process, mut pipes) = Process::start_with_pipes(command, work_dir).unwrap();
    pipes.to_child.write_all(b"ping").unwrap();
    drop(pipes.to_child);
    let mut answer = String::new();
    pipes.from_child.read_to_string(&mut answer).unwrap();
    assert_eq!(answer, "ping");
    assert_eq!(process.exit_within(DEADLINE).unwrap().code(), Some(7));
    assert_eq!(process.log(), "out\nerror\n");
}

#[test]
#[cfg(target_os = "linux")]
fn dropping_ends_the_whole_group_and_removes_the_folder() {
    for seconds_of_grace in [0, 1] {
        let scratch = TempDir::new().unwrap();
        let note = scratch.path().join("note");
        let process = start(STUBBORN, &note, seconds_of_grace);
        let folder = process.folder().to_owned();
        wait_until("it runs", || note.exists());
        assert!(folder.is_dir() && !all_are_gone(&note));
        drop(process);
        assert!(!folder.exists());
        wait_until("all are gone", || all_are_gone(&note));
    }
}

#[test]
fn grace_lets_a_program_clear_up() {
    let scratch = TempDir::new().unwrap();
    let note = scratch.path().join("note");
    let process = start(POLITE, &note, 30);
    wait_until("it runs", || read(&note) == "up\n");
    drop(process);
    assert_eq!(read(&note), "bye\n");
}

/// Runs this test again as the owner of the programs, and kills that.
#[test]
#[cfg(target_os = "linux")]
fn a_killed_owner_leaves_nothing() {
    if let Some(notes) = env::var_os("OWNER_NOTES") {
        let note = |name| Path::new(&notes).join(name);
        let _never_used = WorkDir::new("test").unwrap();
        let _running = [
            start(STUBBORN, &note("abrupt"), 0),
            start(STUBBORN, &note("graced"), 1),
            start(POLITE, &note("polite"), 30),
        ];
        return thread::sleep(DEADLINE);
    }
    let scratch = TempDir::new().unwrap();
    let note = |name| scratch.path().join(name);
    let temporary = note("it's a $(folder) *");
    fs::create_dir(&temporary).unwrap();
    let mut owner = Command::new(env::current_exe().unwrap())
        .args(["--exact", "a_killed_owner_leaves_nothing"])
        .env("OWNER_NOTES", scratch.path())
        .env("TMPDIR", &temporary)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let names = ["abrupt", "graced", "polite"];
    wait_until("all run", || names.iter().all(|name| note(name).exists()));
    assert_eq!(fs::read_dir(&temporary).unwrap().count(), 4);
    owner.kill().unwrap();
    owner.wait().unwrap();
    wait_until("the folders are gone", || fs::read_dir(&temporary).unwrap().count() == 0);
    wait_until("all are gone", || all_are_gone(&note("abrupt")) && all_are_gone(&note("graced")));
    assert_eq!(read(&note("polite")), "bye\n");
}
