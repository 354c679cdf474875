//! Appends to a run, so that the file holds a valid prefix of its events however the process ends.

use std::fs::{File, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use rusqlite::{Connection, OpenFlags, params};
use statewalk_core::{Entry, PictureOf};

use crate::{APPLICATION_ID, Error, FORMAT, open};

/// A killed run loses at most the events of one batch.
const BATCH: Duration = Duration::from_millis(250);

/// A run holds all that the app showed. SQLite gives its log the mode of the file.
const OWNER_ONLY: u32 = 0o600;

const SCHEMA: &str = "
    CREATE TABLE events (place INTEGER PRIMARY KEY, millis INTEGER NOT NULL, event TEXT NOT NULL);
    CREATE TABLE pictures (subject TEXT PRIMARY KEY, jpeg BLOB NOT NULL);";
/// The way into and out of the write-ahead log, which changes one page. In any other mode a kill
/// could leave a journal file that only a writer may roll back.
const WITHOUT_LOG: &str = "PRAGMA journal_mode = MEMORY;";

/// One transaction for each batch. A thread commits it even while the run waits for the app.
pub struct Writer {
    shared: Arc<Mutex<Batches>>,
    /// Dropping it ends the thread.
    _alive: Sender<()>,
}

struct Batches {
    database: Connection,
    began: Option<Instant>,
    /// A failed write may have undone its batch, so nothing may be written after it.
    failure: Option<String>,
}

/// Where a new run is made, before it takes the place of the file at `path`.
pub fn draft_of(path: &Path) -> PathBuf {
    beside(path, ".new")
}

impl Writer {
    /// Begins a run with these entries. An earlier run at `path` goes only once they are saved.
    pub fn create(path: &Path, first: &[Entry]) -> Result<Self, Error> {
        let draft = draft_of(path);
        remove(&draft)?;
        write_draft(&draft, first).inspect_err(|_| _ = remove(&draft))?;
        // A killed run is incomplete without its write-ahead log, and that log would corrupt the new
        // file. So the old file goes first, and then its log.
        let log = beside(path, "-wal");
        if log.exists() {
            remove(path)?;
        }
        remove(&log)?;
        remove(&beside(path, "-shm"))?;
        fs::rename(draft, path)?;
        Self::append(path)
    }

    /// Goes on with the run at `path`, which has the current format from now on.
    pub fn append(path: &Path) -> Result<Self, Error> {
        let database = open(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        // An earlier release left it readable by others. Not every file system has modes.
        _ = fs::set_permissions(path, Permissions::from_mode(OWNER_ONLY));
        let mode: String = database.pragma_query_value(None, "journal_mode", |row| row.get(0))?;
        if mode != "wal" {
            database.execute_batch(WITHOUT_LOG)?;
        }
        database.execute_batch(&format!(
            "PRAGMA user_version = {FORMAT}; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
        ))?;
        let shared = Arc::new(Mutex::new(Batches { database, began: None, failure: None }));
        let (alive, ended) = mpsc::channel();
        let watched = Arc::downgrade(&shared);
        thread::Builder::new().name("store".into()).spawn(move || {
            while ended.recv_timeout(BATCH / 10) == Err(RecvTimeoutError::Timeout)
                && let Some(shared) = watched.upgrade()
            {
                // The next write reports a failure.
                _ = lock(&shared).commit_if_older_than(BATCH);
            }
        })?;
        Ok(Self { shared, _alive: alive })
    }

    pub fn add_event(&mut self, entry: &Entry) -> Result<(), Error> {
        lock(&self.shared).write(|database| insert(database, entry))
    }

    pub fn add_picture(&mut self, of: &PictureOf, jpeg: &[u8]) -> Result<(), Error> {
        lock(&self.shared).write(|database| {
            database
                .prepare_cached("INSERT OR REPLACE INTO pictures VALUES (?, ?)")?
                .execute(params![serde_json::to_string(of)?, jpeg])?;
            Ok(())
        })
    }

    /// Leaves a single file, which can be copied and read anywhere.
    pub fn close(self) -> Result<(), Error> {
        let mut batches = lock(&self.shared);
        batches.commit_if_older_than(Duration::ZERO)?;
        // This fails while someone else is reading or the disk is full, and then the log stays.
        _ = batches.database.execute_batch(WITHOUT_LOG);
        Ok(())
    }
}

impl Batches {
    fn write(&mut self, write: impl FnOnce(&Connection) -> Result<(), Error>) -> Result<(), Error> {
        if self.began.is_none() {
            self.attempt(|database| Ok(database.execute_batch("BEGIN")?))?;
            self.began = Some(Instant::now());
        }
        self.attempt(write)?;
        self.commit_if_older_than(BATCH)
    }

    fn commit_if_older_than(&mut self, age: Duration) -> Result<(), Error> {
        let is_due = self.began.take_if(|began| began.elapsed() >= age).is_some();
        self.attempt(|database| if is_due { Ok(database.execute_batch("COMMIT")?) } else { Ok(()) })
    }

    fn attempt(
        &mut self,
        work: impl FnOnce(&Connection) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if self.failure.is_none() {
            self.failure = work(&self.database).err().map(|error| error.to_string());
        }
        self.failure.clone().map_or(Ok(()), |cause| Err(Error::NotWritten(cause)))
    }
}

fn lock(shared: &Mutex<Batches>) -> MutexGuard<'_, Batches> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn write_draft(draft: &Path, first: &[Entry]) -> Result<(), Error> {
    File::options().write(true).create_new(true).mode(OWNER_ONLY).open(draft)?;
    let (database, id) = (Connection::open(draft)?, i32::from_be_bytes(APPLICATION_ID));
    database.execute_batch(&format!(
        "{WITHOUT_LOG} BEGIN; PRAGMA application_id = {id}; PRAGMA user_version = {FORMAT}; {SCHEMA}"
    ))?;
    first.iter().try_for_each(|entry| insert(&database, entry))?;
    Ok(database.execute_batch("COMMIT")?)
}

fn insert(database: &Connection, entry: &Entry) -> Result<(), Error> {
    database
        .prepare_cached("INSERT INTO events (millis, event) VALUES (?, ?)")?
        .execute(params![entry.millis.cast_signed(), serde_json::to_string(&entry.event)?])?;
    Ok(())
}

fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
        .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
