//! What the page's script reports of a page, and the engine's [`Screen`] that is made from it.

use serde::Deserialize;
use statewalk_core::Fingerprint;
use statewalk_core::screen::{Screen, Widget, mask};
use statewalk_heuristics::forms::Field;
use statewalk_style::{Event, Shape, Style};

use crate::origin::Origin;

const HEADING: u8 = 1;
const LIST: u8 = 2;
const CURRENT: u8 = 4;
const DIALOG: u8 = 8;
/// Only read for a baseline.
const LIST_WITH_A_FOOTER: u8 = 16;
/// A heading's level is in the flags' bits from this one up.
const LEVEL_SHIFT: u8 = 5;
/// The kinds of listener that tell states apart, from page/events.js. Others come and go.
const STABLE_LISTENERS: u32 = 0b1_1111;
const CLICK_LISTENER: u32 = 1;
const PRESS_LISTENER: u32 = 32;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct DomSnapshot {
    pub url: String,
    pub route: String,
    pub title: String,
    pub can_go_back: bool,
    /// A script has changed the path since the page was loaded.
    pub is_path_by_script: bool,
    /// A timer or a `meta` element is about to take the page elsewhere.
    pub redirects_soon: bool,
    /// A socket or a stream is open, over which more may come.
    #[serde(skip)]
    pub is_listening: bool,
    /// It is a frame that the page around it can see into.
    pub is_read_by_parent: bool,
    pub widgets: Vec<RawWidget>,
    pub controls: Vec<Control>,
    pub markers: Vec<Marker>,
    /// Those in the frames of other origins are left out.
    pub dialogs: Vec<OpenDialog>,
    /// Each visible line of text, with the widget that it starts in. Only read for a baseline.
    pub text: Vec<(usize, String)>,
    /// The lines of the parts of a very large page that were not read one by one.
    pub further_text: Vec<String>,
    /// The style behind each signature, the first time that a document shows it.
    pub styles: Vec<(u32, Style)>,
    /// The same for each markup.
    pub markups: Vec<NewMarkup>,
    /// What page/hover.js has found in large style sheets. It gets that back on later pages.
    #[serde(default)]
    pub new_sheets: Vec<(String, serde_json::Value)>,
    /// How long reading the styles, shapes and markups took.
    pub feature_millis: f64,
    /// The hash of the whole document, if `--level` tells states apart by markup.
    markup: Option<u64>,
    #[serde(skip)]
    pub is_popup: bool,
    /// Loading it again would send a form again.
    #[serde(skip)]
    pub was_posted: bool,
}

/// From page/markup.js: a markup's hash, that of its parent, which has come before, and its tokens.
pub(crate) type NewMarkup = (u32, Option<u32>, String);

/// Sent as an array, in this order. Parents come before their children.
#[derive(Debug, Deserialize)]
pub(crate) struct RawWidget {
    parent: isize,
    pub role: String,
    pub name: String,
    pub text: String,
    pub value: String,
    flags: u8,
    /// Its text is code, or is being edited.
    #[serde(default)]
    pub is_verbatim: bool,
}

/// An element that the app has made of a tag that statewalk typed.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Marker {
    /// The tag and class of the element around it, such as `td.name`.
    pub parent: String,
    /// It is not in a heading, a link, a cell or the like.
    pub is_in_running_text: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct OpenDialog {
    pub widget: usize,
    pub is_modal: bool,
    /// The browser itself sees to that.
    pub closes_on_escape: bool,
}

/// An element that may take some gesture.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Control {
    #[serde(skip)]
    pub handle: Handle,
    pub widget: usize,
    pub evidence: Evidence,
    pub name: String,
    /// The name with placeholders, if it has text that a baseline does not hold.
    pub masked_name: Option<String>,
    /// A bit for each kind of event that it listens to. See page/events.js.
    pub listeners: u32,
    pub signature: u32,
    /// These two are only set if a model is to be asked.
    pub shape: Option<Shape>,
    pub markup: Option<u32>,
    /// In the order of [`Event::ALL`].
    #[serde(skip)]
    pub predictions: [Option<Prediction>; 5],
    /// Only set for the `def` strategy.
    pub is_link_or_button: bool,
    /// Equal for elements whose handlers are the same code.
    pub handlers: u32,
    pub tag: String,
    pub test_id: Option<String>,
    pub id: Option<String>,
    pub classes: String,
    pub href: Option<String>,
    pub field_name: Option<String>,
    /// The names of its icons, and its inline handler.
    pub clues: Option<String>,
    pub takes_text: bool,
    pub field: Option<Field>,
    /// The number of its `form` element.
    pub form: Option<usize>,
    /// For a submit button, its form's `action`.
    pub submits_to: Option<String>,
    /// It is a submit button whose form's method is POST.
    pub posts: bool,
    /// It is marked as having a menu or a part that is now folded away.
    pub opens_menu: bool,
    pub is_drop_target: bool,
    /// It is marked as pressed or selected, as the current tool of a toolbar is.
    pub is_chosen: bool,
    /// For an item of the navigation, the part of the app that it leads to or unfolds.
    pub section: Option<String>,
    /// It lies in a list that reuses its rows as it scrolls.
    pub is_virtual: bool,
    pub is_excluded: bool,
    pub is_masked: bool,
    pub uses: Vec<Affordance>,
    pub guesses: Vec<Affordance>,
    /// The keys that it is known to take. Set if it listens for any.
    pub keys: Option<Vec<String>>,
    /// The keys that stand for it anywhere on the page.
    pub shortcuts: Vec<String>,
}

/// How the page's script refers to a control, until the next snapshot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Handle {
    /// The id of the frame, if that is of another origin and so has its own reader.
    pub frame: Option<String>,
    pub index: usize,
}

/// See page/controls.js.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Evidence {
    #[default]
    Role,
    Listener,
    Style,
    Gesture,
    Mention,
    Near,
    Far,
    None,
}

/// A kind of gesture that a control takes. See page/gestures.js.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Affordance {
    Click,
    DoubleClick,
    RightClick,
    Hover,
    /// Hovering shows something by CSS.
    Reveal,
    Tap,
    LongPress,
    Swipe,
    Drag,
    /// HTML's drag and drop.
    DragAndDrop,
    /// It is a surface on which the place of the pointer matters.
    Draw,
    Wheel,
    Scroll,
    SelectText,
}

impl Affordance {
    /// The event that a listener for it most likely takes, if the model knows that one.
    pub fn event(self) -> Option<Event> {
        match self {
            Self::Click => Some(Event::Click),
            Self::Hover => Some(Event::MouseOver),
            Self::Drag | Self::Draw => Some(Event::MouseDown),
            Self::Tap | Self::Swipe => Some(Event::TouchStart),
            _ => None,
        }
    }
}

impl Control {
    pub fn stable_name(&self) -> &str {
        self.masked_name.as_deref().unwrap_or(&self.name)
    }

    pub fn prediction(&self, event: Event) -> Option<Prediction> {
        self.predictions[event as usize]
    }

    /// Whether a user would take it for a control. Only those tell states apart.
    pub fn is_certain(&self) -> bool {
        matches!(self.evidence, Evidence::Role | Evidence::Listener | Evidence::Style)
    }

    /// Whether it listens for a mouse button or a pointer going down.
    pub fn listens_for_a_press(&self) -> bool {
        self.listeners & PRESS_LISTENER != 0
    }

    pub fn listens_for_the_pointer(&self) -> bool {
        self.listeners & (CLICK_LISTENER | PRESS_LISTENER) != 0
    }

    /// A plain element without words of its own.
    pub fn is_anonymous(&self) -> bool {
        !self.is_certain() && self.name.is_empty()
    }

    /// It stands for a whole page or frame.
    pub fn is_page(&self) -> bool {
        self.tag == "html"
    }

    /// A field that is not typed into, since its keys differ with the system's language.
    pub fn takes_a_value(&self) -> bool {
        self.is_field_of(&["date", "time", "datetime-local", "month", "week", "color", "range"])
    }

    pub fn is_field_of(&self, kinds: &[&str]) -> bool {
        self.field.as_ref().is_some_and(|field| kinds.contains(&field.kind.as_str()))
    }
}

impl RawWidget {
    pub fn parent(&self) -> Option<usize> {
        self.parent.try_into().ok()
    }

    pub fn is_current(&self) -> bool {
        self.flags & CURRENT != 0
    }

    pub fn is_heading(&self) -> bool {
        self.flags & HEADING != 0
    }

    /// A heading's level, from 1.
    pub fn level(&self) -> Option<u8> {
        self.is_heading().then_some(self.flags >> LEVEL_SHIFT)
    }

    pub fn is_dialog(&self) -> bool {
        self.flags & DIALOG != 0
    }
}

impl DomSnapshot {
    pub fn headings(&self) -> impl Iterator<Item = &str> {
        self.widgets.iter().filter(|it| it.is_heading()).map(|it| it.name.as_str())
    }

    /// `has_server` if the app's own server answers for the paths that its script makes up.
    pub fn can_be_reloaded(&self, has_server: bool) -> bool {
        !self.was_posted && self.url.starts_with("http") && (has_server || !self.is_path_by_script)
    }

    pub fn role(&self, control: &Control) -> &str {
        self.widgets.get(control.widget).map_or("", |widget| &widget.role)
    }

    /// The widgets of each list that this one lies in, and of its row there. The innermost is first.
    pub fn rows_around(&self, widget: usize) -> impl Iterator<Item = (usize, usize)> {
        let path = std::iter::once(widget).chain(self.ancestors(widget));
        let pairs = self.ancestors(widget).zip(path);
        pairs.filter(|(list, _)| self.widgets[*list].flags & (LIST | LIST_WITH_A_FOOTER) != 0)
    }

    /// The widget's ancestors, nearest first.
    pub fn ancestors(&self, widget: usize) -> impl Iterator<Item = usize> + Clone {
        let parent = |child: &usize| self.widgets.get(*child)?.parent().filter(|up| up < child);
        std::iter::successors(Some(widget), parent).skip(1)
    }

    /// Whether the widget is a row of a table or an item of a list, by its markup.
    pub fn is_a_row(&self, widget: usize) -> bool {
        ["row", "listitem"].contains(&self.widgets[widget].role.as_str())
    }

    /// Gives each control its handle.
    pub fn number_controls(&mut self, frame: Option<&str>) {
        for (index, control) in self.controls.iter_mut().enumerate() {
            control.handle = Handle { frame: frame.map(str::to_owned), index };
        }
    }

    /// Adds what a frame of another origin shows, at the end of the page.
    pub fn append_frame(&mut self, frame: Self) {
        let (widgets, controls) = (self.widgets.len(), self.controls.len());
        self.widgets.extend(frame.widgets.into_iter().map(|widget| {
            let parent = widget.parent().map_or(0, |parent| parent + widgets);
            RawWidget { parent: parent as isize, ..widget }
        }));
        self.styles.extend(frame.styles);
        self.markups.extend(frame.markups);
        self.markers.extend(frame.markers);
        self.markup = self.markup.zip(frame.markup).map(|(own, its)| Fingerprint(own).and(its).0);
        self.text.extend(frame.text.into_iter().map(|(widget, text)| (widget + widgets, text)));
        self.further_text.extend(frame.further_text);
        self.controls.extend(frame.controls.into_iter().map(|control| Control {
            widget: control.widget + widgets,
            form: control.form.map(|form| form + controls),
            ..control
        }));
    }

    pub fn screen(&self, app: &Origin) -> Screen {
        let mut widgets: Vec<Widget> = self.widgets.iter().map(Widget::from).collect();
        let heading = widgets.iter().find(|widget| widget.is_heading && !widget.name.is_empty());
        let title = match heading {
            Some(heading) if self.title.is_empty() => heading.name.clone(),
            _ => self.title.clone(),
        };
        for control in self.controls.iter().filter(|control| control.is_certain()) {
            let Some(widget) = widgets.get_mut(control.widget) else { continue };
            widget.events = control.listeners & STABLE_LISTENERS | CLICK_LISTENER;
            widget.name.clone_from(&control.name);
            if widget.name.is_empty() {
                widget.hint = hint(control).unwrap_or_default();
            }
        }
        let route = self.full_route(app);
        let markup = self.markup.map(|hash| Fingerprint::of(&route).and(hash));
        Screen { app: app.0.clone(), route, title, widgets, markup }
    }

    /// A page of another allowed origin is still the app's, with that origin in its route.
    pub fn full_route(&self, app: &Origin) -> String {
        let is_elsewhere = self.url.starts_with("http") && !app.holds(&self.url);
        if is_elsewhere { Origin::of(&self.url).0 + &self.route } else { self.route.clone() }
    }
}

impl From<&RawWidget> for Widget {
    fn from(raw: &RawWidget) -> Self {
        Self {
            parent: raw.parent(),
            role: raw.role.clone(),
            name: raw.name.clone(),
            text: raw.text.clone(),
            value: raw.value.clone(),
            is_heading: raw.is_heading(),
            is_list: raw.flags & LIST != 0,
            is_current: raw.is_current(),
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Prediction {
    /// The probability that the element takes the event, if half of all elements did.
    pub chance: f32,
    pub is_positive: bool,
}

/// What tells a nameless control from others, if anything does that will be there next time.
pub(super) fn hint(control: &Control) -> Option<String> {
    let field_name = control.field_name.as_deref().filter(|name| mask::is_written_by_hand(name));
    if field_name.is_some() || control.takes_text {
        // Frameworks generate the ids of fields, to tie labels to them.
        return field_name.map(|name| format!("[name={name}]"));
    }
    let class =
        control.classes.split_whitespace().next().filter(|class| mask::is_written_by_hand(class));
    id(control).or_else(|| Some(format!(".{}", class?)))
}

pub(super) fn id(control: &Control) -> Option<String> {
    control.id.as_deref().filter(|id| mask::is_written_by_hand(id)).map(|id| format!("#{id}"))
}

/// For each widget, the index after its last descendant.
pub(super) fn subtree_ends(dom: &DomSnapshot) -> Vec<usize> {
    let mut ends: Vec<usize> = (1..=dom.widgets.len()).collect();
    for (index, widget) in dom.widgets.iter().enumerate().rev() {
        if let Some(parent) = widget.parent().filter(|parent| *parent < index) {
            ends[parent] = ends[parent].max(ends[index]);
        }
    }
    ends
}
