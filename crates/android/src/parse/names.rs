//! What a node is called: words that stay the same while what it holds or shows changes.

use super::{Dump, Node};

const MAX_NAME_LENGTH: usize = 80;
/// With one of these in its id, a text shows the app's output, even if it can be tapped.
const DISPLAY_WORDS: [&str; 7] =
    ["display", "equation", "expression", "formula", "input", "output", "result"];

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
    pub(super) fn text_inside(&self, index: usize) -> &str {
        let is_closed = |inner: usize| {
            let node = &self.nodes[inner];
            node.is_clickable || node.is_field() || node.is_list() || self.is_display(inner)
        };
        best_name(self.descendants(index, is_closed).map(Node::words))
    }

    /// Such as a calculator's, which can often be pressed to copy it.
    pub(super) fn is_display(&self, index: usize) -> bool {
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

    pub(super) fn is_spinner(&self) -> bool {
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
