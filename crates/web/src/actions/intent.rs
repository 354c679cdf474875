//! What a control is for in a job, and where it says that it leads.

use statewalk_core::screen::mask;
use statewalk_heuristics::words::{Topic, Topics, topics_in};
use url::{Position, Url};

use crate::snapshot::{Form, PageModel};

/// A longer name is a sentence or a record's title, whatever verbs it holds.
const MAX_WORDS: usize = 5;

/// In the order in which they win, as "Delete draft and create another" deletes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intent {
    /// It takes away what the rest of the run stands on, as by switching the language.
    Disrupt,
    Delete,
    Retreat,
    Create,
    Commit,
    Edit,
    Choose,
    Other,
}

const BY_TOPIC: [(Topic, Intent); 7] = [
    (Topic::Disrupt, Intent::Disrupt),
    (Topic::Delete, Intent::Delete),
    (Topic::Retreat, Intent::Retreat),
    (Topic::Create, Intent::Create),
    (Topic::Commit, Intent::Commit),
    (Topic::Edit, Intent::Edit),
    (Topic::Choose, Intent::Choose),
];

impl Intent {
    pub fn of(model: &PageModel, index: usize) -> Self {
        let control = model.control(index);
        let mut topics = match control.name.trim() {
            "+" => Topic::Create.into(),
            "" if control.is_certain() => {
                let marks = [control.clues.as_deref(), control.id.as_deref()];
                let zooms = marks.iter().flatten().any(|mark| mark.to_lowercase().contains("zoom"));
                marks.into_iter().flatten().filter(|_| !zooms).map(topics_in).collect()
            }
            name if name.split(' ').count() <= MAX_WORDS => model.topics[index],
            _ => Topics::default(),
        };
        if let Some((_, query)) = control.href.as_ref().and_then(|href| href.split_once('?')) {
            topics = topics | topics_in(query).only(&[Topic::Disrupt]);
        }
        // A field's name says what it holds, and not what it does.
        if control.field.is_some() && !control.is_field_of(&["file"]) {
            topics = topics.only(if control.takes_text { &[] } else { &[Topic::Disrupt] });
        }
        BY_TOPIC.into_iter().find(|(topic, _)| topics.has(*topic)).map_or(Self::Other, |it| it.1)
    }

    /// Whether it does harm that should wait for the rest of the run.
    pub fn is_for_last(self) -> bool {
        matches!(self, Self::Disrupt | Self::Delete)
    }
}

/// The route of a link to another page of the app.
pub(super) fn route_of_link(model: &PageModel, index: usize) -> Option<String> {
    let route =
        route_at(model, model.control(index).href.as_deref().filter(|it| !it.ends_with('#'))?)?;
    (Some(&route) != route_at(model, &model.dom.url).as_ref()).then_some(route)
}

/// For a button that does a job: the route to which it sends, or else that of its page, and its name.
pub(super) fn job_of_button(model: &PageModel, index: usize) -> String {
    let control = model.control(index);
    let route = control.submits_to.as_deref().and_then(|action| route_at(model, action));
    let route = route.unwrap_or_else(|| mask::route(&model.dom.route));
    format!("{route} {}", name_of_button(model, index))
}

/// As one part of a destination.
pub(super) fn name_of_button(model: &PageModel, index: usize) -> String {
    mask::words(&model.locators[index].label).replace([' ', '/'], "_")
}

fn route_at(model: &PageModel, address: &str) -> Option<String> {
    let here = Url::parse(&model.dom.url).ok()?;
    let url = here.join(address).ok().filter(|url| url.origin() == here.origin())?;
    let fragment = url.fragment().filter(|it| it.len() > 2 && it.starts_with(['/', '!']));
    let fragment = fragment.and_then(|it| it.split('?').next()).map(|it| format!("#{it}"));
    let path = &url[Position::BeforePath..Position::AfterPath];
    Some(mask::route(&format!("{path}{}", fragment.unwrap_or_default())))
}

/// Whether sending the form is meant to change something, as a search is not.
pub(super) fn writes(model: &PageModel, form: &Form) -> bool {
    let does_a_job = |button: &usize| {
        model.control(*button).posts
            || matches!(Intent::of(model, *button), Intent::Create | Intent::Commit)
    };
    form.is_evident && form.submits.iter().any(does_a_job)
}
