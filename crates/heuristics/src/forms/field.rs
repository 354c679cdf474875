//! A form's field as the page describes it, and what can be entered into one.

use serde::Deserialize;

/// No text is made longer than this, whatever a field asks for.
pub(super) const MAX_TEXT: usize = 5000;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Field {
    /// An input's type, or "textarea", "editor" (contenteditable), "select" or "combobox" (ARIA).
    pub kind: String,
    pub label: String,
    pub name: String,
    pub id: String,
    pub placeholder: String,
    /// The whole text of its label or, if it has none, the text before it.
    pub caption: String,
    /// What its `aria-describedby`, its `title` and the text after it say, each on a line.
    pub description: String,
    pub autocomplete: String,
    pub input_mode: String,
    pub pattern: String,
    pub min: String,
    pub max: String,
    pub step: String,
    pub min_length: Option<usize>,
    pub max_length: Option<usize>,
    pub required: bool,
    /// What it holds: "on" for a ticked box or a chosen radio, a select's chosen option's value.
    pub value: String,
    /// By the browser's validity now.
    pub is_invalid: bool,
    /// Why, if the page's script has said so.
    pub custom_error: String,
    /// A select's enabled options, or a datalist's.
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Choice {
    pub index: usize,
    pub label: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    Text(String),
    Tick(bool),
    /// A select's option, by [`Choice::index`].
    Choose(usize),
    /// An option of a combobox, after typing this text if there is any.
    Pick(Option<String>),
    Upload,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flavour {
    /// What a cooperative person does.
    Valid,
    /// Valid, but without the comboboxes that are not required, each of which takes long to pick from.
    Brief,
    /// Valid too, but with every box ticked, the last options, and prefilled text replaced.
    Full,
    /// Valid, but with the examples that the page gives, and by the text around unlabelled fields.
    Hinted,
    Empty,
    Long,
    Odd,
    Extreme,
}

impl Field {
    /// The name by which the config would give its value.
    pub fn title(&self) -> String {
        let names = [&self.label, &self.name, &self.id, &self.placeholder];
        names
            .into_iter()
            .map(|it| super::normalized(it))
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    /// Whether it is an empty line of text, or holds what its form would refuse.
    pub fn is_a_gap(&self) -> bool {
        self.is_invalid || (self.takes_text() && self.needs_filling())
    }

    pub fn takes_text(&self) -> bool {
        !matches!(self.kind.as_str(), "checkbox" | "radio" | "file" | "select" | "combobox")
    }

    pub(super) fn needs_filling(&self) -> bool {
        self.is_invalid || self.value.trim().is_empty()
    }

    /// The fewest and the most characters of a text for it.
    pub(super) fn lengths(&self) -> (usize, usize) {
        let most = self.max_length.unwrap_or(MAX_TEXT).min(MAX_TEXT);
        let fewest = self.min_length.filter(|fewest| *fewest <= MAX_TEXT).unwrap_or(0);
        (fewest.min(most), most)
    }
}
