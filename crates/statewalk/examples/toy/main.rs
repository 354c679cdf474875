//! A whole target in one file, and the model for adding one: a toy house whose rooms are screens.
//!
//! It gets exploring, `resume`, `replay`, `accept`, `review`, `check` and the reports. Try:
//!
//! ```text
//! cargo run --example toy -- toy Home --rotten-stairs
//! ```
//!
//! A built-in target has the same three parts, in `src/targets/`, and its line of registration in
//! `Registry::built_in`.

use std::process::ExitCode;

use clap::{Args, Command};
use serde::{Deserialize, Serialize};
use statewalk::{Config, Driver, Error, Operation, Options, Profile, Registry, Runner, ScreenApp};
use statewalk_core::screen::{Screen, Widget};
use statewalk_core::{
    Budget, Candidate, Fault, Fingerprint, Observation, Outcome, SeenFault, Severity, Target,
};
use statewalk_report::{Presentation, ScreenTerms};

#[cfg(test)]
mod tests;

fn registry() -> Registry {
    Registry::built_in().with(&Toy)
}

fn main() -> ExitCode {
    statewalk::run(&registry(), std::env::args_os().collect())
}

// 1. The driver says what the target is called, and which flags and keys it has.

struct Toy;

const TERMS: ScreenTerms = ScreenTerms {
    route: "Room",
    routes: "rooms",
    levels: ["House", "and room", "Room and set of doors"],
    has_coverage: false,
    ..ScreenTerms::DEFAULT
};

#[derive(Args)]
struct ExploreFlags {
    /// The name of the house [default: `toy` in the config]
    subject: Option<String>,
    /// Plant a bug
    #[arg(long)]
    rotten_stairs: bool,
}

#[derive(Args)]
struct RepaintFlags {
    /// Plant a change: the colour that the kitchen has now
    #[arg(long)]
    paint: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Keys {
    toy: Option<String>,
    rotten_stairs: bool,
}

impl Driver for Toy {
    fn profile(&self) -> Profile {
        Profile {
            name: "toy",
            about: "Explore a toy house",
            subject_hint: "a house",
            example_subject: "Home",
            presentation: Presentation::Screens(&TERMS),
            ..Profile::DEFAULT
        }
    }

    fn runner(&self) -> &dyn Runner {
        statewalk::screens::<House>()
    }

    fn add_flags(&self, command: Command, operation: Operation) -> Command {
        match operation {
            Operation::Explore => ExploreFlags::augment_args(command),
            Operation::Doctor => command,
            _ => RepaintFlags::augment_args(command),
        }
    }

    fn config_keys(&self, config: &Config) -> Result<&'static [&'static str], Error> {
        config.declare::<Keys>()
    }
}

// 2. The settings are what runs and baselines store, so that they can open the app again.

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct House {
    name: String,
    rotten_stairs: bool,
    paint: Option<String>,
    masks: Vec<String>,
}

impl ScreenApp for House {
    type Target = Visit;

    fn new(options: &Options, baseline: Option<Self>) -> Result<Self, Error> {
        let (flags, keys): (ExploreFlags, Keys) = (options.flags()?, options.config.keys()?);
        let base = baseline.unwrap_or_default();
        Ok(Self {
            name: flags.subject.or(keys.toy).unwrap_or_default(),
            rotten_stairs: flags.rotten_stairs || keys.rotten_stairs || base.rotten_stairs,
            ..base
        })
    }

    fn reopen(self, options: &Options) -> Result<Self, Error> {
        Ok(Self { paint: options.flags::<RepaintFlags>()?.paint.or(self.paint), ..self })
    }

    fn open(&self, _worker: usize, _budget: &Budget) -> Result<Visit, Error> {
        Ok(Visit { house: self.clone(), room: "hall", faults: Vec::new() })
    }

    fn subject(&mut self) -> &mut String {
        &mut self.name
    }

    fn masks(&mut self) -> &mut Vec<String> {
        &mut self.masks
    }
}

// 3. The target shows the engine a screen and its actions, and performs the one that is chosen.

struct Visit {
    house: House,
    room: &'static str,
    faults: Vec<SeenFault>,
}

impl Visit {
    fn doors(&self) -> &'static [&'static str] {
        match self.room {
            "hall" => &["kitchen", "study"],
            "kitchen" => &["hall", "cellar"],
            "cellar" => &["kitchen"],
            _ => &["hall"],
        }
    }

    fn observe(&self) -> Outcome {
        let paint = self.house.paint.as_deref().filter(|_| self.room == "kitchen");
        let walls = format!("The walls are {}", paint.unwrap_or("white"));
        let mut widgets = vec![Widget { text: walls, ..Widget::default() }];
        let mut candidates = Vec::new();
        for door in self.doors() {
            let (role, name) = ("door".into(), door.to_string());
            widgets.push(Widget { parent: Some(0), role, name, events: 1, ..Widget::default() });
            candidates.push(Candidate {
                key: door.to_string(),
                label: format!("enter the {door}"),
                signature: Fingerprint::of(door),
                prior: 1.0,
                ..Candidate::default()
            });
        }
        let (app, route, title) = (self.house.name.clone(), self.room.into(), self.room.into());
        let screen = Screen { app, route, title, widgets, markup: None };
        Outcome::Arrived(Observation { screen, candidates, reacted: true, variants: Vec::new() })
    }
}

impl Target for Visit {
    /// Only for a failure of the tooling. What the app does wrong is a fault.
    type Error = Error;

    fn reset(&mut self) -> Result<Outcome, Error> {
        self.room = "hall";
        Ok(self.observe())
    }

    fn act(&mut self, candidate: usize) -> Result<Outcome, Error> {
        self.room = self.doors()[candidate];
        if self.room == "cellar" && self.house.rotten_stairs {
            let fault = Fault {
                kind: "crash".into(),
                severity: Severity::Failure,
                message: "the stairs gave way".into(),
                stack: Vec::new(),
                cause: "stairs".into(),
            };
            self.faults.push(fault.into());
            return Ok(Outcome::Lost);
        }
        Ok(self.observe())
    }

    fn take_faults(&mut self) -> Vec<SeenFault> {
        std::mem::take(&mut self.faults)
    }
}
