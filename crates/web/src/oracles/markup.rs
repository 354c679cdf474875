//! Text as markup: the tag in statewalk's odd text comes back as an element.
//!
//! page/marks.js finds the element. This decides whether a field that is meant for markup explains it.

use rustc_hash::FxHashSet;
use statewalk_core::Fault;
use statewalk_core::screen::mask;
use statewalk_heuristics::forms::{Field, Flavour, MARKER};

use super::{Observed, mentions};
use crate::actions::{Action, Gesture, Transition};
use crate::faults::{TEXT_AS_MARKUP, fault};
use crate::snapshot::{Marker, PageModel};

const LANGUAGES: [&str; 6] = ["markdown", "html", "markup", "wiki", "bbcode", "rich text"];
/// Beside a box for text, these controls make it an editor.
const TOOLS: [&str; 3] = ["bold", "preview", "formatting"];

#[derive(Default)]
pub(super) struct TextAsMarkup {
    // These outlast a reset, as the text may on the server.
    is_in_an_editor: bool,
    is_in_a_plain_field: bool,
    /// The routes and titles of the fields that have been given the marker.
    marked: FxHashSet<(String, String)>,

    was_typed_in_this_walk: bool,
    /// The title of the field whose text the page has just shown.
    echoed: Option<String>,
    wanted: Option<String>,
}

impl TextAsMarkup {
    pub fn begin_walk(&mut self) {
        (self.was_typed_in_this_walk, self.echoed, self.wanted) = (false, None, None);
    }

    pub fn judge(&mut self, seen: &Observed) -> Vec<Fault> {
        let Transition { before, after, .. } = *seen.step;
        for typed in seen.typed.iter().filter(|typed| typed.text.contains(MARKER)) {
            let is_an_editor = takes_markup(&typed.field, before);
            self.is_in_an_editor |= is_an_editor;
            self.is_in_a_plain_field |= !is_an_editor;
            self.was_typed_in_this_walk = true;
        }
        self.plan(seen);
        let count =
            |page: &PageModel, marker| page.dom.markers.iter().filter(|it| *it == marker).count();
        let new = after.dom.markers.iter().filter(|it| count(after, *it) > count(before, *it));
        let found =
            new.filter(|marker| self.is_unexplained(marker)).map(|Marker { parent, .. }| {
                let message = format!(
                    "The typed tag <b> has become an element on {}, in {parent}",
                    after.dom.route
                );
                fault(TEXT_AS_MARKUP, &message, parent.clone())
            });
        found.collect()
    }

    /// The key of the step that types the marker where text has just come back.
    pub fn wanted(&self) -> Option<&str> {
        self.wanted.as_deref()
    }

    /// Running text may be an editor's output, even from an earlier run. A title or a cell seldom is.
    fn is_unexplained(&self, marker: &Marker) -> bool {
        match marker.is_in_running_text {
            true => self.was_typed_in_this_walk && !self.is_in_an_editor,
            false => self.is_in_a_plain_field || !self.is_in_an_editor,
        }
    }

    fn plan(&mut self, seen: &Observed) {
        let Transition { before, chosen, after, .. } = *seen.step;
        let id = |page: &PageModel, title: String| (mask::route(&page.dom.route), title);
        if types_the_marker(chosen) {
            self.marked.extend(titles_of(chosen, before).into_iter().map(|it| id(before, it)));
        }
        if chosen.gesture != Gesture::Reload {
            let shown = |page: &PageModel, text: &str| {
                page.dom.widgets.iter().filter(|it| it.text.contains(text)).count()
            };
            let mut typed = seen.typed.iter().filter(|it| it.text.contains(char::is_alphabetic));
            let echoed = typed.find(|it| shown(after, &it.text) > shown(before, &it.text));
            self.echoed = echoed.map(|typed| typed.field.title());
        }
        let title = self.echoed.clone().filter(|it| !self.marked.contains(&id(after, it.clone())));
        self.wanted = title.and_then(|title| {
            let mut marking = seen.actions.iter().filter(|it| types_the_marker(it));
            Some(marking.find(|it| titles_of(it, after).contains(&title))?.candidate.key.clone())
        });
    }
}

fn types_the_marker(action: &Action) -> bool {
    match &action.gesture {
        Gesture::Type { text, .. } => text.contains(MARKER),
        Gesture::Fill { flavour, .. } => *flavour == Flavour::Odd,
        _ => false,
    }
}

/// Of the fields that the action types into.
fn titles_of(action: &Action, page: &PageModel) -> Vec<String> {
    let form =
        page.form_of(action.control).filter(|_| matches!(action.gesture, Gesture::Fill { .. }));
    let fields = form.map_or(std::slice::from_ref(&action.control), |form| &form.fields);
    fields.iter().filter_map(|index| page.field(*index)).map(Field::title).collect()
}

fn takes_markup(field: &Field, page: &PageModel) -> bool {
    let Field { label, name, id, placeholder, caption, description, .. } = field;
    let says_so = |text: &String| mentions(text, &LANGUAGES);
    let page_says_so = || {
        says_so(&page.dom.title)
            || page.dom.widgets.iter().any(|widget| says_so(&widget.text))
            || page.dom.controls.iter().any(|control| mentions(&control.name, &TOOLS))
    };
    field.kind == "editor"
        || [label, name, id, placeholder, caption, description].into_iter().any(says_so)
        || (field.kind == "textarea" && page_says_so())
}
