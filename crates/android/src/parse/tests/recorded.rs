//! Recordings of real devices, which are kept beside the repository in `../shared/android`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use statewalk_core::screen::{Comparison, Level, Screen, compare};

use crate::parse::{Component, Dump, Focus, Node, Processes, Window, faults_in};

fn recordings() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/android");
    if !folder.is_dir() {
        eprintln!("skipped: there are no recordings in {}", folder.display());
    }
    folder.is_dir().then_some(folder)
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths =
        Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    paths.retain(|path| !path.ends_with("LICENSE"));
    paths.sort();
    paths
}

fn stem(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

fn screen_of_xml(path: &Path) -> Screen {
    let dump = Dump::parse(&fs::read(path).unwrap()).unwrap();
    dump.screen(&dump.nodes[0].package, "")
}

/// DroidBot lists views in the order of a dump.
fn screen_of_json(path: &Path) -> Screen {
    let state: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let node = |view: &Value| {
        let text = |key: &str| view[key].as_str().unwrap_or_default().to_owned();
        Node {
            parent: view["parent"].as_u64().map(|parent| parent as usize),
            class: text("class"),
            resource_id: text("resource_id"),
            text: text("text"),
            description: text("content_description"),
            is_enabled: view["enabled"] == true,
            is_checked: view["checked"] == true,
            is_selected: view["selected"] == true,
            is_clickable: view["clickable"] == true,
            is_long_clickable: view["long_clickable"] == true,
            is_checkable: view["checkable"] == true,
            is_scrollable: view["scrollable"] == true,
            ..Node::default()
        }
    };
    let nodes = state["views"].as_array().unwrap().iter().map(node).collect();
    let activity = Component::parse(state["foreground_activity"].as_str().unwrap()).unwrap();
    Dump { rotation: 0, nodes }.screen(&activity.package, &activity.class)
}

/// The names of the files, grouped by state.
fn states(folder: &Path, screen_of: fn(&Path) -> Screen, level: Level) -> Vec<String> {
    let mut states = Vec::<(Screen, String)>::new();
    for path in sorted_entries(folder) {
        let (screen, name) = (screen_of(&path), stem(&path).rsplit('_').next().unwrap());
        match states
            .iter_mut()
            .find(|(known, _)| compare(known, &screen, level) == Comparison::Same)
        {
            Some((_, names)) => names.extend([" ", name]),
            None => states.push((screen, name.into())),
        }
    }
    states.into_iter().map(|(_, names)| names).collect()
}

#[test]
fn every_dump_has_all_its_nodes() {
    let Some(root) = recordings() else { return };
    let folders = sorted_entries(&root).into_iter().filter(|path| stem(path).starts_with("xml-"));
    let paths: Vec<_> = folders.flat_map(|folder| sorted_entries(&folder)).collect();
    assert_eq!(paths.len(), 27);
    for path in paths {
        let text = fs::read_to_string(&path).unwrap();
        let nodes = Dump::parse(text.as_bytes()).unwrap().nodes;
        let clickable = nodes.iter().filter(|node| node.is_clickable).count();
        let expected = ["<node ", " clickable=\"true\""].map(|mark| text.matches(mark).count());
        assert_eq!([nodes.len(), clickable], expected, "{path:?}");
        assert!(nodes[0].bounds.right > 0 && nodes[0].package.contains('.'), "{path:?}");
    }
}

#[test]
fn real_screens_get_their_titles() {
    let Some(root) = recordings() else { return };
    for (file, title) in [
        ("xml-automobile/favoritesScreen.xml", "Saved homes: Saved Homes"),
        ("xml-motorease/ca.mimic.apphangar_Bottom_Up_0.xml", "Hangar Instructions"),
        ("xml-motorease/com.cgogolin.library_Bottom_Up_0.xml", "Set BibTeX file path"),
        (
            "xml-motorease/com.developerfromjokela.motioneyeclient_Bottom_Up_8.xml",
            "motionEye Client: Devices",
        ),
        ("xml-ying/ui_dump.xml", "首页"),
    ] {
        assert_eq!(screen_of_xml(&root.join(file)).title, title);
    }
}

#[test]
fn auto_joins_the_screens_that_differ_only_in_what_they_hold() {
    let Some(root) = recordings() else { return };
    let levels = [Level::Route, Level::Layout, Level::Controls, Level::Content, Level::Auto];
    for (folder, counts, joined) in [
        ("xml-ying", [1, 6, 11, 13, 11], "add2 back dump8, bottom dump4, restart saved"),
        ("run-a2dp-api25/states", [3, 8, 9, 16, 12], "105841 105854 105906 105918 105929"),
        (
            "run-a2dp-droidbotx/states",
            [3, 5, 6, 8, 7],
            "004024 004029, 004159 004204 004235 004244",
        ),
        ("run-myexpenses-kea/all_states", [4, 10, 11, 11, 11], "1 2, 10 14 9, 3 4 5"),
    ] {
        let screen_of = if folder.starts_with("xml") { screen_of_xml } else { screen_of_json };
        let by_level = levels.map(|level| states(&root.join(folder), screen_of, level));
        assert_eq!(by_level.each_ref().map(Vec::len), counts, "{folder}");
        let [.., mut auto] = by_level;
        auto.retain(|names| names.contains(' '));
        assert_eq!(auto.join(", "), joined);
    }
}

#[test]
fn every_window_dump_gives_its_focus() {
    let Some(root) = recordings() else { return };
    let settings = Component::parse("com.android.settings/.Settings").unwrap();
    let paths = sorted_entries(&root.join("dumpsys-window-automobile"));
    assert_eq!(paths.len(), 12);
    for path in paths {
        let window = match stem(&path) {
            "active-window-with-popup" => Window::Other("Pop-Up Window".into()),
            _ => Window::Of(settings.clone()),
        };
        let activity = ("api26".."api29").contains(&stem(&path)).then(|| settings.clone());
        let focus = Focus::parse(&fs::read_to_string(&path).unwrap());
        assert_eq!(focus, Focus { window: Some(window), activity }, "{path:?}");
    }
}

#[test]
fn every_focus_line_gives_its_activity() {
    let Some(root) = recordings() else { return };
    let lines =
        fs::read_to_string(root.join("dumpsys-activity-automobile/focus-lines.tsv")).unwrap();
    for (level, line) in lines.lines().map(|line| line.split_once('\t').unwrap()) {
        let (package, class) = match level {
            "33" => (
                "com.google.android.contacts",
                "com.google.android.apps.contacts.activities.OnboardingSignInActivity",
            ),
            "35" => {
                ("com.google.android.contacts", "com.android.contacts.activities.PeopleActivity")
            }
            _ => ("com.android.contacts", "com.android.contacts.activities.PeopleActivity"),
        };
        let component = Component { package: package.into(), class: class.into() };
        let expected = match line.contains("mCurrentFocus") {
            true => Focus { window: Some(Window::Of(component)), activity: None },
            false => Focus { window: None, activity: Some(component) },
        };
        assert_eq!(Focus::parse(line), expected, "{line}");
    }
}

#[test]
fn the_recorded_anr_is_found_for_its_app_alone() {
    let Some(root) = recordings() else { return };
    let log = fs::read_to_string(&sorted_entries(&root.join("logcat-andlogview"))[0]).unwrap();
    let [anr] = faults_in(&log, &Processes::of("name.mlopatkin.shuttle")).try_into().unwrap();
    assert_eq!(anr.cause, "name.mlopatkin.shuttle/.NewMainActivity Input dispatching timed out");
    assert_eq!(faults_in(&log, &Processes::of("com.android.systemui")), []);
}
