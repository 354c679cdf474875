//! Lists the actions that a page allows, each with a key for replays, a label for people and a
//! prior for the planner. Keys are stored in runs and baselines, so their wording must not change.

use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};
use statewalk_core::baseline::RELOAD;
use statewalk_core::screen::mask;
use statewalk_core::{ActionKind, Candidate, Fingerprint};
use statewalk_heuristics::forms::{Entry, Field, Flavour, Values};
use statewalk_heuristics::words::{Topic, topics_in};
use statewalk_style::Event;

use super::Direction::{Down, Left, Right, Up};
use super::intent::{Intent, job_of_button, name_of_button, route_of_link, writes};
use super::mending::{Mending, Remedies, mended, verb_for};
use super::priors::{self, Prior};
use super::surfaces::{Surfaces, is_for_tools};
use super::{Action, Direction, Gesture};
use crate::snapshot::{Affordance, Control, Form, PageModel, count, quote};
use crate::{Strategy, lock};

const MAX_DROP_TARGETS: usize = 4;
const SPOTS: [(&str, [f64; 2]); 8] = [
    ("top left", [0.12, 0.12]),
    ("top right", [0.88, 0.12]),
    ("bottom left", [0.12, 0.88]),
    ("bottom right", [0.88, 0.88]),
    ("top", [0.5, 0.15]),
    ("left", [0.15, 0.5]),
    ("right", [0.85, 0.5]),
    ("bottom", [0.5, 0.85]),
];
/// More than this are links to data, such as related products or the next month, and may never end.
const MAX_SECTIONS: usize = 50;
/// Such as "Continue" and "Stay here".
const MAX_CONTROLS_IN_PASSING: usize = 2;
const MAX_TOOLS_AT_ONCE: usize = 6;
/// On the path of a stroke, so that a click hits what the stroke has drawn.
const SPOT_ON_THE_STROKE: [f64; 2] = [0.5, 0.475];
const AWKWARD_FLAVOURS: [(Flavour, &str); 4] = [
    (Flavour::Empty, "empty"),
    (Flavour::Odd, "odd"),
    (Flavour::Long, "long"),
    (Flavour::Extreme, "extreme"),
];
const MAX_OPTIONS: usize = 12;
const MAX_ENTRIES_NAMED: usize = 5;
const MAX_VALUE_SHOWN: usize = 40;
const ARROWS: [&str; 4] = ["ArrowDown", "ArrowRight", "ArrowUp", "ArrowLeft"];

/// What actions depend on besides the page.
#[derive(Clone, Copy)]
pub(crate) struct GeneratorContext<'a> {
    pub strategy: Strategy,
    pub values: &'a Values,
    /// See [`Values::plan`].
    pub serial: u32,
    /// The app's own server answers for the paths that its script makes up.
    pub has_server: bool,
    /// What was on the screen before. It changes priors, and never which actions there are.
    pub earlier: Option<&'a PageModel>,
    pub sections: &'a Sections,
    pub mending: &'a Mending,
}

pub(crate) fn generate(model: &PageModel, context: GeneratorContext) -> Vec<Action> {
    let intents = model.indices().map(|index| Intent::of(model, index)).collect();
    let mut generator = ActionGenerator {
        model,
        context,
        intents,
        surfaces: Surfaces::of(model),
        actions: Vec::new(),
    };
    if context.strategy != Strategy::Default {
        model.indices().for_each(|control| generator.add_paper_actions(control, context.strategy));
        return generator.actions;
    }
    let (reused, others): (Vec<usize>, Vec<usize>) =
        model.indices().partition(|index| model.control(*index).is_virtual);
    // The engine takes only the first few rows that are new, and the last is the likeliest to differ.
    for control in others.into_iter().chain(reused.into_iter().rev()) {
        generator.add_pointer_actions(control);
        generator.add_field_actions(control);
        generator.add_key_actions(control);
    }
    model.forms.iter().for_each(|form| generator.add_form_actions(form));
    generator.add_connections();
    generator.add_page_actions();
    generator.add_harmful_answers();
    generator.actions
}

/// A class stands in for the handler where an ancestor listens. `None` if nothing tells which code
/// runs, or if that depends on the key, the drop target or the form's values.
fn handler_of(control: &Control, gesture: &Gesture) -> Option<Fingerprint> {
    use Gesture::{DragOnto, Fill, Press, Shortcut};
    let is_known = control.handlers != 0 || !control.classes.is_empty();
    let varies = matches!(gesture, Press(_) | Shortcut(_) | DragOnto(_) | Fill { .. });
    (is_known && !varies).then(|| {
        Fingerprint::of(&control.tag).and(control.handlers.into()).and_text(&control.classes)
    })
}

struct ActionGenerator<'a> {
    model: &'a PageModel,
    context: GeneratorContext<'a>,
    /// One for each control.
    intents: Vec<Intent>,
    surfaces: Surfaces,
    actions: Vec<Action>,
}

/// The items of a navigation look alike on purpose, so they are told apart by where they lead.
/// These are the first such destinations that any browser of the run has seen.
#[derive(Default)]
pub(crate) struct Sections(Mutex<FxHashSet<Fingerprint>>);

impl Sections {
    /// `None` for a destination that comes too late to be a section.
    fn signature_of(&self, destination: &str) -> Option<Fingerprint> {
        let signature = Fingerprint::of(&mask::route(destination));
        let mut known = lock(&self.0);
        if known.len() < MAX_SECTIONS {
            known.insert(signature);
        }
        known.get(&signature).copied()
    }
}

impl ActionGenerator<'_> {
    /// `verb` starts the key, and `wording` goes before and after the control in the label.
    fn add(
        &mut self,
        control: usize,
        gesture: Gesture,
        verb: &str,
        wording: (&str, &str),
        prior: Prior,
    ) -> &mut Candidate {
        let (element, locator) = (self.model.control(control), &self.model.locators[control]);

        // "Save" may be avoided on one user's page and not on the next, though their route is one.
        let mark = if self.model.may_use(control) { "" } else { ", avoided" };
        let signature = Fingerprint::of(verb.split(' ').next().unwrap_or(verb));
        let candidate = Candidate {
            key: format!("{verb} {}{mark}", locator.key),
            label: format!("{} {}{}", wording.0, locator.label, wording.1),
            signature: signature.and(element.signature.into()).and(element.handlers.into()),
            handler: handler_of(element, &gesture).map(|handler| handler.and(signature.0)),
            prior: prior.weight_at(locator) * self.lateness(control),
            withheld: self.model.withheld[control].map(str::to_owned),
            kind: prior.0,
            destination: None,
            is_disruptive: self.intents[control] == Intent::Disrupt,
        };
        let stable_key = locator.stable_key.as_ref().and_then(|own| match gesture {
            Gesture::DragOnto(target) => Some(format!(
                "drag {own} onto {}",
                self.model.locators[target].stable_key.as_ref()?
            )),
            _ => Some(format!("{verb} {own}")),
        });
        self.push(candidate, stable_key, control, gesture)
    }

    /// Scales every action on a control that should be used only when the rest has been.
    fn lateness(&self, control: usize) -> f32 {
        let is_default = self.context.strategy == Strategy::Default;
        if is_default { priors::lateness(self.intents[control]) } else { 1.0 }
    }

    fn push(
        &mut self,
        candidate: Candidate,
        stable_key: Option<String>,
        control: usize,
        gesture: Gesture,
    ) -> &mut Candidate {
        let action = Action { candidate, stable_key, control, gesture, other_answer: None };
        &mut self.actions.push_mut(action).candidate
    }

    /// These are never taken. They are there so that the report lists them as avoided.
    fn add_harmful_answers(&mut self) {
        for &(control, why) in &self.model.harmful_dialogs {
            let locator = &self.model.locators[control];
            let key = format!("accept the dialog of {}", locator.key);
            let candidate = Candidate {
                label: format!("accept the dialog of {}", locator.label),
                signature: Fingerprint::of(&key),
                key,
                prior: priors::NEVER.1,
                withheld: Some(why.into()),
                kind: priors::NEVER.0,
                ..Candidate::default()
            };
            self.push(candidate, None, control, Gesture::Click);
        }
    }

    fn add_page_actions(&mut self) {
        let dom = &self.model.dom;
        let can_reload = dom.can_be_reloaded(self.context.has_server);
        let is_passing =
            dom.controls.iter().filter(|it| it.is_certain()).count() <= MAX_CONTROLS_IN_PASSING;
        let awaiting =
            if is_passing { priors::AWAITING_A_PASSING_PAGE } else { priors::AWAITING_A_REDIRECT };
        let all = [
            (dom.can_go_back, Gesture::Back, "go back", priors::GOING_BACK),
            (can_reload, Gesture::Reload, RELOAD, priors::RELOADING),
            (dom.is_popup, Gesture::ClosePopup, "close the popup", priors::CLOSING_A_POPUP),
            (dom.redirects_soon, Gesture::AwaitRedirect, "wait for the redirect", awaiting),
            (
                dom.is_listening,
                Gesture::AwaitNews,
                "wait for the page to change",
                priors::AWAITING_NEWS,
            ),
        ];
        for (_, gesture, words, Prior(kind, prior)) in all.into_iter().filter(|it| it.0) {
            let (key, label, signature) = (words.into(), words.into(), Fingerprint::of(words));
            let candidate =
                Candidate { key, label, signature, prior, kind, ..Candidate::default() };
            self.push(candidate, Some(words.into()), 0, gesture);
        }
    }
}

/// The mouse and the finger.
impl ActionGenerator<'_> {
    fn add_pointer_actions(&mut self, index: usize) {
        let control = self.model.control(index);
        let is_cancel = self.model.is_about(index, Topic::Retreat);
        for each in &control.uses {
            self.add_gestures(index, *each, priors::known(*each, control.evidence, is_cancel));
        }
        // An avoided control gets no guessed gestures.
        for each in control.guesses.iter().filter(|_| self.model.may_use(index)) {
            let chance = each.event().and_then(|event| Some(control.prediction(event)?.chance));
            self.add_gestures(index, *each, priors::guessed(*each, control.evidence, chance));
        }
        // An editor often counts the clicks itself, and so has no listener for a double one.
        let takes = |what| control.uses.contains(what) || control.guesses.contains(what);
        let is_a_thing = control.is_certain()
            && self.surfaces.hold(self.model, index)
            && !self.surfaces.ports.contains(&index);
        if is_a_thing && self.model.may_use(index) && !takes(&Affordance::DoubleClick) {
            self.add_gestures(index, Affordance::DoubleClick, priors::OPENING_A_THING);
        }
    }

    fn add_gestures(&mut self, index: usize, what: Affordance, prior: Prior) {
        let (kind, extra) = (prior.0, prior.extra(priors::VARIATION_FACTOR));
        let mut plain = |gesture, verb| _ = self.add(index, gesture, verb, (verb, ""), prior);
        match what {
            Affordance::Click => self.add_click(index, prior),
            Affordance::DoubleClick => plain(Gesture::DoubleClick, "double-click"),
            Affordance::RightClick => plain(Gesture::RightClick, "right-click"),
            Affordance::Hover => plain(Gesture::Hover, "hover over"),
            Affordance::Reveal => plain(Gesture::Reveal, "hover over"),
            Affordance::Tap => plain(Gesture::Tap, "tap"),
            Affordance::LongPress => {
                let by_touch = !self.model.control(index).listens_for_a_press();
                self.add(
                    index,
                    Gesture::LongPress { by_touch },
                    "long-press",
                    ("long-press", ""),
                    prior,
                );
            }
            Affordance::SelectText => plain(Gesture::SelectText, "select text in"),
            Affordance::Scroll => {
                plain(Gesture::ScrollThrough, "scroll through");
                plain(Gesture::ScrollToEnd, "scroll to the end of");
            }
            Affordance::Draw => {
                plain(Gesture::Draw, "drag across");
                if kind == ActionKind::Control {
                    self.add_tool_gestures(index);
                }
                for (place, spot) in SPOTS {
                    let verb = format!("click the {place} of");
                    self.add(index, Gesture::ClickAt(spot), &verb, (&verb, ""), extra);
                }
            }
            Affordance::Swipe => {
                let variants = [(Left, prior), (Right, prior), (Down, extra), (Up, extra)];
                self.add_directions(index, "swipe", Gesture::Swipe, &variants);
            }
            Affordance::Wheel => {
                let variants = [(Down, prior), (Up, prior)];
                self.add_directions(index, "turn the wheel", Gesture::Wheel, &variants);
            }
            Affordance::Drag => {
                let variants = [(Right, prior), (Down, prior), (Left, extra), (Up, extra)];
                let tried = if kind == ActionKind::Guess { 2 } else { variants.len() };
                self.add_directions(index, "drag", Gesture::Drag, &variants[..tried]);
                self.add_drops(index, prior.extra(priors::GUESSED_DROP_FACTOR), tried / 2);
            }
            Affordance::DragAndDrop => {
                if !self.add_drops(index, prior, MAX_DROP_TARGETS) {
                    let variants = [(Right, extra), (Down, extra)];
                    self.add_directions(index, "drag", Gesture::Drag, &variants);
                }
            }
        }
    }

    fn add_directions(
        &mut self,
        index: usize,
        verb: &str,
        gesture: fn(Direction) -> Gesture,
        variants: &[(Direction, Prior)],
    ) {
        for (direction, prior) in variants {
            let key = format!("{verb} {}", direction.word());
            let (before, after) = match verb {
                "drag" => (verb.to_owned(), format!(" {}", direction.word())),
                _ => (format!("{key} on"), String::new()),
            };
            self.add(index, gesture(*direction), &key, (&before, &after), *prior);
        }
    }

    /// Returns whether there is anywhere to drop it.
    fn add_drops(&mut self, source: usize, prior: Prior, most: usize) -> bool {
        let model = self.model;
        let is_target = |index: &usize| {
            *index != source && model.control(*index).is_drop_target && model.may_use(*index)
        };
        // Those after it first: the ones before it include its own container.
        let (after, before) = (source..model.locators.len(), (0..source).rev());
        let mut targets: Vec<usize> = after.chain(before).filter(is_target).collect();
        // A bin among a list's own rows must not be crowded out by them.
        targets.sort_by_key(|target| {
            model.control(*target).signature == model.control(source).signature
        });
        let is_in_a_palette = self.surfaces.palette.contains(&source);
        let is_the_surface =
            |target: &usize| is_in_a_palette && self.surfaces.are_at(model, *target);
        let surface = targets.iter().copied().find(is_the_surface);
        let surface =
            surface.or(self.surfaces.first().filter(|it| is_in_a_palette && model.may_use(*it)));
        for target in targets.iter().take(most).filter(|it| Some(**it) != surface) {
            self.add_drop(source, *target, prior);
        }
        if let Some(surface) = surface {
            let candidate = self.add_drop(source, surface, priors::PLACING);
            candidate.signature = candidate.signature.and_text("place");
        }
        !targets.is_empty()
    }

    fn add_drop(&mut self, source: usize, target: usize, prior: Prior) -> &mut Candidate {
        let onto = &self.model.locators[target];
        let (verb, after) =
            (format!("drag onto {} from", onto.key), format!(" onto {}", onto.label));
        self.add(source, Gesture::DragOnto(target), &verb, ("drag", &after), prior)
    }

    /// Nothing says which ports are inputs, or which belong together, so each meets every other.
    fn add_connections(&mut self) {
        let ports = self.surfaces.ports.clone();
        for (nth, &source) in ports.iter().enumerate() {
            for &target in &ports[..nth] {
                let is_it = |known: &Action| {
                    known.control == source && known.gesture == Gesture::DragOnto(target)
                };
                if !self.actions.iter().any(is_it) {
                    let candidate = self.add_drop(source, target, priors::CONNECTING);
                    (candidate.prior, candidate.signature) =
                        (priors::CONNECTING.1, Fingerprint::of("connect"));
                }
            }
        }
    }

    fn add_click(&mut self, index: usize, prior: Prior) {
        let destination = self.model.control(index).section.as_deref();
        let signature =
            destination.and_then(|destination| self.context.sections.signature_of(destination));
        let (promise, destination) = self.promise_of_click(index);
        let candidate = self.add(index, Gesture::Click, "click", ("click", ""), prior);
        (candidate.prior, candidate.destination) = (candidate.prior * promise, destination);
        if let Some(signature) = signature {
            (candidate.signature, candidate.handler) = (signature, None);
            candidate.prior *= priors::SECTION_FACTOR;
        }
    }

    /// By how much a click is likelier than others to get a job done, and its destination.
    fn promise_of_click(&self, index: usize) -> (f32, Option<String>) {
        let (model, intent) = (self.model, self.intents[index]);
        let (control, form) = (model.control(index), model.form_of(index));
        let job = || Some(job_of_button(model, index));
        let is_beside_saving = |form: &Form| {
            writes(model, form) && form.submits.iter().any(|it| it.abs_diff(index) == 1)
        };
        match route_of_link(model, index) {
            _ if !control.is_certain() => (1.0, None),
            Some(route) if control.section.is_some() => {
                (priors::promise(intent).max(priors::NAVIGATION_FACTOR), Some(route))
            }
            Some(route) => (priors::promise(intent), Some(route)),
            // Filling in the form presses it.
            None if form.is_some_and(|it| it.is_evident && it.submits.contains(&index)) => {
                (1.0, None)
            }
            // It leads to the page that is open.
            None if control
                .href
                .as_ref()
                .is_some_and(|it| it.starts_with("http") && !it.contains('#')) =>
            {
                (1.0, None)
            }
            None if control.posts => (priors::WRITE_FACTOR, job()),
            None if control.opens_menu && form.is_some_and(is_beside_saving) => {
                (priors::WRITE_FACTOR, job())
            }
            None if matches!(intent, Intent::Create | Intent::Edit) => {
                let factor = if form.is_some() { priors::IN_A_FORM_FACTOR } else { 1.0 };
                // "New label" and a menu do the same on every page, and a bare "Add" does not.
                let is_everywhere = control.opens_menu || control.name.contains(' ');
                (
                    priors::promise(intent) * factor,
                    if is_everywhere { Some(name_of_button(model, index)) } else { job() },
                )
            }
            None if control.section.is_some() => (priors::NAVIGATION_FACTOR, None),
            None if control.opens_menu => (priors::MENU_FACTOR, None),
            None => (priors::promise(intent), None),
        }
    }

    /// What a canvas does depends on the selected tool, and selecting one seldom makes a new state.
    /// So each tool gets gestures of its own.
    fn add_tool_gestures(&mut self, surface: usize) {
        let model = self.model;
        if !is_for_tools(model, surface) {
            return;
        }
        for tool in chosen(model).filter(|tool| *tool != surface).take(MAX_TOOLS_AT_ONCE) {
            let (is_named, tool) = (!model.control(tool).is_anonymous(), &model.locators[tool]);
            let Some(name) = tool.stable_key.as_ref().filter(|_| is_named) else { continue };
            let is_old = self.context.earlier.is_some_and(|earlier| {
                let same = earlier.index_of(Some(&tool.key));
                same.is_none_or(|same| earlier.control(same).is_chosen)
            });
            let factor = if is_old { priors::OLD_TOOL_FACTOR } else { 1.0 };
            let variants = [
                (Gesture::Draw, "drag across", priors::STROKE_WITH_A_TOOL),
                (Gesture::ClickAt(SPOT_ON_THE_STROKE), "click", priors::CLICK_WITH_A_TOOL),
            ];
            for (gesture, verb, prior) in variants {
                let (key, after) =
                    (format!("{verb} with {name} on"), format!(" with {}", tool.label));
                let candidate =
                    self.add(surface, gesture, &key, (verb, &after), prior.extra(factor));
                (candidate.signature, candidate.handler) = (Fingerprint::of(&key), None);
            }
        }
    }
}

/// Fields and forms.
impl ActionGenerator<'_> {
    fn add_field_actions(&mut self, index: usize) {
        let (model, values) = (self.model, self.context.values);
        let control = model.control(index);
        let Some(field) = &control.field else { return };
        if field.kind == "select" {
            return self.add_options(index, field);
        }
        let form = model.form_of(index);
        let prior = if form.is_some_and(|form| form.is_evident && form.fields.len() > 1) {
            priors::TYPING_IN_A_FORM
        } else {
            priors::TYPING
        };
        if control.takes_a_value() {
            let value = values.text_for(field);
            let after = format!(" to {}", quote(&value));
            self.add(index, Gesture::Set(value), "set", ("set", &after), priors::SETTING);
        }
        if !control.takes_text {
            return;
        }
        let submits = !control.is_field_of(&["textarea", "editor"]) && self.may_submit(index);
        let text = values.traced_text_for(field, self.context.serial);
        // Its button follows, so typing stands for the whole form.
        let lone = form.filter(|form| form.fields.len() == 1 && writes(model, form));
        let mut typing = |verb: &str, text: String, enter: bool, prior: Prior| {
            let before = format!("type {} into", self.shown(field, &text));
            let after = if enter { " and press Enter" } else { "" };
            let gesture = Gesture::Type { text, enter };
            let candidate = self.add(index, gesture, verb, (&before, after), prior);
            if let Some(form) = lone.filter(|_| verb == "type") {
                candidate.prior *= priors::WRITE_FACTOR;
                candidate.destination = Some(job_of_button(model, form.submits[0]));
            }
        };
        typing("type", text.clone(), false, prior);
        if submits {
            typing("enter", text, true, prior);
        }
        // A form of several fields gets its hinted values as a whole.
        let is_alone = form.is_none_or(|form| form.fields.len() == 1 || !form.is_evident);
        if let Some(text) = is_alone.then(|| values.hinted_for(field)).flatten() {
            typing("type hinted", text, submits, prior);
        }
        // A form gets its awkward values as a whole.
        if form.is_none_or(|form| form.submits.is_empty() || !form.is_evident)
            || (submits && control.form.is_none() && control.keys.is_some())
        {
            for (flavour, word) in AWKWARD_FLAVOURS {
                if let Some(text) = values.awkward_for(field, flavour) {
                    typing(&format!("type {word}"), text, submits, priors::AWKWARD_VALUES);
                }
            }
        }
    }

    /// Enter in a field presses its form's first submit button.
    fn may_submit(&self, field: usize) -> bool {
        let mut members = self.model.form_of(field).into_iter().flat_map(|form| &form.members);
        let default = members.find(|index| self.model.control(**index).submits_to.is_some());
        default.is_none_or(|button| self.model.may_use(*button))
    }

    fn add_options(&mut self, index: usize, select: &Field) {
        let mut seen = FxHashMap::default();
        let options = select.choices.iter().take(MAX_OPTIONS);
        for (nth, option) in (1u8..).zip(options.filter(|option| option.value != select.value)) {
            let words = mask::words(&option.label);
            // Options such as "10", "25" and "50" differ only by what masking takes out.
            let is_plain = words == option.label && count(&mut seen, &words) == 1;
            let which = if is_plain { quote(&words) } else { option.index.to_string() };
            let (verb, before) =
                (format!("select {which} in"), format!("select {} in", quote(&option.label)));
            let gesture = Gesture::Select { option: option.index };

            let harm = topics_in(&option.label).without(self.model.harmless).harm();
            let candidate = self.add(index, gesture, &verb, (&before, ""), priors::option(nth));
            candidate.withheld = candidate.withheld.take().or(harm.map(str::to_owned));
        }
    }

    fn add_form_actions(&mut self, form: &Form) {
        let model = self.model;
        let (open, fields) = model.open_fields(form);
        let is_closed =
            !form.submits.is_empty() && !form.submits.iter().any(|button| model.may_use(*button));
        if open.is_empty() || is_closed || (form.submits.is_empty() && open.len() == 1) {
            return;
        }
        let usable = (0..form.submits.len().max(1))
            .filter(|nth| form.submits.get(*nth).is_none_or(|button| model.may_use(*button)));
        let usable: Vec<usize> = usable.collect();
        let mut variants = Vec::new();
        // Typing into a lone field and pressing its button are separate actions.
        if open.len() > 1 || !model.control(open[0]).takes_text {
            if has_brief_filling(&fields) {
                variants.extend(
                    usable.iter().map(|it| (Flavour::Brief, "brief", *it, priors::FILLING)),
                );
            }
            variants.push((Flavour::Valid, "valid", usable[0], priors::FILLING));
            variants.push((Flavour::Full, "full", usable[0], priors::FILLING_AGAIN));
            let again = |submit: &usize| (Flavour::Valid, "valid", *submit, priors::FILLING_AGAIN);
            variants.extend(usable[1..].iter().map(again));
        }
        let is_hinted = |field: &Field| self.context.values.hinted_for(field).is_some();
        if fields.iter().any(is_hinted) {
            variants.push((Flavour::Hinted, "hinted", usable[0], priors::FILLING_BY_HINTS));
        }
        let applies = |flavour: Flavour| {
            fields.iter().any(|field| self.context.values.awkward_for(field, flavour).is_some())
        };
        let awkward = AWKWARD_FLAVOURS.into_iter().filter(|(flavour, _)| applies(*flavour));
        variants.extend(
            awkward.map(|(flavour, word)| (flavour, word, usable[0], priors::AWKWARD_VALUES)),
        );

        if !form.is_evident {
            variants.retain(|(flavour, _, submit, _)| {
                matches!(flavour, Flavour::Valid | Flavour::Hinted) && *submit == usable[0]
            });
            variants.iter_mut().for_each(|(.., prior)| *prior = priors::FILLING_AGAIN);
        }

        for (flavour, word, submit, prior) in variants {
            let verb = format!("fill {word} {submit} from");
            self.add_filling(form, &verb, (flavour, Remedies::new()), submit, prior);
        }
        for remedies in self.context.mending.variants_at(model, open[0]) {
            if remedies.keys().all(|title| fields.iter().any(|field| field.title() == *title)) {
                let values = (Flavour::Valid, remedies.clone());
                self.add_filling(form, &verb_for(remedies), values, usable[0], priors::MENDING);
            }
        }
    }

    fn add_filling(
        &mut self,
        form: &Form,
        verb: &str,
        (flavour, remedies): (Flavour, Remedies),
        submit: usize,
        prior: Prior,
    ) {
        let (model, serial) = (self.model, self.context.serial);
        let (open, fields) = model.open_fields(form);
        let plan =
            mended(self.context.values, &remedies, &fields, serial).plan(&fields, flavour, serial);
        let button = form.submits.get(submit).copied();
        let sending =
            button.map_or("send it".into(), |it| format!("click {}", model.locators[it].label));
        let label = format!("fill in {} and {sending}", self.described(&fields, &plan));
        let changed = open.iter().zip(&plan).filter(|(_, entry)| entry.is_some()).map(|it| *it.0);
        let used = changed.chain(button);
        let is_disruptive = used.clone().any(|it| self.intents[it] == Intent::Disrupt);
        let lateness = used.map(|it| self.lateness(it)).fold(1.0, f32::min);
        let usual = if has_brief_filling(&fields) { Flavour::Brief } else { Flavour::Valid };
        let is_a_job = flavour == usual && remedies.is_empty() && writes(model, form);
        let weight = prior.weight_at(&model.locators[open[0]]) * lateness;
        let gesture = Gesture::Fill { flavour, submit, remedies };
        let candidate = self.add(open[0], gesture, verb, ("", ""), prior);
        // Forms that look alike seldom do the same.
        (candidate.signature, candidate.label) = (Fingerprint::of(&candidate.key), label);
        candidate.is_disruptive = is_disruptive;
        candidate.prior = weight * if is_a_job { priors::FORM_FACTOR } else { 1.0 };
        candidate.destination = button.filter(|_| is_a_job).map(|it| job_of_button(model, it));
    }

    /// Such as `Email "walker@example.com", Terms ticked`.
    fn described(&self, fields: &[Field], plan: &[Option<Entry>]) -> String {
        let entries =
            fields.iter().zip(plan).filter_map(|(field, entry)| Some((field, entry.as_ref()?)));
        let mut parts: Vec<String> = (entries.map(|(field, entry)| {
            let what = match entry {
                Entry::Text(text) | Entry::Pick(Some(text)) => self.shown(field, text),
                Entry::Tick(on) => if *on { "ticked" } else { "not ticked" }.into(),
                Entry::Choose(index) => {
                    let choice = field.choices.iter().find(|choice| choice.index == *index);
                    quote(choice.map_or("", |choice| &choice.label))
                }
                Entry::Pick(None) => "its first option".into(),
                Entry::Upload => "a sample file".into(),
            };
            let names = [&field.label, &field.name, &field.id, &field.kind];
            let name = names
                .into_iter()
                .find(|name| !name.is_empty())
                .map_or("", |name| name.trim_end_matches([':', '*', ' ']));
            format!("{name}: {what}")
        }))
        .collect();
        if let Some(more) = parts.len().checked_sub(MAX_ENTRIES_NAMED + 1).filter(|more| *more > 0)
        {
            parts.splice(MAX_ENTRIES_NAMED.., [format!("{} more", more + 1)]);
        }
        if parts.is_empty() {
            "the form".into()
        } else {
            format!("the form ({})", parts.join(", "))
        }
    }

    fn shown(&self, field: &Field, text: &str) -> String {
        let length = text.chars().count();
        if field.kind == "password" && self.context.values.is_given(field) {
            "the given password".into()
        } else if length > MAX_VALUE_SHOWN {
            let start: String = text.chars().take(MAX_VALUE_SHOWN / 2).collect();
            format!("{} ({length} characters)", quote(&format!("{start}…")))
        } else {
            quote(text)
        }
    }
}

/// Keys.
impl ActionGenerator<'_> {
    fn add_key_actions(&mut self, index: usize) {
        let control = self.model.control(index);
        if !self.model.may_use(index) {
            return;
        }
        for chord in &control.shortcuts {
            let verb = format!("press {chord} for");
            let gesture = Gesture::Shortcut(chord.clone());
            self.add(index, gesture, &verb, (&verb, ""), priors::KNOWN_KEY);
        }
        let Some(known) = &control.keys else { return };
        // If a handler's source names two or more keys, no usual keys are added. Chords do not
        // count, since they are only guessed from the named keys.
        let named = known.iter().filter(|key| key.len() == 1 || !key.contains('+')).count();
        let usual = usual_keys(control).into_iter().filter(|_| named < 2);
        let usual = usual.filter(|key| known.iter().all(|known| known != key));
        let known = known.iter().map(|key| (key.as_str(), priors::KNOWN_KEY));
        for (key, prior) in known.chain(usual.map(|key| (key, priors::USUAL_KEY))) {
            if !self.is_unsafe_or_typed(index, key) {
                let verb = format!("press {key} on");
                let candidate =
                    self.add(index, Gesture::Press(key.into()), &verb, (&verb, ""), prior);
                // Each key has code of its own, but for the arrows.
                if !ARROWS.contains(&key) {
                    candidate.signature = candidate.signature.and_text(key);
                }
            }
        }
    }

    fn is_unsafe_or_typed(&self, index: usize, key: &str) -> bool {
        let control = self.model.control(index);
        let activates = key.ends_with("Enter") || key == "Space";
        if control.takes_text {
            key == "Enter"
                || key == "Space"
                || key.len() == 1
                || (activates && !self.may_submit(index))
        } else {
            // The focus may be on any control inside it.
            let wraps = !control.is_certain() && !control.is_page();
            activates && ((wraps && self.model.has_dangers()) || self.model.has_dangerous_dialog())
        }
    }
}

/// The four strategies in section 5.2.1 of the StyleX paper.
impl ActionGenerator<'_> {
    /// Actions are listed in the order of the document, and of an element's events.
    fn add_paper_actions(&mut self, index: usize, strategy: Strategy) {
        let control = self.model.control(index);
        let is_predicted = |event| control.prediction(event).is_some_and(|it| it.is_positive);
        let events = Event::ALL.into_iter().filter(|event| match (strategy, event) {
            (Strategy::Def, Event::Click) => control.is_link_or_button,
            (Strategy::Rnd, Event::Click) => true,
            (Strategy::StylexClick, Event::Click) | (Strategy::StylexEvents, _) => {
                is_predicted(*event)
            }
            _ => false,
        });
        for event in events {
            let (gesture, verb) = gesture_for(event, &self.model.locators[index].key);
            let candidate = self.add(index, gesture, verb, (verb, ""), priors::UNIFORM);
            // The paper counts by element, whatever the event.
            candidate.signature = Fingerprint(control.signature.into());
        }
    }
}

/// With fewer, leaving them out saves too little to be worth another action.
fn has_brief_filling(fields: &[Field]) -> bool {
    fields.iter().filter(|field| field.kind == "combobox" && !field.required).count() >= 2
}

fn chosen(model: &PageModel) -> impl Iterator<Item = usize> {
    model.indices().filter(|index| {
        let control = model.control(*index);
        control.is_chosen && control.href.is_none()
    })
}

fn usual_keys(control: &Control) -> Vec<&'static str> {
    let (arrows, others): (_, &[&str]) = match control {
        _ if control.takes_text => (&ARROWS[..1], &["Escape"]),
        _ if control.is_page() => {
            (&ARROWS[..], &["Escape", "Enter", "Space", "Delete", "Control+z"])
        }
        // Enter and Space would only click it.
        _ if control.is_certain() => (&ARROWS[..2], &["Escape"]),
        _ => (&ARROWS[..], &["Escape", "Enter", "Space", "Delete"]),
    };
    [arrows, others].concat()
}

/// Real input that raises the event.
fn gesture_for(event: Event, key: &str) -> (Gesture, &'static str) {
    match event {
        Event::Click => (Gesture::Click, "click"),
        Event::MouseOver => (Gesture::Hover, "hover over"),
        Event::MouseOut => (Gesture::HoverAndLeave, "move the pointer across"),
        // The paper draws the button at random. A step must stay the same in a replay.
        Event::MouseDown if Fingerprint::of(key).0.is_multiple_of(3) => {
            (Gesture::RightClick, "right-click")
        }
        Event::MouseDown => (Gesture::Drag(Right), "drag right"),
        Event::TouchStart => (Gesture::Tap, "tap"),
    }
}
