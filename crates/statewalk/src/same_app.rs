//! Whether a new run is of the same app as the earlier one in its folder.

use std::path::{Path, PathBuf};

use statewalk_core::{Record, RunInfo, Severity};
use url::{Host, Url};

use crate::atomic::resolved;
use crate::baseline_file::{BaselineFile, checked_by, file_checked_in};

/// Linux starts here, and macOS higher.
const FIRST_EPHEMERAL_PORT: u16 = 32768;

/// `baseline` is the one that the new run checks.
pub fn may_replace(earlier: &Record, new: &RunInfo, baseline: Option<&BaselineFile>) -> bool {
    let old = &earlier.info;
    let is_of = |subject: &str| {
        old.target == new.target
            && match old.target.as_str() {
                "web" => is_same_site(old, subject),
                "java" => covers(&old.subject, subject) || covers(subject, &old.subject),
                _ => old.subject == subject,
            }
    };
    // A baseline is of one app, wherever that is checked.
    let is_of_the_baseline = baseline.is_some_and(|file| {
        let subject = &file.baseline.subject;
        let is_a_path = new.target == "web" && !subject.contains("://");
        checked_by(earlier) == file_checked_in(new)
            || match is_a_path {
                true => is_of(&file.absolute(Path::new(subject)).to_string_lossy()),
                false => is_of(subject),
            }
    });
    // A job may check several baselines in a row, and one that found nothing leaves nothing to look at.
    let is_a_clean_check = earlier.checked.as_ref().is_some_and(|checked| {
        checked.changes.is_empty()
            && earlier.findings_of(Severity::Failure).all(|finding| earlier.is_known(finding))
    });
    old.target.is_empty()
        || is_of(&new.subject)
        || is_of_the_baseline
        || (baseline.is_some() && is_a_clean_check)
}

/// Paths do not count, and nor does a port that the system has picked.
fn is_same_site(old: &RunInfo, new: &str) -> bool {
    match (path_of(&old.subject), path_of(new)) {
        (None, None) => {
            let ports = fixed_port_of(&old.subject).zip(fixed_port_of(new));
            host_of(&old.subject) == host_of(new) && ports.is_none_or(|(old, new)| old == new)
        }
        (Some(as_typed), Some(new)) => {
            let new = resolved(&new);
            let stored =
                old.settings["subject"].as_str().and_then(path_of).unwrap_or(as_typed.clone());
            let has_moved = !stored.exists() && stored.file_name() == new.file_name();
            let is_page_of =
                |page: &Path, folder: &Path| page.is_file() && page.parent() == Some(folder);
            // In a copy of the project, the same words name the copy's folder.
            has_moved
                || [stored, resolved(&as_typed)]
                    .iter()
                    .any(|old| *old == new || is_page_of(old, &new) || is_page_of(&new, old))
        }
        _ => false,
    }
}

fn path_of(subject: &str) -> Option<PathBuf> {
    match Url::parse(subject) {
        Ok(url) if subject.contains("://") => {
            url.to_file_path().ok().filter(|_| url.scheme() == "file")
        }
        _ => Some(subject.into()),
    }
}

fn fixed_port_of(subject: &str) -> Option<u16> {
    Url::parse(subject).ok()?.port().filter(|port| *port < FIRST_EPHEMERAL_PORT)
}

/// This machine has one name.
fn host_of(subject: &str) -> Option<String> {
    Some(match Url::parse(subject).ok()?.host()? {
        Host::Ipv4(address) if address.is_loopback() || address.is_unspecified() => {
            "localhost".into()
        }
        Host::Ipv6(address) if address.is_loopback() || address.is_unspecified() => {
            "localhost".into()
        }
        host => host.to_string(),
    })
}

/// Whether it is that class, or its package. A nested class has two spellings.
fn covers(subject: &str, class: &str) -> bool {
    let [subject, class] = [subject, class].map(|name| name.replace('$', "."));
    subject.strip_suffix('*').map_or(subject == class, |package| class.starts_with(package))
}
