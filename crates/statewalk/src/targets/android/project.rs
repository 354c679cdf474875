//! The debug APK of an Android, Flutter or React Native project.

use std::path::{Path, PathBuf};

use crate::targets::project::{Detected, Extent, entries_of, gradle_script, has, modules, text_of};

const MANIFESTS: [&str; 2] =
    ["src/main/AndroidManifest.xml", "src/androidMain/AndroidManifest.xml"];

pub fn app() -> Option<Detected> {
    let mut apps = Vec::from_iter(modules().into_iter().filter(|module| is_app(module)));
    apps.sort_by_key(|module| !module.ends_with("app"));
    let module = apps.first()?;
    let (description, apk, advice) = if has("pubspec.yaml") && module.starts_with("android") {
        let apk = "build/app/outputs/flutter-apk/app-debug.apk".into();
        ("a Flutter app", apk, "Build it first, with `flutter build apk --debug`.")
    } else {
        ("an Android app", debug_apk(module)?, "Build it first, with Gradle's task assembleDebug.")
    };
    // The project's classes need a device's runtime, and its pages are parts of the app.
    let app = Detected::new(Extent::WholeProject, description, apk.to_str()?);
    Some(Detected { advice: Some(advice), ..app })
}

/// A library has a manifest too, but no activity for the launcher.
fn is_app(module: &Path) -> bool {
    let can_be_launched = |file| text_of(module.join(file)).contains("category.LAUNCHER");
    MANIFESTS.into_iter().any(can_be_launched) && !gradle_script(module).is_empty()
}

/// One that has been built, perhaps of a flavour, or else where Gradle will put it.
fn debug_apk(module: &Path) -> Option<PathBuf> {
    let outputs = module.join("build/outputs/apk");
    let name = std::path::absolute(Path::new(".").join(module)).ok()?.file_name()?.to_owned();
    let usual = outputs.join(format!("debug/{}-debug.apk", name.to_str()?));
    let flavours = entries_of(&outputs).into_iter().filter(|path| !path.ends_with("androidTest"));
    let mut built = ([outputs.clone()].into_iter().chain(flavours))
        .flat_map(|folder| entries_of(&folder.join("debug")))
        .filter(|file| file.extension() == Some("apk".as_ref()));
    Some(built.next().filter(|_| !has(&usual)).unwrap_or(usual))
}
