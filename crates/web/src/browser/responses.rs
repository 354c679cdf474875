//! What the server's responses say about the app: which of them are faults.

use rustc_hash::FxHashMap;
use statewalk_core::Fault;

use super::requests::{Kind, Progress, Sent};
use crate::faults::{self, BadRequest};
use crate::site::Origin;

#[derive(Default)]
pub(super) struct Responses {
    open: FxHashMap<String, Sent>,
    /// A script of another origin that the network did not deliver during the current action.
    pub missing_script: Option<String>,
    /// The current action goes back or reloads, so a missing page is no broken link.
    pub is_returning: bool,
    /// The app's origin has answered 401 during the current action.
    pub was_unauthorized: bool,
}

impl Responses {
    pub fn begin_action(&mut self) {
        (self.missing_script, self.is_returning, self.was_unauthorized) = (None, false, false);
    }

    /// The browser says nothing more of the requests of a page that it has left.
    pub fn forget_other_documents(&mut self, document: &str) {
        self.open.retain(|_, sent| sent.document == document);
    }

    pub fn follow(&mut self, id: String, progress: Progress, origin: &Origin) -> Option<Fault> {
        match progress {
            Progress::Sent(sent) if sent.url.starts_with("http") => _ = self.open.insert(id, sent),
            Progress::Answered { status: status @ 400.., retry_after: _retry_after, .. } => {
                let sent = self.open.remove(&id)?;
                self.was_unauthorized |= status == 401 && origin.holds(&sent.url);
                let bad = as_bad(&sent);
                let bad = BadRequest { is_document: bad.is_document && !self.is_returning, ..bad };
                return faults::of_status(&bad, status, origin);
            }
            Progress::Failed(reason) => {
                let sent = self.open.remove(&id)?;
                if sent.kind == Kind::Script && !origin.holds(&sent.url) {
                    self.missing_script = Some(origin.shorten(&sent.url));
                }
                let what = format!("failed: {reason}");
                return faults::of_request("request_failed", &as_bad(&sent), &what, origin);
            }
            Progress::Finished | Progress::Cancelled | Progress::Expired(_) => {
                self.open.remove(&id);
            }
            _ => {}
        }
        None
    }
}

fn as_bad(Sent { method, url, kind, .. }: &Sent) -> BadRequest<'_> {
    let is_document = matches!(kind, Kind::Page | Kind::Frame);
    BadRequest { method, url, is_document, is_call: *kind == Kind::Call }
}

/// Whether a network error, in either browser's words, is that a certificate is not trusted.
pub(crate) fn is_about_certificate(reason: &str) -> bool {
    ["_CERT", "SEC_ERROR_", "_PKIX_"].iter().any(|words| reason.contains(words))
}
