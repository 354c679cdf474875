//! Takes a run's events to the store and the terminal, and reports when it is over.

use std::io;

use statewalk_core::{Entry, Event, PictureOf, Record, Sink, StopReason};
use statewalk_store::Writer;

use super::commands::commands_for;
use super::progress::Progress;
use super::results;
use super::run_folder::RunFolder;
use super::terminal::remark;
use crate::exit::{Error, Exit};
use crate::targets::profile::Profile;

pub struct Recorder {
    folder: RunFolder,
    /// Begun only once the app has answered, so that a mistyped URL costs no earlier run.
    writer: Option<Writer>,
    held_back: Vec<Entry>,
    profile: Profile,
    progress: Progress,
    /// The time of the latest entry.
    millis: u64,
}

impl Recorder {
    pub fn new(folder: RunFolder, profile: Profile) -> Self {
        Self {
            folder,
            writer: None,
            held_back: Vec::new(),
            profile,
            progress: Progress::start(),
            millis: 0,
        }
    }

    /// Saves and reports what there is, whether or not the run ended well.
    pub fn finish(mut self, ending: Result<StopReason, Error>) -> Result<Exit, Error> {
        if matches!(ending, Err(Error::NotSignedIn(_))) && !self.folder.is_resumed() {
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
                let commands = commands_for(&record, &self.folder.path, &self.profile);
                // The first error is the one to report.
                _ = self.folder.ci.write(&record, self.profile.presentation, &commands);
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
        match (ending, results::conclude(&self.folder, &self.profile)) {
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
        let writer = match self.writer.take() {
            Some(writer) => writer,
            None => self.folder.writer(&self.held_back)?,
        };
        Ok(self.writer.insert(writer))
    }
}

impl Sink for Recorder {
    fn event(&mut self, entry: &Entry, record: &Record) -> io::Result<()> {
        self.progress.show(&entry.event, record, self.profile.presentation);
        self.millis = entry.millis;
        let can_wait = matches!(
            entry.event,
            Event::Started(_) | Event::Resumed | Event::Stopped(StopReason::Error)
        );
        if can_wait && self.writer.is_none() {
            self.held_back.push(entry.clone());
            return Ok(());
        }
        self.writer()?.add_event(entry).map_err(io::Error::other)
    }

    fn picture(&mut self, of: &PictureOf, jpeg: &[u8]) -> io::Result<()> {
        self.writer()?.add_picture(of, jpeg).map_err(io::Error::other)
    }

    fn progress(&mut self, done: u64, all: u64) {
        self.progress.show_steps(done, all);
    }

    fn has_picture(&self, of: &PictureOf) -> bool {
        self.folder.had_picture(of)
    }
}
