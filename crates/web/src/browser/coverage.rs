//! Takes V8's block coverage from a tab, with each script's text and source map. Chromium only.
//!
//! Only the debugger says where a script came from. But while it is on, V8 compiles every script
//! anew for each page, and keeps each copy. That took a quarter to a third of a page load in Gitea
//! and Wagtail. So in an app with much script it is turned off at a reset. When the counts then show
//! a new script, it is downloaded if it is a static file. Otherwise the debugger is turned on again.

use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use statewalk_core::Fingerprint;

use super::error::{BrowserError, BrowserResult};
use super::loaded_scripts::{Scripts, Unread};
use super::protocol::Command;
use super::tab::Tab;
use crate::coverage::{
    Block, CoverageTracker, Function, Layout, MAX_MAP_BYTES, MapLocation, Position, ScriptKey,
};
use crate::scripts::OWN_URL;
use crate::wire::{items, text};

/// Adds what has run since the last call.
pub(super) fn collect(tab: &mut Tab, tracker: &mut CoverageTracker) {
    if tab.protocol.scripts().is_none() || is_blocked(tab) {
        return;
    }
    let Ok(taken) = tab.call(Command::Native("Profiler.takePreciseCoverage", json!({}))) else {
        return;
    };
    if !recognise_all(tab, &taken["result"], tracker) {
        set_debugger(tab, true);
    }
    read_new_scripts(tab, tracker);
    let Some(scripts) = tab.protocol.scripts() else { return };
    for script in items(&taken["result"]) {
        if let Some(identity) = scripts.by_id.get(text(&script["scriptId"])) {
            tracker.add(identity, &items(&script["functions"]).map(function).collect::<Vec<_>>());
        }
    }
}

/// Turning it off drops the counters of the scripts that are loaded, so none of them may run again.
pub(super) fn spare_the_debugger(tab: &mut Tab, tracker: &mut CoverageTracker) {
    let is_worth_it = |it: &mut Scripts| !it.is_debugger_off && it.are_many();
    if tab.protocol.scripts().is_some_and(is_worth_it) {
        collect(tab, tracker);
        set_debugger(tab, false);
        tab.protocol.scripts().into_iter().for_each(|scripts| scripts.by_id.clear());
    }
}

/// On being turned on, it reports every script that is alive.
fn set_debugger(tab: &mut Tab, is_on: bool) {
    if tab.call(Command::SetDebugger(is_on)).is_ok() {
        tab.protocol.scripts().into_iter().for_each(|scripts| scripts.is_debugger_off = !is_on);
    }
}

/// Returns false if the debugger is off, and is needed for one of these scripts.
fn recognise_all(tab: &mut Tab, counted: &Value, tracker: &mut CoverageTracker) -> bool {
    if !tab.protocol.scripts().is_some_and(|it| it.is_debugger_off) {
        return true;
    }
    items(counted).filter(|script| script["url"] != OWN_URL).all(|script| {
        // V8 makes up a first function for the script itself, which counts when the script loads.
        let whole = function(&script["functions"][0]);
        let (&[Block { start: 0, end, .. }, ..], "") = (&whole.blocks[..], whole.name) else {
            return true;
        };
        let (url, origin) = (text(&script["url"]), &tab.state.guard.scope.origin);
        let known = tab.protocol.scripts().and_then(|it| it.recognise((url, end), origin, tracker));
        let identity = known.or_else(|| read_file(tab, url, end, tracker));
        let (Some(identity), Some(scripts)) = (identity, tab.protocol.scripts()) else {
            return false;
        };
        scripts.by_id.insert(text(&script["scriptId"]).into(), identity);
        true
    })
}

/// Registers a script of the app's from a download. Asking again for what is not a static file
/// could make the server do something twice.
fn read_file(
    tab: &mut Tab,
    url: &str,
    length: u32,
    tracker: &mut CoverageTracker,
) -> Option<ScriptKey> {
    let origin = &tab.state.guard.scope.origin;
    if !origin.holds(url) || !tab.protocol.scripts()?.may_download(url, length) {
        return None;
    }
    let identity = ScriptKey { file: origin.shorten(url), part: Fingerprint::default(), length };
    let Download { content, map_header } = download(tab, url, tracker).ok()??;
    let source = String::from_utf8_lossy(&content);
    let code =
        Some(Vec::from_iter(source.encode_utf16())).filter(|it| it.len() == length as usize)?;
    let script = Unread {
        id: String::new(),
        identity,
        url: url.into(),
        start: Position::default(),
        map_reference: map_header.as_deref().or(map_comment(&source)).unwrap_or_default().into(),
    };
    let layout = layout_of(tab, &script, &code, tracker).ok()?;
    tracker.register(&script.identity, Some(layout));
    Some(script.identity)
}

/// What the last comment that names a source map says. A tool that writes such comments has the same
/// words in a string.
fn map_comment(source: &str) -> Option<&str> {
    source.rmatch_indices("sourceMappingURL=").find_map(|(at, words)| {
        let is_a_comment = ["//# ", "//@ "].iter().any(|start| source[..at].ends_with(start));
        let rest = &source[at + words.len()..];
        let (reference, after) =
            rest.split_at(rest.find([' ', '"', '\'', '`', '\r', '\n']).unwrap_or(rest.len()));
        let ends_its_line =
            after.trim_start_matches(' ').chars().next().is_none_or(char::is_control);
        (is_a_comment && ends_its_line).then_some(reference)
    })
}

pub(super) fn read_new_scripts(tab: &mut Tab, tracker: &mut CoverageTracker) {
    // Only those that are there now, since a page may go on making more.
    let Some(scripts) = tab.protocol.scripts() else { return };
    let mut unread = std::mem::take(&mut scripts.unread);
    while let Some(script) = unread.front().filter(|_| !is_blocked(tab)) {
        if tracker.wants(&script.identity) {
            // The next step meets the same error, and recovers from it.
            let Ok(layout) = layout(tab, script, tracker) else { break };
            tracker.register(&script.identity, layout);
        }
        unread.pop_front();
    }
    if let Some(scripts) = tab.protocol.scripts() {
        unread.append(&mut scripts.unread);
        scripts.unread = unread;
    }
}

/// The browser answers nothing while it waits for the server to send a page, and a popup's scripts
/// are not measured.
fn is_blocked(tab: &Tab) -> bool {
    tab.state.window.requests.page_requested_at.is_some() || !tab.state.openers.is_empty()
}

fn function(function: &Value) -> Function<'_> {
    let blocks = items(&function["ranges"]).map(|range| {
        let offset = |field: &str| range[field].as_u64().unwrap_or(0) as u32;
        Block { start: offset("startOffset"), end: offset("endOffset"), ran: range["count"] != 0 }
    });
    Function { name: text(&function["functionName"]), blocks: blocks.collect() }
}

const CHUNK: usize = 1 << 20;
/// How many downloads may time out at the start of a run before no more are tried.
const MAX_TIMEOUTS: u32 = 3;

struct Download {
    content: Vec<u8>,
    /// Where the response says that its source map is.
    map_header: Option<String>,
}

/// `None` if the text cannot be fetched.
fn layout(
    tab: &mut Tab,
    script: &Unread,
    tracker: &mut CoverageTracker,
) -> BrowserResult<Option<Layout>> {
    code(tab, script, tracker)?.map(|code| layout_of(tab, script, &code, tracker)).transpose()
}

/// Without a usable map, the script is its own source.
fn layout_of(
    tab: &mut Tab,
    script: &Unread,
    code: &[u16],
    tracker: &mut CoverageTracker,
) -> BrowserResult<Layout> {
    tracker.note_text(&script.identity, code);
    let map = match MapLocation::of(&script.map_reference, &script.url) {
        Some(MapLocation::Inline(map)) => Some((map, script.url.clone())),
        Some(MapLocation::At(url)) => {
            download(tab, url.as_str(), tracker)?.map(|map| (map.content, url.into()))
        }
        None => None,
    };
    let mapped = map.and_then(|(map, base)| {
        Layout::mapped(&map, &base, code, script.start, tracker.capacity())
    });
    Ok(mapped.unwrap_or_else(|| Layout::plain(&script.identity, code, script.start)))
}

fn code(
    tab: &mut Tab,
    script: &Unread,
    tracker: &mut CoverageTracker,
) -> BrowserResult<Option<Vec<u16>>> {
    let is_file = script.start == Position::default() && script.url.starts_with("http");
    let request = Command::Native("Debugger.getScriptSource", json!({ "scriptId": script.id }));
    let code: Option<Vec<u16>> = match tab.call(request) {
        Ok(reply) => Some(text(&reply["scriptSource"]).encode_utf16().collect()),
        // Its page has gone already, and the text with it.
        Err(BrowserError::Protocol(_)) if is_file => download(tab, &script.url, tracker)?
            .map(|file| String::from_utf8_lossy(&file.content).encode_utf16().collect()),
        Err(BrowserError::Protocol(_)) => None,
        Err(error) => return Err(error),
    };
    Ok(code.filter(|code| code.len() == script.identity.length as usize))
}

/// With the page's cookies, and unseen by the page. `None` if it is missing, huge or slow.
fn download(
    tab: &mut Tab,
    url: &str,
    tracker: &mut CoverageTracker,
) -> BrowserResult<Option<Download>> {
    // Whoever raises the limit for a hang has a slow app, and likely slow maps too.
    let (usual, brief) = (tab.timeout, tab.timeout / 2);
    tab.timeout = brief;
    let downloaded = tracker.wait_for_map(brief * MAX_TIMEOUTS, || load(tab, url, brief));
    tab.timeout = usual;
    match downloaded {
        None | Some(Err(BrowserError::Unresponsive | BrowserError::Protocol(_))) => Ok(None),
        Some(result) => result,
    }
}

fn load(tab: &mut Tab, url: &str, longest: Duration) -> BrowserResult<Option<Download>> {
    let options = json!({ "disableCache": false, "includeCredentials": true });
    let request = json!({ "frameId": tab.state.window.id, "url": url, "options": options });
    let loaded = tab.call(Command::Native("Network.loadNetworkResource", request))?;
    let handle = &loaded["resource"]["stream"];
    if !handle.is_string() {
        return Ok(None);
    }
    let content = read(tab, handle, Instant::now() + longest);
    tab.send(Command::Native("IO.close", json!({ "handle": handle })));
    let mut headers = loaded["resource"]["headers"].as_object().into_iter().flatten();
    let map_header = headers.find(|(name, _)| {
        ["sourcemap", "x-sourcemap"].iter().any(|it| name.eq_ignore_ascii_case(it))
    });
    let map_header = map_header.map(|(_, value)| text(value).into());
    Ok(content?.map(|content| Download { content, map_header }))
}

fn read(tab: &mut Tab, handle: &Value, deadline: Instant) -> BrowserResult<Option<Vec<u8>>> {
    let mut content = Vec::new();
    while content.len() <= MAX_MAP_BYTES && Instant::now() < deadline {
        let chunk =
            tab.call(Command::Native("IO.read", json!({ "handle": handle, "size": CHUNK })))?;
        let data = text(&chunk["data"]);
        if chunk["base64Encoded"] != true {
            content.extend(data.as_bytes());
        } else if BASE64_STANDARD.decode_vec(data, &mut content).is_err() {
            break;
        }
        if chunk["eof"] == true {
            return Ok(Some(content));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_comment_names_a_source_map() {
        let in_a_string = "write('//# sourceMappingURL=' + name);";
        assert_eq!(map_comment(in_a_string), None);
        assert_eq!(map_comment("go();//@ sourceMappingURL=old.map"), Some("old.map"));
        let both = format!("//# sourceMappingURL=real.map \r\n{in_a_string}");
        assert_eq!(map_comment(&both), Some("real.map"));
    }
}
