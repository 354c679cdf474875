//! Carries out a gesture with real input, and waits for what it causes.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::{Value, json};
use statewalk_heuristics::forms::{Entry, Field, Flavour, Values};

use super::mending::{Remedies, mended};
use super::recording::{RecordedAction, RecordingEntry, TargetElement};
use super::{Direction, Gesture};
use crate::Viewport;
use crate::browser::{
    ActionError, ActionResult, AimOptions, Arrival, BrowserError, BrowserResult, Button, Chord,
    Input, OtherAnswer, Page, Point, Typed, clicks, typing,
};
use crate::snapshot::{Control, Form, Locator, PageModel, Rules, StyleClassifier};

/// Far enough to take a slider to its end.
const DRAG_LENGTH: f64 = 400.0;
const SWIPE_LENGTH: f64 = 250.0;
const WHEEL_TURN: f64 = 360.0;
/// A drag begins with a short move, and a drop target gets events only from the second move over
/// it.
const STAGES_OF_A_DRAG: [f64; 4] = [0.1, 0.5, 0.98, 1.0];
/// One choice may reveal more fields, and the page is read again after each combobox.
const MAX_ROUNDS: usize = 12;
/// A field that listens for keys may be masked, and take them only one by one.
const MAX_REAL_KEYS: usize = 24;
/// Longer than the half second to a second that apps ask for.
pub(crate) const LONG_PRESS: Duration = Duration::from_millis(1100);
/// Only a redirect that is due within 15 s is waited for.
const REDIRECT_TIMEOUT: Duration = Duration::from_secs(17);
/// Nothing says that anything will come, so this is a guess at a user's patience.
pub(crate) const NEWS_TIMEOUT: Duration = Duration::from_secs(4);
const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// Most lists of suggestions have something for one of these.
const SEARCHES: [&str; 2] = ["a", "e"];

pub(crate) struct ActionExecutor<'a> {
    pub page: &'a mut Page,
    pub rules: &'a Rules,
    pub classifier: &'a mut StyleClassifier,
    /// See [`Values::plan`](statewalk_heuristics::forms::Values::plan).
    pub serial: u32,
    /// Set while steps are written down as a test.
    pub recording: &'a mut Option<Vec<RecordingEntry>>,
}

/// The keys of the fields that have been dealt with.
type FilledKeys = FxHashSet<String>;

impl ActionExecutor<'_> {
    pub fn observe(&mut self) -> BrowserResult<PageModel> {
        let mut dom = self.page.read()?;
        self.classifier.classify(&mut dom);
        let mut model = PageModel::of(dom, self.rules);
        model.harmful_dialogs = self.page.harmful_dialogs(&model);
        Ok(model)
    }

    /// Makes the gesture, and waits for what it causes.
    pub fn perform(
        &mut self,
        model: &PageModel,
        control: usize,
        gesture: &Gesture,
        other_answer: Option<OtherAnswer>,
    ) -> ActionResult<Arrival> {
        self.page.begin_action(other_answer);
        self.page.attribute_dialogs(model, gesture.is_on_a_control().then_some(control));
        match self.send_gesture(model, control, gesture) {
            // A gesture whose first part navigates has no page for its second.
            Ok(()) | Err(ActionError::Browser(BrowserError::Protocol(_))) => {}
            Err(error) => return Err(error),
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

    fn send_gesture(&mut self, model: &PageModel, index: usize, gesture: &Gesture) -> ActionResult {
        let action = || RecordedAction::Gesture(gesture.clone());
        if !gesture.is_on_a_control() {
            self.record_on_page(action());
        }
        match gesture {
            Gesture::Back => return Ok(self.page.go_back()?),
            Gesture::Reload => return Ok(self.page.reload()?),
            Gesture::AwaitRedirect => return self.await_change(model, REDIRECT_TIMEOUT, |_| false),
            Gesture::AwaitNews => {
                let is_new = |it: &Locator| model.index_of(Some(&it.key)).is_none();
                return self
                    .await_change(model, NEWS_TIMEOUT, |now| now.locators.iter().any(is_new));
            }
            Gesture::ClosePopup => {
                self.page.close_popup();
                return Ok(());
            }
            _ => {}
        }
        let control = model.dom.controls.get(index).ok_or(ActionError::Replaced)?;
        // A click on a plain element or on a wrapper must not land on a control that is avoided.
        let presses = !matches!(
            gesture,
            Gesture::Hover | Gesture::Reveal | Gesture::HoverAndLeave | Gesture::Wheel(_)
        );
        let avoids_inner_controls = presses && (!control.is_certain() || model.has_dangers());
        let aiming = AimOptions { avoids_inner_controls, ..AimOptions::default() };
        let at = |spot: [f64; 2]| AimOptions { spot: Some(spot), ..aiming };
        let inputs = match gesture {
            Gesture::Click => clicks(self.point(control, aiming, gesture)?, Button::Left, 1),
            Gesture::ClickAt(spot) => {
                clicks(self.point(control, at(*spot), gesture)?, Button::Left, 1)
            }
            Gesture::DoubleClick => clicks(self.point(control, aiming, gesture)?, Button::Left, 2),
            Gesture::RightClick => clicks(self.point(control, aiming, gesture)?, Button::Right, 1),
            Gesture::SelectText => {
                let aiming = AimOptions { on_text: true, ..aiming };
                clicks(self.point(control, aiming, gesture)?, Button::Left, 3)
            }
            Gesture::Hover => return self.hover(control, aiming),
            Gesture::Reveal => vec![Input::Move(self.point(control, aiming, gesture)?)],
            Gesture::HoverAndLeave => {
                let point = self.point(control, aiming, gesture)?;
                self.page.input(&[Input::Move(point)])?;
                vec![Input::Move(self.farthest_corner(point))]
            }
            Gesture::Tap => {
                vec![Input::TouchStart(self.point(control, aiming, gesture)?), Input::TouchEnd]
            }
            Gesture::LongPress { by_touch } => {
                let point = self.point(control, aiming, gesture)?;
                let (down, up) = match by_touch {
                    true => (vec![Input::TouchStart(point)], Input::TouchEnd),
                    false => (
                        vec![Input::Move(point), Input::Down(point, Button::Left, 1)],
                        Input::Up(point, Button::Left, 1),
                    ),
                };
                self.page.input(&down)?;
                self.page.pause(LONG_PRESS)?;
                vec![up]
            }
            Gesture::Wheel(direction) => {
                let point = self.point(control, aiming, gesture)?;
                self.page.expect_frame();
                vec![Input::Move(point), Input::Wheel(point, direction.vector().y * WHEEL_TURN)]
            }
            Gesture::Swipe(direction) => {
                let Point { x, y } = direction.vector();
                let from = self.point(control, at([0.5 - 0.35 * x, 0.5 - 0.35 * y]), gesture)?;
                return self.swipe(from, self.beyond(from, *direction, SWIPE_LENGTH));
            }
            Gesture::Drag(direction) => {
                let from = self.point(control, aiming, gesture)?;
                return self.drag(from, self.beyond(from, *direction, DRAG_LENGTH));
            }
            Gesture::Draw => {
                let from = self.point(control, at([0.35, 0.35]), gesture)?;
                let to =
                    self.page.aim(control, AimOptions { no_scroll: true, ..at([0.65, 0.6]) })?;
                return self.drag(from, to);
            }
            Gesture::DragOnto(target) => {
                let target = model.control(*target);
                self.page.aim(target, AimOptions::default())?;
                let from = self.point(control, aiming, gesture)?;
                let in_view = AimOptions { no_scroll: true, ..AimOptions::default() };
                let to = self.page.aim(target, in_view)?;
                return self.drag(from, to);
            }
            Gesture::ScrollThrough => return self.scroll(control, "scrollThrough"),
            Gesture::ScrollToEnd => return self.scroll(control, "scrollToEnd"),
            Gesture::Press(chord) => return self.press(control, chord),
            Gesture::Shortcut(chord) => return self.press(model.control(0), chord),
            Gesture::Type { text, enter } => {
                self.click(control)?;
                self.type_into(control, text, 1)?;
                // Nobody presses Enter within a frame, and a page that gathers its updates may
                // then miss one.
                if !enter || !matches!(self.page.settle()?, Arrival::Settled { .. }) {
                    return Ok(());
                }
                self.record_on_page(action());
                vec![Input::KeyPress(Chord::of("Enter"))]
            }
            Gesture::Set(value) => return self.set(control, aiming, value),
            Gesture::Select { option } => return self.select(control, aiming, *option),
            Gesture::Fill { flavour, submit, remedies } => {
                return self.fill(model, index, (*flavour, remedies), *submit);
            }
            Gesture::Back
            | Gesture::Reload
            | Gesture::ClosePopup
            | Gesture::AwaitRedirect
            | Gesture::AwaitNews => Vec::new(),
        };
        Ok(self.page.input(&inputs)?)
    }

    /// Waits until the page has gone elsewhere or `has_changed`, or until the time is over.
    fn await_change(
        &mut self,
        before: &PageModel,
        timeout: Duration,
        has_changed: impl Fn(&PageModel) -> bool,
    ) -> ActionResult {
        let deadline = Instant::now() + timeout;
        while let Some(now) = self.observe_again()? {
            let has_moved = now.dom.url != before.dom.url || self.page.traffic().has_loaded_a_page;
            let is_called_off = before.dom.redirects_soon && !now.dom.redirects_soon;
            if has_moved || is_called_off || has_changed(&now) || Instant::now() >= deadline {
                break;
            }
            self.page.pause(POLL_INTERVAL)?;
        }
        Ok(())
    }

    /// Aims where the gesture begins, and records the gesture.
    fn point(
        &mut self,
        control: &Control,
        aiming: AimOptions,
        gesture: &Gesture,
    ) -> ActionResult<Point> {
        let point = self.page.aim(control, aiming)?;
        self.record(control, aiming, RecordedAction::Gesture(gesture.clone()))?;
        Ok(point)
    }

    fn set(&mut self, control: &Control, aiming: AimOptions, value: &str) -> ActionResult {
        self.page.aim(control, aiming)?;
        let action = RecordedAction::Gesture(Gesture::Set(value.into()));
        self.record(control, AimOptions::default(), action)?;
        self.call(control, "setValue", Some(value.into())).map(drop)
    }

    /// Calls a function of the reader on a control.
    fn call(
        &mut self,
        control: &Control,
        function: &str,
        argument: Option<Value>,
    ) -> ActionResult<Value> {
        let arguments: Vec<Value> =
            std::iter::once(control.handle.index.into()).chain(argument).collect();
        Ok(self.page.call_reader(control.handle.frame.as_deref(), function, &arguments)?)
    }

    fn click(&mut self, control: &Control) -> ActionResult {
        let point = self.point(control, AimOptions::default(), &Gesture::Click)?;
        Ok(self.page.input(&clicks(point, Button::Left, 1))?)
    }

    fn type_into(&mut self, control: &Control, text: &str, real_keys: usize) -> ActionResult {
        // Without the focus, the keys would go to the page.
        if self.call(control, "readyToType", None)? == true {
            self.record(control, AimOptions::default(), RecordedAction::typing(control, text))?;
            self.page.input(&typing(text, real_keys))?;
            let typed = control.field.clone().map(|field| Typed { field, text: text.into() });
            self.page.typed.extend(typed);
        }
        Ok(())
    }

    fn select(&mut self, control: &Control, aiming: AimOptions, option: usize) -> ActionResult {
        self.page.aim(control, aiming)?;
        self.record(control, AimOptions::default(), RecordedAction::choosing(control, option))?;
        if let Some(arrow) = self.call(control, "readyToSelect", Some(option.into()))?.as_str() {
            self.page.input(&[Input::KeyPress(Chord::of(arrow))])?;
        }
        self.call(control, "finishSelecting", Some(option.into())).map(drop)
    }

    fn press(&mut self, control: &Control, keys: &str) -> ActionResult {
        let chord = Chord::of(keys);
        if !control.is_page() {
            self.page.aim(control, AimOptions::default())?;
        }
        self.call(control, "readyToPress", Some((!chord.text().is_empty()).into()))?;
        self.record_key(control, keys)?;
        Ok(self.page.input(&[Input::KeyPress(chord)])?)
    }

    fn scroll(&mut self, control: &Control, how: &str) -> ActionResult {
        if !control.is_page() {
            self.page.aim(control, AimOptions::default())?;
        }
        self.page.expect_frame();
        self.record(control, AimOptions::default(), RecordedAction::ScrollTo(0.0))?;
        let top = self.call(control, how, None)?.as_f64().unwrap_or_default();
        self.amend_last(|entry| entry.action = RecordedAction::ScrollTo(top));
        Ok(())
    }

    fn hover(&mut self, control: &Control, aiming: AimOptions) -> ActionResult {
        let point = self.page.aim(control, aiming)?;
        // The pointer cannot enter what it is already on.
        let is_there = self.call(control, "isHovered", None)? == true;
        if is_there {
            self.record_on_page(RecordedAction::PointAway);
        }
        self.record(control, aiming, RecordedAction::Gesture(Gesture::Hover))?;
        if is_there {
            self.page.input(&[Input::Move(self.farthest_corner(point))])?;
        }
        Ok(self.page.input(&[Input::Move(point)])?)
    }

    /// Each move is sent by itself, since the browser merges those that wait together.
    fn drag(&mut self, from: Point, to: Point) -> ActionResult {
        self.record_travel(from, to);
        self.page.input(&[Input::Move(from), Input::Down(from, Button::Left, 1)])?;
        for stage in STAGES_OF_A_DRAG {
            self.page.input(&[Input::DragMove(from.toward(to, stage))])?;
        }
        self.page.expect_frame();
        Ok(self.page.input(&[Input::Up(to, Button::Left, 1)])?)
    }

    fn swipe(&mut self, from: Point, to: Point) -> ActionResult {
        self.record_travel(from, to);
        self.page.input(&[Input::TouchStart(from)])?;
        for stage in [0.3, 0.7, 1.0] {
            self.page.input(&[Input::TouchMove(from.toward(to, stage))])?;
        }
        self.page.expect_frame();
        Ok(self.page.input(&[Input::TouchEnd])?)
    }

    fn farthest_corner(&self, from: Point) -> Point {
        let Viewport { width, height } = self.page.viewport;
        let far = |own: f64, side: f64| if own < side / 2.0 { side - 2.0 } else { 1.0 };
        Point { x: far(from.x, width.into()), y: far(from.y, height.into()) }
    }

    /// The point that far away, or the edge of the viewport.
    fn beyond(&self, from: Point, direction: Direction, length: f64) -> Point {
        let (vector, viewport) = (direction.vector(), self.page.viewport);
        Point {
            x: (from.x + vector.x * length).clamp(1.0, f64::from(viewport.width) - 2.0),
            y: (from.y + vector.y * length).clamp(1.0, f64::from(viewport.height) - 2.0),
        }
    }
}

/// Filling in a whole form, which is read again as it grows, and sending it.
impl ActionExecutor<'_> {
    fn fill(
        &mut self,
        model: &PageModel,
        first: usize,
        (flavour, remedies): (Flavour, &Remedies),
        submit: usize,
    ) -> ActionResult {
        let Some(form) = model.forms.iter().find(|form| form.fields.contains(&first)) else {
            return Err(ActionError::Replaced);
        };
        // A form under a dialog is not filled.
        self.page.aim(model.control(first), AimOptions::default())?;
        let mut done = FilledKeys::default();
        let values = &mended(&self.rules.values, remedies, &model.open_fields(form).1, self.serial);
        self.enter_all(model, form, (values, flavour), &mut done)?;
        for round in 1..=MAX_ROUNDS {
            let Some(model) = self.observe_again()? else { break };
            let is_ours = |form: &&Form| {
                form.fields.iter().any(|field| done.contains(&model.locators[*field].key))
            };
            let Some(form) = model.forms.iter().find(is_ours) else { break };
            if round == MAX_ROUNDS || !self.enter_all(&model, form, (values, flavour), &mut done)? {
                return self.send(&model, form, submit);
            }
        }
        Ok(())
    }

    /// `None` if the app has gone elsewhere.
    fn observe_again(&mut self) -> ActionResult<Option<PageModel>> {
        let has_stayed = matches!(self.page.settle()?, Arrival::Settled { .. });
        Ok(has_stayed.then(|| self.observe()).transpose()?)
    }

    /// Returns whether anything was entered.
    fn enter_all(
        &mut self,
        model: &PageModel,
        form: &Form,
        (values, flavour): (&Values, Flavour),
        done: &mut FilledKeys,
    ) -> ActionResult<bool> {
        let (controls, fields) = model.open_fields(form);
        let plan = values.plan(&fields, flavour, self.serial);
        let mut entered = false;
        for (index, entry) in controls.into_iter().zip(plan) {
            let key = &model.locators[index].key;
            let (true, Some(entry)) = (done.insert(key.clone()), entry) else { continue };
            entered = true;
            match self.enter(model, model.control(index), &entry) {
                Ok(()) if matches!(entry, Entry::Pick(_)) => break,
                Ok(()) | Err(ActionError::Refused(_)) => {}
                Err(ActionError::Replaced) => {
                    done.remove(key);
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(entered)
    }

    fn enter(&mut self, model: &PageModel, control: &Control, entry: &Entry) -> ActionResult {
        let aiming = AimOptions::default();
        match entry {
            // The browser's file chooser is answered when the page settles.
            Entry::Tick(_) | Entry::Upload => self.click(control),
            Entry::Pick(text) => self.pick(model, control, text.as_deref()),
            Entry::Choose(option) => self.select(control, aiming, *option),
            Entry::Text(value) if control.takes_a_value() => self.set(control, aiming, value),
            Entry::Text(text) => {
                if control.is_field_of(&["editor"]) {
                    self.click(control)?;
                } else {
                    self.page.aim(control, aiming)?;
                }
                let real_keys = if control.keys.is_some() { MAX_REAL_KEYS } else { 1 };
                self.type_into(control, text, real_keys)
            }
        }
    }

    /// Opens a combobox, by typing if need be, and clicks an option.
    fn pick(
        &mut self,
        before: &PageModel,
        combobox: &Control,
        wanted: Option<&str>,
    ) -> ActionResult {
        let known: FxHashSet<&str> =
            before.locators.iter().map(|locator| locator.key.as_str()).collect();
        self.click(combobox)?;
        let mut searches = SEARCHES.iter().filter(|_| combobox.takes_text && wanted.is_none());
        if let Some(text) = wanted.filter(|_| combobox.takes_text) {
            self.type_into(combobox, text, 1)?;
        }
        while let Some(model) = self.observe_again()? {
            let is_new = |index: &usize| !known.contains(model.locators[*index].key.as_str());
            let options = model
                .indices()
                .filter(|index| model.role(*index) == "option" && model.may_use(*index))
                .filter(is_new);
            let is_wanted = |index: &usize| {
                wanted.is_some_and(|text| model.control(*index).name.eq_ignore_ascii_case(text))
            };
            if let Some(option) = options.clone().find(is_wanted).or(options.clone().next()) {
                return self.click(model.control(option));
            }
            let Some(search) = searches.next() else { break };
            for key in ["Backspace", search] {
                self.record_key(model.control(0), key)?;
                self.page.input(&[Input::KeyPress(Chord::of(key))])?;
            }
        }
        Ok(())
    }

    fn send(&mut self, model: &PageModel, form: &Form, submit: usize) -> ActionResult {
        let sent = match form.submits.get(submit) {
            Some(button) if model.may_use(*button) => self.click(model.control(*button)),
            Some(_) => Ok(()),
            None => self.send_by_keys(model, form),
        };
        // The fields were filled all the same.
        match sent {
            Err(ActionError::Browser(_)) => sent,
            _ => Ok(()),
        }
    }

    /// Many forms enable their button only once the last field is left. Others have none.
    fn send_by_keys(&mut self, model: &PageModel, form: &Form) -> ActionResult {
        let first = &model.locators[form.fields[0]].key;
        self.call(model.control(0), "readyToPress", Some(true.into()))?;
        self.record_on_page(RecordedAction::Blur);
        let Some(model) = self.observe_again()? else { return Ok(()) };
        let Some(form) =
            model.forms.iter().find(|form| model.locators[form.fields[0]].key == *first)
        else {
            return Ok(());
        };
        if !form.members.iter().all(|member| model.may_use(*member)) {
            return Ok(());
        }
        let is_line = |index: &&usize| {
            model.control(**index).takes_text
                && !model.control(**index).is_field_of(&["textarea", "editor"])
        };
        match (form.submits.first(), form.fields.iter().rfind(is_line)) {
            (Some(button), _) => self.click(model.control(*button)),
            (None, Some(line)) => self.press(model.control(*line), "Enter"),
            (None, None) => Ok(()),
        }
    }
}

/// Recording, so that what was done can be exported as a test.
impl ActionExecutor<'_> {
    pub fn open(&mut self, url: &str) -> BrowserResult<Arrival> {
        self.record_on_page(RecordedAction::Open(url.into()));
        self.page.open(url)
    }

    pub fn record_on_page(&mut self, action: RecordedAction) {
        self.write(action, Some(TargetElement::default()), None);
    }

    /// Must come before the input, which may remove the element.
    fn record(
        &mut self,
        control: &Control,
        aiming: AimOptions,
        action: RecordedAction,
    ) -> ActionResult {
        self.record_at(control, "locateControl", Some(json!(aiming)), action)
    }

    /// Records a key, with the element that has the focus.
    fn record_key(&mut self, control: &Control, chord: &str) -> ActionResult {
        let action = RecordedAction::Gesture(Gesture::Press(chord.into()));
        self.record_at(control, "locateFocus", None, action)
    }

    /// Completes the latest entry with what is known only afterwards.
    fn amend_last(&mut self, change: impl FnOnce(&mut RecordingEntry)) {
        if let Some(entry) = self.recording.as_mut().and_then(|all| all.last_mut()) {
            change(entry);
        }
    }

    fn record_travel(&mut self, from: Point, to: Point) {
        self.amend_last(|entry| entry.travel = Point { x: to.x - from.x, y: to.y - from.y });
    }

    fn record_at(
        &mut self,
        control: &Control,
        function: &str,
        argument: Option<Value>,
        action: RecordedAction,
    ) -> ActionResult {
        if self.recording.is_some() {
            let element = match self.call(control, function, argument) {
                Ok(answer) => TargetElement::deserialize(answer).ok(),
                Err(ActionError::Browser(BrowserError::Protocol(reason))) => {
                    tracing::debug!(reason, "no locator was found");
                    None
                }
                Err(error) => return Err(error),
            };
            self.write(action, element, control.field.clone());
        }
        Ok(())
    }

    fn write(
        &mut self,
        action: RecordedAction,
        element: Option<TargetElement>,
        field: Option<Field>,
    ) {
        if let Some(recording) = self.recording {
            recording.push(RecordingEntry { action, element, field, travel: Point::default() });
        }
    }
}
