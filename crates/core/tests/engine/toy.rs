//! A toy app is a value, a function that shows it, and a function that presses its buttons.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use statewalk_core::screen::{Level, Screen, Widget};
use statewalk_core::*;

/// The key that a toy hears each time it is opened.
pub const OPEN: &str = "(open)";

pub enum Did {
    Fine,
    Nothing,
    Throws(String),
    Doubtfully(Doubt),
    /// It throws only while timers may be fired early.
    ThrowsIfEarly,
    Warns,
    WarnsOf(String),
    /// The fault shows at this call of `take_faults` from now, or during a wait for late faults.
    ThrowsLater(u32),
    Hangs,
    Leaves,
    Refuses,
    IsAborted,
    BreaksTheTooling,
}

pub fn throws_if(broken: bool) -> Did {
    if broken { Did::Throws("boom".into()) } else { Did::Fine }
}

pub fn set<S>(state: &mut S, next: S) -> Did {
    *state = next;
    Did::Fine
}

/// A word for each number, since digits are masked.
pub fn word(number: usize) -> String {
    number.to_string().bytes().flat_map(|digit| [char::from(digit - b'0' + b'g'), 'a']).collect()
}

pub struct Page(pub Screen, Vec<Candidate>);

pub fn page(heading: &str, buttons: impl IntoIterator<Item = impl AsRef<str>>) -> Page {
    let (title, widgets) = (heading.into(), vec![Widget::default()]);
    let page = Page(
        Screen { app: "toy".into(), route: "/".into(), title, widgets, markup: None },
        Vec::new(),
    );
    let page = page.with(Widget { name: heading.into(), is_heading: true, ..child_of(0) });
    buttons.into_iter().fold(page, |page, name| page.button(0, name.as_ref()))
}

pub fn child_of(parent: usize) -> Widget {
    Widget { parent: Some(parent), ..Widget::default() }
}

impl Page {
    pub fn with(mut self, widget: Widget) -> Self {
        self.0.widgets.push(widget);
        self
    }

    /// Buttons look alike when their first words are the same.
    fn button(mut self, parent: usize, name: &str) -> Self {
        let signature = Fingerprint::of(name.split(' ').next().unwrap());
        let (key, label) = (name.into(), name.into());
        self.1.push(Candidate { key, label, signature, prior: 1.0, ..Candidate::default() });
        self.with(Widget { name: name.into(), text: name.into(), events: 1, ..child_of(parent) })
    }

    pub fn text(self, text: impl ToString) -> Self {
        self.with(Widget { text: text.to_string(), ..child_of(0) })
    }

    pub fn value(self, value: impl ToString) -> Self {
        self.with(Widget { value: value.to_string(), ..child_of(0) })
    }

    pub fn rows(self, names: impl IntoIterator<Item = String>) -> Self {
        let list = self.0.widgets.len();
        let page = self.with(Widget { is_list: true, ..child_of(0) });
        names.into_iter().fold(page, |page, name| page.button(list, &name))
    }

    pub fn candidates(mut self, change: impl FnMut(&mut Candidate)) -> Self {
        self.1.iter_mut().for_each(change);
        self
    }
}

type Press<'a, S> = Box<dyn FnMut(&mut S, &str) -> Did + 'a>;

pub struct Toy<'a, S> {
    state: S,
    show: Box<dyn Fn(&S) -> Page + 'a>,
    press: Press<'a, S>,
    candidates: Vec<Candidate>,
    /// Each with the number of `take_faults` calls that it stays hidden for.
    faults: Vec<(u32, SeenFault)>,
    is_fast: bool,
    /// Every key that was performed, and every opening.
    pub walk: Vec<String>,
    pub variants_told: Vec<String>,
    pub seed: u64,
    pub level: Level,
    pub actions: Option<u64>,
    pub interrupted: Arc<AtomicBool>,
}

pub fn toy<'a, S: Default>(
    show: impl Fn(&S) -> Page + 'a,
    press: impl FnMut(&mut S, &str) -> Did + 'a,
) -> Toy<'a, S> {
    let is_fast = false;
    let (state, candidates, faults, walk, variants_told, seed, level, actions, interrupted) =
        Default::default();
    let (show, press) = (Box::new(show), Box::new(press));
    Toy {
        state,
        show,
        press,
        candidates,
        faults,
        is_fast,
        walk,
        variants_told,
        seed,
        level,
        actions,
        interrupted,
    }
}

/// Button `word(b)` leads from state `s` to `table[s][b]`, and throws if `(s, b)` is `broken`.
pub fn machine(
    table: &[Vec<usize>],
    broken: impl Fn(usize, usize) -> Option<usize> + 'static,
) -> Toy<'_, usize> {
    toy(
        |at: &usize| page(&word(*at), (0..table[*at].len()).map(word)),
        move |at, key| {
            let Some(button) = (0..table[*at].len()).find(|button| word(*button) == key) else {
                return Did::Fine;
            };
            let bug = broken(*at, button);
            *at = table[*at][button];
            bug.map_or(Did::Fine, |bug| Did::Throws(word(bug)))
        },
    )
}

impl<'a, S: 'a> Toy<'a, S> {
    /// Asks `instead` before each move, which is made only if that has no answer.
    pub fn pressing_first(self, mut instead: impl FnMut() -> Option<Did> + 'a) -> Self {
        let mut press = self.press;
        let press = move |state: &mut S, key: &str| instead().unwrap_or_else(|| press(state, key));
        Self { press: Box::new(press), ..self }
    }
}

impl<S: Default> Toy<'_, S> {
    pub fn explore_into(&mut self, tape: &mut Tape) -> Result<StopReason, RunError<()>> {
        // So long that the actions are the budget that counts.
        let budget = Budget::new(Duration::from_secs(3600), self.actions, self.interrupted.clone());
        let (info, level) = (RunInfo { seed: self.seed, ..RunInfo::default() }, self.level);
        explore(self, info, level, &budget, tape)
    }

    /// The record is folded from JSON, as a stored run's is.
    pub fn run_until(&mut self, expected: StopReason) -> Record {
        let mut tape = Tape::default();
        assert_eq!(self.explore_into(&mut tape).unwrap(), expected);
        let mut record = Record::default();
        for entry in &tape.entries {
            let stored: Entry =
                serde_json::from_str(&serde_json::json!(entry).to_string()).unwrap();
            assert!(stored == *entry && record.apply(&stored), "{entry:?}");
        }
        assert_eq!(format!("{record:?}"), tape.final_record);
        assert_eq!(record.actions, self.walk.iter().filter(|key| *key != OPEN).count() as u64);
        record
    }

    /// Goes on from these entries, and returns them with the further ones.
    pub fn resume_from(&mut self, earlier: &[Entry]) -> Vec<Entry> {
        let budget = Budget::new(Duration::from_secs(3600), self.actions, self.interrupted.clone());
        let mut tape = Tape { entries: earlier.to_vec(), ..Tape::default() };
        let level = self.level;
        resume(self, fold(earlier), level, &budget, &mut tape).unwrap();
        tape.entries
    }

    pub fn run(&mut self, seed: u64) -> Record {
        self.seed = seed;
        self.run_until(StopReason::Exhausted)
    }

    fn perform(&mut self, key: &str) -> Result<Outcome, ()> {
        let did = (self.press)(&mut self.state, key);
        let mut raise = |delay, cause: &str| {
            let severity = if matches!(did, Did::Warns | Did::WarnsOf(_)) {
                Severity::Warning
            } else {
                Severity::Failure
            };
            let (kind, message) = ("toy".into(), cause.into());
            let fault = Fault { kind, severity, message, stack: Vec::new(), cause: cause.into() };
            let doubt = match did {
                Did::Doubtfully(doubt) => Some(doubt),
                Did::ThrowsIfEarly => Some(Doubt::FastForward),
                _ => None,
            };
            self.faults.push((delay, SeenFault { doubt, ..fault.into() }));
        };
        match &did {
            Did::BreaksTheTooling => return Err(()),
            Did::IsAborted => return Ok(Outcome::Aborted),
            Did::Refuses if key != OPEN => return Ok(Outcome::Refused("it is covered".into())),
            Did::Throws(cause) | Did::WarnsOf(cause) => raise(0, cause),
            Did::Doubtfully(_) => raise(0, "doubtful"),
            Did::ThrowsIfEarly if self.is_fast => raise(0, "early"),
            Did::ThrowsLater(polls) => raise(*polls, "late"),
            Did::Warns => raise(0, "warning"),
            Did::Hangs => raise(0, "hang"),
            _ => {}
        }
        self.walk.push(key.into());
        assert!(self.walk.len() < 20_000, "the walk does not end");
        let Page(screen, candidates) = (self.show)(&self.state);
        self.candidates.clone_from(&candidates);
        let reacted = !matches!(did, Did::Nothing);
        Ok(match did {
            Did::Hangs => Outcome::Lost,
            Did::Leaves => Outcome::Left("elsewhere".into()),
            Did::Refuses => Outcome::Refused("it is shut".into()),
            _ => {
                Outcome::Arrived(Observation { screen, candidates, reacted, variants: Vec::new() })
            }
        })
    }
}

impl<S: Default> Target for Toy<'_, S> {
    type Error = ();

    fn reset(&mut self) -> Result<Outcome, ()> {
        self.state = S::default();
        self.faults.retain(|(delay, _)| *delay == 0);
        self.perform(OPEN)
    }

    fn act(&mut self, candidate: usize) -> Result<Outcome, ()> {
        let Candidate { key, withheld, .. } = self.candidates[candidate].clone();
        assert_eq!(withheld, None, "{key} was performed");
        self.perform(&key)
    }

    fn take_faults(&mut self) -> Vec<SeenFault> {
        let due = self.faults.extract_if(.., |(delay, _)| *delay == 0).map(|due| due.1).collect();
        self.faults.iter_mut().for_each(|(delay, _)| *delay -= 1);
        due
    }

    fn allow_fast_forward(&mut self, allowed: bool) {
        self.is_fast = allowed;
    }

    fn has_pending_work(&self) -> bool {
        self.faults.iter().any(|(delay, _)| *delay > 0)
    }

    fn learn_variant(&mut self, key: &str) {
        self.variants_told.push(key.into());
    }

    fn wait_for_late_faults(&mut self, _: Duration) -> Result<(), ()> {
        self.faults.iter_mut().for_each(|(delay, _)| *delay = 0);
        Ok(())
    }
}

#[derive(Default)]
pub struct Tape {
    pub entries: Vec<Entry>,
    pub fails_at: Option<usize>,
    final_record: String,
}

impl Sink for Tape {
    fn event(&mut self, entry: &Entry, record: &Record) -> io::Result<()> {
        if self.fails_at.take_if(|at| *at == self.entries.len()).is_some() {
            return Err(io::ErrorKind::StorageFull.into());
        }
        if matches!(entry.event, Event::Stopped(_)) {
            self.final_record = format!("{record:?}");
        }
        self.entries.push(entry.clone());
        Ok(())
    }

    fn picture(&mut self, _: &PictureOf, _: &[u8]) -> io::Result<()> {
        Ok(())
    }
}

pub fn fold(entries: &[Entry]) -> Record {
    let mut record = Record::default();
    assert!(entries.iter().all(|entry| record.apply(entry)));
    record
}

pub fn titles(record: &Record) -> Vec<&str> {
    let mut titles: Vec<_> = record.graph.states.iter().map(|state| &*state.title).collect();
    titles.sort_unstable();
    titles
}

pub fn untried(record: &Record) -> Vec<(&str, &str)> {
    let key = |action| &*record.graph.actions[ActionId::index(action)].key;
    record.untried().map(|left| (key(left.action), left.reason)).collect()
}

/// The steps of the only finding, which must be minimal.
#[track_caller]
pub fn steps(record: &Record) -> Vec<&str> {
    let [finding] = &record.findings[..] else { panic!("{:?}", record.findings) };
    assert_eq!(finding.reproduction, Reproduction::Minimal, "{finding:?}");
    finding.steps.iter().map(|step| &*step.key).collect()
}
