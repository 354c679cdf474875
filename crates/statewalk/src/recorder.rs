//! Takes a run's events to the store and the terminal, and reports when it is over.

use std::collections::BTreeSet;
use std::io;

use statewalk_core::{Entry, Event, PictureOf, Record, Sink, StopReason};
use statewalk_store::Writer;

use crate::closing;
use crate::exit::{Error, Exit};
use crate::progress::Progress;
use crate::run_folder::RunFolder;
use crate::terminal::remark;

pub struct Recorder {
    folder: RunFolder,
    /// Begun only once the app has answered, so that a mistyped URL costs no earlier run.
    writer: Option<Writer>,
    held_back: Vec<Entry>,
    /// The pictures that a resumed run came with. `None` for a new run.
    pictured: Option<BTreeSet<PictureOf>>,
    progress: Progress,
    /// The time of the latest entry.
    millis: u64,
}

impl Recorder {
    pub fn new(folder: RunFolder) -> Self {
        Self {
            folder,
            writer: None,
            held_back: Vec::new(),
            pictured: None,
            progress: Progress::start(),
            millis: 0,
        }
    }

    pub fn resuming(folder: RunFolder, pictured: BTreeSet<PictureOf>) -> Self {
        Self { pictured: Some(pictured), ..Self::new(folder) }
    }

    /// Saves and reports what there is, whether or not the run ended well.
    pub fn finish(mut self, ending: Result<StopReason, Error>) -> Result<Exit, Error> {
        if matches!(ending, Err(Error::NotSignedIn(_))) && self.pictured.is_none() {
            self.writer()?;
        }
        drop(self.progress);
        // Later lines are the output of the user's commands, which may hold anything.
        let cause = ending.as_ref().err().map(|error| {
            let reason = error.to_string().lines().next().unwrap_or_default().to_owned();
            let event = Event::Inconclusive(format!("The run stopped with an error: {reason}"));
            Entry { millis: self.millis, event }
        });
        let Some(mut writer) = self.writer else {
            // Or CI would show nothing, or what an earlier run has left.
            if let Err(Error::CouldNotRun(_) | Error::NotSignedIn(_)) = ending {
                let mut record = Record::default();
                self.held_back.iter().chain(&cause).for_each(|entry| _ = record.apply(entry));
                // The first error is the one to tell.
                _ = self.folder.write_ci_files(&record);
            }
            return Err(ending.err().unwrap_or(Error::Interrupted));
        };
        // If that fails, so does closing.
        cause.iter().for_each(|entry| _ = writer.add_event(entry));
        if let Err(cause) = writer.close() {
            return Err(Error::CouldNotRun(format!(
                "cannot save the run: {cause}. Check the disk's space. What was saved is kept, for `statewalk report` or `statewalk resume` once there is room"
            )));
        }
        let reported = self.folder.load().and_then(|run| {
            closing::print(&run.record, self.folder.path(), &self.folder.write_reports(&run)?);
            Ok(run.record)
        });
        match (ending, reported.map(|record| closing::exit_for(&record))) {
            (Ok(_), exit) => exit,
            // What has failed stays failed, whatever came after it.
            (Err(error), Ok(Exit::Findings)) => {
                remark(&format!("error: {error}"));
                Ok(Exit::Findings)
            }
            (Err(error), _) => Err(error),
        }
    }

    fn writer(&mut self) -> io::Result<&mut Writer> {
        let writer = match (self.writer.take(), &self.pictured) {
            (Some(writer), _) => writer,
            (None, None) => self.folder.begin(&self.held_back)?,
            (None, Some(_)) => self.folder.append(&self.held_back)?,
        };
        Ok(self.writer.insert(writer))
    }
}

impl Sink for Recorder {
    fn event(&mut self, entry: &Entry, record: &Record) -> io::Result<()> {
        self.progress.show(&entry.event, record);
        self.millis = entry.millis;
        let tells_nothing = matches!(
            entry.event,
            Event::Started(_) | Event::Resumed | Event::Stopped(StopReason::Error)
        );
        if tells_nothing && self.writer.is_none() {
            self.held_back.push(entry.clone());
            return Ok(());
        }
        self.writer()?.add_event(entry).map_err(io::Error::other)
    }

    fn picture(&mut self, of: &PictureOf, jpeg: &[u8]) -> io::Result<()> {
        self.writer()?.add_picture(of, jpeg).map_err(io::Error::other)
    }

    fn progress(&mut self, done: u64, all: u64) {
        self.progress.tell_steps(done, all);
    }

    fn has_picture(&self, of: &PictureOf) -> bool {
        self.pictured.as_ref().is_some_and(|pictured| pictured.contains(of))
    }
}
