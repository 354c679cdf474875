//! Finds the controls whose harm shows only in the text around them: a heading, a dialog or a
//! caption.

use std::ops::Range;

use statewalk_heuristics::words::{
    IN_A_DANGER_ZONE, Topic, Topics, declines, lacks_an_object, message_topics, topics_in,
};

use crate::snapshot::PageModel;
use crate::snapshot::dom::{RawWidget, subtree_ends};

/// How many ancestors of a title or a button may be the box that holds both.
const MAX_BOX_DEPTH: usize = 4;
/// A dialog with more controls than this does more than ask one question.
const MAX_ANSWERS: usize = 5;
/// How many widgets before a button its caption may begin.
const MAX_CAPTION_WIDGETS: usize = 20;
/// In bytes. Longer text only mentions a danger zone.
const MAX_TITLE_LENGTH: usize = 48;

type Harm = (usize, &'static str);

/// Controls, each with a reason.
pub(super) fn harms(model: &PageModel) -> Vec<Harm> {
    let page = Outline { model, widgets: &model.dom.widgets, ends: subtree_ends(&model.dom) };
    let mut harms = Vec::new();
    for (at, widget) in page.widgets.iter().enumerate() {
        if widget.is_dialog() {
            harms.extend(page.in_confirmation(at));
        }
        harms.extend(page.under_title(at));
    }
    harms.extend(model.indices().filter_map(|index| Some((index, page.by_caption(index)?))));
    harms
}

struct Outline<'a> {
    model: &'a PageModel,
    widgets: &'a [RawWidget],
    ends: Vec<usize>,
}

impl Outline<'_> {
    /// Controls are in the order of their widgets.
    fn controls_in(&self, widgets: Range<usize>) -> Range<usize> {
        let first = |at| self.model.dom.controls.partition_point(|it| it.widget < at);
        first(widgets.start)..first(widgets.end)
    }

    fn is_control(&self, widget: usize) -> bool {
        self.controls_in(widget..widget + 1).any(|index| self.model.control(index).is_certain())
    }

    fn harm_in(&self, text: &str) -> Option<&'static str> {
        // After signing out, the page that says so has the form to sign in again.
        message_topics(text).without(self.model.harmless | Topic::SignOut.into()).harm()
    }

    /// The controls among these widgets that could carry out what the text speaks of.
    fn controls_for(&self, widgets: Range<usize>, text: &str) -> Vec<usize> {
        let agrees = |index: &usize| {
            let (control, topics) = (self.model.control(*index), self.model.topics[*index]);
            let navigates = matches!(self.model.role(*index), "link" | "tab");
            let acts = topics.has_any(&[Topic::Destructive, Topic::Yes, Topic::Proceed]);
            (acts || !navigates) && !declines(&control.name, text)
        };
        self.controls_in(widgets).filter(agrees).collect()
    }

    /// What lies under a title such as "Delete workspace" or "Danger zone".
    fn under_title(&self, title: usize) -> Vec<Harm> {
        let widget = &self.widgets[title];
        let text = if widget.is_heading() { &widget.name } else { &widget.text };
        if !widget.is_heading() && (text.is_empty() || text.len() > MAX_TITLE_LENGTH) {
            return Vec::new();
        }
        // A danger zone has headings of its own for each danger.
        let (why, lowest_level) = match widget.level() {
            level if topics_in(text).has(Topic::DangerZone) && self.may_be_a_title(title) => {
                (Some(IN_A_DANGER_ZONE), level.unwrap_or(2))
            }
            Some(_) => (self.harm_in(text), u8::MAX),
            None => (None, 0),
        };
        let Some(why) = why else { return Vec::new() };
        let start = self.ends[title];
        let ends_it = |at: &usize| self.widgets[*at].level().is_some_and(|it| it <= lowest_level);
        let next = (start..self.widgets.len()).find(ends_it).unwrap_or(usize::MAX);
        // The smallest box that has something to press, since a title often has a box of its own.
        let boxes = self.model.dom.ancestors(title).take(MAX_BOX_DEPTH);
        let mut found = boxes.map(|part| self.controls_for(start..next.min(self.ends[part]), text));
        let is_pressed = |index: &usize| {
            let control = self.model.control(*index);
            control.is_certain() && control.field.is_none() && !control.name.is_empty()
        };
        let mut last = Vec::new();
        while !last.iter().any(is_pressed)
            && let Some(wider) = found.next()
        {
            last = wider;
        }
        last.into_iter().map(|index| (index, why)).collect()
    }

    /// It is no link or tab that only leads to the place that it names.
    fn may_be_a_title(&self, widget: usize) -> bool {
        let mut around = [widget].into_iter().chain(self.model.dom.ancestors(widget).take(2));
        let leads_elsewhere = |at: usize| {
            let mut controls = self.controls_in(at..at + 1).map(|index| self.model.control(index));
            controls.any(|control| control.is_certain() && control.tag != "summary")
        };
        self.widgets[widget].is_heading() || !around.any(leads_elsewhere)
    }

    /// The answers of a dialog that asks whether to do harm.
    fn in_confirmation(&self, dialog: usize) -> Vec<Harm> {
        let inside = dialog..self.ends[dialog];
        let answers =
            self.controls_in(inside.clone()).filter(|it| self.model.control(*it).is_certain());
        if answers.count() > MAX_ANSWERS {
            return Vec::new();
        }
        let question = self.text_of(inside.clone());
        // Its own buttons say "Salir" too.
        let harmless = self.model.harmless | Topic::Exit.into();
        let Some(why) = message_topics(&question).without(harmless).harm() else {
            return Vec::new();
        };
        self.controls_for(inside, &question).into_iter().map(|index| (index, why)).collect()
    }

    /// For a button that says only "Delete" or "Confirm", the harm in the text before it.
    fn by_caption(&self, index: usize) -> Option<&'static str> {
        let (control, topics) = (self.model.control(index), self.model.topics[index]);
        let verbs = [Topic::Destructive, Topic::Enable, Topic::Yes, Topic::Proceed];
        if !control.is_certain() || !topics.has_any(&verbs) || !lacks_an_object(&control.name) {
            return None;
        }
        let is_of_another = |index: usize| {
            let other = self.model.control(index);
            other.is_certain()
                && other.field.is_none()
                && self.model.role(index) != "link"
                && !declines(&other.name, "")
        };
        let before = control.widget.saturating_sub(MAX_CAPTION_WIDGETS)..control.widget;
        let after_others = self.controls_in(before.clone()).rfind(|other| is_of_another(*other));
        let after_others = after_others.map(|other| self.ends[self.model.control(other).widget]);
        let heading = before.clone().rfind(|at| self.widgets[*at].is_heading());
        let start = [after_others, heading].into_iter().flatten().fold(before.start, usize::max);
        // The text of a row is the user's own, and the button acts on the row.
        let boxes = self.model.dom.ancestors(control.widget).take(MAX_BOX_DEPTH);
        let boxes = boxes.take_while(|at| !matches!(&*self.widgets[*at].role, "row" | "listitem"));
        let mut captions = boxes.map(|part| self.text_of(start.max(part)..control.widget));
        let caption = captions.find(|caption| !caption.trim().is_empty())?;
        let switches = topics.has_any(&[Topic::Enable, Topic::Delete]);
        let of_two_factor = switches && message_topics(&caption).has(Topic::TwoFactor);
        let changed = of_two_factor.then_some(Topic::ChangeTwoFactor);
        self.harm_in(&caption).or(Topics::from_iter(changed).harm())
    }

    /// The text of these widgets, but for that of controls. Each widget's is a line.
    fn text_of(&self, widgets: Range<usize>) -> String {
        let (mut text, mut at) = (String::new(), widgets.start);
        while at < widgets.end {
            if self.is_control(at) && self.ends[at] <= widgets.end && !self.widgets[at].is_dialog()
            {
                at = self.ends[at];
                continue;
            }
            let widget = &self.widgets[at];
            // "Delete the <b>Acme</b> workspace" and "Delete the <b>workspace</b>" both count.
            let child = self.widgets.get(at + 1).filter(|_| self.ends[at] == at + 2);
            let child = child.filter(|_| at + 1 < widgets.end && !self.is_control(at + 1));
            text += &widget.text;
            if let Some(child) = child.filter(|_| !widget.text.is_empty()) {
                let own = widget.text.split(['.', '?', '!']).next().unwrap_or_default();
                text += &format!("\n{own} {}", child.text);
            }
            text.push('\n');
            at += 1;
        }
        text
    }
}
