//! How an Android app is opened. A run stores these, so that its findings can be replayed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{self, Path, PathBuf};

use serde::{Deserialize, Serialize};
use statewalk_heuristics::{Secrets, SignInStep};

use crate::Error;
use crate::device::{android_key, can_type};
use crate::parse::package_in;

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub package: String,
    /// What to install first: APKs, or folders of them.
    pub apks: Vec<PathBuf>,
    /// Whether a reset clears the app's data even if statewalk did not install it.
    pub clear_data: bool,
    /// When two screens are one state, as `--level` writes it.
    pub level: String,
    /// Deep links to open.
    pub links: Vec<String>,
    /// Patterns on the names and ids of widgets that are never used.
    pub exclude_widgets: Vec<String>,
    /// Ids of findings, and patterns on their messages or kinds.
    pub ignore: Vec<String>,
    /// The kinds of warning that count as failures.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fail_on: Vec<String>,
    /// For a baseline: regular expressions for text that does not count.
    pub masks: Vec<String>,
    /// The keys that make up `access`. To be opened again, a run needs them again.
    pub needs: Vec<String>,
    /// It is one of two builds that are installed over each other, which must harm no data of the user's.
    #[serde(skip)]
    pub needs_no_data: bool,
    #[serde(skip)]
    pub access: Access,
}

/// What statewalk is given to get into the app. None of it is stored.
#[derive(Clone, Default)]
pub struct Access {
    pub steps: Vec<SignInStep>,
    /// What to type, by a field's name or id.
    pub values: BTreeMap<String, String>,
    /// The name and value of each `${NAME}` in those.
    pub variables: Vec<(String, String)>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            package: String::new(),
            apks: Vec::new(),
            clear_data: false,
            level: "auto".into(),
            links: Vec::new(),
            exclude_widgets: Vec::new(),
            ignore: Vec::new(),
            fail_on: Vec::new(),
            masks: Vec::new(),
            needs: Vec::new(),
            needs_no_data: false,
            access: Access::default(),
        }
    }
}

impl Settings {
    /// Takes one package, or the APKs of one.
    pub fn with_subject(self, subject: &[PathBuf]) -> Result<Self, Error> {
        let text = |path: &PathBuf| path.to_string_lossy().into_owned();
        // A folder may well be called after the package, as a run's is.
        if let [only] = subject
            && is_package(&text(only))
            && apks_in(only).is_err()
        {
            return Ok(Self { package: text(only), apks: Vec::new(), ..self });
        }
        if let Some(missing) = subject.iter().find(|path| !path.exists()) {
            return Err(Error::BadSubject(text(missing)));
        }
        let apks = subject.iter().map(path::absolute).collect::<Result<_, _>>()?;
        let settings = Self { package: String::new(), apks, ..self };
        Ok(Self { package: settings.files_to_install()?.0, ..settings })
    }

    /// The package, and each of its files.
    pub(crate) fn files_to_install(&self) -> Result<(String, Vec<PathBuf>), Error> {
        let (mut package, mut files) = (self.package.clone(), Vec::new());
        for path in &self.apks {
            files.extend(apks_in(path)?);
        }
        for file in &files {
            let bad = |reason: String| Error::BadApk { path: file.clone(), reason };
            let own = package_in(file).map_err(|why| bad(why.to_string()))?;
            if !package.is_empty() && own != package {
                return Err(bad(format!("it holds {own:?}, and not {package:?}")));
            }
            package = own;
        }
        if !is_package(&package) {
            return Err(Error::BadSubject(package));
        }
        Ok((package, files))
    }

    /// Finds the mistakes that show without a device.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let lists = [
            ("--link", &self.links),
            ("--exclude-widget", &self.exclude_widgets),
            ("--ignore", &self.ignore),
        ];
        // An unset shell variable must not turn into a pattern that matches everything.
        if let Some((flag, _)) =
            lists.iter().find(|(_, texts)| texts.iter().any(|text| text.trim().is_empty()))
        {
            return Err(Error::EmptyOption(flag));
        }
        for step in &self.access.steps {
            if let SignInStep::Press(key) = step {
                android_key(key)?;
            }
        }
        let filled = self.access.steps.iter().filter_map(|step| match step {
            SignInStep::Fill { field, with } => Some((field, with)),
            _ => None,
        });
        match self.access.values.iter().chain(filled).find(|(_, text)| !text.chars().all(can_type))
        {
            Some((field, _)) => Err(Error::Untypable(format!("the config's text for {field:?}"))),
            None => Ok(()),
        }
    }
}

impl Access {
    /// The variables, and under made-up names the secrets that the config spells out.
    pub(crate) fn named_secrets(&self) -> Vec<(String, String)> {
        let of_steps = self.steps.iter().zip(1..).filter_map(|(step, number)| match step {
            SignInStep::Fill { with, .. } if !step.secrets().is_empty() => {
                Some((format!("SIGN_IN_STEP_{number}"), with.clone()))
            }
            _ => None,
        });
        let passwords = self.values.iter().filter(|(name, _)| name.to_lowercase().contains("pass"));
        let of_values = passwords
            .zip(1..)
            .map(|((_, text), number)| (format!("PASSWORD_{number}"), text.clone()));
        let is_spelled_out = |(_, text): &(String, String)| {
            !text.is_empty() && self.variables.iter().all(|(_, value)| !text.contains(value))
        };
        let spelled_out = of_steps.chain(of_values).filter(is_spelled_out);
        self.variables.iter().cloned().chain(spelled_out).collect()
    }

    pub(crate) fn secrets(&self) -> Secrets {
        let named = self.named_secrets().into_iter().map(|(_, text)| text);
        let mut secrets = Secrets::default();
        secrets.add(&Vec::from_iter(named.chain(self.steps.iter().flat_map(SignInStep::secrets))));
        secrets
    }
}

/// The file itself, or the APKs in the folder.
fn apks_in(path: &Path) -> Result<Vec<PathBuf>, Error> {
    let bad = |reason: String| Error::BadApk { path: path.into(), reason };
    if path.is_file() {
        return Ok(vec![path.into()]);
    }
    let entries = fs::read_dir(path).map_err(|why| bad(format!("{why}. Check the path")))?;
    let paths = entries.flatten().map(|entry| entry.path());
    let mut apks = Vec::from_iter(paths.filter(|path| path.extension() == Some("apk".as_ref())));
    apks.sort();
    if apks.is_empty() { Err(bad("the folder holds no APK".into())) } else { Ok(apks) }
}

fn is_package(text: &str) -> bool {
    let is_name = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphabetic())
            && part.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    };
    text.contains('.') && !text.ends_with(".apk") && text.split('.').all(is_name)
}
