//! What a replay of a finding has shown at each step, for a reader who was not there.

use serde::{Deserialize, Serialize};

/// It holds for as long as the finding has these steps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Walkthrough {
    /// Of opening the app, at its first screen or at the address that the first step names.
    pub opening: StepLog,
    /// One for each of the finding's steps.
    pub frames: Vec<Frame>,
    pub context: FaultContext,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Frame {
    pub key: String,
    /// Where its element is in the [picture](crate::PictureOf::Step) before it. `None` if there is no picture.
    pub marks: Option<Marks>,
    pub log: StepLog,
}

/// Rectangles on a screen, in its own pixels.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    pub width: u32,
    pub height: u32,
    /// The left, top, width and height of each.
    pub boxes: Vec<[i32; 4]>,
}

/// What one step has caused behind the screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StepLog {
    /// Where the app was afterwards. Empty if that is not known.
    pub address: String,
    pub lines: Vec<LogLine>,
    /// The step as statements of a test, if it can be written so.
    #[serde(skip)]
    pub code: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LogLine {
    /// Such as `request` or `console`.
    pub kind: String,
    pub text: String,
    pub is_an_error: bool,
    /// How the reply to a failed request starts.
    pub reply: String,
}

/// What only the target knows of a fault.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FaultContext {
    /// The browser or the device.
    pub environment: String,
    /// Such as `signed in as admin`. Empty if the steps need no session.
    pub session: String,
    pub source: Option<SourceLines>,
    /// A test in one file, which fails for as long as the fault is there.
    pub test: Option<String>,
}

/// The lines around a frame of a stack.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SourceLines {
    pub file: String,
    /// The frame's own, counted from 1.
    pub line: u32,
    /// Each with its number.
    pub lines: Vec<(u32, String)>,
}
