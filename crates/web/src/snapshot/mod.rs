//! A page as the driver understands it. The page's script sends a [`DomSnapshot`], and
//! [`PageModel`] adds each control's name, the forms, and what must be left alone. Start there.

mod dom;
mod forms;
mod harm;
mod locators;
mod styles;
mod tracer;
mod transcript;

use statewalk_heuristics::forms::{Field, Values};
use statewalk_heuristics::words::{Topic, Topics, topics_in};

use crate::Access;
use crate::scope::{LEADS_OUT, Scope};
pub(crate) use dom::{
    Affordance, Control, DomSnapshot, Evidence, Handle, Marker, NewMarkup, OpenDialog, RawWidget,
};
pub(crate) use forms::Form;
pub(crate) use harm::is_user_name;

pub(crate) use locators::{Locator, count, ordinal, quote};
pub(crate) use styles::StyleClassifier;
pub(crate) use tracer::Tracer;
pub(crate) use transcript::Transcript;

/// What the user has said of how to behave in the app.
pub(crate) struct Rules {
    pub scope: Scope,
    pub values: Values,
    /// Whether some account is signed in, which must stay usable.
    pub has_account: bool,
    /// The account's user name, if that is known.
    pub user: Option<String>,
}

impl Rules {
    pub fn new(scope: Scope, access: &Access) -> Self {
        let user = access.login.as_ref().or(access.basic.as_ref()).map(|it| it.user.clone());
        let values = Values::new(access.values.clone());
        Self { scope, values, has_account: access.has_credentials(), user }
    }
}

/// `locators`, `topics` and `withheld` have one entry for each of the snapshot's controls.
pub(crate) struct PageModel {
    pub dom: DomSnapshot,
    pub locators: Vec<Locator>,
    /// What each control's name says.
    pub topics: Vec<Topics>,
    pub forms: Vec<Form>,
    pub withheld: Vec<Option<&'static str>>,
    /// The topics that do no harm on this page, such as "Exit" where there is no account.
    pub harmless: Topics,
    /// The controls that have raised a dialog that must not be accepted, each with the reason.
    pub harmful_dialogs: Vec<(usize, &'static str)>,
}

impl PageModel {
    pub fn of(dom: DomSnapshot, rules: &Rules) -> Self {
        let locators = locators::locate_all(&dom, &rules.scope.origin);
        let topics: Vec<Topics> = dom.controls.iter().map(|each| topics_in(&each.name)).collect();
        let forms = forms::find_forms(&dom, &topics);
        let mut model = Self {
            dom,
            locators,
            topics,
            forms,
            withheld: Vec::new(),
            harmless: Topics::default(),
            harmful_dialogs: Vec::new(),
        };
        model.harmless = harm::harmless_topics(&model, rules);
        model.withheld = harm::reasons(&model, rules);
        model
    }

    /// Gives the controls their keys for a baseline. With a tracer, those in rows of typed text are
    /// known by that, and not by their position.
    pub fn assign_stable_keys(&mut self, tracer: Option<&Tracer>) {
        let keys = locators::stable_keys(&self.dom, tracer);
        for ((locator, control), key) in self.locators.iter_mut().zip(&self.dom.controls).zip(keys)
        {
            locator.stable_key = key;
            if let Some(masked) = &control.masked_name {
                locator.label = locator.label.replacen(&quote(&control.name), &quote(masked), 1);
            }
        }
    }

    pub fn control(&self, index: usize) -> &Control {
        &self.dom.controls[index]
    }

    pub fn field(&self, index: usize) -> Option<&Field> {
        self.control(index).field.as_ref()
    }

    /// Whether the control's name is about this topic.
    pub fn is_about(&self, index: usize, topic: Topic) -> bool {
        self.topics[index].has(topic)
    }

    pub fn index_of(&self, key: Option<&str>) -> Option<usize> {
        self.locators.iter().position(|each| Some(each.key.as_str()) == key)
    }

    pub fn role(&self, index: usize) -> &str {
        self.dom.role(self.control(index))
    }

    pub fn indices(&self) -> impl DoubleEndedIterator<Item = usize> + Clone + use<> {
        0..self.dom.controls.len()
    }

    pub fn form_of(&self, control: usize) -> Option<&Form> {
        self.forms.iter().find(|form| form.members.contains(&control))
    }

    /// Among the buttons that send the control's form.
    pub fn nth_submit(&self, control: usize, nth: usize) -> Option<usize> {
        self.form_of(control)?.submits.get(nth).copied()
    }

    /// The form's fields that may be changed: their controls, and what they are.
    pub fn open_fields(&self, form: &Form) -> (Vec<usize>, Vec<Field>) {
        let open = form.fields.iter().copied().filter(|index| self.may_use(*index));
        open.filter_map(|index| Some((index, self.control(index).field.clone()?))).unzip()
    }

    /// Whether a stray click could do harm. One on a link that leads out is stopped anyway.
    pub fn has_dangers(&self) -> bool {
        self.withheld.iter().flatten().any(|why| *why != LEADS_OUT)
    }

    /// Whether a dialog has an answer that is avoided, which Enter may give wherever the focus is.
    pub fn has_dangerous_dialog(&self) -> bool {
        let is_danger = |index: &usize| self.withheld[*index].is_some_and(|why| why != LEADS_OUT);
        self.indices().filter(is_danger).any(|index| self.is_in_a_dialog(index))
    }

    pub fn has_a_dialog(&self) -> bool {
        self.dom.widgets.iter().any(|widget| widget.is_dialog())
    }

    pub fn is_in_a_dialog(&self, index: usize) -> bool {
        self.dom.ancestors(self.control(index).widget).any(|at| self.dom.widgets[at].is_dialog())
    }

    /// Whether it is in a row of a table's body or an item of a list, and so stands for a record.
    pub fn is_in_a_row(&self, index: usize) -> bool {
        let mut around = self.dom.ancestors(self.control(index).widget);
        !around.clone().any(|at| self.dom.widgets[at].role == "columnheader")
            && around.any(|at| self.dom.is_a_row(at))
    }

    pub fn may_use(&self, control: usize) -> bool {
        self.withheld[control].is_none()
    }
}
