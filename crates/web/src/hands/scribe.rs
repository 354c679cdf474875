//! Notes what the hands really do, and to which elements, so that it can be exported as a test.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Hands, Hindrance};
use crate::browser::{Arrival, Trouble};
use crate::export::Place;
use crate::input::{Point, Wish};
use crate::offers::Gesture;
use crate::scene::Control;
use statewalk_heuristics::forms::Field;

pub(crate) enum Deed {
    /// One that needs no more words. A `Set` stands for any text that goes in at once.
    Gesture(Gesture),
    /// Text that goes in key by key.
    Keys(String),
    /// By its label, if that tells it from the others.
    Choose(Result<String, usize>),
    ScrollTo(f64),
    Open(String),
    Blur,
    /// The pointer leaves whatever it is on.
    PointAway,
    /// The config's step for signing in with this index begins.
    SignInStep(usize),
}

pub(crate) struct Note {
    pub deed: Deed,
    /// `None` if Playwright cannot reach it.
    pub place: Option<Place>,
    /// The field that it was done to.
    pub field: Option<Field>,
    /// How far a drag or a swipe went.
    pub travel: Point,
}

impl Hands<'_> {
    pub fn open(&mut self, url: &str) -> Result<Arrival, Trouble> {
        self.note_on_page(Deed::Open(url.into()));
        self.page.open(url)
    }

    pub fn note_on_page(&mut self, deed: Deed) {
        self.write(deed, Some(Place::default()));
    }

    /// Comes before the input, which may take the element away.
    pub(super) fn note(
        &mut self,
        control: &Control,
        wish: Wish,
        deed: impl FnOnce() -> Deed,
    ) -> Result<(), Hindrance> {
        self.note_at(control, "locateControl", Some(json!(wish)), deed)
    }

    /// Notes a key, with the element that has the focus.
    pub(super) fn note_key(&mut self, control: &Control, chord: &str) -> Result<(), Hindrance> {
        self.note_at(control, "locateFocus", None, || Deed::Gesture(Gesture::Press(chord.into())))
    }

    /// Completes the latest note with what is known only afterwards.
    pub(super) fn amend(&mut self, change: impl FnOnce(&mut Note)) {
        if let Some(note) = self.notes.as_mut().and_then(|notes| notes.last_mut()) {
            change(note);
        }
    }

    pub(super) fn note_travel(&mut self, from: Point, to: Point) {
        self.amend(|note| note.travel = Point { x: to.x - from.x, y: to.y - from.y });
    }

    fn note_at(
        &mut self,
        control: &Control,
        function: &str,
        argument: Option<Value>,
        deed: impl FnOnce() -> Deed,
    ) -> Result<(), Hindrance> {
        if self.notes.is_some() {
            let place = match self.call(control, function, argument) {
                Ok(answer) => Place::deserialize(answer).ok(),
                Err(Hindrance::Trouble(Trouble::Protocol(reason))) => {
                    tracing::debug!(reason, "no locator was found");
                    None
                }
                Err(hindrance) => return Err(hindrance),
            };
            self.write(deed(), place);
            self.amend(|note| note.field.clone_from(&control.field));
        }
        Ok(())
    }

    fn write(&mut self, deed: Deed, place: Option<Place>) {
        if let Some(notes) = &mut self.notes {
            notes.push(Note { deed, place, field: None, travel: Point::default() });
        }
    }
}

impl Deed {
    pub(super) fn typing(control: &Control, text: &str) -> Self {
        // A handler that names no key may mask the input, or act on each letter.
        let listens = control.keys.as_ref().is_some_and(Vec::is_empty);
        let is_refused = control.is_field_of(&["number"]) && text.parse::<f64>().is_err();
        let is_short_line = text.len() <= 40 && !text.contains(char::is_control);
        if !text.is_empty() && (is_refused || (listens && is_short_line)) {
            Self::Keys(text.into())
        } else {
            Self::Gesture(Gesture::Set(text.into()))
        }
    }

    pub(super) fn choosing(control: &Control, option: usize) -> Self {
        let choices = || control.field.iter().flat_map(|field| &field.choices);
        let label = choices().find(|choice| choice.index == option).map(|choice| &choice.label);
        let is_telling = |label: &&String| {
            (1..80).contains(&label.len())
                && choices().filter(|choice| choice.label == **label).count() == 1
        };
        Self::Choose(label.filter(is_telling).cloned().ok_or(option))
    }
}
