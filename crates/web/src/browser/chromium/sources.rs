//! Gets a script's text and source map from the browser.

use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::browser::protocol::Command::Native;
use crate::browser::tab::{Tab, Trouble};
use crate::browser::wire::text;
use crate::coverage::{Identity, LARGEST_MAP, Layout, MapPlace, Position, Tally};

const CHUNK: usize = 1 << 20;
/// How many downloads may time out at the start of a run before no more are tried.
const MAX_TIMEOUTS: u32 = 3;

/// A script that has been parsed, and whose text has not been looked at.
pub(super) struct Unread {
    pub id: String,
    pub identity: Identity,
    pub url: String,
    pub start: Position,
    /// From its comment or its `SourceMap` header. Empty if it has neither.
    pub map_reference: String,
}

/// `None` if the text is not to be had. Whatever is wrong with a map, the script is its own source.
pub(super) fn layout(
    tab: &mut Tab,
    script: &Unread,
    tally: &mut Tally,
) -> Result<Option<Layout>, Trouble> {
    let Some(code) = code(tab, script, tally)? else { return Ok(None) };
    let map = match MapPlace::of(&script.map_reference, &script.url) {
        Some(MapPlace::Inline(map)) => Some((map, script.url.clone())),
        Some(MapPlace::At(url)) => download(tab, url.as_str(), tally)?.map(|map| (map, url.into())),
        None => None,
    };
    let mapped =
        map.and_then(|(map, base)| Layout::mapped(&map, &base, &code, script.start, tally.room()));
    Ok(Some(mapped.unwrap_or_else(|| Layout::plain(&script.identity, &code, script.start))))
}

fn code(tab: &mut Tab, script: &Unread, tally: &mut Tally) -> Result<Option<Vec<u16>>, Trouble> {
    let is_file = script.start == Position::default() && script.url.starts_with("http");
    let code: Option<Vec<u16>> =
        match tab.call(Native("Debugger.getScriptSource", json!({ "scriptId": script.id }))) {
            Ok(reply) => Some(text(&reply["scriptSource"]).encode_utf16().collect()),
            // Its page has gone already, and the text with it.
            Err(Trouble::Protocol(_)) if is_file => download(tab, &script.url, tally)?
                .map(|bytes| String::from_utf8_lossy(&bytes).encode_utf16().collect()),
            Err(Trouble::Protocol(_)) => None,
            Err(trouble) => return Err(trouble),
        };
    Ok(code.filter(|code| code.len() == script.identity.length as usize))
}

/// With the page's cookies, and unseen by the page. `None` if it is missing, huge or slow.
fn download(tab: &mut Tab, url: &str, tally: &mut Tally) -> Result<Option<Vec<u8>>, Trouble> {
    // Whoever raises the limit for a hang has a slow app, and likely slow maps too.
    let (usual, brief) = (tab.patience, tab.patience / 2);
    tab.patience = brief;
    let downloaded = tally.wait_for_map(brief * MAX_TIMEOUTS, || load(tab, url, brief));
    tab.patience = usual;
    match downloaded {
        None | Some(Err(Trouble::Unresponsive | Trouble::Protocol(_))) => Ok(None),
        Some(result) => result,
    }
}

fn load(tab: &mut Tab, url: &str, longest: Duration) -> Result<Option<Vec<u8>>, Trouble> {
    let options = json!({ "disableCache": false, "includeCredentials": true });
    let request = json!({ "frameId": tab.watch.window.id, "url": url, "options": options });
    let loaded = tab.call(Native("Network.loadNetworkResource", request))?;
    let handle = &loaded["resource"]["stream"];
    if !handle.is_string() {
        return Ok(None);
    }
    let content = read(tab, handle, Instant::now() + longest);
    tab.send(Native("IO.close", json!({ "handle": handle })));
    content
}

fn read(tab: &mut Tab, handle: &Value, deadline: Instant) -> Result<Option<Vec<u8>>, Trouble> {
    let mut content = Vec::new();
    while content.len() <= LARGEST_MAP && Instant::now() < deadline {
        let chunk = tab.call(Native("IO.read", json!({ "handle": handle, "size": CHUNK })))?;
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
