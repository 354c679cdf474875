//! Builds a run by hand, one event at a time.

use statewalk_core::screen::Fingerprints;
use statewalk_core::{
    Action, ActionId, Effect, Entry, Event, Fault, FileCoverage, Fingerprint, PictureOf, Record,
    Reproduction, RunInfo, Severity, StateId, Step, View, ViewId,
};
use statewalk_report::{Commands, Pictures, Presentation};

/// Each state has one view, whose number is the state's own. Each event takes 10 ms.
#[derive(Default)]
pub struct Run {
    pub record: Record,
    pub pictures: Pictures,
    /// `None` for the default.
    pub presentation: Option<Presentation>,
    millis: u64,
}

impl Run {
    pub fn of(subject: &str) -> Self {
        let mut run = Self::default();
        let info = RunInfo {
            target: "web".into(),
            subject: subject.into(),
            seed: 7,
            ..RunInfo::default()
        };
        run.emit(Event::Started(info));
        run
    }

    pub fn emit(&mut self, event: Event) {
        self.millis += 10;
        assert!(self.record.apply(&Entry { millis: self.millis, event }));
    }

    pub fn action(&mut self, route: &str, label: &str) -> ActionId {
        self.emit(Event::ActionFound(Action {
            destination: None,
            handler: None,
            is_disruptive: false,
            kind: Default::default(),
            key: label.into(),
            label: label.into(),
            route: route.into(),
            signature: Fingerprint::default(),
            prior: 1.0,
            withheld: None,
        }));
        ActionId(self.record.graph.actions.len() as u32 - 1)
    }

    pub fn state(&mut self, title: &str, route: &str, offers: &[ActionId]) -> StateId {
        let state = StateId(self.record.graph.states.len() as u32);
        let (title, route, headings) = (title.into(), route.into(), Vec::new());
        self.emit(Event::StateFound { title, route, split_from: None, headings });
        let print = Fingerprint(state.0.into());
        let fingerprints =
            Fingerprints { levels: [print; 5], identity: print, outline: print, details: print };
        self.emit(Event::ViewFound(View { state, fingerprints, candidates: offers.to_vec() }));
        state
    }

    pub fn open(&mut self, state: StateId) {
        self.emit(Event::Reset(Some(ViewId(state.0))));
    }

    /// An action that stays where it is has no effect at all.
    pub fn go(&mut self, from: StateId, action: ActionId, to: StateId) {
        self.act(from, action, Effect::Arrived { view: ViewId(to.0), reacted: from != to });
    }

    pub fn act(&mut self, from: StateId, action: ActionId, effect: Effect) {
        self.emit(Event::Acted { from: ViewId(from.0), action, effect });
    }

    pub fn find(
        &mut self,
        fault: Fault,
        state: Option<StateId>,
        steps: &[&str],
        reproduction: Reproduction,
    ) {
        let steps: Vec<_> =
            steps.iter().map(|&label| Step { key: label.into(), label: label.into() }).collect();
        let id = fault.id();
        self.emit(Event::FaultFound { fault, state, steps: steps.clone(), doubt: None });
        self.picture(PictureOf::Finding(id.clone()));
        self.emit(Event::FaultJudged { id, reproduction, steps });
    }

    pub fn measure(&mut self, name: &str, covered: u64, total: u64) {
        self.emit(Event::Measured(vec![FileCoverage {
            name: name.into(),
            total,
            covered,
            ..FileCoverage::default()
        }]));
    }

    /// All pictures are magenta, and differ only in bytes after the end of the JPEG.
    pub fn picture(&mut self, of: PictureOf) {
        let jpeg =
            [&include_bytes!("magenta.jpg")[..], &self.pictures.len().to_le_bytes()].concat();
        self.pictures.insert(of, jpeg);
    }

    pub fn html(&self) -> String {
        statewalk_report::html(&self.record, &self.pictures, self.presentation(), &self.commands())
    }

    pub fn markdown(&self) -> String {
        statewalk_report::markdown(&self.record, self.presentation(), &self.commands())
    }

    fn commands(&self) -> Commands {
        let baseline = self.record.checked.as_ref().map(|_| "app.baseline".into());
        Commands { run: "statewalk-run".into(), baseline, ..Commands::default() }
    }

    /// In one of the other formats.
    pub fn written(&self, format: fn(&Record, Presentation) -> String) -> String {
        format(&self.record, self.presentation())
    }

    fn presentation(&self) -> Presentation {
        self.presentation.unwrap_or(Presentation::DEFAULT)
    }
}

pub fn fault(severity: Severity, kind: &str, message: &str) -> Fault {
    Fault {
        kind: kind.into(),
        severity,
        message: message.into(),
        stack: vec!["pay (shop.js:12:3)".into()],
        cause: message.into(),
    }
}
