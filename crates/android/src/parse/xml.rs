//! Turns the bytes of a dump into its nodes, however they were saved.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::{Bounds, Dump, DumpError, Node};

const MAX_QUOTED_LENGTH: usize = 120;
const MAX_REFERENCE: usize = 16;

impl Dump {
    /// Reads UTF-8 or UTF-16, and skips whatever stands around the XML.
    pub fn parse(bytes: &[u8]) -> Result<Self, DumpError> {
        let text = with_plain_line_ends(&decode(bytes));
        let Some(start) = text.find("<hierarchy") else { return Err(why_no_hierarchy(&text)) };
        let xml = &text[start..];
        // A stream and not a tree, so that depth costs no stack.
        let mut reader = Reader::from_str(xml);
        reader.config_mut().allow_dangling_amp = true;
        match read_nodes(&mut reader) {
            Ok(dump) if dump.nodes.is_empty() => Err(DumpError::NoWidgets),
            Ok(dump) => Ok(dump),
            Err(_) if !xml.contains("</hierarchy>") => Err(DumpError::CutOff),
            Err(cause) => {
                let before = text.bytes().take(start + reader.buffer_position() as usize);
                let line = 1 + before.filter(|byte| *byte == b'\n').count();
                Err(DumpError::Broken { line, cause })
            }
        }
    }
}

fn read_nodes(reader: &mut Reader<&[u8]>) -> Result<Dump, String> {
    let mut dump = Dump::default();
    // The open elements. The hierarchy itself is no node.
    let mut open: Vec<Option<usize>> = Vec::new();
    loop {
        let (element, has_children) = match reader.read_event().map_err(|why| why.to_string())? {
            Event::Start(element) => (element, true),
            Event::Empty(element) => (element, false),
            Event::End(_) if open.len() <= 1 => return Ok(dump),
            Event::End(_) => {
                open.pop();
                continue;
            }
            Event::Eof => return Err("an element is never closed".into()),
            _ => continue,
        };
        let index = match open.last() {
            Some(parent) => {
                dump.nodes.push(node(&element, *parent)?);
                Some(dump.nodes.len() - 1)
            }
            None if !has_children => return Ok(dump),
            None => {
                dump.rotation = rotation(&element).unwrap_or(0);
                None
            }
        };
        open.extend(has_children.then_some(index));
    }
}

fn rotation(hierarchy: &BytesStart) -> Option<u8> {
    let attribute = hierarchy.try_get_attribute("rotation").ok()??;
    str::from_utf8(&attribute.value).ok()?.parse().ok().filter(|turns| *turns < 4)
}

fn node(element: &BytesStart, parent: Option<usize>) -> Result<Node, String> {
    let mut node = Node { parent, is_enabled: true, ..Node::default() };
    for attribute in element.attributes().with_checks(false) {
        let attribute = attribute.map_err(|why| why.to_string())?;
        let raw = String::from_utf8_lossy(&attribute.value);
        let is_true = raw.eq_ignore_ascii_case("true");
        match attribute.key.as_ref() {
            b"class" => node.class = unescape(&raw),
            b"package" => node.package = unescape(&raw),
            b"resource-id" => node.resource_id = unescape(&raw),
            b"text" => node.text = unescape(&raw),
            b"content-desc" => node.description = unescape(&raw),
            b"hint" => node.hint = unescape(&raw),
            b"bounds" => node.bounds = bounds(&raw).unwrap_or_default(),
            b"enabled" => node.is_enabled = is_true,
            b"checked" => node.is_checked = is_true,
            b"selected" => node.is_selected = is_true,
            b"password" => node.is_password = is_true,
            b"clickable" => node.is_clickable = is_true,
            b"long-clickable" => node.is_long_clickable = is_true,
            b"checkable" => node.is_checkable = is_true,
            b"scrollable" => node.is_scrollable = is_true,
            _ => {}
        }
    }
    Ok(node)
}

/// From `[left,top][right,bottom]`.
fn bounds(text: &str) -> Option<Bounds> {
    let parts = text.split(['[', ']', ',', ' ']).filter(|part| !part.is_empty());
    let numbers: Vec<i32> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let [left, top, right, bottom] = numbers.try_into().ok()?;
    Some(Bounds { left, top, right, bottom })
}

/// Devices write references that XML forbids: to control characters, and to each half of a
/// surrogate pair. So the text is put together in UTF-16, where the halves join.
fn unescape(raw: &str) -> String {
    let mut pieces = raw.split('&');
    let mut units: Vec<u16> = pieces.next().unwrap_or_default().encode_utf16().collect();
    for piece in pieces {
        let reference = piece.split_once(';').filter(|(name, _)| name.len() <= MAX_REFERENCE);
        let known = reference.and_then(|(name, rest)| Some((code_of(name)?, rest)));
        let (code, rest) = known.unwrap_or(('&'.into(), piece));
        match u16::try_from(code) {
            Ok(unit) => units.push(unit),
            Err(_) => {
                let letter = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                units.extend_from_slice(letter.encode_utf16(&mut [0; 2]));
            }
        }
        units.extend(rest.encode_utf16());
    }
    String::from_utf16_lossy(&units)
}

fn code_of(reference: &str) -> Option<u32> {
    let Some(number) = reference.strip_prefix('#') else {
        return quick_xml::escape::resolve_xml_entity(reference)?.chars().next().map(u32::from);
    };
    match number.strip_prefix(['x', 'X']) {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => number.parse().ok(),
    }
}

/// PowerShell saves UTF-16 under a declaration that says UTF-8, so the bytes decide: markup is
/// ASCII, and in UTF-16 every second byte of that is zero.
fn decode(bytes: &[u8]) -> String {
    let (pairs, _) = bytes.as_chunks::<2>();
    let count_ascii = |unit_of: fn([u8; 2]) -> u16| {
        pairs.iter().filter(|pair| (1..128).contains(&unit_of(**pair))).count()
    };
    let (little, big) = (count_ascii(u16::from_le_bytes), count_ascii(u16::from_be_bytes));
    if little.max(big) <= pairs.len() / 8 && !matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        return String::from_utf8_lossy(bytes).into();
    }
    let is_big = bytes.starts_with(&[0xfe, 0xff]) || big > little;
    let unit_of = if is_big { u16::from_be_bytes } else { u16::from_le_bytes };
    String::from_utf16_lossy(&Vec::from_iter(pairs.iter().copied().map(unit_of)))
}

/// An old adb on Windows ends lines with CR CR LF.
fn with_plain_line_ends(text: &str) -> String {
    let lines = text.split('\n').map(|line| line.trim_end_matches('\r').replace('\r', "\n"));
    lines.collect::<Vec<_>>().join("\n")
}

fn why_no_hierarchy(text: &str) -> DumpError {
    let text = text.trim_start_matches('\u{feff}').trim();
    let quote = |line: &str| line.trim().chars().take(MAX_QUOTED_LENGTH).collect();
    let is_error = |line: &&str| {
        ["ERROR", "Killed", "Aborted", "Segmentation fault", "java.lang."]
            .iter()
            .any(|start| line.trim_start().starts_with(start))
            || line.ends_with("No such file or directory")
    };
    let ends_in_the_prologue = text.rfind('<').is_some_and(|last| {
        text[last..].starts_with("<?xml")
            || ["<?xml", "<hierarchy"].iter().any(|tag| tag.starts_with(&text[last..]))
    });
    if text.is_empty() {
        DumpError::Empty
    } else if let Some(line) = text.lines().find(is_error) {
        DumpError::Reported(quote(line))
    } else if ends_in_the_prologue {
        DumpError::CutOff
    } else if let Some(line) = text.lines().find(|line| line.starts_with("UI hier")) {
        DumpError::OnlyMessage(quote(line))
    } else {
        DumpError::NotADump(text.chars().take(MAX_QUOTED_LENGTH / 3).collect())
    }
}
