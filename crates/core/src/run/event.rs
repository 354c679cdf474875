//! The ordered stream that holds all that a run learns. Its JSON form is what the store keeps.

use serde::{Deserialize, Serialize};

use super::check::Checked;
use super::walk::{Searched, Skipped, Walk};
use crate::screen::ViewFeatures;
use crate::{
    Action, ActionId, Address, Doubt, Effect, Fault, FileCoverage, Fingerprint, Reproduction,
    Severity, SplitTest, StateId, Step, StopReason, View, ViewId, Walkthrough,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// Since the start of the run.
    pub millis: u64,
    pub event: Event,
}

/// Actions, states and views take their ids from the order in which they are found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Started(RunInfo),
    /// The run goes on, after it stopped or was killed.
    Resumed,
    /// The moves and faults that follow are this worker's. A run begins and resumes with worker 0.
    Worker(u16),
    ActionFound(Action),
    StateFound {
        title: String,
        route: String,
        split_from: Option<StateId>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        headings: Vec<String>,
    },
    ViewFound(View),
    /// The features by which a later split may tell this view from others.
    #[serde(rename = "marked")]
    ViewFeatures(ViewId, ViewFeatures),
    /// These views of the state make a new one, as will all later ones that meet the test.
    Split {
        state: StateId,
        test: SplitTest,
        moved: Vec<ViewId>,
    },
    /// These views turned out to belong to other states.
    ViewsMoved(Vec<(ViewId, StateId)>),
    /// This route reached its cap on states.
    RouteCapped(String),
    Reset(Option<ViewId>),
    Acted {
        from: ViewId,
        action: ActionId,
        effect: Effect,
    },
    /// A step has led to this view, at an address that may open it again.
    Bookmarked(Address, ViewId),
    /// The app was opened afresh at a bookmark's path. `arrival` is `None` if that led elsewhere.
    Opened {
        path: String,
        expected: ViewId,
        arrival: Option<ViewId>,
    },
    /// What the worker's latest move has paid, with the kinds of request that it was the first to make.
    Rewarded {
        reward: f32,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        has_written: bool,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        requests: Vec<Fingerprint>,
    },
    /// Two actions were tried in a row, or the second on an untouched screen.
    PairTried {
        first: Option<ActionId>,
        second: ActionId,
        /// It did not go as planned, and so gets a second try.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        in_vain: bool,
    },
    /// These actions of the state will no longer be sought out.
    GaveUp {
        state: StateId,
        actions: Vec<ActionId>,
        reason: String,
    },
    FaultFound {
        fault: Fault,
        state: Option<StateId>,
        steps: Vec<Step>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        doubt: Option<Doubt>,
    },
    FaultSeenAgain(String),
    /// The finding with this id is the app's fault after all.
    DoubtLifted(String),
    FaultReplayed {
        id: String,
        came_back: bool,
    },
    FaultJudged {
        id: String,
        #[serde(rename = "verdict")]
        reproduction: Reproduction,
        steps: Vec<Step>,
    },
    /// A replay has brought back the finding with this id.
    WalkedThrough(String, Box<Walkthrough>),
    /// There are more findings of this severity than are kept.
    FindingsCapped(Severity),
    /// An action has sent the app data that outlasts a reset. It is emitted once.
    DataLeft,
    /// The worker's latest move has left work under way that may yet fail.
    WorkPending,
    /// The work that this action leaves, or else opening the app, was waited for to its end.
    WorkAwaited(Option<ActionId>),
    /// Why finding nothing would prove nothing, and what would help. It holds until the run is resumed.
    Inconclusive(String),
    /// The files whose coverage changed.
    Measured(Vec<FileCoverage>),
    /// The walk of this class begins, from depth 0.
    WalkBegun(String),
    /// A batch of a class's sequences has run. They are too many to keep one by one.
    Probed {
        calls: u64,
        sequences: u64,
    },
    /// It replaces any earlier summary of the class's walk.
    Walked(Box<Walk>),
    /// It replaces any earlier summary of the class's search.
    Searched {
        class: String,
        search: Box<Searched>,
    },
    /// A class of the package could not be walked.
    PassedOver(Skipped),
    /// It replaces any earlier result of the check.
    Checked(Box<Checked>),
    Stopped(StopReason),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunInfo {
    /// The kind of target, such as `web`.
    pub target: String,
    /// What was explored, as the user named it.
    pub subject: String,
    pub seed: u64,
    /// What the target needs to open the app again. The engine reads only [`Self::baseline`].
    pub settings: serde_json::Value,
}

impl RunInfo {
    const BASELINE: &str = "baseline";
    const AGAINST: &str = "old_build";
    const CONFIG: &str = "config_file";
    const STARTED: &str = "started";

    /// The file that `--config` has named.
    pub fn config(&self) -> Option<&str> {
        self.settings.get(Self::CONFIG)?.as_str()
    }

    pub fn set_config(&mut self, path: &str) {
        self.settings[Self::CONFIG] = path.into();
    }

    /// The date and time, as people read them.
    pub fn started(&self) -> Option<&str> {
        self.settings.get(Self::STARTED)?.as_str()
    }

    pub fn set_started(&mut self, time: jiff::Timestamp) {
        self.settings[Self::STARTED] = time.strftime("%Y-%m-%d %H:%M UTC").to_string().into();
    }

    /// The path of the baseline that the run was started to check.
    pub fn baseline(&self) -> Option<&str> {
        self.settings.get(Self::BASELINE)?.as_str()
    }

    /// The old build that the run was started to compare with.
    pub fn old_build(&self) -> Option<&str> {
        self.settings.get(Self::AGAINST)?.as_str()
    }

    pub fn set_old_build(&mut self, subject: &str) {
        self.settings[Self::AGAINST] = subject.into();
    }

    pub fn set_baseline(&mut self, path: &str) {
        self.settings[Self::BASELINE] = path.into();
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PictureOf {
    State(StateId),
    Finding(String),
    /// The screen before a finding's step with this index.
    Step(String, usize),
    Change(String),
    /// What the old build shows in place of this change.
    BeforeChange(String),
}
