//! Fills in a whole form, reading it again as it grows, and sends it.

use rustc_hash::FxHashSet;

use super::{Deed, Hands, Hindrance};
use crate::browser::Arrival;
use crate::input::{Chord, Input, Wish};
use crate::scene::{Control, Form, Scene};
use statewalk_heuristics::forms::{Entry, Flavour};

/// One choice may reveal more fields, and each combobox needs a reading of its own.
const MAX_ROUNDS: usize = 12;
/// A field that listens for keys may be masked, and take them only one by one.
const MAX_REAL_KEYS: usize = 24;
/// Most lists of suggestions have something for one of these.
const SEARCHES: [&str; 2] = ["a", "e"];

/// The keys of the fields that have had their turn.
type Done = FxHashSet<String>;

impl Hands<'_> {
    pub(super) fn fill(
        &mut self,
        scene: &Scene,
        first: usize,
        flavour: Flavour,
        submit: usize,
    ) -> Result<(), Hindrance> {
        let Some(form) = scene.forms.iter().find(|form| form.fields.contains(&first)) else {
            return Err(Hindrance::Replaced);
        };
        // A form under a dialog is not filled.
        self.aim(scene.control(first), Wish::default())?;
        let mut done = Done::default();
        self.enter_all(scene, form, flavour, &mut done)?;
        for round in 1..=MAX_ROUNDS {
            let Some(scene) = self.observe_again()? else { break };
            let is_ours = |form: &&Form| {
                form.fields.iter().any(|field| done.contains(&scene.locators[*field].key))
            };
            let Some(form) = scene.forms.iter().find(is_ours) else { break };
            if round == MAX_ROUNDS || !self.enter_all(&scene, form, flavour, &mut done)? {
                return self.send(&scene, form, submit);
            }
        }
        Ok(())
    }

    /// `None` if the app has gone elsewhere.
    fn observe_again(&mut self) -> Result<Option<Scene>, Hindrance> {
        let has_stayed = matches!(self.page.settle()?, Arrival::Settled { .. });
        Ok(has_stayed.then(|| self.observe()).transpose()?)
    }

    /// Returns whether anything was entered.
    fn enter_all(
        &mut self,
        scene: &Scene,
        form: &Form,
        flavour: Flavour,
        done: &mut Done,
    ) -> Result<bool, Hindrance> {
        let (controls, fields) = scene.open_fields(form);
        let plan = self.rules.values.plan(&fields, flavour, self.serial);
        let mut entered = false;
        for (index, entry) in controls.into_iter().zip(plan) {
            let key = &scene.locators[index].key;
            let (true, Some(entry)) = (done.insert(key.clone()), entry) else { continue };
            entered = true;
            match self.enter(scene, scene.control(index), &entry) {
                Ok(()) if matches!(entry, Entry::Pick(_)) => break,
                Ok(()) | Err(Hindrance::Refused(_)) => {}
                Err(Hindrance::Replaced) => {
                    done.remove(key);
                    break;
                }
                Err(trouble) => return Err(trouble),
            }
        }
        Ok(entered)
    }

    fn enter(&mut self, scene: &Scene, control: &Control, entry: &Entry) -> Result<(), Hindrance> {
        match entry {
            // The browser's file chooser is answered when the page settles.
            Entry::Tick(_) | Entry::Upload => return self.click(control),
            Entry::Pick(text) => return self.pick(scene, control, text.as_deref()),
            Entry::Text(_) if control.is_field_of(&["editor"]) => self.click(control)?,
            Entry::Text(_) | Entry::Choose(_) => _ = self.aim(control, Wish::default())?,
        }
        match entry {
            Entry::Choose(option) => self.select(control, *option),
            Entry::Text(value) if control.takes_a_value() => self.set(control, value),
            Entry::Text(text) => self.type_into(
                control,
                text,
                if control.keys.is_some() { MAX_REAL_KEYS } else { 1 },
            ),
            _ => Ok(()),
        }
    }

    /// Opens a combobox, by typing if need be, and clicks an option.
    fn pick(
        &mut self,
        before: &Scene,
        combobox: &Control,
        wanted: Option<&str>,
    ) -> Result<(), Hindrance> {
        let known: FxHashSet<&str> =
            before.locators.iter().map(|locator| locator.key.as_str()).collect();
        self.click(combobox)?;
        let mut searches = SEARCHES.iter().filter(|_| combobox.takes_text && wanted.is_none());
        if let Some(text) = wanted.filter(|_| combobox.takes_text) {
            self.type_into(combobox, text, 1)?;
        }
        while let Some(scene) = self.observe_again()? {
            let is_new = |index: &usize| !known.contains(scene.locators[*index].key.as_str());
            let options = scene
                .indices()
                .filter(|index| scene.role(*index) == "option" && scene.may_use(*index))
                .filter(is_new);
            let is_wanted = |index: &usize| {
                wanted.is_some_and(|text| scene.control(*index).name.eq_ignore_ascii_case(text))
            };
            if let Some(option) = options.clone().find(is_wanted).or(options.clone().next()) {
                return self.click(scene.control(option));
            }
            let Some(search) = searches.next() else { break };
            for key in ["Backspace", search] {
                self.note_key(scene.control(0), key)?;
                self.page.input(&[Input::Stroke(Chord::of(key))])?;
            }
        }
        Ok(())
    }

    fn send(&mut self, scene: &Scene, form: &Form, submit: usize) -> Result<(), Hindrance> {
        let sent = match form.submits.get(submit) {
            Some(button) if scene.may_use(*button) => self.click(scene.control(*button)),
            Some(_) => Ok(()),
            None => self.send_by_keys(scene, form),
        };
        // The fields were filled all the same.
        sent.or_else(|hindrance| {
            if matches!(hindrance, Hindrance::Trouble(_)) { Err(hindrance) } else { Ok(()) }
        })
    }

    /// Many forms enable their button only once the last field is left. Others have none.
    fn send_by_keys(&mut self, scene: &Scene, form: &Form) -> Result<(), Hindrance> {
        let first = &scene.locators[form.fields[0]].key;
        self.call(scene.control(0), "readyToPress", Some(true.into()))?;
        self.note_on_page(Deed::Blur);
        let Some(scene) = self.observe_again()? else { return Ok(()) };
        let Some(form) =
            scene.forms.iter().find(|form| scene.locators[form.fields[0]].key == *first)
        else {
            return Ok(());
        };
        if !form.members.iter().all(|member| scene.may_use(*member)) {
            return Ok(());
        }
        let is_line = |index: &&usize| {
            scene.control(**index).takes_text
                && !scene.control(**index).is_field_of(&["textarea", "editor"])
        };
        match (form.submits.first(), form.fields.iter().rfind(is_line)) {
            (Some(button), _) => self.click(scene.control(*button)),
            (None, Some(line)) => self.press(scene.control(*line), "Enter"),
            (None, None) => Ok(()),
        }
    }
}
