//! The forms of focus that the recordings lack.

use crate::parse::{Component, Focus, Window};

fn main_activity() -> Component {
    Component { package: "com.acme".into(), class: "com.acme.Main$Inner".into() }
}

#[test]
fn a_window_is_known_by_its_title() {
    for (title, window) in [
        ("u10 com.acme/.Main$Inner", Window::Of(main_activity())),
        ("u0 com.acme/com.acme.Main$Inner EXITING", Window::Of(main_activity())),
        (
            "u0 Application Not Responding: com.acme:sync",
            Window::NotResponding("com.acme:sync".into()),
        ),
        ("u0 Application Error: com.acme", Window::Crashed("com.acme".into())),
        ("u0 Pop-Up Window", Window::Other("Pop-Up Window".into())),
        ("u0 Date / {time}", Window::Other("Date / {time}".into())),
    ] {
        let focus = Focus::parse(&format!("  mCurrentFocus=Window{{5e1f {title}}}\r\n"));
        assert_eq!(focus, Focus { window: Some(window), activity: None });
    }
}

#[test]
fn of_several_displays_the_main_one_or_else_any_with_a_focus_counts() {
    let ours = "mCurrentFocus=Window{1 u0 com.acme/.Main$Inner}
        mFocusedApp=ActivityRecord{2 u0 com.acme/.Main$Inner} t3}";
    let theirs = ours.replace("com.acme", "com.cast");
    let expected =
        Focus { window: Some(Window::Of(main_activity())), activity: Some(main_activity()) };
    for text in [
        format!("mCurrentFocus=null\nmFocusedApp=null\n{ours}\nmCurrentFocus=null"),
        format!("Display: mDisplayId=2\n{theirs}\nDisplay: mDisplayId=0 rootTasks=3\n{ours}"),
    ] {
        assert_eq!(Focus::parse(&text), expected);
    }
}

#[test]
fn no_other_window_stands_in_for_a_focus_that_is_null() {
    let text = "mCurrentFocus=null\nmObscuringWindow=Window{1 u0 com.acme/.Main}\nmFocusedApp=null";
    assert_eq!(Focus::parse(text), Focus::default());
    assert_eq!(Focus::parse("Can't find service: window"), Focus::default());
}
