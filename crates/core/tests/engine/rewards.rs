//! What the planner learns from a target's feedback.

use std::time::Duration;

use statewalk_core::screen::Level;
use statewalk_core::*;

use crate::toy::*;

/// Every button responds, and those whose names hold `pays` make the app do something new.
struct Paying<'a> {
    toy: Toy<'a, usize>,
    pays: &'a str,
    feedback: fn(&str) -> Feedback,
}

impl Target for Paying<'_> {
    type Error = ();

    fn reset(&mut self) -> Result<Outcome, ()> {
        self.toy.reset()
    }

    fn act(&mut self, candidate: usize) -> Result<Outcome, ()> {
        self.toy.act(candidate)
    }

    fn take_faults(&mut self) -> Vec<SeenFault> {
        self.toy.take_faults()
    }

    fn feedback(&mut self, _: bool) -> Option<Feedback> {
        let key = self.toy.walk.last().filter(|key| key.contains(self.pays));
        Some(key.map(|key| (self.feedback)(key)).unwrap_or_default())
    }
}

/// How many of 24 tries go to the red buttons, where there are as many blue ones.
fn tries_of_red(pays: &str, feedback: fn(&str) -> Feedback) -> usize {
    let buttons = |colour| (0..30).map(move |number| format!("{colour} {}", word(number)));
    let toy = toy(move |_| page("Home", buttons("red").chain(buttons("blue"))), |_, _| Did::Fine);
    let mut app = Paying { toy, pays, feedback };
    let budget = Budget::new(Duration::from_secs(3600), Some(24), Default::default());
    explore(&mut app, RunInfo::default(), Level::Auto, &budget, &mut Discard).unwrap();
    app.toy.walk.iter().filter(|key| key.starts_with("red")).count()
}

#[test]
fn a_style_signature_that_pays_gets_most_of_the_tries() {
    let signals: [fn(&str) -> Feedback; 3] = [
        |_| Feedback { new_code: 500, ..Feedback::default() },
        |key| Feedback { requests: vec![format!("GET /{key} 200")], ..Feedback::default() },
        |_| Feedback { has_written: true, ..Feedback::default() },
    ];
    for signal in signals {
        let (if_red_pays, if_blue_pays) =
            (tries_of_red("red", signal), tries_of_red("blue", signal));
        assert!(if_red_pays >= 16 && if_blue_pays <= 8, "{if_red_pays} and {if_blue_pays}");
    }
}

#[test]
fn a_handler_that_runs_no_new_code_gives_way_however_its_controls_look() {
    let swatches = (0..40).map(|number| format!("{} swatch", word(number)));
    let names = Vec::from_iter(swatches.chain((0..10).map(|it| format!("tool {}", word(it)))));
    let show = |_: &usize| {
        page("Home", &names).candidates(|it| match it.key.ends_with("swatch") {
            true => it.handler = Some(Fingerprint::of("swatch")),
            false => it.prior = 0.3,
        })
    };
    let feedback = |_: &str| Feedback { new_code: 500, ..Feedback::default() };
    let mut app = Paying { toy: toy(show, |_, _| Did::Fine), pays: "tool", feedback };
    let budget = Budget::new(Duration::from_secs(3600), Some(20), Default::default());
    explore(&mut app, RunInfo::default(), Level::Auto, &budget, &mut Discard).unwrap();
    assert_eq!(app.toy.walk.iter().filter(|key| key.starts_with("tool")).count(), 10);
}

#[test]
fn a_kind_of_request_pays_only_once() {
    let same = |_: &str| Feedback { requests: vec!["GET /ping 200".into()], ..Feedback::default() };
    assert!((12..=15).contains(&tries_of_red("red", same)));
}
