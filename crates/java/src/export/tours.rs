//! A few sequences of calls that between them follow every arrow of a diagram.

use statewalk_core::sequences::Diagram;

const MAX_TOUR: usize = 10;

/// Each is a creator and then methods, as the diagram labels them.
pub(super) fn through(diagram: &Diagram) -> Vec<Vec<String>> {
    let route = |node: usize| -> Vec<String> {
        let statements = diagram.nodes.get(node).map(|node| node.route.as_slice());
        statements.unwrap_or_default().iter().map(|statement| call_in(statement).into()).collect()
    };
    let mut left: Vec<_> = diagram.arrows.iter().filter(|arrow| !arrow.labels.is_empty()).collect();
    let mut tours = Vec::new();
    while !left.is_empty() {
        let mut at = left[0].from;
        let mut tour = at.map(route).unwrap_or_default();
        while let Some(index) = left.iter().position(|arrow| arrow.from == at) {
            let arrow = left.remove(index);
            tour.push(arrow.labels[0].clone());
            at = Some(arrow.to);
            if tour.len() >= MAX_TOUR {
                break;
            }
        }
        tours.push(tour);
    }
    tours
}

/// `new A()` in `var a = new A();`, and `b()` in `a.b();`.
pub(super) fn call_in(statement: &str) -> &str {
    let separator = if statement.starts_with("var ") { " = " } else { "." };
    statement.split_once(separator).map_or(statement, |(_, call)| call).trim_end_matches(';')
}

#[cfg(test)]
mod tests {
    use statewalk_core::sequences::{Arrow, DiagramNode};

    use super::*;

    #[test]
    fn an_arrow_that_no_tour_comes_by_gets_its_own_from_the_shortest_route() {
        let node = |route: &[&str]| DiagramNode {
            text: String::new(),
            route: route.iter().map(|line| line.to_string()).collect(),
        };
        let arrow = |from, to, label: &str| Arrow { from, to, labels: vec![label.into()] };
        let made = "var a = new A();";
        let diagram = Diagram {
            nodes: vec![node(&[made]), node(&[made, "a.up();"]), node(&[made, "a.end(0.5);"])],
            arrows: vec![
                arrow(None, 0, "new A()"),
                arrow(Some(0), 1, "up()"),
                arrow(Some(0), 2, "end(0.5)"),
                arrow(Some(1), 2, "end(1.0)"),
            ],
        };
        let tours = [vec!["new A()", "up()", "end(1.0)"], vec!["new A()", "end(0.5)"]];
        assert_eq!(through(&diagram), tours);
    }
}
