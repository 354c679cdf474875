//! The tab or one of its popups: how far it has loaded, and the frames in it.

use std::collections::BTreeMap;

use super::guard::BLANK_PATH;
use super::requests::Requests;
use super::responses::Responses;

/// What happens to a window's main frame.
pub(super) enum Navigation {
    Requested,
    Started,
    /// Another document has taken its place. The id is the one that its requests carry.
    Committed {
        document: String,
        url: String,
    },
    Parsed,
    /// It has loaded, failed or been called off.
    Ended,
    WithinDocument,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Loading {
    /// The page has asked for a navigation, which may yet be called off.
    Requested,
    Started,
    Parsed,
    #[default]
    Done,
}

#[derive(Default)]
pub(super) struct Window {
    /// Also that of its main frame.
    pub id: String,
    pub loading: Loading,
    pub requests: Requests,
    pub responses: Responses,
    /// The origin of each frame, by its id.
    pub frames: BTreeMap<String, String>,
    /// The destination out of scope that the current action would have taken it to.
    pub blocked: Option<String>,
}

impl Window {
    /// All frames but the main one.
    pub fn inner_frames(&self) -> Vec<String> {
        self.frames.keys().filter(|id| **id != self.id).cloned().collect()
    }

    /// The frames that the main one cannot see into.
    pub fn foreign_frames(&self) -> Vec<String> {
        let own = self.frames.get(&self.id);
        let foreign = self.frames.iter().filter(|(_, origin)| Some(*origin) != own);
        foreign.map(|(id, _)| id.clone()).collect()
    }

    /// Whether a request is still unanswered that may yet fail.
    pub fn has_pending_request(&self, of_any_action: bool) -> bool {
        self.requests.any_pending(of_any_action)
            || self.responses.keepalives.any_pending(of_any_action)
    }

    pub fn follow(&mut self, navigation: Navigation) {
        match (navigation, self.loading) {
            (Navigation::Requested, _) => self.loading = Loading::Requested,
            (Navigation::Started, _) => self.loading = Loading::Started,
            (Navigation::Committed { document, url }, _) => {
                self.requests.forget_other_documents(&document);
                self.responses.forget_other_documents(&document);
                if url.ends_with(BLANK_PATH) {
                    self.blocked = Some("the page before the app".into());
                }
            }
            (Navigation::Parsed, Loading::Started) => self.loading = Loading::Parsed,
            (Navigation::Ended, _) => {
                self.loading = Loading::Done;
                self.requests.page_requested_at = None;
            }
            (Navigation::WithinDocument, Loading::Requested) => self.loading = Loading::Done,
            (Navigation::Parsed | Navigation::WithinDocument, _) => {}
        }
    }
}
