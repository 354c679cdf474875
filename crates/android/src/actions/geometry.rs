//! Where on the screen to touch a widget.

use crate::device::Point;
use crate::parse::{Bounds, Dump};

/// In percent of a side, best first. None is near the edge, where Android's own gestures start.
const TOUCH_POINTS: [i32; 3] = [50, 20, 80];

/// The way in which the content is read on. The finger moves the other way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Down,
    Up,
    Right,
    Left,
}

pub(super) fn is_on_screen(dump: &Dump, node: usize) -> bool {
    let seen = visible(dump, node);
    seen.left < seen.right && seen.top < seen.bottom
}

pub(crate) fn middle_of(dump: &Dump, node: usize) -> Point {
    at(visible(dump, node), 50, 50)
}

/// A spot that the fewest other widgets would take a touch on, such as a row's own switch.
pub(crate) fn touch_point(dump: &Dump, node: usize) -> Point {
    let seen = visible(dump, node);
    let widgets_above = |point: &Point| {
        let above = dump.nodes[node + 1..].iter();
        above.filter(|other| other.is_clickable && holds(other.bounds, *point)).count()
    };
    let spots =
        TOUCH_POINTS.into_iter().flat_map(|down| TOUCH_POINTS.map(|across| at(seen, across, down)));
    spots.min_by_key(widgets_above).unwrap_or(middle_of(dump, node))
}

/// Where a swipe starts and ends.
pub(crate) fn swipe_points(dump: &Dump, node: usize, direction: Direction) -> (Point, Point) {
    let seen = visible(dump, node);
    match direction {
        Direction::Down => (at(seen, 50, 80), at(seen, 50, 20)),
        Direction::Up => (at(seen, 50, 20), at(seen, 50, 80)),
        Direction::Right => (at(seen, 80, 50), at(seen, 20, 50)),
        Direction::Left => (at(seen, 20, 50), at(seen, 80, 50)),
    }
}

/// A dump does not say which way a widget scrolls, so its class and its children must.
pub(super) fn directions(dump: &Dump, node: usize) -> &'static [Direction] {
    const ALL: &[Direction] = &[Direction::Down, Direction::Up, Direction::Right, Direction::Left];
    let (upright, sideways) = ALL.split_at(2);
    let class = &dump.nodes[node].class;
    let children = dump.nodes.iter().filter(|child| child.parent == Some(node));
    let tops = Vec::from_iter(children.map(|child| child.bounds.top));
    match tops[..] {
        _ if ["Horizontal", "Pager", "Gallery"].iter().any(|word| class.contains(word)) => sideways,
        _ if ["ScrollView", "ListView", "GridView"].iter().any(|end| class.ends_with(end)) => {
            upright
        }
        [] | [_] => ALL,
        [first, ..] if tops.iter().all(|top| *top == first) => sideways,
        _ => upright,
    }
}

/// The part within the window. Bounds can be negative.
fn visible(dump: &Dump, node: usize) -> Bounds {
    let top_node = dump.path_to_root(node).last().unwrap_or(node);
    let (own, window) = (dump.nodes[node].bounds, dump.nodes[top_node].bounds);
    Bounds {
        left: own.left.max(window.left).max(0),
        top: own.top.max(window.top).max(0),
        right: own.right.min(window.right),
        bottom: own.bottom.min(window.bottom),
    }
}

fn at(bounds: Bounds, across: i32, down: i32) -> Point {
    let between = |from: i32, to: i32, share: i32| {
        (i64::from(from) + (i64::from(to) - i64::from(from)) * i64::from(share) / 100) as i32
    };
    Point {
        x: between(bounds.left, bounds.right, across),
        y: between(bounds.top, bounds.bottom, down),
    }
}

pub(super) fn holds(bounds: Bounds, Point { x, y }: Point) -> bool {
    (bounds.left..bounds.right).contains(&x) && (bounds.top..bounds.bottom).contains(&y)
}
