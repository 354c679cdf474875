//! The widget tree that `uiautomator dump` writes, held as a flat list.

use std::iter::successors;

const FIELD_CLASSES: [&str; 3] = ["EditText", "AutoCompleteTextView", "SearchAutoComplete"];
const ADAPTER_CLASSES: [&str; 3] = ["ListView", "RecyclerView", "GridView"];
/// Names and roles go by near relatives only, so that a huge tree costs no more for each node.
const MAX_RELATIVES: usize = 200;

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

impl Dump {
    /// The node, and then all its ancestors.
    pub(crate) fn path_to_root(&self, node: usize) -> impl Iterator<Item = usize> {
        successors(Some(node), |at| self.nodes[*at].parent)
    }

    /// The nearest comes first.
    pub(super) fn ancestors(&self, node: usize) -> impl Iterator<Item = &Node> {
        self.path_to_root(node).skip(1).take(MAX_RELATIVES).map(|at| &self.nodes[at])
    }

    /// In the order of the document, without those that `is_closed` names and all inside them.
    pub(super) fn descendants(
        &self,
        node: usize,
        is_closed: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = &Node> {
        let later = self.nodes.iter().enumerate().skip(node + 1).take(MAX_RELATIVES);
        let mut closed = None;
        later.take_while(move |(_, inner)| inner.parent >= Some(node)).filter_map(
            move |(index, inner)| {
                if closed.is_none() || inner.parent < closed {
                    closed = is_closed(index).then_some(index);
                }
                closed.is_none().then_some(inner)
            },
        )
    }

    /// The nearest comes first.
    pub(super) fn earlier_siblings(&self, node: usize) -> impl Iterator<Item = &Node> {
        let parent = self.nodes[node].parent;
        let earlier = self.nodes[..node].iter().rev().take(MAX_RELATIVES);
        earlier.filter(move |other| other.parent == parent)
    }

    pub(super) fn later_siblings(&self, node: usize) -> impl Iterator<Item = &Node> {
        let parent = self.nodes[node].parent;
        let later = self.nodes[node + 1..].iter().take(MAX_RELATIVES);
        later.filter(move |other| other.parent == parent)
    }

    pub(super) fn is_in_a_row(&self, node: usize) -> bool {
        self.ancestors(node).any(Node::has_adapter)
    }
}
