//! The actions that a page allows, each with its key, its words and its promise.

mod declining;
mod fields;
mod keys;
mod paper;
mod pointer;
mod sections;
mod tools;

pub(crate) use declining::Questions;
pub(crate) use sections::Sections;
use statewalk_core::baseline::RELOAD;
use statewalk_core::{ActionKind, Candidate, Fingerprint};

use crate::Strategy;
use crate::scene::Scene;
use statewalk_heuristics::forms::{Flavour, Values};

const PRIOR_OF_GOING_BACK: f32 = 0.02;
const PRIOR_OF_RELOADING: f32 = 0.01;
/// Above the others, since it is the way on.
const PRIOR_OF_CLOSING_A_POPUP: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Right,
    Down,
    Left,
    Up,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Gesture {
    Click,
    /// At these fractions of the control's width and height.
    ClickAt([f64; 2]),
    DoubleClick,
    RightClick,
    Hover,
    /// A hover that shows something by CSS, and so leaves no other trace.
    Reveal,
    /// Onto the control, and off it again.
    Brush,
    Tap,
    Swipe(Direction),
    Drag(Direction),
    /// From one spot of a surface to another.
    Draw,
    DragOnto(usize),
    Wheel(Direction),
    ScrollThrough,
    ScrollToEnd,
    SelectText,
    /// As in `aria-keyshortcuts`: `Escape`, `Control+k`.
    Press(String),
    /// The same, but to the page and not to the control.
    Shortcut(String),
    Type {
        text: String,
        enter: bool,
    },
    /// Gives a value to a field that takes no plain text, such as a date.
    Set(String),
    Select {
        option: usize,
    },
    /// The control is the form's first field. `submit` counts among its buttons.
    Fill {
        flavour: Flavour,
        submit: usize,
    },
    Back,
    Reload,
    ClosePopup,
}

/// An offer, and how to carry it out in the scene that it was made for.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub offer: Candidate,
    /// The key for baselines, which no id or class is part of.
    pub lasting_key: Option<String>,
    pub control: usize,
    pub gesture: Gesture,
    /// Which of the questions that it raises to cancel, counting from 1.
    pub declines: Option<u32>,
}

/// What offers depend on besides the page.
#[derive(Clone, Copy)]
pub(crate) struct Means<'a> {
    pub strategy: Strategy,
    pub values: &'a Values,
    /// See [`Values::plan`].
    pub serial: u32,
    /// The app's own server answers for the paths that its script makes up.
    pub has_server: bool,
    /// What was on the screen before. It changes what offers promise, and never which there are.
    pub earlier: Option<&'a Scene>,
    pub sections: &'a Sections,
}

pub(crate) fn moves(scene: &Scene, means: Means) -> Vec<Move> {
    let mut menu = Menu { scene, means, moves: Vec::new() };
    if means.strategy != Strategy::Default {
        scene.indices().for_each(|control| menu.add_as_the_paper_does(control, means.strategy));
        return menu.moves;
    }
    let (reused, others): (Vec<usize>, Vec<usize>) =
        scene.indices().partition(|index| scene.control(*index).is_virtual);
    // The engine takes only the first few rows that are new, and the last is the likeliest to differ.
    for control in others.into_iter().chain(reused.into_iter().rev()) {
        menu.add_pointing(control);
        menu.add_entering(control);
        menu.add_pressing(control);
    }
    scene.forms.iter().for_each(|form| menu.add_filling(form));
    menu.add_returning();
    menu.add_harmful_answers();
    menu.moves
}

struct Menu<'a> {
    scene: &'a Scene,
    means: Means<'a>,
    moves: Vec<Move>,
}

/// How much an action promises, for the first control of its kind.
#[derive(Clone, Copy)]
struct Promise(ActionKind, f32);

impl Menu<'_> {
    /// `verb` starts the key, and `wording` goes before and after the control in the label.
    fn add(
        &mut self,
        control: usize,
        gesture: Gesture,
        verb: &str,
        wording: (&str, &str),
        promise: Promise,
    ) -> &mut Candidate {
        let (element, locator) = (self.scene.control(control), &self.scene.locators[control]);
        let Promise(kind, prior) = promise;
        // "Save" may be avoided on one user's page and not on the next, though their route is one.
        let mark = if self.scene.may_use(control) { "" } else { ", avoided" };
        let signature = Fingerprint::of(verb.split(' ').next().unwrap_or(verb));
        let offer = Candidate {
            key: format!("{verb} {}{mark}", locator.key),
            label: format!("{} {}{}", wording.0, locator.label, wording.1),
            signature: signature.and(element.signature.into()).and(element.handlers.into()),
            // The fifth "Delete" of a list promises less than the first, and so does "Item 5".
            prior: prior / (locator.place as f32).max((locator.place_among_kin as f32).sqrt()),
            withheld: self.scene.withheld[control].map(str::to_owned),
            kind,
        };
        let lasting_key = locator.lasting_key.as_ref().and_then(|own| match gesture {
            Gesture::DragOnto(target) => Some(format!(
                "drag {own} onto {}",
                self.scene.locators[target].lasting_key.as_ref()?
            )),
            _ => Some(format!("{verb} {own}")),
        });
        self.push(offer, lasting_key, control, gesture)
    }

    fn push(
        &mut self,
        offer: Candidate,
        lasting_key: Option<String>,
        control: usize,
        gesture: Gesture,
    ) -> &mut Candidate {
        &mut self
            .moves
            .push_mut(Move { offer, lasting_key, control, gesture, declines: None })
            .offer
    }

    /// These are never taken. They are there so that the report lists them as avoided.
    fn add_harmful_answers(&mut self) {
        for &(control, why) in &self.scene.harmful_questions {
            let locator = &self.scene.locators[control];
            let key = format!("accept the dialog of {}", locator.key);
            let offer = Candidate {
                label: format!("accept the dialog of {}", locator.label),
                signature: Fingerprint::of(&key),
                key,
                prior: 0.0,
                withheld: Some(why.into()),
                kind: ActionKind::Extra,
            };
            self.push(offer, None, control, Gesture::Click);
        }
    }

    fn add_returning(&mut self) {
        let reading = &self.scene.reading;
        let can_reload = !reading.was_posted
            && reading.url.starts_with("http")
            && (self.means.has_server || !reading.is_path_by_script);
        let all = [
            (reading.can_go_back, Gesture::Back, "go back", PRIOR_OF_GOING_BACK),
            (can_reload, Gesture::Reload, RELOAD, PRIOR_OF_RELOADING),
            (reading.is_popup, Gesture::ClosePopup, "close the popup", PRIOR_OF_CLOSING_A_POPUP),
        ];
        for (_, gesture, words, prior) in all.into_iter().filter(|(is_possible, ..)| *is_possible) {
            let kind = if gesture == Gesture::ClosePopup {
                ActionKind::Shortcut
            } else {
                ActionKind::Return
            };
            let (key, label, signature) = (words.into(), words.into(), Fingerprint::of(words));
            self.push(
                Candidate { key, label, signature, prior, withheld: None, kind },
                Some(words.into()),
                0,
                gesture,
            );
        }
    }
}

impl Direction {
    fn word(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Down => "down",
            Self::Left => "left",
            Self::Up => "up",
        }
    }
}
