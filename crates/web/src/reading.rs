//! What the in-page script reports of a page, and the neutral screen that it amounts to.

use serde::Deserialize;
use statewalk_core::screen::{Screen, Widget};

use crate::locator;
use crate::site::Origin;

const HEADING: u8 = 1;
const LIST: u8 = 2;
const CURRENT: u8 = 4;

#[derive(Debug, Deserialize)]
pub(crate) struct Reading {
    url: String,
    route: String,
    title: String,
    widgets: Vec<RawWidget>,
    pub controls: Vec<Control>,
}

/// Sent as an array, in this order.
#[derive(Debug, Deserialize)]
struct RawWidget {
    parent: isize,
    role: String,
    name: String,
    text: String,
    value: String,
    flags: u8,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Control {
    widget: usize,
    pub evidence: Evidence,
    listeners: u32,
    pub look: u32,
    pub tag: String,
    pub test_id: Option<String>,
    pub id: Option<String>,
    pub classes: String,
    pub href: Option<String>,
    pub field_name: Option<String>,
    pub text_type: Option<String>,
    pub options: Option<Vec<SelectOption>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Evidence {
    #[default]
    Role,
    Listener,
    Style,
}

#[derive(Debug, Deserialize)]
pub(crate) struct SelectOption {
    pub label: String,
    pub index: usize,
}

impl Reading {
    /// The role and the name of a control.
    pub fn describe(&self, control: &Control) -> (&str, &str) {
        self.widgets.get(control.widget).map_or(("", ""), |widget| (&widget.role, &widget.name))
    }

    pub fn into_screen(self) -> Screen {
        let mut widgets: Vec<Widget> = self.widgets.into_iter().map(Widget::from).collect();
        let heading = widgets.iter().find(|widget| widget.is_heading && !widget.name.is_empty());
        let title = match heading {
            Some(heading) if self.title.is_empty() => heading.name.clone(),
            _ => self.title,
        };
        for control in &self.controls {
            let Some(widget) = widgets.get_mut(control.widget) else { continue };
            // The lowest bit is the click, which every control takes.
            widget.events = control.listeners | 1;
            if widget.name.is_empty() {
                widget.hint = locator::hint(control).unwrap_or_default();
            }
        }
        Screen { app: Origin::of(&self.url).0, route: self.route, title, widgets }
    }
}

impl From<RawWidget> for Widget {
    fn from(raw: RawWidget) -> Self {
        Self {
            parent: raw.parent.try_into().ok(),
            role: raw.role,
            name: raw.name,
            hint: String::new(),
            text: raw.text,
            value: raw.value,
            events: 0,
            is_heading: raw.flags & HEADING != 0,
            is_list: raw.flags & LIST != 0,
            is_current: raw.flags & CURRENT != 0,
        }
    }
}
