//! The widget tree that `uiautomator dump` writes.

const FIELD_CLASSES: [&str; 3] = ["EditText", "AutoCompleteTextView", "SearchAutoComplete"];
const ADAPTER_CLASSES: [&str; 3] = ["ListView", "RecyclerView", "GridView"];

/// What the active window showed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dump {
    /// In quarter turns.
    pub(crate) rotation: u8,
    /// In the order of the document, so parents come before their children.
    pub(crate) nodes: Vec<Node>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Node {
    pub parent: Option<usize>,
    pub class: String,
    pub package: String,
    pub resource_id: String,
    pub text: String,
    pub description: String,
    pub hint: String,
    pub bounds: Bounds,
    pub is_enabled: bool,
    pub is_checked: bool,
    pub is_selected: bool,
    pub is_focused: bool,
    pub is_password: bool,
    pub is_clickable: bool,
    pub is_long_clickable: bool,
    pub is_checkable: bool,
    pub is_scrollable: bool,
}

/// In pixels. They may be negative, or lie beyond the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

/// Why some bytes are not a dump.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DumpError {
    #[error("it is empty")]
    Empty,
    #[error("the dumper failed, saying {0:?}")]
    Reported(String),
    #[error("it holds only the dumper's message {0:?}, and not the file that was written")]
    OnlyMessage(String),
    #[error("it is cut off before </hierarchy>")]
    CutOff,
    #[error("it is not the XML of uiautomator: it has no <hierarchy>, and begins {0:?}")]
    NotADump(String),
    #[error("its XML is broken on line {line}: {cause}")]
    Broken { line: usize, cause: String },
    #[error("its <hierarchy> holds no widget")]
    NoWidgets,
}

impl Dump {
    /// Reads UTF-8 or UTF-16, and passes over whatever stands around the XML.
    pub fn parse(bytes: &[u8]) -> Result<Self, DumpError> {
        super::xml::read(bytes)
    }
}

impl Node {
    /// The names of the bits of [`Self::events`], from the lowest.
    pub(super) const EVENTS: [&str; 4] = ["clickable", "long-clickable", "checkable", "scrollable"];

    pub fn is_field(&self) -> bool {
        FIELD_CLASSES.iter().any(|class| self.class.ends_with(class))
    }

    /// One whose rows all fit does not call itself scrollable.
    pub fn is_list(&self) -> bool {
        self.is_scrollable || self.has_adapter()
    }

    /// Its children are rows that an adapter makes.
    pub(super) fn has_adapter(&self) -> bool {
        ADAPTER_CLASSES.iter().any(|class| self.class.ends_with(class))
    }

    pub(super) fn events(&self) -> u32 {
        let properties =
            [self.is_clickable, self.is_long_clickable, self.is_checkable, self.is_scrollable];
        (0..).zip(properties).map(|(bit, is_set)| u32::from(is_set) << bit).sum()
    }

    /// `Button` for `android.widget.Button`.
    pub fn class_name(&self) -> &str {
        self.class.rsplit('.').next().unwrap_or_default()
    }

    /// `save` for `com.acme:id/save`.
    pub fn id_name(&self) -> &str {
        self.resource_id.rsplit('/').next().unwrap_or_default()
    }
}
