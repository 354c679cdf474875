//! A dump as the engine's neutral screen.

use statewalk_core::screen::{Screen, Widget};

use super::{Dump, Node};

/// The title of a preference or a menu's entry. Each such row leads somewhere of its own.
const MENU_TITLES: [&str; 2] = ["android:id/title", ":id/design_menu_item_text"];
const PLAIN_VIEW: &str = "android.view.View";
const MIN_ROWS: usize = 3;

impl Dump {
    /// Its widgets have the indices of the nodes.
    pub(crate) fn screen(&self, package: &str, activity: &str) -> Screen {
        let mut widgets: Vec<_> = (0..self.nodes.len()).map(|index| self.widget(index)).collect();
        // A toolbar's later texts are a subtitle, which tends to be data, and actions.
        let in_toolbar = (0..self.nodes.len()).find(|index| self.is_toolbar_text(*index));
        if let Some(title) = in_toolbar {
            widgets[title].is_heading = true;
            widgets[title].name = self.name_of(title);
        }
        let title = title_of(&widgets, activity);
        Screen { app: package.into(), route: activity.into(), title, widgets, markup: None }
    }

    fn widget(&self, index: usize) -> Widget {
        let node = &self.nodes[index];
        let is_current = self.is_chosen_tab(index);
        // A chosen tab that takes no events counts only as a heading.
        let is_heading = self.is_title(index) || (is_current && node.events() == 0);
        let has_name = is_heading || node.events() != 0 || node.is_field();
        let name = has_name.then(|| self.name_of(index));
        let name = name.map(|name| if name.is_empty() { node.id_name().into() } else { name });
        // What a button that has come alive leads to can be reached only from a state that has it.
        let condition = if node.is_enabled { "" } else { "disabled " };
        Widget {
            parent: node.parent,
            role: format!("{condition}{}", node.class_name()),
            name: name.unwrap_or_default(),
            hint: String::new(),
            text: if node.is_field() { String::new() } else { node.words().into() },
            value: self.value_of(index).into(),
            content: Some(format!("{}{}", node.text, node.description)),
            events: node.events(),
            is_heading,
            is_list: node.is_list(),
            is_feed: self.is_feed(index),
            is_current,
        }
    }

    fn value_of(&self, index: usize) -> &str {
        match &self.nodes[index] {
            // An empty field gives its hint as its text.
            node if node.is_field() && node.text != node.hint => &node.text,
            node if node.is_spinner() => self.text_inside(index),
            node if node.is_checkable && node.is_checked => "checked",
            node if node.is_checkable => "unchecked",
            _ => "",
        }
    }

    /// By its id, as with a dialog's `alertTitle`. A row or a card has a title too, but no screen's.
    fn is_title(&self, index: usize) -> bool {
        let node = &self.nodes[index];
        let id = node.id_name().to_lowercase().replace('_', "");
        id.ends_with("title")
            && !id.ends_with("subtitle")
            && !node.text.is_empty()
            && !node.is_field()
            && !self.is_display(index)
            && !self.ancestors(index).any(|above| above.has_adapter() || above.is_clickable)
    }

    fn is_toolbar_text(&self, index: usize) -> bool {
        let node = &self.nodes[index];
        let is_in_toolbar = || {
            let mut above = self.ancestors(index).take_while(|above| !above.is_list());
            above.any(is_toolbar) && !self.ancestors(index).any(Node::is_spinner)
        };
        node.class.ends_with("TextView")
            && !node.text.is_empty()
            && !node.is_field()
            && !node.is_long_clickable
            && !self.is_display(index)
            && is_in_toolbar()
    }

    /// A tab passes its selection on to its children, and may no longer be clickable. Text that
    /// is selected only to make it scroll stands beside no others of its kind.
    fn is_chosen_tab(&self, index: usize) -> bool {
        let node = &self.nodes[index];
        let is_other_tab = |other: &Node| other.is_clickable && other.class == node.class;
        node.is_selected
            && !node.is_field()
            && !node.is_checkable
            && !self.ancestors(index).any(|above| above.is_selected || above.has_adapter())
            && !self.is_display(index)
            && (node.is_clickable
                || self.earlier_siblings(index).chain(self.later_siblings(index)).any(is_other_tab))
    }

    /// A scrolling list whose rows are all of one kind, and are not a menu's.
    fn is_feed(&self, index: usize) -> bool {
        let list = &self.nodes[index];
        if !list.is_scrollable {
            return false;
        }
        let inside = || self.descendants(index, |_| false);
        let is_menu_title =
            |node: &Node| MENU_TITLES.iter().any(|id| node.resource_id.ends_with(id));
        // Compose and Flutter have no adapters to tell a list from a form by.
        let controls = inside().filter(|node| node.parent == Some(index) && node.events() != 0);
        let rows: Vec<_> = controls.collect();
        let is_plain_row =
            |row: &&Node| row.class == PLAIN_VIEW && row.events() == rows[0].events();
        (list.has_adapter() || (rows.len() >= MIN_ROWS && rows.iter().all(is_plain_row)))
            && !inside().any(is_menu_title)
    }
}

fn is_toolbar(node: &Node) -> bool {
    let id = node.id_name().to_lowercase().replace('_', "");
    node.class.ends_with("Toolbar")
        || ["toolbar", "actionbar", "topappbar"].iter().any(|name| id.ends_with(name))
}

/// The first heading and the chosen tab, or failing both the activity without its package.
fn title_of(widgets: &[Widget], activity: &str) -> String {
    let first = |is_wanted: fn(&Widget) -> bool| {
        let found = widgets.iter().find(|widget| is_wanted(widget) && !widget.name.is_empty());
        found.map(|widget| widget.name.as_str())
    };
    let heading = first(|widget| widget.is_heading && !widget.is_current);
    match (heading, first(|widget| widget.is_current)) {
        (Some(heading), Some(tab)) if heading != tab => format!("{heading}: {tab}"),
        (Some(name), _) | (_, Some(name)) => name.into(),
        (None, None) => activity.rsplit('.').next().unwrap_or_default().into(),
    }
}
