//! The shortest sequence of calls that ends in each arrow of a diagram.

use statewalk_core::sequences::{Arrow, Diagram};

/// Each is a creator and then methods, as the diagram labels them. The shortest come first.
pub(super) fn of(diagram: &Diagram) -> Vec<Vec<&str>> {
    let calls = diagram.arrows.iter().filter_map(|Arrow { from, labels, .. }| {
        let route = from.and_then(|node| diagram.nodes.get(node)).into_iter();
        let route = route.flat_map(|node| &node.route).map(|statement| call_in(statement));
        Some(Vec::from_iter(route.chain([labels.first()?.as_str()])))
    });
    let mut calls = Vec::from_iter(calls);
    calls.sort_by_key(Vec::len);
    calls
}

/// `new A()` in `var a = new A();`, and `b()` in `a.b();`.
pub(super) fn call_in(statement: &str) -> &str {
    let separator = if statement.starts_with("var ") { " = " } else { "." };
    statement.split_once(separator).map_or(statement, |(_, call)| call).trim_end_matches(';')
}

#[cfg(test)]
mod tests {
    use statewalk_core::sequences::DiagramNode;

    use super::*;

    #[test]
    fn each_arrow_follows_the_shortest_route_to_its_state() {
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
        let calls = Vec::from_iter(of(&diagram).iter().map(|calls| calls.join(" ")));
        assert_eq!(calls, ["new A()", "new A() up()", "new A() end(0.5)", "new A() up() end(1.0)"]);
    }
}
