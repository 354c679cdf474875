//! The actions that a page allows, each with its key, its words and its promise.

use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use statewalk_core::baseline::RELOAD;
use statewalk_core::screen::mask;
use statewalk_core::{ActionKind, Candidate, Fingerprint};
use statewalk_heuristics::forms::{Entry, Field, Flavour, Values};
use statewalk_heuristics::words::{Topic, says};
use statewalk_style::Event;

use super::{Action, Direction, Gesture};
use crate::Strategy;
use crate::snapshot::{Affordance, Control, Evidence, Form, PageModel, count, quote};

const PRIOR_OF_GOING_BACK: f32 = 0.02;
const PRIOR_OF_RELOADING: f32 = 0.01;
/// Above the others, since it is the way on.
const PRIOR_OF_CLOSING_A_POPUP: f32 = 0.1;

/// What offers depend on besides the page.
#[derive(Clone, Copy)]
pub(crate) struct GeneratorContext<'a> {
    pub strategy: Strategy,
    pub values: &'a Values,
    /// See [`Values::plan`].
    pub serial: u32,
    /// The app's own server answers for the paths that its script makes up.
    pub has_server: bool,
    /// What was on the screen before. It changes what offers promise, and never which there are.
    pub earlier: Option<&'a PageModel>,
    pub sections: &'a Sections,
}

pub(crate) fn generate(model: &PageModel, context: GeneratorContext) -> Vec<Action> {
    let mut generator = ActionGenerator { model, context, actions: Vec::new() };
    if context.strategy != Strategy::Default {
        model.indices().for_each(|control| generator.add_paper_actions(control, context.strategy));
        return generator.actions;
    }
    let (reused, others): (Vec<usize>, Vec<usize>) =
        model.indices().partition(|index| model.control(*index).is_virtual);
    // The engine takes only the first few rows that are new, and the last is the likeliest to differ.
    for control in others.into_iter().chain(reused.into_iter().rev()) {
        generator.add_pointing(control);
        generator.add_entering(control);
        generator.add_pressing(control);
    }
    model.forms.iter().for_each(|form| generator.add_filling(form));
    generator.add_returning();
    generator.add_harmful_answers();
    generator.actions
}

struct ActionGenerator<'a> {
    model: &'a PageModel,
    context: GeneratorContext<'a>,
    actions: Vec<Action>,
}

/// How much an action promises, for the first control of its kind.
#[derive(Clone, Copy)]
struct Prior(ActionKind, f32);

impl ActionGenerator<'_> {
    /// `verb` starts the key, and `wording` goes before and after the control in the label.
    fn add(
        &mut self,
        control: usize,
        gesture: Gesture,
        verb: &str,
        wording: (&str, &str),
        promise: Prior,
    ) -> &mut Candidate {
        let (element, locator) = (self.model.control(control), &self.model.locators[control]);
        let Prior(kind, prior) = promise;
        // "Save" may be avoided on one user's page and not on the next, though their route is one.
        let mark = if self.model.may_use(control) { "" } else { ", avoided" };
        let signature = Fingerprint::of(verb.split(' ').next().unwrap_or(verb));
        let candidate = Candidate {
            key: format!("{verb} {}{mark}", locator.key),
            label: format!("{} {}{}", wording.0, locator.label, wording.1),
            signature: signature.and(element.signature.into()).and(element.handlers.into()),
            // The fifth "Delete" of a list promises less than the first, and so does "Item 5".
            prior: prior
                / (locator.position as f32).max((locator.ordinal_among_similar as f32).sqrt()),
            withheld: self.model.withheld[control].map(str::to_owned),
            kind,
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

    fn push(
        &mut self,
        candidate: Candidate,
        stable_key: Option<String>,
        control: usize,
        gesture: Gesture,
    ) -> &mut Candidate {
        &mut self
            .actions
            .push_mut(Action { candidate, stable_key, control, gesture, declines: None })
            .candidate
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
                prior: 0.0,
                withheld: Some(why.into()),
                kind: ActionKind::Extra,
            };
            self.push(candidate, None, control, Gesture::Click);
        }
    }

    fn add_returning(&mut self) {
        let dom = &self.model.dom;
        let can_reload = !dom.was_posted
            && dom.url.starts_with("http")
            && (self.context.has_server || !dom.is_path_by_script);
        let all = [
            (dom.can_go_back, Gesture::Back, "go back", PRIOR_OF_GOING_BACK),
            (can_reload, Gesture::Reload, RELOAD, PRIOR_OF_RELOADING),
            (dom.is_popup, Gesture::ClosePopup, "close the popup", PRIOR_OF_CLOSING_A_POPUP),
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

const MAX_DROP_TARGETS: usize = 4;
/// "Cancel" takes away what there is to try beside it.
const SHARE_OF_A_RETREAT: f32 = 0.45;
/// The model is never so sure that it outweighs what the listeners say.
const BELIEVED_CHANCES: (f32, f32) = (0.25, 0.9);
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

impl ActionGenerator<'_> {
    fn add_pointing(&mut self, index: usize) {
        let control = self.model.control(index);
        let mut sure = if control.evidence == Evidence::Style { 0.8 } else { 1.0 };
        if self.model.topics[index].has(Topic::Retreat) {
            sure *= SHARE_OF_A_RETREAT;
        }
        for each in &control.uses {
            // Most gestures take longer than a click, and more often do nothing new.
            let share = match each {
                Affordance::Click
                | Affordance::DoubleClick
                | Affordance::RightClick
                | Affordance::Draw
                | Affordance::DragAndDrop => 1.0,
                Affordance::Reveal
                | Affordance::Tap
                | Affordance::SelectText
                | Affordance::Scroll => 0.7,
                Affordance::Hover | Affordance::Swipe | Affordance::Drag | Affordance::Wheel => 0.3,
            };
            self.add_use(index, *each, Prior(ActionKind::Control, sure * share));
        }
        // What may not be used need not be guessed at either.
        for each in control.guesses.iter().filter(|_| self.model.may_use(index)) {
            let prior = match (control.evidence, each) {
                (_, Affordance::Scroll) => 0.3,
                (Evidence::Mention, Affordance::Click) => 0.6,
                // Few pages listen for these without meaning something by it.
                (_, Affordance::DoubleClick | Affordance::RightClick) => 0.1,
                (Evidence::Far, _) => 0.01,
                (Evidence::Mention, _) | (_, Affordance::Click | Affordance::Draw) => 0.1,
                _ => 0.04,
            };
            let prediction = each.event().and_then(|event| control.prediction(event));
            let prior = prediction.map_or(prior, |prediction| updated(prior, prediction.chance));
            self.add_use(index, *each, Prior(ActionKind::Guess, prior));
        }
    }

    fn add_use(&mut self, index: usize, what: Affordance, promise: Prior) {
        let Prior(kind, prior) = promise;
        let extra = Prior(ActionKind::Extra, prior / 4.0);
        let mut plain = |gesture, verb| _ = self.add(index, gesture, verb, (verb, ""), promise);
        match what {
            Affordance::Click => self.add_click(index, promise),
            Affordance::DoubleClick => plain(Gesture::DoubleClick, "double-click"),
            Affordance::RightClick => plain(Gesture::RightClick, "right-click"),
            Affordance::Hover => plain(Gesture::Hover, "hover over"),
            Affordance::Reveal => plain(Gesture::Reveal, "hover over"),
            Affordance::Tap => plain(Gesture::Tap, "tap"),
            Affordance::SelectText => plain(Gesture::SelectText, "select text in"),
            Affordance::Scroll => {
                plain(Gesture::ScrollThrough, "scroll through");
                plain(Gesture::ScrollToEnd, "scroll to the end of");
            }
            Affordance::Draw => {
                plain(Gesture::Draw, "drag across");
                if kind == ActionKind::Control {
                    self.add_uses_of_tools(index);
                }
                for (place, spot) in SPOTS {
                    let verb = format!("click the {place} of");
                    self.add(index, Gesture::ClickAt(spot), &verb, (&verb, ""), extra);
                }
            }
            Affordance::Swipe => {
                let ways = [
                    (Direction::Left, promise),
                    (Direction::Right, promise),
                    (Direction::Down, extra),
                    (Direction::Up, extra),
                ];
                self.add_ways(index, "swipe", Gesture::Swipe, &ways);
            }
            Affordance::Wheel => {
                let ways = [(Direction::Down, promise), (Direction::Up, promise)];
                self.add_ways(index, "turn the wheel", Gesture::Wheel, &ways);
            }
            Affordance::Drag => {
                let ways = [
                    (Direction::Right, promise),
                    (Direction::Down, promise),
                    (Direction::Left, extra),
                    (Direction::Up, extra),
                ];
                let tried = if kind == ActionKind::Guess { 2 } else { ways.len() };
                self.add_ways(index, "drag", Gesture::Drag, &ways[..tried]);
                // Nothing says that it is meant to be dropped anywhere.
                self.add_drops(index, Prior(ActionKind::Extra, prior / 2.0), tried / 2);
            }
            Affordance::DragAndDrop => {
                if !self.add_drops(index, promise, MAX_DROP_TARGETS) {
                    self.add_ways(
                        index,
                        "drag",
                        Gesture::Drag,
                        &[(Direction::Right, extra), (Direction::Down, extra)],
                    );
                }
            }
        }
    }

    fn add_ways(
        &mut self,
        index: usize,
        verb: &str,
        gesture: fn(Direction) -> Gesture,
        ways: &[(Direction, Prior)],
    ) {
        for (direction, promise) in ways {
            let key = format!("{verb} {}", direction.word());
            let (before, after) = match verb {
                "drag" => (verb.to_owned(), format!(" {}", direction.word())),
                _ => (format!("{key} on"), String::new()),
            };
            self.add(index, gesture(*direction), &key, (&before, &after), *promise);
        }
    }

    /// Returns whether there is anywhere to drop it.
    fn add_drops(&mut self, source: usize, promise: Prior, most: usize) -> bool {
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
        for target in targets.iter().take(most) {
            let onto = &model.locators[*target];
            let (verb, after) =
                (format!("drag onto {} from", onto.key), format!(" onto {}", onto.label));
            self.add(source, Gesture::DragOnto(*target), &verb, ("drag", &after), promise);
        }
        !targets.is_empty()
    }
}

/// Bayes' rule. The model was trained on even classes, so its odds are a ratio of likelihoods.
fn updated(prior: f32, chance: f32) -> f32 {
    let chance = chance.clamp(BELIEVED_CHANCES.0, BELIEVED_CHANCES.1);
    prior * chance / (prior * chance + (1.0 - prior) * (1.0 - chance))
}

/// Loading a page of another kind runs more new code than most clicks do.
const LEAD: f32 = 1.1;
/// More than this are links to data, such as related products or the next month, and may never end.
const MAX_SECTIONS: usize = 50;

/// The first destinations that any browser of the run has seen in a navigation.
#[derive(Default)]
pub(crate) struct Sections(Mutex<FxHashSet<Fingerprint>>);

impl Sections {
    /// `None` for a destination that comes too late to be a section.
    fn signature_of(&self, destination: &str) -> Option<Fingerprint> {
        let signature = Fingerprint::of(&mask::route(destination));
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() < MAX_SECTIONS {
            known.insert(signature);
        }
        known.get(&signature).copied()
    }
}

impl ActionGenerator<'_> {
    fn add_click(&mut self, index: usize, promise: Prior) {
        let destination = self.model.control(index).section.as_deref();
        let signature =
            destination.and_then(|destination| self.context.sections.signature_of(destination));
        let candidate = self.add(index, Gesture::Click, "click", ("click", ""), promise);
        if let Some(signature) = signature {
            candidate.signature = signature;
            candidate.prior *= LEAD;
        }
    }
}

const MAX_TOOLS_AT_ONCE: usize = 6;
/// For a stroke and a click. They must come before the next tool is chosen.
const PRIORS: [f32; 2] = [1.5, 1.2];
/// What was marked before the surface came up is more often a setting than its tool.
const SHARE_OF_AN_OLD_CHOICE: f32 = 0.1;
/// On the way of a stroke, so that it hits what one has drawn.
const SPOT: [f64; 2] = [0.5, 0.475];

impl ActionGenerator<'_> {
    fn add_uses_of_tools(&mut self, surface: usize) {
        let model = self.model;
        if !is_for_tools(model, surface) {
            return;
        }
        for tool in chosen(model).filter(|tool| *tool != surface).take(MAX_TOOLS_AT_ONCE) {
            let (is_named, tool) = (!model.control(tool).is_anonymous(), &model.locators[tool]);
            let Some(name) = tool.stable_key.as_ref().filter(|_| is_named) else { continue };
            let is_old = self.context.earlier.is_some_and(|earlier| {
                chosen(earlier).any(|other| earlier.locators[other].key == tool.key)
            });
            let share = if is_old { SHARE_OF_AN_OLD_CHOICE } else { 1.0 };
            let ways = [(Gesture::Draw, "drag across"), (Gesture::ClickAt(SPOT), "click")];
            for ((gesture, verb), prior) in ways.into_iter().zip(PRIORS) {
                let (key, after) =
                    (format!("{verb} with {name} on"), format!(" with {}", tool.label));
                let promise = Prior(ActionKind::Extra, prior * share);
                let candidate = self.add(surface, gesture, &key, (verb, &after), promise);
                candidate.signature = Fingerprint::of(&key);
            }
        }
    }
}

/// One that is named by its text is a page to select from, and more of a kind do the same.
fn is_for_tools(model: &PageModel, surface: usize) -> bool {
    let control = model.control(surface);
    let is_blank = control.name.is_empty() || ["canvas", "svg"].contains(&control.tag.as_str());
    control.listeners != 0 && is_blank && model.locators[surface].position == 1
}

fn chosen(model: &PageModel) -> impl Iterator<Item = usize> {
    model.indices().filter(|index| {
        let control = model.control(*index);
        control.is_chosen && control.href.is_none()
    })
}

/// Text comes early, since buttons often act on it, and a whole form before its fields.
const TYPING: Prior = Prior(ActionKind::Control, 1.5);
const TYPING_IN_A_FORM: Prior = Prior(ActionKind::Control, 0.5);
const FILLING: Prior = Prior(ActionKind::Control, 1.6);
/// Right after the valid values, in case that those were refused.
const FILLING_BY_HINTS: Prior = Prior(ActionKind::Control, 1.5);
const FILLING_AGAIN: Prior = Prior(ActionKind::Extra, 0.4);
const AWKWARD: Prior = Prior(ActionKind::Extra, 0.15);
const AWKWARD_FLAVOURS: [(Flavour, &str); 4] = [
    (Flavour::Empty, "empty"),
    (Flavour::Odd, "odd"),
    (Flavour::Long, "long"),
    (Flavour::Extreme, "extreme"),
];
const MAX_OPTIONS: usize = 12;
const MAX_ENTRIES_NAMED: usize = 5;
const MAX_VALUE_SHOWN: usize = 40;

impl ActionGenerator<'_> {
    fn add_entering(&mut self, index: usize) {
        let (model, values) = (self.model, self.context.values);
        let control = model.control(index);
        let Some(field) = &control.field else { return };
        if field.kind == "select" {
            return self.add_options(index, field);
        }
        let form = model.form_of(index);
        let promise = if form.is_some_and(|form| form.is_evident && form.fields.len() > 1) {
            TYPING_IN_A_FORM
        } else {
            TYPING
        };
        if control.takes_a_value() {
            let value = values.text_for(field);
            let after = format!(" to {}", quote(&value));
            self.add(index, Gesture::Set(value), "set", ("set", &after), TYPING_IN_A_FORM);
        }
        if !control.takes_text {
            return;
        }
        let submits = !control.is_field_of(&["textarea", "editor"]) && self.may_submit(index);
        let text = values.traced_text_for(field, self.context.serial);
        let mut typing = |verb: &str, text: String, enter: bool, promise: Prior| {
            let before = format!("type {} into", self.shown(field, &text));
            let after = if enter { " and press Enter" } else { "" };
            self.add(index, Gesture::Type { text, enter }, verb, (&before, after), promise);
        };
        typing("type", text.clone(), false, promise);
        if submits {
            typing("enter", text, true, promise);
        }
        // A form of several fields gets its hinted values as a whole.
        let is_alone = form.is_none_or(|form| form.fields.len() == 1 || !form.is_evident);
        if let Some(text) = is_alone.then(|| values.hinted_for(field)).flatten() {
            typing("type hinted", text, submits, promise);
        }
        // A form gets its awkward values as a whole.
        if form.is_none_or(|form| form.submits.is_empty() || !form.is_evident)
            || (submits && control.form.is_none() && control.keys.is_some())
        {
            for (flavour, word) in AWKWARD_FLAVOURS {
                if let Some(text) = values.awkward_for(field, flavour) {
                    typing(&format!("type {word}"), text, submits, AWKWARD);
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
            // One handler takes them all, so each further one promises less.
            let promise = Prior(ActionKind::Control, 1.0 / f32::from(nth).sqrt());
            let harm = says(&option.label).without(self.model.harmless).harm();
            let candidate = self.add(index, gesture, &verb, (&before, ""), promise);
            candidate.withheld = candidate.withheld.take().or(harm.map(str::to_owned));
        }
    }

    fn add_filling(&mut self, form: &Form) {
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
        let mut ways = Vec::new();
        // Typing into a lone field and pressing its button are offered one by one.
        if open.len() > 1 || !model.control(open[0]).takes_text {
            ways.push((Flavour::Valid, "valid", usable[0], FILLING));
            ways.push((Flavour::Full, "full", usable[0], FILLING_AGAIN));
            ways.extend(
                usable[1..].iter().map(|submit| (Flavour::Valid, "valid", *submit, FILLING_AGAIN)),
            );
        }
        let is_hinted = |field: &Field| self.context.values.hinted_for(field).is_some();
        if fields.iter().any(is_hinted) {
            ways.push((Flavour::Hinted, "hinted", usable[0], FILLING_BY_HINTS));
        }
        let applies = |flavour: Flavour| {
            fields.iter().any(|field| self.context.values.awkward_for(field, flavour).is_some())
        };
        let awkward = AWKWARD_FLAVOURS.into_iter().filter(|(flavour, _)| applies(*flavour));
        ways.extend(awkward.map(|(flavour, word)| (flavour, word, usable[0], AWKWARD)));

        if !form.is_evident {
            ways.retain(|(flavour, _, submit, _)| {
                matches!(flavour, Flavour::Valid | Flavour::Hinted) && *submit == usable[0]
            });
            ways.iter_mut().for_each(|(.., promise)| *promise = FILLING_AGAIN);
        }

        for (flavour, word, submit, promise) in ways {
            let plan = self.context.values.plan(&fields, flavour, self.context.serial);
            let sending = form.submits.get(submit).map_or("send it".into(), |button| {
                format!("click {}", model.locators[*button].label)
            });
            let label = format!("fill in {} and {sending}", self.described(&fields, &plan));
            let verb = format!("fill {word} {submit} from");
            let candidate =
                self.add(open[0], Gesture::Fill { flavour, submit }, &verb, ("", ""), promise);
            // Forms that look alike seldom do the same.
            (candidate.signature, candidate.label) = (Fingerprint::of(&candidate.key), label);
        }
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

const KNOWN: Prior = Prior(ActionKind::Shortcut, 0.7);
const USUAL: Prior = Prior(ActionKind::Shortcut, 0.1);
const ARROWS: [&str; 4] = ["ArrowDown", "ArrowRight", "ArrowUp", "ArrowLeft"];

impl ActionGenerator<'_> {
    fn add_pressing(&mut self, index: usize) {
        let control = self.model.control(index);
        if !self.model.may_use(index) {
            return;
        }
        for chord in &control.shortcuts {
            let verb = format!("press {chord} for");
            self.add(index, Gesture::Shortcut(chord.clone()), &verb, (&verb, ""), KNOWN);
        }
        let Some(known) = &control.keys else { return };
        // A handler whose source names its keys is taken at its word. Chords are guessed from those.
        let named = known.iter().filter(|key| key.len() == 1 || !key.contains('+')).count();
        let usual = usual_keys(control).into_iter().filter(|_| named < 2);
        let usual = usual.filter(|key| known.iter().all(|known| known != key));
        let known = known.iter().map(|key| (key.as_str(), KNOWN));
        for (key, promise) in known.chain(usual.map(|key| (key, USUAL))) {
            if !self.is_unsafe_or_typed(index, key) {
                let verb = format!("press {key} on");
                let candidate =
                    self.add(index, Gesture::Press(key.into()), &verb, (&verb, ""), promise);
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

impl ActionGenerator<'_> {
    /// Offers are listed in the order of the document, and of an element's events.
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
            let candidate =
                self.add(index, gesture, verb, (verb, ""), Prior(ActionKind::Control, 1.0));
            // The paper counts by element, whatever the event.
            candidate.signature = Fingerprint(control.signature.into());
        }
    }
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
        Event::MouseDown => (Gesture::Drag(Direction::Right), "drag right"),
        Event::TouchStart => (Gesture::Tap, "tap"),
    }
}
