//! Says at which level two dumps differ, and in which widgets.

use std::collections::HashSet;
use std::iter::successors;

use serde::Serialize;
use statewalk_core::screen::{Comparison, Level, Part, Place, Screen, Widget, compare};

use super::{Dump, Node};

const MAX_WIDGETS_NAMED: usize = 20;
const MAX_TEXT_SHOWN: usize = 60;
const MAX_SEQUENCE_SHOWN: usize = 40;
/// In bytes. Written out, sequences grow with the square of the depth.
const MAX_SEQUENCES: usize = 200_000_000;

/// The lowest level that tells two dumps apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// From 1 to 5, but never 2: a dump does not name its activity.
    pub level: u8,
    /// What that level compares, and how the two differ in it.
    pub summary: String,
    /// For each dump, a line for each widget that the other lacks or has otherwise.
    pub widgets: [Vec<String>; 2],
}

/// A dump's cumulative index sequences, such as `[0]-[0,0]-[0,1]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Sequences {
    pub layout: String,
    pub executable: String,
}

struct Side<'a> {
    nodes: &'a [Node],
    screen: Screen,
    places: Vec<Place>,
    first_items: HashSet<usize>,
}

impl Dump {
    /// `None` if the two are one state at every level.
    pub fn difference_from(&self, other: &Self) -> Option<Difference> {
        let sides = [Side::of(self), Side::of(other)];
        let [one, other] = sides.each_ref().map(|side| &side.screen);
        let (level, summary, widgets) = match compare(one, other, Level::Content) {
            Comparison::Same => return None,
            Comparison::Terminated => {
                let summary = format!("the package is {:?} against {:?}", one.app, other.app);
                (1, summary, Default::default())
            }
            Comparison::New(Level::Layout) => {
                let key = |_: &Side, place: &Place| (place.part == Part::Layout).then(String::new);
                (3, "the layout widgets differ".into(), unmatched(&sides, key))
            }
            Comparison::New(Level::Controls) => {
                let key = |_: &Side, place: &Place| match place.part {
                    Part::Executable(events) => Some(events.to_string()),
                    _ => None,
                };
                (4, "the executable widgets differ".into(), unmatched(&sides, key))
            }
            Comparison::New(_) => {
                let (summary, widgets) = in_content(&sides);
                (5, summary, widgets)
            }
        };
        Some(Difference { level, summary, widgets })
    }

    /// `None` if it is nested so deeply that they would not fit in memory.
    pub fn sequences(&self) -> Option<Sequences> {
        let (mut sequences, mut size) = (Sequences::default(), 0);
        let mut paths = Vec::<String>::new();
        for place in Side::of(self).places {
            let path = match place.parent {
                Some(parent) => format!("{},{}", paths[parent], place.position),
                None => place.position.to_string(),
            };
            size += path.len();
            if size > MAX_SEQUENCES {
                return None;
            }
            let joined = match place.part {
                Part::Layout => Some(&mut sequences.layout),
                Part::Executable(_) => Some(&mut sequences.executable),
                Part::Inert => None,
            };
            if let Some(joined) = joined {
                joined.extend([if joined.is_empty() { "[" } else { "-[" }, &path, "]"]);
            }
            paths.push(path);
        }
        Some(sequences)
    }
}

fn in_content(sides: &[Side; 2]) -> (String, [Vec<String>; 2]) {
    let length_of = |side: &Side| side.screen.widgets.iter().map(Widget::length).sum::<usize>();
    let [one, other] = sides.each_ref().map(length_of);
    let summary = match one == other {
        true => "the first item of a list differs".into(),
        false => format!("the text is {one} characters long against {other}"),
    };
    let key = |side: &Side, place: &Place| {
        let content = side.screen.widgets[place.widget].content.clone()?;
        match one == other {
            true => side.first_items.contains(&place.widget).then_some(content),
            false => (!content.is_empty()).then_some(content),
        }
    };
    (summary, unmatched(sides, key))
}

/// For each side, the widgets with a key that the other side does not have in the same place.
fn unmatched(sides: &[Side; 2], key: impl Fn(&Side, &Place) -> Option<String>) -> [Vec<String>; 2] {
    let keyed = |side: &Side, place: &Place| Some((place.sequence, key(side, place)?));
    [(&sides[0], &sides[1]), (&sides[1], &sides[0])].map(|(own, other)| {
        let theirs: HashSet<_> =
            other.places.iter().filter_map(|place| keyed(other, place)).collect();
        let mut lacking = (own.places.iter())
            .filter(|place| keyed(own, place).is_some_and(|key| !theirs.contains(&key)));
        let named = lacking.by_ref().take(MAX_WIDGETS_NAMED);
        let mut lines: Vec<_> = named.map(|place| own.line(place)).collect();
        let more = lacking.count();
        lines.extend((more > 0).then(|| format!("and {more} more")));
        lines
    })
}

impl<'a> Side<'a> {
    fn of(dump: &'a Dump) -> Self {
        let package = dump.nodes.first().map_or("", |top| &top.package);
        let screen = dump.screen(package, "");
        let (places, first_items) = (screen.composition(), screen.first_items().collect());
        Self { nodes: &dump.nodes, screen, places, first_items }
    }

    /// `[0,1,0] Button #save "Save" (clickable)`
    fn line(&self, place: &Place) -> String {
        let node = &self.nodes[place.widget];
        let mut parts = vec![self.sequence(place), node.class_name().into()];
        parts.extend((!node.id_name().is_empty()).then(|| format!("#{}", node.id_name())));
        let texts = [&node.text, &node.description].into_iter().filter(|text| !text.is_empty());
        parts.extend(texts.map(|text| match text.char_indices().nth(MAX_TEXT_SHOWN) {
            Some((end, _)) => format!("{:?}…", &text[..end]),
            None => format!("{text:?}"),
        }));
        if let Part::Executable(events) = place.part {
            let names = (0..).zip(Node::EVENTS).filter(|(bit, _)| events >> bit & 1 == 1);
            parts.push(format!("({})", Vec::from_iter(names.map(|(_, name)| name)).join(", ")));
        }
        parts.join(" ")
    }

    fn sequence(&self, place: &Place) -> String {
        let mut upwards = successors(Some(place), |place| self.places.get(place.parent?));
        let shown = upwards.by_ref().take(MAX_SEQUENCE_SHOWN);
        let mut positions: Vec<_> = shown.map(|place| place.position.to_string()).collect();
        positions.extend(upwards.next().map(|_| "…".into()));
        positions.reverse();
        format!("[{}]", positions.join(","))
    }
}
