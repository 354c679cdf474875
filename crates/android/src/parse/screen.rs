//! A dump as the engine's neutral screen, and what each node is called.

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

const MAX_NAME_LENGTH: usize = 80;
/// With one of these in its id, a text shows the app's output, even if it can be tapped.
const DISPLAY_WORDS: [&str; 7] =
    ["display", "equation", "expression", "formula", "input", "output", "result"];

/// Names: words that stay the same while what a node holds or shows changes.
impl Dump {
    /// Empty if no words name it. Only a field goes by its id, which tells what to type.
    pub(crate) fn name_of(&self, index: usize) -> String {
        let Some(node) = self.nodes.get(index) else { return String::new() };
        let (text, description, id) = (&*node.text, &*node.description, node.id_name());
        let inside = || self.text_inside(index);
        let choices = if node.is_field() {
            // Some apps have the description read out the content.
            let echoes = text == description;
            let description = if echoes { "" } else { description };
            vec![&*node.hint, description, id, inside(), self.label_before(index)]
        } else if node.is_spinner() {
            vec![description, self.label_before(index), if id.is_empty() { inside() } else { "" }]
        } else if node.is_list() {
            vec![description]
        } else if self.is_display(index) {
            Vec::new()
        } else if node.text_is_its_setting() {
            // Its description may tell the setting too.
            vec![if id.is_empty() { description } else { "" }, self.label_before(index)]
        } else if node.is_checkable {
            vec![text, description, inside(), self.label_before(index)]
        } else {
            vec![text, description, inside()]
        };
        let name = choices.into_iter().find(|choice| has_visible_text(choice)).unwrap_or_default();
        let words: Vec<_> = best_name(name.lines()).split_whitespace().collect();
        words.join(" ").chars().take(MAX_NAME_LENGTH).collect()
    }

    /// A row's title, and not its summary, which tends to show a setting. The controls inside it
    /// keep their words to themselves.
    fn text_inside(&self, index: usize) -> &str {
        let is_closed = |inner: usize| {
            let node = &self.nodes[inner];
            node.is_clickable || node.is_field() || node.is_list() || self.is_display(inner)
        };
        best_name(self.descendants(index, is_closed).map(Node::words))
    }

    /// Such as a calculator's, which can often be pressed to copy it.
    fn is_display(&self, index: usize) -> bool {
        let node = &self.nodes[index];
        let id = node.id_name().to_lowercase();
        let is_bare_figure = node.is_long_clickable
            && node.description.is_empty()
            && !has_a_word(&node.text)
            && node.text.chars().count() > 1
            && node.text.contains(|letter: char| letter.is_ascii_digit());
        node.class.ends_with("TextView")
            && (is_bare_figure || DISPLAY_WORDS.iter().any(|word| id.contains(word)))
            && !self.is_in_a_row(index)
    }

    fn label_before(&self, index: usize) -> &str {
        let before = self.earlier_siblings(index).next();
        let label = before.filter(|label| label.events() == 0 && !label.is_field());
        label.map_or("", |label| &label.text)
    }
}

impl Node {
    /// Its text, or else its description, which is all that Flutter gives.
    pub(super) fn words(&self) -> &str {
        if has_visible_text(&self.text) { &self.text } else { &self.description }
    }

    fn is_spinner(&self) -> bool {
        self.class.ends_with("Spinner")
    }

    /// It says `ON` or `OFF`, or the like.
    fn text_is_its_setting(&self) -> bool {
        let is_setting = matches!(&*self.text.to_lowercase(), "on" | "off")
            || (!self.text.is_empty() && !has_a_word(&self.text));
        self.class.ends_with("ToggleButton") || (self.class.contains("Switch") && is_setting)
    }
}

/// The first that has a word, since an icon or an initial may come before it. Or else the first.
fn best_name<'a>(texts: impl Iterator<Item = &'a str>) -> &'a str {
    let texts = texts.filter(|text| has_visible_text(text));
    texts.min_by_key(|text| !has_a_word(text)).unwrap_or_default()
}

/// Icon fonts draw characters of the private use area.
fn has_visible_text(text: &str) -> bool {
    text.contains(|letter: char| {
        !letter.is_whitespace() && !('\u{e000}'..='\u{f8ff}').contains(&letter)
    })
}

fn has_a_word(text: &str) -> bool {
    text.split(|letter: char| !letter.is_alphabetic()).any(|run| run.chars().count() > 1)
}
