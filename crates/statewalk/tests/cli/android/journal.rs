//! What happened on a simulated device, as the device itself saw it.

use std::collections::BTreeSet;

use serde_json::Value;

pub struct Journal(Vec<Value>);

impl Journal {
    /// The last line may be half written.
    pub fn read(text: &str) -> Self {
        Self(text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect())
    }

    pub fn entries(&self, event: &str) -> Vec<&Value> {
        self.0.iter().filter(|entry| entry["event"] == event).collect()
    }

    pub fn count(&self, event: &str) -> usize {
        self.entries(event).len()
    }

    /// The distinct texts that such events have in this field.
    pub fn values(&self, event: &str, field: &str) -> BTreeSet<&str> {
        self.entries(event).into_iter().filter_map(|entry| entry[field].as_str()).collect()
    }

    /// Each as `gesture widget`.
    pub fn touches(&self) -> BTreeSet<String> {
        let words = |touch: &Value| {
            Some(format!("{} {}", touch["gesture"].as_str()?, touch["widget"].as_str()?))
        };
        self.entries("touch").into_iter().filter_map(words).collect()
    }

    /// Those that were dumped.
    pub fn screens(&self) -> BTreeSet<&str> {
        self.values("dump", "screen")
    }

    #[track_caller]
    pub fn assert_saw(&self, screens: &[&str]) {
        let seen = self.screens();
        assert!(screens.iter().all(|screen| seen.contains(screen)), "it saw only {seen:?}");
    }

    #[track_caller]
    pub fn assert_settings_are_back(&self) {
        let settings = self.entries("settings");
        assert!(settings.iter().any(|later| *later != settings[0]), "no setting was changed");
        assert_eq!(settings.last(), settings.first());
    }
}
