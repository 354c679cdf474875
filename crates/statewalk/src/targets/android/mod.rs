//! The driver for Android apps.

mod compare;
mod project;

use std::num::NonZeroU16;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Command};
use serde::{Deserialize, Serialize};
use statewalk_android::{Access, AndroidApp, Settings};
use statewalk_core::baseline::{Builds, Journey, Rules, Stop};
use statewalk_core::screen::Level;
use statewalk_core::{Budget, Finding};
use statewalk_report::{Presentation, ScreenTerms};
use statewalk_web::Template;

use super::credentials::{Environment, Steps, Values, require_options, variable};
use super::driver::{Diagnosis, Driver, Runner, Subcommand};
use super::profile::{MaskFlags, Operation, Options, Profile};
use super::project::Detected;
use super::screens::{Exported, OldBuild, ScreenApp, screens};
use super::shared_values::{WarningKind, failing_kinds};
use super::start::unlimited;
use crate::baseline_file::{BaselineFile, Scrubbing};
use crate::config::{Config, Parsed, Texts, either, joined, or_key};
use crate::exit::Error;

const TERMS: ScreenTerms = ScreenTerms {
    route: "Activity",
    routes: "activities",
    levels: ["Package", "and activity", "Activity, title, chosen tab and set of controls"],
    is_portrait: true,
    has_dotted_routes: true,
    has_coverage: false,
    ..ScreenTerms::DEFAULT
};

#[derive(Args)]
#[command(mut_arg("time", |flag| flag.help("How long the whole run may take [default: 10m]")))]
struct ExploreFlags {
    /// An installed package, or an APK to install. Give split APKs together, or their folder [default: `android` in the config]
    #[arg(value_name = "PACKAGE|APK")]
    subject: Vec<PathBuf>,
    #[command(flatten)]
    device: DeviceFlags,
    /// When two screens are one state: auto, or 1 package, 2 activity, 3 layout, 4 controls, 5 content [default: auto]
    #[arg(long)]
    level: Option<Level>,
    /// Erase the app's data at each fresh start, though statewalk did not install it
    #[arg(long)]
    clear_data: bool,
    /// A deep link to open too
    #[arg(long, value_name = "URI")]
    link: Vec<String>,
    /// Never use the widgets whose name or id matches, such as 'Buy*'
    #[arg(long, value_name = "PATTERN")]
    exclude_widget: Vec<String>,
    /// Leave out a finding, by its id or by a pattern on its message or kind
    #[arg(long, value_name = "ID|PATTERN")]
    ignore: Vec<String>,
    /// Take the same steps in this old build, an APK or a folder of them, and report where the two differ
    #[arg(long, value_name = "APK")]
    against: Vec<PathBuf>,
    /// Count warnings of this kind as findings: junk_text, logged_error, lost_data
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    fail_on: Vec<WarningKind>,
    #[command(flatten)]
    masks: MaskFlags,
}

#[derive(Args)]
struct DeviceFlags {
    /// The Android device, as `adb devices` lists it. Several share the work [default: $ANDROID_SERIAL, or the only one]
    #[arg(long, value_name = "SERIAL")]
    device: Vec<String>,
}

// What each command takes that opens the Android app of a stored run.
#[derive(Args)]
struct ReinstallFlags {
    #[command(flatten)]
    device: DeviceFlags,
    /// Install this APK or folder of them, in place of the stored one
    #[arg(long, value_name = "FILE")]
    apk: Vec<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Keys {
    android: Texts,
    against: Texts,
    level: Option<Parsed<Level>>,
    ignore: Texts,
    fail_on: Vec<Parsed<WarningKind>>,
    values: Values,
    sign_in: Steps,
    device: Texts,
    clear_data: bool,
    link: Texts,
    exclude_widget: Texts,
}

pub struct Android;

impl Driver for Android {
    fn profile(&self) -> Profile {
        Profile {
            name: "android",
            about: "Explore an Android app over adb. It really taps, so use an emulator or a test device",
            subject_hint: "a package or an APK",
            example_subject: "app/build/outputs/apk/debug/app-debug.apk",
            // A step takes seconds.
            default_time: Duration::from_secs(600),
            common_flags: &["time", "device", "clear-data", "out"],
            flag_group: ("Android", &["device", "apk"]),
            // Each text is scrubbed before the texts are joined into lines.
            scrubbing: Scrubbing::Partial,
            presentation: Presentation::Screens(&TERMS),
            replay_needs: "a device, with the app or its APK where it was",
            ..Profile::DEFAULT
        }
    }

    fn runner(&self) -> &dyn Runner {
        screens::<App>()
    }

    fn add_flags(&self, command: Command, operation: Operation) -> Command {
        match operation {
            Operation::Explore => ExploreFlags::augment_args(command),
            Operation::Doctor => command,
            _ => ReinstallFlags::augment_args(command),
        }
    }

    fn config_keys(&self, config: &Config) -> Result<&'static [&'static str], Error> {
        config.declare::<Keys>()
    }

    fn subcommands(&self) -> Vec<Subcommand> {
        vec![Subcommand::new(compare::compare)]
    }

    fn diagnose(&self, _: &Options) -> Result<Diagnosis, Error> {
        let mut adb = Diagnosis::of(statewalk_android::probe_adb(&unlimited()));
        if adb.is_ready {
            adb.lines.push("A run needs a device too. `adb devices` lists them.".into());
        }
        Ok(adb)
    }

    fn detect(&self) -> Result<Option<Detected>, Error> {
        Ok(project::app())
    }
}

/// An app, and the devices to open it on.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
struct App {
    settings: Settings,
    /// Empty for the only one.
    #[serde(skip)]
    serials: Vec<String>,
}

impl App {
    /// Adds the config to the settings. Nothing that is stored is lifted.
    fn with_keys(
        stored: Settings,
        flags: DeviceFlags,
        keys: Keys,
        options: &Options,
    ) -> Result<Self, Error> {
        let mut environment = Environment::default();
        let (values, steps) = (environment.values(keys.values)?, environment.steps(keys.sign_in)?);
        let templates = environment.into_templates();
        let variables = templates.iter().flat_map(Template::values);
        let variables = variables.map(|(name, value)| (name.into(), value.into())).collect();
        let given = [("[[sign-in]]", !steps.is_empty()), ("[values]", !values.is_empty())];
        let needs = Vec::from_iter(given.iter().filter(|key| key.1).map(|key| key.0.to_owned()));
        require_options(options.source(), &stored.needs, &needs)?;
        let settings = Settings {
            clear_data: stored.clear_data || keys.clear_data,
            links: joined(stored.links, &keys.link.0),
            exclude_widgets: joined(stored.exclude_widgets, &keys.exclude_widget.0),
            ignore: joined(stored.ignore, &keys.ignore.0),
            fail_on: joined(stored.fail_on, &failing_kinds(Vec::new(), &keys.fail_on)),
            needs,
            access: Access { steps, values, variables },
            ..stored
        };
        let named = or_key(flags.device, keys.device.0);
        // Two workers on one device would undo each other's steps.
        let mut serials =
            joined(Vec::new(), &or_key(named, Vec::from_iter(variable("ANDROID_SERIAL"))));
        if matches!(options.operation, Operation::Accept | Operation::Export) {
            serials.truncate(1);
        }
        Ok(Self { settings, serials })
    }
}

impl ScreenApp for App {
    type Target = AndroidApp;

    const TEST_NOUN: Option<&str> = Some("flow");

    fn new(options: &Options, baseline: Option<Self>) -> Result<Self, Error> {
        let (flags, mut keys): (ExploreFlags, Keys) = (options.flags()?, options.config.keys()?);
        let is_package =
            |text: &str| text.contains('.') && !text.contains('/') && !text.ends_with(".apk");
        let of_key = keys.android.0.iter().map(|text| {
            if is_package(text) { text.into() } else { options.config.folder().join(text) }
        });
        let subject = or_key(flags.subject, of_key.collect());
        keys.link.0 = or_key(flags.link, keys.link.0);
        keys.ignore.0 = or_key(flags.ignore, keys.ignore.0);
        keys.fail_on = or_key(flags.fail_on.into_iter().map(Parsed).collect(), keys.fail_on);
        let base = baseline.unwrap_or_default().settings;
        let settings = Settings {
            level: either(flags.level, keys.level).map_or(base.level, |level| level.to_string()),
            clear_data: base.clear_data || flags.clear_data,
            exclude_widgets: joined(base.exclude_widgets, &flags.exclude_widget),
            ..base
        };
        Self::with_keys(settings.with_subject(&subject)?, flags.device, keys, options)
    }

    fn reopen(self, options: &Options) -> Result<Self, Error> {
        let flags: ReinstallFlags = options.flags()?;
        let settings = Settings { apks: or_key(flags.apk, self.settings.apks), ..self.settings };
        Self::with_keys(settings, flags.device, options.config.keys()?, options)
    }

    fn open(&self, device: usize, budget: &Budget) -> Result<AndroidApp, statewalk_android::Error> {
        let serial = self.serials.get(device).map(String::as_str);
        AndroidApp::start(self.settings.clone(), serial, budget.clone())
    }

    fn old_build(&self, options: &Options) -> Result<Option<OldBuild<Self>>, Error> {
        let (flags, keys): (ExploreFlags, Keys) = (options.flags()?, options.config.keys()?);
        let of_key = keys.against.0.iter().map(|text| options.config.folder().join(text));
        let apks = or_key(flags.against, of_key.collect());
        let Some(name) = apks.first().map(|apk| apk.display().to_string()) else { return Ok(None) };
        let settings = self.settings.clone().with_subject(&apks)?;
        if self.settings.apks.is_empty() || settings.apks.is_empty() {
            return Err(Error::BadInput(
                "with --against the builds are installed in turn, so give the APK of each, and not its package".into(),
            ));
        }
        if settings.package != self.settings.package {
            return Err(Error::BadInput(format!(
                "--against names a build of {}, and the new one is of {}. Give two builds of one app",
                settings.package, self.settings.package
            )));
        }
        Ok(Some(OldBuild { name, app: Self { settings, serials: self.serials.clone() } }))
    }

    fn open_beside(&self, old: &Self, budget: &Budget) -> Result<Builds<AndroidApp>, Error> {
        let open = |app: &Self| {
            let settings = Settings { needs_no_data: true, ..app.settings.clone() };
            AndroidApp::start(settings, app.serials.first().map(String::as_str), budget.clone())
        };
        let rules = Rules { take_turns: true, ..Rules::default() };
        Ok(Builds { new: open(self)?, old: open(old)?, rules })
    }

    fn subject(&mut self) -> &mut String {
        &mut self.settings.package
    }

    fn masks(&mut self) -> &mut Vec<String> {
        &mut self.settings.masks
    }

    fn level(&self) -> Result<Level, Error> {
        let level = self.settings.level.parse().map_err(Error::BadInput)?;
        if level == Level::Markup {
            let cause = "the level dom is for the web. Use auto, or a number from 1 to 5";
            return Err(Error::BadInput(cause.into()));
        }
        Ok(level)
    }

    /// One for each device.
    fn workers(&self) -> NonZeroU16 {
        let count = u16::try_from(self.serials.len()).unwrap_or(u16::MAX);
        NonZeroU16::new(count).unwrap_or(NonZeroU16::MIN)
    }

    fn read_from(&mut self, file: &BaselineFile) -> Result<(), Error> {
        self.settings.apks.iter_mut().for_each(|apk| *apk = file.absolute(apk));
        Ok(())
    }

    fn write_to(&mut self, file: &BaselineFile) {
        self.settings.apks.iter_mut().for_each(|apk| *apk = file.relative(apk));
    }

    fn export(
        &self,
        mut app: AndroidApp,
        _: &[Vec<Stop>],
        journeys: &[Journey],
        findings: &[Finding],
        _: &BaselineFile,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<Exported, Error> {
        let export = statewalk_android::export(&mut app, journeys, findings, progress)?;
        let (regression_tests, finding_tests) = (export.regression_flows, export.finding_flows);
        Ok(Exported { files: export.files, regression_tests, finding_tests })
    }
}

impl From<statewalk_android::Error> for Error {
    fn from(error: statewalk_android::Error) -> Self {
        let was_halted = matches!(error, statewalk_android::Error::Halted);
        Self::of_target(&error, was_halted, error.is_bad_input())
    }
}
