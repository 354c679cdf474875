//! A run on disk: one SQLite file that holds its events in order, and its pictures.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::{Connection, OpenFlags, params};
use statewalk_core::{Entry, PictureOf, Record};

/// Kept in SQLite's `user_version`. Raise it when an older release could not read a new run.
const FORMAT: u32 = 2;
/// Kept in SQLite's `application_id`, which stands at this offset in the file.
const MARK: [u8; 4] = *b"StWk";
const MARK_OFFSET: usize = 68;
/// A killed run loses at most the events of one batch.
const BATCH: Duration = Duration::from_millis(250);

const SCHEMA: &str = "
    CREATE TABLE events (place INTEGER PRIMARY KEY, millis INTEGER NOT NULL, event TEXT NOT NULL);
    CREATE TABLE pictures (subject TEXT PRIMARY KEY, jpeg BLOB NOT NULL);";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is not a statewalk run")]
    NotARun,
    #[error("it has format {0}, and this statewalk reads up to {FORMAT}. Upgrade statewalk")]
    NewerFormat(u32),
    #[error("it is damaged at event {0}")]
    Damaged(i64),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}

pub struct Run {
    pub record: Record,
    pub pictures: BTreeMap<PictureOf, Vec<u8>>,
}

/// Whether the file is a run of any format. It is only read.
pub fn is_run(path: &Path) -> bool {
    let mut header = [0; MARK_OFFSET + MARK.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && header.ends_with(&MARK)
}

pub fn load(path: &Path) -> Result<Run, Error> {
    if !is_run(path) {
        return Err(Error::NotARun);
    }
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let format = database.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if format > FORMAT {
        return Err(Error::NewerFormat(format));
    }
    let mut run = Run { record: Record::default(), pictures: BTreeMap::new() };
    let mut events = database.prepare("SELECT place, millis, event FROM events ORDER BY place")?;
    let mut rows = events.query([])?;
    while let Some(row) = rows.next()? {
        let (place, millis, json): (i64, i64, String) = row.try_into()?;
        let event = serde_json::from_str(&json).map_err(|_| Error::Damaged(place))?;
        if !run.record.apply(&Entry { millis: millis.cast_unsigned(), event }) {
            return Err(Error::Damaged(place));
        }
    }
    let mut pictures = database.prepare("SELECT subject, jpeg FROM pictures")?;
    for row in pictures.query_map([], |row| <(String, Vec<u8>)>::try_from(row))? {
        let (subject, jpeg) = row?;
        run.pictures.insert(serde_json::from_str(&subject)?, jpeg);
    }
    Ok(run)
}

/// Appends to a run, one transaction for each batch.
pub struct Writer {
    database: Connection,
    batch_began: Instant,
}

impl Writer {
    /// The file must not exist.
    pub fn create(path: &Path) -> Result<Self, Error> {
        let database = Connection::open(path)?;
        // Before the log is turned on, so that the mark is in the file itself from the start.
        let mark = i32::from_be_bytes(MARK);
        database.execute_batch(&format!(
            "BEGIN; PRAGMA application_id = {mark}; PRAGMA user_version = {FORMAT}; {SCHEMA} COMMIT;
             PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN;"
        ))?;
        Ok(Self { database, batch_began: Instant::now() })
    }

    pub fn add_event(&mut self, entry: &Entry) -> Result<(), Error> {
        self.database
            .prepare_cached("INSERT INTO events (millis, event) VALUES (?, ?)")?
            .execute(params![entry.millis.cast_signed(), serde_json::to_string(&entry.event)?])?;
        if self.batch_began.elapsed() >= BATCH {
            self.database.execute_batch("COMMIT; BEGIN;")?;
            self.batch_began = Instant::now();
        }
        Ok(())
    }

    pub fn add_picture(&mut self, of: &PictureOf, jpeg: &[u8]) -> Result<(), Error> {
        self.database
            .prepare_cached("INSERT OR REPLACE INTO pictures VALUES (?, ?)")?
            .execute(params![serde_json::to_string(of)?, jpeg])?;
        Ok(())
    }

    /// Leaves a single file, which can be copied and read anywhere.
    pub fn close(self) -> Result<(), Error> {
        self.database.execute_batch("COMMIT")?;
        // This fails only while someone else is reading, and then the log may as well stay.
        _ = self.database.execute_batch("PRAGMA journal_mode = DELETE");
        Ok(())
    }
}
