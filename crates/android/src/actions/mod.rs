//! The actions that a screen allows. Start at [`candidates_on`].

mod controls;
mod geometry;

pub(crate) use controls::{Control, controls_in};
use controls::{harm_in_context, quote};
pub(crate) use geometry::{Direction, middle_of, swipe_points, touch_point};
use statewalk_core::{ActionKind, Candidate, Fingerprint};
use statewalk_heuristics::forms::{Flavour, Values};
use statewalk_heuristics::wildcards::occurs_in;
use statewalk_heuristics::words::{Topic, topics_in};

use crate::device::can_type;
use crate::parse::Dump;

/// The priors that rank actions before any has been tried. All are guesses: only their order matters
/// much, since the planner soon goes by what each kind of widget has done.
mod prior {
    /// Filling a whole form comes first, so that its buttons are then tapped with valid input.
    pub const FILL: f32 = 3.0;
    /// So does typing, for a screen with one field.
    pub const TYPE: f32 = 2.0;
    /// A tap, a deep link, or typing what a hint asks for.
    pub const ORDINARY: f32 = 1.0;
    /// A long press or scrolling on, which less often leads somewhere than a tap.
    pub const SECONDARY: f32 = 0.5;
    /// What tends to leave the screen, such as Back, Cancel or Enter, waits for the rest of it.
    pub const LEAVING: f32 = 0.3;
    /// Awkward text, scrolling back and the system's events seldom open new screens.
    pub const RARE: f32 = 0.15;
}

/// An action's prior and kind.
type Rank = (f32, ActionKind);

const AWKWARD: [(Flavour, &str); 3] =
    [(Flavour::Odd, "odd"), (Flavour::Long, "long"), (Flavour::Extreme, "extreme")];

/// A `usize` is the index of a node in the dump.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    Tap(usize),
    LongPress(usize),
    Scroll(usize, Direction),
    Type {
        field: usize,
        text: String,
        enter: bool,
    },
    /// Each field by its key, since typing in one may move the next.
    Fill(Vec<(String, String)>),
    Back,
    Menu,
    Rotate,
    Home,
    Call,
    Open(String),
}

/// What holds for every screen of a run.
pub(crate) struct Rules {
    pub values: Values,
    pub excluded: Vec<String>,
    pub can_be_called: bool,
}

struct ActionGenerator<'a> {
    dump: &'a Dump,
    activity: &'a str,
    rules: &'a Rules,
    /// The nodes that must not be used, each with the reason.
    withheld: Vec<(usize, &'static str)>,
    candidates: Vec<(Candidate, Action)>,
}

pub(crate) fn candidates_on(
    dump: &Dump,
    activity: &str,
    rules: &Rules,
    links: &[String],
) -> Vec<(Candidate, Action)> {
    let activity = activity.rsplit('.').next().unwrap_or_default();
    let mut generator =
        ActionGenerator { dump, activity, rules, withheld: Vec::new(), candidates: Vec::new() };
    let controls = controls_in(dump);
    let why = |it| generator.why_withheld(it).or_else(|| harm_in_context(dump, &controls, it));
    generator.withheld = controls.iter().filter_map(|it| Some((it.node, why(it)?))).collect();
    generator.add_form(&controls);
    controls.iter().for_each(|control| generator.add_control(control));
    for link in links {
        let label = format!("open the link {link}");
        let rank = (prior::ORDINARY, ActionKind::Control);
        generator.add(Action::Open(link.clone()), &label, &label, rank);
    }
    generator.add_system_events();
    generator.candidates
}

impl ActionGenerator<'_> {
    fn add_form(&mut self, controls: &[Control]) {
        let is_open = |control: &&Control| {
            self.dump.nodes[control.node].is_field() && self.why_withheld(control).is_none()
        };
        let fields = Vec::from_iter(controls.iter().filter(is_open));
        if fields.len() < 2 {
            return;
        }
        let fill = |text: &dyn Fn(&Control) -> String| {
            Action::Fill(fields.iter().map(|field| (field.key.clone(), text(field))).collect())
        };
        let valid = fill(&|field| self.text_for(field));
        let hinted = fill(&|field| self.hinted_for(field).unwrap_or_else(|| self.text_for(field)));
        let key = format!("fill in the form of {}", fields[0].key);
        self.add(valid, &key, "fill in the form", (prior::FILL, ActionKind::Control));
        if fields.iter().any(|field| self.hinted_for(field).is_some()) {
            let (key, label) = (key + " by its hints", "fill in the form by its hints");
            self.add(hinted, &key, label, (prior::TYPE, ActionKind::Control));
        }
    }

    fn add_control(&mut self, control: &Control) {
        let (index, node) = (control.node, &self.dump.nodes[control.node]);
        if node.is_field() {
            self.add_typing(control);
        }
        // On a field, and on a list rather than its rows, these seldom do anything.
        let is_plain = !node.is_field() && !node.is_list();
        let ranked = |prior| match is_plain {
            true => (prior, ActionKind::Control),
            false => (prior::RARE, ActionKind::Extra),
        };
        if control.takes_tap {
            let undoes = topics_in(&control.name).has(Topic::Retreat);
            let rank = ranked(if undoes { prior::LEAVING } else { prior::ORDINARY });
            self.add_on(control, Action::Tap(index), ("tap", "tap"), rank);
        }
        if control.takes_long_press {
            let rank = ranked(prior::SECONDARY);
            self.add_on(control, Action::LongPress(index), ("long-press", "long-press"), rank);
        }
        let directions =
            if node.is_scrollable { geometry::directions(self.dump, index) } else { &[] };
        for &direction in directions {
            let verb = format!("scroll {direction:?} in").to_lowercase();
            let goes_on = matches!(direction, Direction::Down | Direction::Right);
            let prior = if goes_on { prior::SECONDARY } else { prior::RARE };
            let action = Action::Scroll(index, direction);
            self.add_on(control, action, (&verb, &verb), (prior, ActionKind::Control));
        }
    }

    fn add_typing(&mut self, control: &Control) {
        let (field, values) = (control.as_field(self.dump), &self.rules.values);
        let text = self.text_for(control);
        let shown = if values.is_given(&field) { "the config's text".into() } else { quote(&text) };
        let typing =
            |text: &str, enter| Action::Type { field: control.node, text: text.into(), enter };
        let verbs = ("type into", &*format!("type {shown} into"));
        self.add_on(control, typing(&text, false), verbs, (prior::TYPE, ActionKind::Control));
        let verbs = ("type and Enter into", &*format!("type {shown} and Enter into"));
        self.add_on(control, typing(&text, true), verbs, (prior::LEAVING, ActionKind::Shortcut));
        if let Some(text) = self.hinted_for(control) {
            let verbs = ("type hinted text into", &*format!("type {} into", quote(&text)));
            let rank = (prior::ORDINARY, ActionKind::Control);
            self.add_on(control, typing(&text, false), verbs, rank);
        }
        for (flavour, word) in AWKWARD {
            let Some(mut text) = self.rules.values.awkward_for(&field, flavour) else { continue };
            text.retain(can_type);
            let key = format!("type {word} text into");
            let verbs = (&*key, &*format!("type {} and Enter into", quote(&text)));
            self.add_on(control, typing(&text, true), verbs, (prior::RARE, ActionKind::Extra));
        }
    }

    fn add_system_events(&mut self) {
        let mut events = vec![(Action::Back, "press Back", prior::LEAVING, ActionKind::Return)];
        // The others would each wait in vain for a screen that cannot be read.
        if !self.dump.nodes.is_empty() {
            events.extend([
                (Action::Menu, "press Menu", prior::LEAVING, ActionKind::Guess),
                (Action::Rotate, "rotate the screen and back", prior::RARE, ActionKind::Shortcut),
                (Action::Home, "go home and return", prior::RARE, ActionKind::Shortcut),
            ]);
            let call = (Action::Call, "receive a call", prior::RARE, ActionKind::Extra);
            events.extend(self.rules.can_be_called.then_some(call));
        }
        for (action, label, prior, kind) in events {
            self.add(action, label, label, (prior, kind));
        }
    }

    /// `verbs` holds the verb of the key, and that of the label.
    fn add_on(&mut self, control: &Control, action: Action, verbs: (&str, &str), rank: Rank) {
        let node = &self.dump.nodes[control.node];
        let key = format!("{} {}{}", verbs.0, control.key, self.dialog_of(control));
        let touched = matches!(action, Action::Tap(_) | Action::LongPress(_))
            .then(|| touch_point(self.dump, control.node));
        // The touch may go to a widget inside it.
        let withheld = self.withheld.iter().find(|(other, _)| {
            let is_hit =
                touched.is_some_and(|spot| geometry::holds(self.dump.nodes[*other].bounds, spot));
            *other == control.node || (*other > control.node && is_hit)
        });
        let withheld = withheld.map(|(_, why)| why.to_string());
        let signature = Fingerprint::of(verbs.0).and_text(&node.class).and_text(&node.resource_id);
        let candidate = self.add(action, &key, &format!("{} {}", verbs.1, control.label), rank);
        (candidate.signature, candidate.withheld) = (signature, withheld);
    }

    /// The key names the activity, because an action that has crashed the app is not tried again,
    /// and "tap OK" alone would stand for every screen's.
    fn add(
        &mut self,
        action: Action,
        key: &str,
        label: &str,
        (prior, kind): Rank,
    ) -> &mut Candidate {
        let (signature, key) = (Fingerprint::of(key), format!("{key} in {}", self.activity));
        let candidate =
            Candidate { key, label: label.into(), signature, prior, kind, ..Candidate::default() };
        &mut self.candidates.push_mut((candidate, action)).0
    }

    /// Every dialog has the same buttons, so its title tells them apart.
    fn dialog_of(&self, control: &Control) -> String {
        let is_of_dialog =
            self.dump.nodes[control.node].resource_id.starts_with("android:id/button");
        let title =
            self.dump.nodes.iter().find(|node| is_of_dialog && node.id_name() == "alertTitle");
        let words = title.map(|title| statewalk_core::screen::mask::words(&title.text));
        words.map(|words| format!(" of {}", quote(&words))).unwrap_or_default()
    }

    fn text_for(&self, field: &Control) -> String {
        let mut text = self.rules.values.text_for(&field.as_field(self.dump));
        text.retain(can_type);
        text
    }

    /// Only by a real hint: what an older device shows as one may be the text that was typed.
    fn hinted_for(&self, field: &Control) -> Option<String> {
        let has_hint = !self.dump.nodes[field.node].hint.is_empty();
        let text = self.rules.values.hinted_for(&field.as_field(self.dump))?;
        (has_hint && text.chars().all(can_type)).then_some(text)
    }

    fn why_withheld(&self, control: &Control) -> Option<&'static str> {
        let node = &self.dump.nodes[control.node];
        let names = [&control.name, &node.resource_id];
        let matches = |pattern: &String| names.iter().any(|name| occurs_in(pattern, name));
        if self.rules.excluded.iter().any(matches) {
            return Some("it is excluded");
        }
        // An id such as `team_remove` says too little, if there is a name to go by.
        let id = topics_in(node.id_name());
        let believed = [Topic::SignOut, Topic::DeleteAccount];
        let id = if control.name.is_empty() { id } else { id.only(&believed) };
        (topics_in(&control.name) | id).harm().filter(|_| !node.is_field())
    }
}
