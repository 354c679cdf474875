//! Follows the config's steps for signing in.

use std::time::Duration;

use super::form::SignInForm;
use super::{GLANCE, Session, act, arrived, wait_for};
use crate::access::SignInStep;
use crate::browser::Trouble;
use crate::hands::{Deed, Hands};
use crate::offers::Gesture;
use crate::scene::{Control, Scene};

const PATIENCE_WITH_A_STEP: Duration = Duration::from_secs(10);

impl Session {
    pub(super) fn by_script(
        &mut self,
        hands: &mut Hands,
        mut scene: Scene,
    ) -> Result<Scene, Trouble> {
        let mut filled = None;
        let mut last_form = None;
        for (place, step) in self.steps.clone().iter().enumerate() {
            hands.note_on_page(Deed::SignInStep(place));
            let failed = |why: &str| Trouble::SignIn(format!("step {} ({step}): {why}", place + 1));
            let missing = || failed("nothing on the page has that name or matches that selector");
            let (control, gesture) = match step {
                SignInStep::Open(path) => {
                    let url = self.start.join(path).map_err(|error| failed(&error.to_string()))?;
                    let arrival = hands.open(url.as_str())?;
                    scene = arrived(hands, arrival)?;
                    continue;
                }
                SignInStep::WaitFor(sign) => {
                    let shown = |hands: &mut Hands, _: &Scene| {
                        Ok((hands.page.ask_reader(None, "shows", &[sign.as_str().into()])? == true)
                            .then_some(()))
                    };
                    seek(hands, &mut scene, shown)?.ok_or_else(|| failed("it did not appear"))?;
                    continue;
                }
                SignInStep::Fill { field, with } => {
                    let found =
                        seek(hands, &mut scene, |hands, scene| find(hands, scene, field, true))?
                            .ok_or_else(missing)?;
                    filled = Some(scene.locators[found].key.clone());
                    last_form = SignInForm::find(&scene).map(|form| form.mark(&scene));
                    last_form.iter().for_each(|form| self.remember(form));
                    (found, entering(scene.control(found), with))
                }
                SignInStep::Click(name) => (
                    seek(hands, &mut scene, |hands, scene| find(hands, scene, name, false))?
                        .ok_or_else(missing)?,
                    Gesture::Click,
                ),
                SignInStep::Press(key) => {
                    let field =
                        scene.locators.iter().position(|each| Some(&each.key) == filled.as_ref());
                    (field.unwrap_or(0), Gesture::Press(key.clone()))
                }
            };
            if place == 0 {
                self.entrance = scene.locators.get(control).map(|locator| locator.key.clone());
            }
            scene = act(hands, &scene, control, &gesture)?;
        }
        let has_gone = |scene: &Scene| {
            last_form.as_ref().is_none_or(|form| !SignInForm::is_still_in(scene, form))
        };
        let scene = wait_for(hands, scene, has_gone)?;
        if has_gone(&scene) {
            Ok(scene)
        } else {
            Err(Trouble::SignIn(
                "the form is still there after the last step. Check the steps and what they type"
                    .into(),
            ))
        }
    }
}

fn entering(control: &Control, text: &str) -> Gesture {
    let mut choices = control.field.iter().flat_map(|field| &field.choices);
    match choices.find(|choice| choice.label == text || choice.value == text) {
        Some(choice) if !control.takes_text => Gesture::Select { option: choice.index },
        _ if control.takes_a_value() => Gesture::Set(text.into()),
        _ => Gesture::Type { text: text.into(), enter: false },
    }
}

/// The control that is called this, or else the one that matches it as a selector.
fn find(
    hands: &mut Hands,
    scene: &Scene,
    wanted: &str,
    is_field: bool,
) -> Result<Option<usize>, Trouble> {
    let is_called = |name: &str| {
        name.trim_end_matches([':', '*', ' ']).eq_ignore_ascii_case(wanted.trim_end_matches(':'))
    };
    let called = scene.indices().filter(|index| {
        let control = scene.control(*index);
        match &control.field {
            Some(field) => [&control.name, &field.placeholder, &field.name]
                .into_iter()
                .any(|name| is_called(name)),
            None => !is_field && is_called(&control.name),
        }
    });
    // A form's own button, and not the link or heading of the same name.
    let best =
        called.min_by_key(|index| (!scene.control(*index).is_sure(), scene.role(*index) == "link"));
    if best.is_some() {
        return Ok(best);
    }
    let matching = hands.page.ask_reader(None, "findControl", &[wanted.into()])?;
    Ok(matching.as_u64().map(|index| index as usize).filter(|index| *index < scene.locators.len()))
}

/// Looks again until `test` finds something, or patience ends.
fn seek<T>(
    hands: &mut Hands,
    scene: &mut Scene,
    test: impl Fn(&mut Hands, &Scene) -> Result<Option<T>, Trouble>,
) -> Result<Option<T>, Trouble> {
    for _ in 0..PATIENCE_WITH_A_STEP.div_duration_f32(GLANCE) as u32 {
        match test(hands, scene) {
            // The page may be on its way to the next.
            Ok(None) | Err(Trouble::Protocol(_)) => hands.page.pause(GLANCE)?,
            found => return found,
        }
        let arrival = hands.page.settle()?;
        *scene = arrived(hands, arrival)?;
    }
    Ok(None)
}
