//! What the engine needs from an app with a screen. Only three methods of [`Target`] are required.

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

use crate::run::check::ChangedCode;
use crate::screen::Screen;
use crate::{
    ActionKind, Address, Fault, FaultContext, FileCoverage, Finding, Fingerprint, Marks, Record,
    SeenFault, StepLog,
};

/// An app that can be opened and acted on.
///
/// Whatever the app does wrong is an [`Outcome`] or a [`SeenFault`]. `Err` means that statewalk's own
/// tooling failed, or that a wait was cut short because the [`Budget`](crate::Budget) halted.
pub trait Target {
    type Error;

    /// Opens the app afresh, recovering from whatever came before.
    fn reset(&mut self) -> Result<Outcome, Self::Error>;

    /// Performs the candidate with this index in the latest observation, and waits for its effects.
    fn act(&mut self, index: usize) -> Result<Outcome, Self::Error>;

    /// The faults seen since the last call.
    fn take_faults(&mut self) -> Vec<SeenFault>;

    /// Whether the error only means that the target would have to wait long to go on. One of several
    /// [`Workers`](crate::Workers) then leaves its work to the others, and makes a new target.
    fn is_transient(_error: &Self::Error) -> bool {
        false
    }

    /// How many targets like this one the machine has room for. 0 if several would disturb each other.
    /// [Elastic workers](crate::Workers::elastic) ask before each try.
    fn room_for_workers(&mut self) -> u16 {
        0
    }

    /// Whether an earlier release would have stored this fault as `stored`, though their ids and
    /// stacks differ. [`replay`](crate::replay()) asks, so that it works on that release's runs.
    fn was_stored_as(_fault: &Fault, _stored: &Fault) -> bool {
        false
    }

    /// Whether the planner should start afresh before it tries anything more.
    fn wants_a_reset(&self) -> bool {
        false
    }

    /// Comes before a reset of the old build of a [comparison](crate::baseline::compare). From then
    /// on it must type what the new one would, whatever that has done alone.
    fn imitate(&mut self, _new: &Self) {}

    /// Comes before a reset, if the other build of a comparison has had the device since the last one.
    fn take_turn(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }

    /// How the code that was loaded so far differs from the old build's, if that can be told.
    fn changes_since(&mut self, _old: &Self) -> Option<CodeChanges> {
        None
    }

    /// How the planner ranks this target's candidates.
    fn order(&self) -> Order {
        Order::Promising
    }

    /// What the latest action has made the app do. It is asked after each first try, and `None`
    /// leaves the planner to judge by the screen alone. Measuring code takes time, so it is wanted
    /// only for an action that was tried in no other state.
    fn feedback(&mut self, _with_code: bool) -> Option<Feedback> {
        None
    }

    /// The candidates that would finish what the latest action has begun, such as saving an edit.
    /// The planner takes the first that it can, whether or not it was tried before.
    fn follow_ups(&self) -> Vec<usize> {
        Vec::new()
    }

    /// The step that an oracle needs next to test what the latest ones have done, such as a reload
    /// after saving. The explorer takes it if the run can afford that, and asks again.
    fn probe(&self) -> Option<Probe> {
        None
    }

    /// Where the latest action has led, if it has moved to a screen that [`open_at`](Self::open_at)
    /// may open.
    fn address(&self) -> Option<Address> {
        None
    }

    /// As [`reset`](Self::reset), but opens the app at this [path](Address::path). What goes wrong
    /// in opening it may only mean that the page needs the steps before it, and has a [doubt](crate::Doubt).
    fn open_at(&mut self, _path: &str) -> Result<Outcome, Self::Error> {
        Ok(Outcome::Aborted)
    }

    /// Gives the key of a step that was taken before. If that is a
    /// [variant](Observation::variants), it must be among the candidates from now on.
    fn learn_variant(&mut self, _key: &str) {}

    /// Allows or forbids shortcuts that a user does not have, such as firing timers early. They are
    /// forbidden at first, and for the replay of a fault that they may have caused.
    fn allow_fast_forward(&mut self, _allowed: bool) {}

    /// Describes the latest observation for a baseline, if the target can do better than its screen.
    fn describe(&mut self) -> Option<Description> {
        None
    }

    /// Lets this much time pass, and observes the screen anew, if the target can.
    fn observe_again(&mut self, _pause: Duration) -> Result<Option<Outcome>, Self::Error> {
        Ok(None)
    }

    /// From the next reset on, the app's clock starts at this time, or else is the real one. A fault
    /// that is seen by another clock has the [doubt](crate::Doubt::ClockSetBack) for that.
    fn set_clock(&mut self, _time: Option<jiff::Timestamp>) {}

    /// Whether the latest action has sent the app data that will outlast a reset.
    fn has_left_data(&self) -> bool {
        false
    }

    /// From the next reset on, each walk types text that no other does. A description then has
    /// [`OWN`](crate::baseline::OWN) for that, and [`TYPED`](crate::baseline::TYPED) for that of others.
    fn trace_typed_text(&mut self, _is_wanted: bool) {}

    /// Whether the latest move has left work under way, such as a request or a timer, that may yet fail.
    fn has_pending_work(&self) -> bool {
        false
    }

    /// Gives slow effects of earlier actions up to this long to go wrong.
    fn wait_for_late_faults(&mut self, _limit: Duration) -> Result<(), Self::Error> {
        Ok(())
    }

    /// Why it cannot see faults, with what would help. Then not even a replay proves anything.
    fn why_faults_are_unseen(&self) -> Option<String> {
        None
    }

    /// Asked at the end of a run: why finding nothing would prove nothing, each with what would help.
    fn why_inconclusive(&self, _record: &Record) -> Vec<String> {
        Vec::from_iter(self.why_faults_are_unseen())
    }

    /// A JPEG of the screen, if one can be had.
    fn picture(&mut self, _size: PictureSize) -> Option<Vec<u8>> {
        None
    }

    /// Comes before each action of a [walkthrough](crate::Walkthrough), and [`step_log`](Self::step_log)
    /// after it. Scrolls the candidate's element into view, and says where it is.
    fn point_out(&mut self, _index: usize) -> Option<Marks> {
        None
    }

    /// The same for lines of the latest [description](Self::describe).
    fn point_out_lines(&mut self, _lines: &[String]) -> Option<Marks> {
        None
    }

    /// What has happened since the last call, or since the latest move began.
    fn step_log(&mut self) -> StepLog {
        StepLog::default()
    }

    /// `logs` are those of the finding's steps, which have just been taken. `None` leaves it without a walkthrough.
    fn context_of(&mut self, _finding: &Finding, _logs: &[&StepLog]) -> Option<FaultContext> {
        None
    }

    /// What has been covered, if the target can measure it. It may omit what it reported before.
    fn coverage(&mut self) -> Option<Vec<FileCoverage>> {
        None
    }
}

/// How untried candidates are ranked. All but the first order are a crawler's, which leaves a state
/// only when an action does, or when nothing is left there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// By prior, by what the same style signature has done, and by the cost of getting there.
    #[default]
    Promising,
    /// As the target lists them.
    Listed,
    Random,
    /// The style signature that was tried least often comes first.
    RarestSignature,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Arrived(Observation),
    /// The action leads out of the app, to this place.
    Left(String),
    /// The app hung, crashed or showed an error page. Only a reset brings it back.
    Lost,
    /// Something other than the app ended the action, such as a browser that was killed. It counts
    /// as untried, and only a reset goes on.
    Aborted,
    /// The action could not be performed, for this reason. The latest observation still holds.
    Refused(String),
}

#[derive(Clone, Debug)]
pub struct Observation {
    pub screen: Screen,
    pub candidates: Vec<Candidate>,
    /// Whether the action did anything at all, visible or not.
    pub reacted: bool,
    /// Other ways to perform the action, which only performing it has shown, such as to refuse
    /// the question that it asked. From now on they are offered wherever the action is.
    pub variants: Vec<Candidate>,
}

/// What an action has made the app do, beyond what its screen shows.
#[derive(Clone, Debug, Default)]
pub struct Feedback {
    /// How many characters of code ran for the first time.
    pub new_code: u32,
    /// The kinds of request that it made, such as `POST /notes/* 303`.
    pub requests: Vec<String>,
    /// The app has accepted something to keep.
    pub has_written: bool,
}

/// How the new build's code differs from the old one's.
#[derive(Default)]
pub struct CodeChanges {
    pub functions: Vec<ChangedCode>,
    /// The words of the code that differs, in lower case. A control that has one is tried early.
    pub words: BTreeSet<String>,
}

/// See [`Target::probe`].
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    /// Its index in the latest observation.
    pub candidate: usize,
    /// How many steps the test still needs, with this one.
    pub steps: u64,
}

/// An action that the screen allows.
#[derive(Clone, Debug, Default)]
pub struct Candidate {
    /// Unique on its screen, and the same for the same action after a reload.
    pub key: String,
    /// For people: `click button "Save"`.
    pub label: String,
    /// Equal for controls that look alike, and so probably behave alike.
    pub signature: Fingerprint,
    /// Equal for controls that may look different, but run the same code, as a palette's colours do.
    pub handler: Option<Fingerprint>,
    /// How promising the action is before anything was tried. 1 is ordinary.
    pub prior: f32,
    /// Why it must not be performed, if it must not.
    pub withheld: Option<String>,
    pub kind: ActionKind,
    /// Where it says that it leads: a link's route, or a form's route and button. One that leads
    /// somewhere new comes early, wherever it stands and however it looks.
    pub destination: Option<String>,
    /// It takes away what the rest of the run stands on, as by switching the language. So it waits
    /// until little else is left, or the budget is nearly spent.
    pub is_disruptive: bool,
}

/// A screen as a user sees it, with nothing that a refactoring would change.
#[derive(Clone, Debug, Default)]
pub struct Description {
    /// Each starts with its kind: `route`, which is first, `title`, `heading`, `text` or a control's role.
    pub lines: Vec<String>,
    /// The lines of each row of each list. A list comes before those within it.
    pub lists: Vec<Vec<Range<usize>>>,
    /// For each candidate, a key that depends on nothing invisible, if there is one. Only the
    /// controls in rows of typed text may share one.
    pub keys: Vec<Option<String>>,
    /// The keys that some candidates have when typed text is not traced, as in the run.
    pub aliases: Vec<(usize, String)>,
    /// The writes and the failed reads of the step that led here, such as `POST /notes 303`.
    pub requests: Vec<String>,
    /// The server has accepted one of the writes.
    pub has_written: bool,
}

impl Description {
    /// For a target that does not describe its screens itself.
    pub(crate) fn of(seen: &Observation) -> Self {
        let widgets = seen.screen.widgets.iter().filter_map(|widget| match widget {
            _ if widget.is_heading => Some(format!("heading {}", widget.name)),
            _ if widget.events != 0 => {
                Some(format!("control {:?} {}", widget.name, widget.value).trim_end().into())
            }
            _ => (!widget.text.is_empty()).then(|| format!("text {}", widget.text)),
        });
        Self {
            lines: std::iter::once(format!("route {}", seen.screen.route)).chain(widgets).collect(),
            keys: seen.candidates.iter().map(|candidate| Some(candidate.key.clone())).collect(),
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureSize {
    Thumbnail,
    Full,
}
