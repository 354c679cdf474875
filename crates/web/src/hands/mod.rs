//! Carries out gestures on a page.

mod filling;
mod moving;
mod scribe;

use moving::shift;
pub(crate) use scribe::{Deed, Note};
use serde_json::Value;

use crate::browser::{Aim, Arrival, Page, Trouble};
use crate::input::{Button, Chord, Input, Point, Wish, clicks, typing};
use crate::looks::Looks;
use crate::offers::Gesture;
use crate::scene::{Control, Rules, Scene};

/// Far enough to take a slider to its end.
const DRAG_LENGTH: f64 = 400.0;
const SWIPE_LENGTH: f64 = 250.0;
const WHEEL_TURN: f64 = 360.0;

/// Why a gesture was not made.
pub(crate) enum Hindrance {
    Refused(String),
    /// The page has replaced the element since it was read.
    Replaced,
    Trouble(Trouble),
}

impl From<Trouble> for Hindrance {
    fn from(trouble: Trouble) -> Self {
        Self::Trouble(trouble)
    }
}

pub(crate) struct Hands<'a> {
    pub page: &'a mut Page,
    pub rules: &'a Rules,
    pub looks: &'a mut Looks,
    /// See [`Values::plan`](statewalk_heuristics::forms::Values::plan).
    pub serial: u32,
    /// Set while tests are exported.
    pub notes: Option<&'a mut Vec<Note>>,
}

impl Hands<'_> {
    pub fn observe(&mut self) -> Result<Scene, Trouble> {
        let mut reading = self.page.read()?;
        self.looks.judge(&mut reading);
        let mut scene = Scene::of(reading, self.rules);
        scene.harmful_questions = self.page.harmful_questions(&scene);
        Ok(scene)
    }

    /// Makes the gesture, and waits for what it causes.
    pub fn perform(
        &mut self,
        scene: &Scene,
        control: usize,
        gesture: &Gesture,
        declines: Option<u32>,
    ) -> Result<Arrival, Hindrance> {
        self.page.begin_action(declines);
        let is_on_control =
            !matches!(gesture, Gesture::Back | Gesture::Reload | Gesture::ClosePopup);
        self.page.attribute_questions(scene, is_on_control.then_some(control));
        match self.make(scene, control, gesture) {
            // A gesture whose first part navigates has no page for its second.
            Ok(()) | Err(Hindrance::Trouble(Trouble::Protocol(_))) => {}
            Err(hindrance) => return Err(hindrance),
        }
        Ok(match (self.page.settle()?, gesture) {
            (Arrival::Settled { .. }, Gesture::Reveal) => Arrival::Settled { reacted: true },
            // The page may have been deleted since, or have come from a form.
            (
                Arrival::ErrorPage(..500) | Arrival::NetworkError(_),
                Gesture::Back | Gesture::Reload,
            ) => Arrival::Blocked("a page that is gone".into()),
            (arrival, _) => arrival,
        })
    }

    fn make(&mut self, scene: &Scene, index: usize, gesture: &Gesture) -> Result<(), Hindrance> {
        let deed = || Deed::Gesture(gesture.clone());
        if matches!(gesture, Gesture::Back | Gesture::Reload | Gesture::ClosePopup) {
            self.note_on_page(deed());
        }
        match gesture {
            Gesture::Back => return Ok(self.page.go_back()?),
            Gesture::Reload => return Ok(self.page.reload()?),
            Gesture::ClosePopup => {
                self.page.close_popup();
                return Ok(());
            }
            _ => {}
        }
        let control = scene.reading.controls.get(index).ok_or(Hindrance::Replaced)?;
        // A click on something plain or on a wrapper must not land on a control that is avoided.
        let spares = !control.is_sure() || scene.has_dangers();
        let wish = Wish {
            spares: spares
                && !matches!(
                    gesture,
                    Gesture::Hover | Gesture::Reveal | Gesture::Brush | Gesture::Wheel(_)
                ),
            ..Wish::default()
        };
        let at = |spot: [f64; 2]| Wish { spot: Some(spot), ..wish };
        let inputs = match gesture {
            Gesture::Click => clicks(self.point(control, wish, gesture)?, Button::Left, 1),
            Gesture::ClickAt(spot) => {
                clicks(self.point(control, at(*spot), gesture)?, Button::Left, 1)
            }
            Gesture::DoubleClick => clicks(self.point(control, wish, gesture)?, Button::Left, 2),
            Gesture::RightClick => clicks(self.point(control, wish, gesture)?, Button::Right, 1),
            Gesture::SelectText => clicks(
                self.point(control, Wish { on_text: true, ..wish }, gesture)?,
                Button::Left,
                3,
            ),
            Gesture::Hover => return self.hover(control, wish),
            Gesture::Reveal => vec![Input::Move(self.point(control, wish, gesture)?)],
            Gesture::Brush => {
                let point = self.point(control, wish, gesture)?;
                self.page.input(&[Input::Move(point)])?;
                vec![Input::Move(self.farthest_corner(point))]
            }
            Gesture::Tap => {
                vec![Input::TouchStart(self.point(control, wish, gesture)?), Input::TouchEnd]
            }
            Gesture::Wheel(direction) => {
                let point = self.point(control, wish, gesture)?;
                self.page.expect_frame();
                vec![Input::Move(point), Input::Wheel(point, shift(*direction).y * WHEEL_TURN)]
            }
            Gesture::Swipe(direction) => {
                let Point { x, y } = shift(*direction);
                let from = self.point(control, at([0.5 - 0.35 * x, 0.5 - 0.35 * y]), gesture)?;
                return self.swipe(from, self.beyond(from, *direction, SWIPE_LENGTH));
            }
            Gesture::Drag(direction) => {
                let from = self.point(control, wish, gesture)?;
                return self.drag(from, self.beyond(from, *direction, DRAG_LENGTH));
            }
            Gesture::Draw => {
                let from = self.point(control, at([0.35, 0.35]), gesture)?;
                let to = self.aim(control, Wish { stays: true, ..at([0.65, 0.6]) })?;
                return self.drag(from, to);
            }
            Gesture::DragOnto(target) => {
                let target = scene.control(*target);
                self.aim(target, Wish::default())?;
                let from = self.point(control, wish, gesture)?;
                let to = self.aim(target, Wish { stays: true, ..Wish::default() })?;
                return self.drag(from, to);
            }
            Gesture::ScrollThrough => return self.scroll(control, "scrollThrough"),
            Gesture::ScrollToEnd => return self.scroll(control, "scrollToEnd"),
            Gesture::Press(chord) => return self.press(control, chord),
            Gesture::Shortcut(chord) => return self.press(scene.control(0), chord),
            Gesture::Type { text, enter } => {
                self.click(control)?;
                self.type_into(control, text, 1)?;
                // Nobody presses Enter within a frame, and a page that gathers its updates may
                // then miss one.
                if !enter || !matches!(self.page.settle()?, Arrival::Settled { .. }) {
                    return Ok(());
                }
                self.note_on_page(deed());
                vec![Input::Stroke(Chord::of("Enter"))]
            }
            Gesture::Set(value) => {
                self.aim(control, wish)?;
                return self.set(control, value);
            }
            Gesture::Select { option } => {
                self.aim(control, wish)?;
                return self.select(control, *option);
            }
            Gesture::Fill { flavour, submit } => return self.fill(scene, index, *flavour, *submit),
            Gesture::Back | Gesture::Reload | Gesture::ClosePopup => Vec::new(),
        };
        Ok(self.page.input(&inputs)?)
    }

    fn aim(&mut self, control: &Control, wish: Wish) -> Result<Point, Hindrance> {
        match self.page.aim(&control.handle, wish)? {
            Aim::At(point) => Ok(point),
            Aim::Refused(reason) => Err(Hindrance::Refused(reason)),
            Aim::Replaced => Err(Hindrance::Replaced),
        }
    }

    /// Aims where the gesture begins, and notes it.
    fn point(
        &mut self,
        control: &Control,
        wish: Wish,
        gesture: &Gesture,
    ) -> Result<Point, Hindrance> {
        let point = self.aim(control, wish)?;
        self.note(control, wish, || Deed::Gesture(gesture.clone()))?;
        Ok(point)
    }

    fn set(&mut self, control: &Control, value: &str) -> Result<(), Hindrance> {
        self.note(control, Wish::default(), || Deed::Gesture(Gesture::Set(value.into())))?;
        self.call(control, "setValue", Some(value.into())).map(drop)
    }

    /// Calls a function of the reader on a control.
    fn call(
        &mut self,
        control: &Control,
        function: &str,
        argument: Option<Value>,
    ) -> Result<Value, Hindrance> {
        let arguments: Vec<Value> =
            std::iter::once(control.handle.index.into()).chain(argument).collect();
        Ok(self.page.ask_reader(control.handle.frame.as_deref(), function, &arguments)?)
    }

    fn click(&mut self, control: &Control) -> Result<(), Hindrance> {
        let point = self.point(control, Wish::default(), &Gesture::Click)?;
        Ok(self.page.input(&clicks(point, Button::Left, 1))?)
    }

    fn type_into(
        &mut self,
        control: &Control,
        text: &str,
        real_keys: usize,
    ) -> Result<(), Hindrance> {
        // Without the focus, the keys would go to the page.
        if self.call(control, "readyToType", None)? == true {
            self.note(control, Wish::default(), || Deed::typing(control, text))?;
            self.page.input(&typing(text, real_keys))?;
        }
        Ok(())
    }

    fn select(&mut self, control: &Control, option: usize) -> Result<(), Hindrance> {
        self.note(control, Wish::default(), || Deed::choosing(control, option))?;
        if let Some(arrow) = self.call(control, "readyToSelect", Some(option.into()))?.as_str() {
            self.page.input(&[Input::Stroke(Chord::of(arrow))])?;
        }
        self.call(control, "finishSelecting", Some(option.into())).map(drop)
    }

    fn press(&mut self, control: &Control, keys: &str) -> Result<(), Hindrance> {
        let chord = Chord::of(keys);
        if !control.is_page() {
            self.aim(control, Wish::default())?;
        }
        self.call(control, "readyToPress", Some((!chord.text().is_empty()).into()))?;
        self.note_key(control, keys)?;
        Ok(self.page.input(&[Input::Stroke(chord)])?)
    }

    fn scroll(&mut self, control: &Control, how: &str) -> Result<(), Hindrance> {
        if !control.is_page() {
            self.aim(control, Wish::default())?;
        }
        self.page.expect_frame();
        self.note(control, Wish::default(), || Deed::ScrollTo(0.0))?;
        let top = self.call(control, how, None)?.as_f64().unwrap_or_default();
        self.amend(|note| note.deed = Deed::ScrollTo(top));
        Ok(())
    }
}
