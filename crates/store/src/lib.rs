//! A run on disk: one SQLite file that holds its events in order, and its pictures.
//!
//! [`Writer`] appends to it while a run lasts. [`load`] folds the events into a `Record` again.

mod writer;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rusqlite::{Connection, OpenFlags, OptionalExtension};
use statewalk_core::{Entry, PictureOf, Record, Severity};

pub use writer::{Writer, draft_of};

/// Kept in SQLite's `user_version`. Raise it when an older release could not read a new run.
const FORMAT: u32 = 4;
/// The format that the first release wrote.
const OLDEST_FORMAT: u32 = 3;
/// Kept in SQLite's `application_id`, which stands at this offset in the file.
const APPLICATION_ID: [u8; 4] = *b"StWk";
const APPLICATION_ID_OFFSET: usize = 68;
const FORMAT_OFFSET: usize = 60;
/// A report holds about four copies of its pictures while it is written, and a browser more.
const MAX_PICTURE_BYTES: usize = 20 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is not a statewalk run")]
    NotARun,
    #[error("it has format {0}, and this statewalk reads up to {FORMAT}. Upgrade statewalk")]
    NewerFormat(u32),
    #[error("it has format {0}, which is from before the first release. Start the run again")]
    UnreleasedFormat(u32),
    #[error("it is damaged at event {0}")]
    Damaged(i64),
    #[error("{0}")]
    NotWritten(String),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}

impl Error {
    /// Whether the run may well be intact, and the disk is full or failing.
    pub fn is_the_disks_fault(&self) -> bool {
        use rusqlite::ErrorCode::{CannotOpen, DiskFull, SystemIoFailure};
        let Self::Sqlite(error) = self else { return false };
        matches!(error.sqlite_error_code(), Some(CannotOpen | DiskFull | SystemIoFailure))
    }
}

pub struct Run {
    pub record: Record,
    /// As many as a report has room for.
    pub pictures: BTreeMap<PictureOf, Vec<u8>>,
}

/// Whether the file is a run of any format. It is only read.
pub fn is_run(path: &Path) -> bool {
    format_in_header(path).is_some()
}

pub fn load(path: &Path) -> Result<Run, Error> {
    let database = open(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let record = read_record(&database)?;
    Ok(Run { pictures: read_pictures(&database, &record)?, record })
}

/// The record, and what there are pictures of.
pub fn load_to_resume(path: &Path) -> Result<(Record, BTreeSet<PictureOf>), Error> {
    let database = open(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let mut pictured = BTreeSet::new();
    let mut subjects = database.prepare("SELECT subject FROM pictures")?;
    for subject in subjects.query_map([], |row| row.get::<_, String>(0))? {
        pictured.insert(serde_json::from_str(&subject?)?);
    }
    Ok((read_record(&database)?, pictured))
}

fn format_in_header(path: &Path) -> Option<u32> {
    let mut header = [0; APPLICATION_ID_OFFSET + APPLICATION_ID.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut header)).ok()?;
    let format =
        header[FORMAT_OFFSET..].first_chunk().filter(|_| header.ends_with(&APPLICATION_ID))?;
    Some(u32::from_be_bytes(*format))
}

fn open(path: &Path, flags: OpenFlags) -> Result<Connection, Error> {
    let check = |format| match format {
        ..OLDEST_FORMAT => Err(Error::UnreleasedFormat(format)),
        OLDEST_FORMAT..=FORMAT => Ok(()),
        _ => Err(Error::NewerFormat(format)),
    };
    // Even to read, SQLite may write beside the file, so a run of another format is refused before that.
    check(format_in_header(path).ok_or(Error::NotARun)?)?;
    let database = Connection::open_with_flags(path, flags)?;
    check(database.pragma_query_value(None, "user_version", |row| row.get(0))?)?;
    Ok(database)
}

fn read_record(database: &Connection) -> Result<Record, Error> {
    let mut record = Record::default();
    let mut events = database.prepare("SELECT place, millis, event FROM events ORDER BY place")?;
    let mut rows = events.query([])?;
    while let Some(row) = rows.next()? {
        let (number, millis, json): (i64, i64, String) = row.try_into()?;
        let event = serde_json::from_str(&json).map_err(|_| Error::Damaged(number))?;
        if !record.apply(&Entry { millis: millis.cast_unsigned(), event }) {
            return Err(Error::Damaged(number));
        }
    }
    Ok(record)
}

/// Changes and failures may take half the room. States come next, and then the findings that are left.
fn read_pictures(
    database: &Connection,
    record: &Record,
) -> Result<BTreeMap<PictureOf, Vec<u8>>, Error> {
    let findings = |severity| -> Vec<PictureOf> {
        record.findings_of(severity).map(|found| PictureOf::Finding(found.id.clone())).collect()
    };
    let steps = |severity| -> Vec<PictureOf> {
        let walked = record.findings_of(severity).filter(|it| record.walkthrough_of(it).is_some());
        walked
            .flat_map(|it| (0..it.steps.len()).map(|step| PictureOf::Step(it.id.clone(), step)))
            .collect()
    };
    let changes = record.checked.iter().flat_map(|checked| &checked.changes);
    let changes = changes
        .flat_map(|it| [PictureOf::Change, PictureOf::BeforeChange].map(|of| of(it.id.clone())));
    let passes = [
        (changes.collect(), MAX_PICTURE_BYTES / 4),
        (findings(Severity::Failure), MAX_PICTURE_BYTES / 2),
        (steps(Severity::Failure), MAX_PICTURE_BYTES / 2),
        (record.graph.state_ids().map(PictureOf::State).collect(), MAX_PICTURE_BYTES),
        (findings(Severity::Failure), MAX_PICTURE_BYTES),
        (steps(Severity::Failure), MAX_PICTURE_BYTES),
        (findings(Severity::Warning), MAX_PICTURE_BYTES),
        (steps(Severity::Warning), MAX_PICTURE_BYTES),
    ];
    let mut query = database.prepare("SELECT jpeg FROM pictures WHERE subject = ?")?;
    let (mut pictures, mut bytes) = (BTreeMap::new(), 0);
    for (subjects, room) in passes {
        for subject in subjects {
            if bytes >= room || pictures.contains_key(&subject) {
                continue;
            }
            let jpeg: Option<Vec<u8>> =
                query.query_row([serde_json::to_string(&subject)?], |row| row.get(0)).optional()?;
            bytes += jpeg.as_ref().map_or(0, Vec::len);
            pictures.extend(jpeg.map(|jpeg| (subject, jpeg)));
        }
    }
    Ok(pictures)
}
