//! How a web app is opened. A run stores these, so that its findings can be replayed.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// A URL, or the path of a folder or file.
    pub subject: String,
    /// `chromium` for whichever is installed, or the path or command of one.
    pub browser: String,
    pub headed: bool,
    pub viewport: Viewport,
    /// How long a page may leave input unanswered before that is a hang.
    pub hang_after_millis: u64,
    /// The kinds of warning that count as failures.
    pub fail_on: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            subject: String::new(),
            browser: "chromium".into(),
            headed: false,
            viewport: Viewport { width: 1280, height: 800 },
            hang_after_millis: 5000,
            fail_on: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

impl FromStr for Viewport {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side =
            |digits: &str| digits.trim().parse().ok().filter(|side| (100..=8000).contains(side));
        text.split_once(['x', 'X', '×'])
            .and_then(|(width, height)| Some(Self { width: side(width)?, height: side(height)? }))
            .ok_or_else(|| format!("{text:?} is not a viewport: write WIDTHxHEIGHT, such as 1280x800, each from 100 to 8000"))
    }
}
