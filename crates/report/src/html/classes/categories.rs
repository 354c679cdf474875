//! Sorts a class's operations by category, each with its proof.

use askama::Template;
use statewalk_core::Category;
use statewalk_core::sequences::{Classified, OperationKind, Walk};

use super::statements::listing;

/// A longer group starts folded, so that it does not push the diagram out of sight.
const MAX_ROWS_OPEN: usize = 12;

/// The meanings name JWalk's terms, since the terminal and summary.json use those.
const GROUPS: [(Option<Category>, &str, &str, &str); 4] = [
    (
        Some(Category::Constructor),
        "constructor",
        "Reached a new state",
        "Called constructors in statewalk's other output, even if they are methods.",
    ),
    (
        Some(Category::Transformer),
        "transformer",
        "Led only to known states",
        "Called transformers.",
    ),
    (Some(Category::Observer), "observer", "Never changed the state", "Called observers."),
    (None, "dead", "Not classified", "Never ran, or never made an object."),
];

#[derive(Template)]
#[template(path = "classes/categories.html")]
pub(super) struct Categories<'a> {
    /// Only those that have an operation.
    groups: Vec<Group<'a>>,
}

struct Group<'a> {
    class: &'static str,
    title: &'static str,
    meaning: &'static str,
    rows: Vec<&'a Classified>,
}

impl<'a> Categories<'a> {
    pub fn of(walk: &'a Walk) -> Self {
        let groups = GROUPS.into_iter().map(|(category, class, title, meaning)| {
            let rows = walk.operations.iter().filter(|operation| operation.category == category);
            Group { class, title, meaning, rows: rows.collect() }
        });
        Self { groups: groups.filter(|group| !group.rows.is_empty()).collect() }
    }
}

impl Group<'_> {
    fn is_open(&self) -> bool {
        self.rows.len() <= MAX_ROWS_OPEN
    }

    fn has_proofs(&self) -> bool {
        self.rows.iter().any(|row| !row.proof.is_empty())
    }

    fn has_equals(&self) -> bool {
        self.rows.iter().any(|row| !row.same_as.is_empty())
    }
}

fn mark(operation: &Classified) -> Option<&'static str> {
    match operation.kind {
        OperationKind::Constant => Some("constant"),
        OperationKind::Creator => Some("creates"),
        OperationKind::Method => None,
    }
}
