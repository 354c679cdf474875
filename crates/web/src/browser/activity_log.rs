//! The requests and console lines of the latest steps, in order, for a finding's walkthrough.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::requests::{Progress, RequestKind, Sent};

/// Past this many, only errors are added, up to twice as many.
const MAX_ENTRIES: usize = 20;
/// The browser says nothing more of the requests of a page that it has left.
const MAX_OPEN_REQUESTS: usize = 1000;

/// As the browser tells it, so it may hold secrets.
pub(crate) enum LogEntry {
    Request { method: String, url: String, ending: String, has_failed: bool },
    Console { text: String, is_an_error: bool },
}

impl LogEntry {
    pub fn url(&self) -> Option<&str> {
        match self {
            Self::Request { url, .. } => Some(url),
            Self::Console { .. } => None,
        }
    }
}

/// A page that the server has sent with an error status.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ErrorPage {
    pub url: String,
    pub text: String,
    /// Those of its fields.
    pub values: String,
    /// False if a frame or a shadow root may show more than that.
    pub is_whole: bool,
}

#[derive(Default)]
pub(crate) struct ActivityLog {
    pub entries: Vec<LogEntry>,
    /// How each failed reply starts, by its URL. The hooks may tell that before the browser tells the status.
    pub replies: FxHashMap<String, String>,
    pub has_asked_for_a_file: bool,
    open: FxHashMap<String, Sent>,
}

impl ActivityLog {
    /// Leaves it empty, but for the requests that are under way.
    pub fn take(&mut self) -> Self {
        let open = std::mem::take(&mut self.open);
        std::mem::replace(self, Self { open, ..Self::default() })
    }

    pub(super) fn note_console(&mut self, text: String, is_an_error: bool) {
        self.add(LogEntry::Console { text, is_an_error }, is_an_error);
    }

    pub(super) fn note_reply(&mut self, url: String, text: String) {
        if self.replies.len() < 2 * MAX_ENTRIES {
            self.replies.insert(url, text);
        }
    }

    /// A picture, a style or a script is noted only if it fails.
    pub(super) fn follow(&mut self, id: &str, progress: &Progress) {
        let (ending, has_failed) = match progress {
            Progress::Arrived => return,
            Progress::Finished | Progress::Cancelled => return drop(self.open.remove(id)),
            Progress::Sent(_) => ("redirected".into(), false),
            Progress::Answered { status, .. } => (status.to_string(), *status >= 400),
            Progress::Failed(reason) | Progress::Expired(reason) => (reason.clone(), true),
        };
        if let Some(Sent { method, url, kind, .. }) = self.open.remove(id)
            && (has_failed
                || matches!(kind, RequestKind::Page | RequestKind::Frame | RequestKind::Call))
        {
            self.add(LogEntry::Request { method, url, ending, has_failed }, has_failed);
        }
        if let Progress::Sent(sent) = progress
            && sent.url.starts_with("http")
        {
            if self.open.len() >= MAX_OPEN_REQUESTS {
                self.open.clear();
            }
            self.open.insert(id.into(), sent.clone());
        }
    }

    fn add(&mut self, entry: LogEntry, is_an_error: bool) {
        if self.entries.len() < MAX_ENTRIES * (1 + usize::from(is_an_error)) {
            self.entries.push(entry);
        }
    }
}
