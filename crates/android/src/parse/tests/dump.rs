//! Reading dumps, however they were saved.

use super::dump_of;
use crate::parse::{Bounds, Dump, DumpError};

const CLEAN: &str = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy rotation=\"1\">
<node class=\"android.widget.ListView\" package=\"com.acme\" bounds=\"[-5,0][720,1280]\" future=\"x\">
<node text=\"牛奶 🎂\nand &lt;more&gt;\" content-desc=\"a &amp;amp; b\" enabled=\"false\" checkable=\"true\"/>
</node>
<node class=\"android.widget.EditText\" hint=\"Name\" password=\"true\"/>
</hierarchy>";

fn read(text: &str) -> Result<Dump, DumpError> {
    Dump::parse(text.as_bytes())
}

#[test]
fn nodes_come_in_order_with_their_parents_and_attributes() {
    let Dump { rotation, nodes } = read(CLEAN).unwrap();
    assert_eq!(rotation, 1);
    assert_eq!(Vec::from_iter(nodes.iter().map(|node| node.parent)), [None, Some(0), None]);
    assert_eq!(nodes[0].bounds, Bounds { left: -5, top: 0, right: 720, bottom: 1280 });
    assert_eq!([&nodes[1].text, &nodes[1].description], ["牛奶 🎂\nand <more>", "a &amp; b"]);
    assert!(nodes[0].is_list() && nodes[1].is_checkable && !nodes[1].is_enabled);
    assert!(nodes[2].is_field() && nodes[2].is_password && nodes[2].hint == "Name");
}

#[test]
fn every_way_of_saving_reads_the_same() {
    let texts = [
        CLEAN.into(),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r\r\n"),
        format!("UI hierchary dumped to: /dev/tty\n{CLEAN}"),
        format!("WARNING: linker: <unused> & DT entry\n{CLEAN}UI hierarchy dumped to: <\nKilled"),
    ];
    for text in texts {
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), &little, &big] {
            assert_eq!(Dump::parse(bytes), read(CLEAN), "{text}");
        }
    }
}

#[test]
fn references_that_xml_forbids_are_read() {
    for (raw, text) in [
        ("&#55356;&#57218;", "🎂"),
        ("&#xD83C;&#xDF82;&#127874;", "🎂🎂"),
        ("a&#55356;b", "a\u{fffd}b"),
        ("&#0;&#27;&#10;", "\0\x1b\n"),
        ("&#1114112;", "\u{fffd}"),
        ("R&D &nbsp; &#; &", "R&D &nbsp; &#; &"),
    ] {
        assert_eq!(dump_of(&format!("<node text='{raw}'/>")).nodes[0].text, text);
    }
}

#[test]
fn a_dump_that_ends_anywhere_early_is_cut_off() {
    for end in 1..CLEAN.len() {
        assert_eq!(Dump::parse(&CLEAN.as_bytes()[..end]), Err(DumpError::CutOff), "{end}");
    }
}

#[test]
fn what_is_no_dump_names_its_cause() {
    for (text, cause) in [
        ("\u{feff} \r\n", "empty"),
        (
            "ERROR: null root node returned by UiTestAutomationBridge.\n",
            "saying \"ERROR: null root",
        ),
        ("Killed \n", "saying \"Killed"),
        ("UI hierchary dumped to: /sdcard/window_dump.xml\n", "only the dumper's message"),
        ("<?xml version='1.0'?><manifest/>", "no <hierarchy>"),
        ("<hierarchy rotation='0' />", "no widget"),
        ("<hierarchy>\n<node>\n</hierarchy>", "line 3"),
        ("<hierarchy><node text=unquoted /></hierarchy>", "line 1"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn depth_is_no_limit() {
    let nested = ["<node clickable='true'>".repeat(50_000), "</node>".repeat(50_000)].concat();
    let dump = dump_of(&nested);
    assert_eq!(dump.nodes.last().unwrap().parent, Some(49_998));
    assert_eq!(dump.difference_from(&dump_of("<node/>")).unwrap().level, 3);
}

#[test]
fn a_second_top_node_counts_too() {
    let [one, other] = ["<node/>", "<node><node clickable='true'/></node>"]
        .map(|second| dump_of(&format!("<node><node/></node>{second}")));
    assert_eq!(one.difference_from(&other).unwrap().level, 3);
    let sequences = other.sequences().unwrap();
    assert_eq!([sequences.layout, sequences.executable], ["[0]-[1]", "[1,0]"]);
}
