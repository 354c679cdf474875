//! The commands and events that pass between the driver and a browser, in neither protocol's terms.

use serde_json::Value;
use statewalk_core::PictureSize;

use super::dialogs::{Answer, Dialog};
use super::guard::{Challenge, Decision, Intercepted};
use super::input::Input;
use super::loaded_scripts::Scripts;
use super::requests::Progress;
use super::window::Navigation;
use crate::faults::{StackFrame, Thrown};
use crate::wire::{Message, Plan};
use crate::{Account, Cookie, Pins};

/// The name of the isolated world, or sandbox, in which the reader runs.
pub(super) const READER_WORLD: &str = "statewalk";
pub(super) const THUMBNAIL_WIDTH: f64 = 480.0;

/// Translates, and never sends or waits. A window has the id of its main frame.
pub(super) trait Protocol: Send {
    /// The calls that carry out a command in a window.
    fn plan(&mut self, window: &str, command: Command) -> Plan;

    /// What a notification says, with the window of each event.
    fn interpret(&mut self, notification: Message) -> Vec<(String, Event)>;

    /// The app's scripts, if the browser can count their coverage.
    fn scripts(&mut self) -> Option<&mut Scripts> {
        None
    }
}

#[derive(Clone, Copy)]
pub(super) enum World {
    /// The page's own, where the hooks are.
    Page,
    Reader,
}

/// A variant's comment says what its reply holds, if that is of use.
pub(super) enum Command<'a> {
    /// Comes first, and gives the product with its version, as a user agent writes them.
    Begin,
    /// Results in the id of the tab.
    OpenTab,
    /// Readies the tab, or a popup before its first script runs.
    Prepare,
    /// Lets a worker start, with its errors and requests reported as its window's.
    PrepareWorker(&'a str),
    /// It may wait for the page to be left.
    Close,
    CloseAtOnce,
    /// Is answered by any page that is not stuck.
    PingPage,
    /// Is answered by the browser itself, whatever its pages do.
    PingBrowser,
    /// Gives `{value}` or `{thrown}`, once a promise has settled. `frame: None` means the main
    /// frame.
    Evaluate {
        world: World,
        frame: Option<&'a str>,
        expression: &'a str,
    },
    Input(&'a [Input]),
    /// Takes the pointer off the page, so that the next page does not start with a hover.
    ParkPointer,
    /// Gives the `Point` where a frame's content begins in the viewport. Fails if it is not shown.
    FindCorner(&'a str),
    /// Calls the reader's `uploadSample`, and gives `{value}`.
    Upload {
        chooser: &'a Chooser,
        may_guess: bool,
    },
    /// Gives a JPEG in base 64.
    Screenshot(PictureSize),

    /// Gives the browser's reason if it shows no page for the URL.
    Navigate(&'a str),
    GoBack,
    Reload,

    Resolve(&'a Intercepted, Decision),
    /// With no account, the challenge is declined.
    Authenticate(&'a Challenge, Option<&'a Account>),
    AnswerDialog(Answer),
    /// Asks a busy script for its stack, which comes as [`Event::Paused`].
    Pause,
    Resume,
    /// Turns the debugger on or off.
    SetDebugger(bool),
    /// Gives an array with the `cpuTime` of each, in seconds.
    ListProcesses,

    BeginReset,
    /// Of the origin whose empty page is open. Gives true if a service worker had answered for
    /// that page, which must then be opened and cleared again.
    ClearStorage(&'a str),
    /// Clears the cookies, and the history if it can.
    EndReset,
    SetCookie(&'a Cookie),
    /// Gives all, in the form of [`Cookie`].
    GetCookies,

    // For a borrowed window.
    ForgetHistory,
    /// Ends the script that is running.
    StopScript,
    /// Gives the window back to its user.
    Leave,

    /// The time zone and locale, from the next page on.
    PinPlace(&'a Pins),
    /// Runs a script after the hooks in each new page, and gives its id. It replaces the one whose
    /// id is given.
    PinClock {
        script: &'a str,
        replaces: Option<Value>,
    },

    /// One call of the protocol's own, for what only one browser has.
    Native(&'static str, Value),
}

/// A file input that waits for a file.
pub(super) struct Chooser {
    pub frame: String,
    /// As the protocol refers to it.
    pub input: Value,
}

pub(super) enum Event {
    // The browser waits for an answer to each of these.
    /// The window id that comes with it is that of the requesting frame.
    Intercepted(Intercepted),
    Challenged(Challenge),
    DialogOpened(Dialog),
    Paused(Vec<StackFrame>),
    Opened,
    /// With the protocol's name for it.
    WorkerStarted(String),

    Closed,
    Crashed,
    /// The page says that it opens a popup.
    PopupAnnounced,
    Navigation(Navigation),
    /// Something else that shows that the action had an effect, such as a download.
    Reacted,
    FrameShown {
        frame: String,
        origin: String,
    },
    FrameGone(String),
    Request(String, Progress),
    FileWanted(Chooser),
    /// With the id by which the browser may revoke it.
    Thrown(Option<u64>, Thrown),
    /// A console line that is no error.
    Logged(String),
    /// A rejection has found its handler late.
    Revoked(u64),
}

impl Event {
    /// Whether it is the rejection with which a browser says that it has skipped a view transition.
    /// The page changes all the same, and statewalk's own navigations and pictures make it skip them.
    pub fn is_skipped_transition(&self) -> bool {
        let Self::Thrown(_, Thrown { kind: "rejection", message, .. }) = self else { return false };
        let Some((name, words)) = message.split_once(": ") else { return false };
        let words = words.to_lowercase();
        let phrases = ["transition was skipped", "transition was aborted", "skipped view"];
        ["AbortError", "InvalidStateError", "TimeoutError"].contains(&name)
            && phrases.iter().any(|phrase| words.contains(phrase))
    }
}
