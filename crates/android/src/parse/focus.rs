//! Which window and activity have the focus, from the output of `dumpsys`.

/// What the versions call the activity in front. The earlier a name, the more it is trusted.
const ACTIVITY_KEYS: [&str; 6] = [
    "mFocusedApp",
    "topResumedActivity",
    "mFocusedActivity",
    "ResumedActivity",
    "mResumedActivity",
    "Resumed",
];
const WINDOW_KEY: &str = "mCurrentFocus";
/// From API 29 on, `dumpsys window windows` names no focus, and these come nearest to it.
const FALLBACK_KEYS: [&str; 3] = ["imeLayeringTarget", "mInputMethodTarget", "mObscuringWindow"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Focus {
    /// `None` between two windows, and while the screen is off.
    pub window: Option<Window>,
    pub activity: Option<Component>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Window {
    /// An activity's own, or one of its dialogs.
    Of(Component),
    /// The system's dialog about this process.
    NotResponding(String),
    /// The system's dialog about this process.
    Crashed(String),
    /// With its title, such as `Pop-Up Window`.
    Other(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Component {
    pub package: String,
    /// In full, with its package.
    pub class: String,
}

impl Focus {
    /// Takes the output of `dumpsys window` and `dumpsys activity activities`, or any of its lines.
    pub fn parse(text: &str) -> Self {
        let lines = main_display_first(text);
        let values = |key: &'static str| lines.iter().filter_map(move |line| value_in(line, key));
        let window = match values(WINDOW_KEY).next() {
            Some(_) => values(WINDOW_KEY).find_map(Window::parse),
            None => FALLBACK_KEYS.into_iter().flat_map(values).find_map(Window::parse),
        };
        Self { window, activity: ACTIVITY_KEYS.into_iter().flat_map(values).find_map(activity_in) }
    }
}

/// Each display has a focus of its own, and input goes to the main one.
fn main_display_first(text: &str) -> Vec<&str> {
    let mut is_main = true;
    let (main, others): (Vec<_>, Vec<_>) = text.lines().map(str::trim).partition(|line| {
        let display = line.strip_prefix("Display: mDisplayId=").or(line.strip_prefix("Display #"));
        if let Some(number) = display {
            is_main = number.starts_with('0');
        } else if line.starts_with("WINDOW MANAGER") || line.starts_with("ACTIVITY MANAGER") {
            is_main = true;
        }
        is_main
    });
    [main, others].concat()
}

fn value_in<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.strip_prefix(key)?.strip_prefix(['=', ':', ' '])
}

/// From `… ActivityRecord{fd52476 u0 com.acme/.Main t6}`, in which a brace may come early.
fn activity_in(value: &str) -> Option<Component> {
    let (_, record) = value.split_once("ActivityRecord{")?;
    record.split([' ', '}']).find_map(Component::parse)
}

impl Window {
    /// From `Window{170c7e5 u0 TITLE}`.
    fn parse(value: &str) -> Option<Self> {
        let (record, _) = value.split_once("Window{")?.1.rsplit_once('}')?;
        let (_hash, rest) = record.split_once(' ')?;
        let is_user =
            |word: &str| word.strip_prefix('u').is_some_and(|id| id.parse::<u32>().is_ok());
        let title = match rest.split_once(' ') {
            Some((user, title)) if is_user(user) => title,
            _ => rest,
        };
        let title = title.strip_suffix(" EXITING").unwrap_or(title);
        Some(match title.split_once(": ") {
            Some(("Application Not Responding", process)) => Self::NotResponding(process.into()),
            Some(("Application Error", process)) => Self::Crashed(process.into()),
            _ => Component::parse(title).map_or_else(|| Self::Other(title.into()), Self::Of),
        })
    }
}

impl Component {
    /// From `com.acme/com.acme.Main`, or its short form `com.acme/.Main`.
    pub fn parse(text: &str) -> Option<Self> {
        let (package, class) = text.trim().split_once('/')?;
        let is_name = |name: &str| {
            name.contains(char::is_alphabetic)
                && name.chars().all(|letter| letter.is_alphanumeric() || "._$".contains(letter))
        };
        let prefix = if class.starts_with('.') { package } else { "" };
        (is_name(package) && is_name(class))
            .then(|| Self { package: package.into(), class: format!("{prefix}{class}") })
    }
}
