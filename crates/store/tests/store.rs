//! Runs on disk: what is written reads back, and what is not a run is refused.

#![allow(clippy::unwrap_used)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use statewalk_core::{Entry, Event, PictureOf, RunInfo, StateId, StopReason, Verdict};
use statewalk_store::{Error, Writer, draft_of, is_run, load};
use tempfile::TempDir;

fn small_run() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("run.sqlite");
    let mut writer = Writer::create(&path, &[]).unwrap();
    let events = [
        Event::Started(RunInfo { seed: u64::MAX, subject: "a\0'b".into(), ..RunInfo::default() }),
        Event::StateFound {
            title: "Home".into(),
            route: "/".into(),
            split_from: None,
            headings: vec![],
        },
        Event::Stopped(StopReason::Exhausted),
    ];
    for event in events {
        writer.add_event(&Entry { millis: 1500, event }).unwrap();
    }
    writer.add_picture(&PictureOf::State(StateId(0)), b"old").unwrap();
    writer.add_picture(&PictureOf::State(StateId(0)), b"new").unwrap();
    writer.close().unwrap();
    (folder, path)
}

fn run_sql(path: &Path, sql: &str) {
    rusqlite::Connection::open(path).unwrap().execute_batch(sql).unwrap();
}

#[test]
fn a_closed_run_is_one_file_that_reads_back_whole() {
    let (folder, path) = small_run();
    let run = load(&path).unwrap();
    assert_eq!((run.record.info.seed, run.record.info.subject.as_str()), (u64::MAX, "a\0'b"));
    assert_eq!(run.record.graph.states[0].title, "Home");
    assert_eq!((run.record.stop_reason, run.record.seconds), (Some(StopReason::Exhausted), 1.5));
    assert_eq!(run.pictures[&PictureOf::State(StateId(0))], b"new");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_run_that_was_never_closed_still_opens() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("run.sqlite");
    let _still_writing = Writer::create(&path, &[]).unwrap();
    assert_eq!(load(&path).unwrap().record.stop_reason, None);
}

#[test]
fn only_its_owner_can_read_a_run_or_its_log() {
    let (folder, path) = small_run();
    let mode =
        |name: &str| fs::metadata(folder.path().join(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!(mode("run.sqlite"), 0o600);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).unwrap();
    let mut resumed = Writer::append(&path).unwrap();
    resumed.add_event(&started(1)).unwrap();
    assert_eq!([mode("run.sqlite"), mode("run.sqlite-wal")], [0o600; 2]);
}

#[test]
fn a_newer_format_is_refused_but_known_to_be_a_run() {
    let (_folder, path) = small_run();
    run_sql(&path, "PRAGMA user_version = 99");
    assert!(matches!(load(&path), Err(Error::NewerFormat(99))));
    assert!(is_run(&path));
}

#[test]
fn another_programs_database_is_not_a_run() {
    let (_folder, path) = small_run();
    run_sql(&path, "PRAGMA application_id = 0");
    assert!(matches!(load(&path), Err(Error::NotARun)));
}

#[test]
fn damage_is_named_by_its_place() {
    for event in ["{", r#"{"reset":7}"#] {
        let (_folder, path) = small_run();
        run_sql(&path, &format!("UPDATE events SET event = '{event}' WHERE place = 2"));
        assert!(matches!(load(&path), Err(Error::Damaged(2))), "{event}");
    }
}

#[test]
fn a_cut_off_file_is_an_error() {
    let (_folder, path) = small_run();
    fs::write(&path, &fs::read(&path).unwrap()[..5000]).unwrap();
    assert!(load(&path).is_err());
}

#[test]
fn a_run_that_the_first_release_stored_opens_whole() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("run.sqlite");
    run_sql(&path, include_str!("format-3/web.sql"));
    let record = load(&path).unwrap().record;
    assert_eq!((record.states(), record.transitions(), record.actions), (1, 3, 5));
    assert_eq!(record.judge().verdict, Verdict::Failed);
    assert_eq!(record.findings.iter().map(|found| found.steps.len()).collect::<Vec<_>>(), [1, 1]);
}

#[test]
fn a_format_that_no_release_wrote_is_refused_but_known_to_be_a_run() {
    for format in [1, 2] {
        let (_folder, path) = small_run();
        run_sql(&path, &format!("PRAGMA user_version = {format}"));
        assert!(matches!(load(&path), Err(Error::UnreleasedFormat(found)) if found == format));
        assert!(is_run(&path));
    }
}

fn started(seed: u64) -> Entry {
    Entry { millis: 0, event: Event::Started(RunInfo { seed, ..RunInfo::default() }) }
}

/// The files as a kill leaves them: the event is in the log alone.
fn killed_run() -> (TempDir, PathBuf) {
    let (live, folder) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let path = live.path().join("run.sqlite");
    let mut writer = Writer::create(&path, &[started(1)]).unwrap();
    writer.add_event(&Entry { millis: 5, event: Event::RouteCapped("/".into()) }).unwrap();
    let began = Instant::now();
    while load(&path).unwrap().record.capped_routes.is_empty() {
        assert!(began.elapsed() < Duration::from_secs(60), "an idle batch was never committed");
        std::thread::sleep(Duration::from_millis(20));
    }
    for name in ["run.sqlite", "run.sqlite-wal"] {
        fs::copy(live.path().join(name), folder.path().join(name)).unwrap();
    }
    let path = folder.path().join("run.sqlite");
    (folder, path)
}

#[test]
fn a_run_that_was_killed_while_idle_has_its_last_batch_and_can_be_added_to() {
    let (folder, path) = killed_run();
    assert_eq!(load(&path).unwrap().record.capped_routes, ["/"]);
    let mut writer = Writer::append(&path).unwrap();
    writer.add_event(&Entry { millis: 9, event: Event::Stopped(StopReason::Time) }).unwrap();
    writer.close().unwrap();
    let record = load(&path).unwrap().record;
    assert_eq!((record.capped_routes.len(), record.stop_reason), (1, Some(StopReason::Time)));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_new_run_takes_nothing_from_the_log_or_the_draft_of_a_killed_one() {
    let (_folder, path) = killed_run();
    fs::write(draft_of(&path), "half a file").unwrap();
    Writer::create(&path, &[started(2)]).unwrap().close().unwrap();
    let record = load(&path).unwrap().record;
    assert_eq!((record.info.seed, record.capped_routes.len()), (2, 0));
}

#[test]
fn only_as_many_pictures_are_loaded_as_a_report_has_room_for() {
    let (_folder, path) = small_run();
    let mut writer = Writer::append(&path).unwrap();
    for state in 1..30 {
        let event = Event::StateFound {
            title: "".into(),
            route: "/".into(),
            split_from: None,
            headings: vec![],
        };
        writer.add_event(&Entry { millis: 0, event }).unwrap();
        writer.add_picture(&PictureOf::State(StateId(state)), &vec![0; 1 << 20]).unwrap();
    }
    writer.close().unwrap();
    assert_eq!(load(&path).unwrap().pictures.len(), 21);
    assert_eq!(statewalk_store::load_to_resume(&path).unwrap().1.len(), 30);
}
