//! Runs scripts, and reads their values out of BiDi's tagged form.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::browser::protocol::{READER_WORLD, World};
use crate::scripts;
use crate::wire::{Plan, items, text};

pub(super) fn target(world: World, context: &str) -> Value {
    match world {
        World::Page => json!({ "context": context }),
        World::Reader => json!({ "context": context, "sandbox": READER_WORLD }),
    }
}

/// Gives `{value}` or `{thrown}`.
pub(super) fn evaluate(world: World, context: &str, expression: &str) -> Plan {
    let params = json!({ "expression": scripts::marked(expression), "target": target(world, context), "awaitPromise": true });
    Plan::call("script.evaluate", params).map(|reply| {
        match reply["exceptionDetails"]["text"].as_str() {
            Some(thrown) => json!({ "thrown": thrown }),
            None => json!({ "value": plain(&reply["result"], &mut FxHashMap::default()) }),
        }
    })
}

/// Calls one of the scripts that make up for commands which BiDi lacks, and results in its value.
pub(super) fn call_polyfill(context: &str, function: &str, arguments: &[Value]) -> Plan {
    evaluate(World::Reader, context, &scripts::call(function, arguments)).then(|reply| {
        match reply["thrown"].as_str() {
            Some(thrown) => Plan::refusal(thrown),
            None => Plan::ready(reply).field("value"),
        }
    })
}

/// An object that comes twice is spelled out only the first time, and is kept in `seen`.
fn plain(remote: &Value, seen: &mut FxHashMap<String, Value>) -> Value {
    let id = remote["internalId"].as_str();
    let value = match (text(&remote["type"]), &remote["value"]) {
        (_, Value::Null) => return id.and_then(|id| seen.get(id)).cloned().unwrap_or_default(),
        ("array", list) => items(list).map(|item| plain(item, seen)).collect(),
        ("object", fields) => items(fields)
            .filter(|field| field[1]["type"] != "undefined")
            .map(|field| (text(&field[0]), plain(&field[1], seen)))
            .collect(),
        // The numbers that JSON cannot write.
        ("number", Value::String(special)) => (special == "-0").then_some(0).into(),
        ("string" | "number" | "boolean", value) => value.clone(),
        _ => Value::Null,
    };
    seen.extend(id.map(|id| (id.into(), value.clone())));
    value
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remote_value_is_read_as_json_would_have_it() {
        let number = |value: Value| json!({ "type": "number", "value": value });
        let numbers = [json!(1.5), json!("-0"), json!("NaN")].map(number);
        let remote = json!({ "type": "object", "value": [
            ["first", { "type": "array", "internalId": "a", "value": numbers }],
            ["again", { "type": "array", "internalId": "a" }],
            ["missing", { "type": "undefined" }],
        ]});
        let expected = json!({ "first": [1.5, 0, null], "again": [1.5, 0, null] });
        assert_eq!(plain(&remote, &mut FxHashMap::default()), expected);
    }
}
