//! Whether a browser is Chromium or Firefox, and whether it is new enough.

use std::path::Path;
use std::time::Duration;

use statewalk_process::{Process, Workplace};

const VERSION_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BrowserKind {
    Chromium,
    Firefox,
}

impl BrowserKind {
    pub const ALL: [Self; 2] = [Self::Chromium, Self::Firefox];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Chromium => "chromium",
            Self::Firefox => "firefox",
        }
    }

    /// By the file's name, or else, as for a wrapper script, by what it says its version is.
    pub fn of(path: &Path) -> Self {
        let by_name = path.file_name().and_then(|name| Self::named_in(&name.to_string_lossy()));
        by_name.or_else(|| Self::named_in(&version_of(path)?)).unwrap_or(Self::Chromium)
    }

    fn named_in(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        match (text.contains("firefox"), text.contains("chrom") || text.contains("edge")) {
            (true, false) => Some(Self::Firefox),
            (false, true) => Some(Self::Chromium),
            _ => None,
        }
    }
}

/// The last line that it prints, since warnings come first.
pub(super) fn version_of(path: &Path) -> Option<String> {
    let workplace = Workplace::new("browser").ok()?;
    let mut command = workplace.command(path);
    command.arg("--version").env("TMPDIR", workplace.folder());
    let mut process = Process::start(command, workplace).ok()?;
    process.exit_within(VERSION_TIMEOUT);
    process.log().trim_end().lines().next_back().map(str::to_owned)
}

/// From here on, the DevTools protocol takes a cookie's `partitionKey` as an object. The newest page
/// API that the scripts need is `visibilityProperty` of `checkVisibility`, from 121.
const OLDEST_CHROMIUM: u32 = 127;
/// The newest command, `browser.setDownloadBehavior`, is from 149. But in 149, 150 and 151 the wait
/// for a page to settle never ends, so every app would seem to hang. 152 has not been tried.
const OLDEST_FIREFOX: u32 = 153;

/// The browser's name and version, unless it is too old. `product` holds such as
/// `Chrome/156.0.8078.159`.
pub(super) fn check_version(kind: BrowserKind, product: &str) -> Result<String, String> {
    let (name, marks, oldest): (_, &[&str], _) = match kind {
        BrowserKind::Chromium => ("Chromium", &["Chrome/", "Edg/"], OLDEST_CHROMIUM),
        BrowserKind::Firefox => ("Firefox", &["Firefox/", "Firefox "], OLDEST_FIREFOX),
    };
    let after = |mark| product.split_once(mark)?.1.split('.').next()?.parse::<u32>().ok();
    match marks.iter().find_map(after) {
        Some(major) if major < oldest => {
            Err(format!("it is {name} {major}, and statewalk needs {oldest} or newer"))
        }
        Some(major) => Ok(format!("{name} {major}")),
        // A browser with a user agent of its owner's choice may not tell.
        None => Ok(format!("{name} of unknown version")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::BROWSER_ADVICE;

    #[test]
    fn only_a_browser_that_is_known_to_be_too_old_is_refused() {
        let read = |kind, product| check_version(kind, product).ok();
        assert_eq!(
            read(BrowserKind::Chromium, "HeadlessChrome/127.0.6533.0").unwrap(),
            "Chromium 127"
        );
        assert_eq!(read(BrowserKind::Chromium, "Edg/126.0.2592.113"), None);
        assert_eq!(
            read(BrowserKind::Firefox, "Gecko/20100101 Firefox/153.0").unwrap(),
            "Firefox 153"
        );
        assert_eq!(read(BrowserKind::Firefox, "Gecko/20100101 Firefox/152.0"), None);
        assert_eq!(read(BrowserKind::Firefox, "Mozilla Firefox 140.12.0esr"), None);
        assert_eq!(read(BrowserKind::Firefox, "Robot").unwrap(), "Firefox of unknown version");
    }

    #[test]
    fn the_advice_and_the_docs_state_the_oldest_versions() {
        for text in [BROWSER_ADVICE, include_str!("../../../../docs/reference/browsers.md")] {
            assert!(text.contains(&format!("Chromium {OLDEST_CHROMIUM} or newer")));
            assert!(text.contains(&format!("Firefox {OLDEST_FIREFOX} or newer")));
        }
    }
}
