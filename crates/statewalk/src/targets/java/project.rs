//! The classes of a Maven or Gradle project.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use crate::targets::project::{Detected, Extent, captured, entries_of, has, modules, text_of};

const SOURCE_ROOTS: [&str; 2] = ["src/main/java", "src/main/kotlin"];
const PACKAGE: &str = r"(?m)^\s*package\s+([\w$.]+)";

pub fn app() -> Option<Detected> {
    let here = std::path::absolute(".").ok();
    statewalk_java::project_at(Path::new(".")).filter(|project| Some(project) == here.as_ref())?;
    let tool = if has("pom.xml") { "Maven" } else { "Gradle" };
    let subject = match largest_package()?.as_str() {
        "" => "*".to_owned(),
        package => format!("{package}.*"),
    };
    let description = format!("the largest package of a {tool} project");
    Some(Detected::new(Extent::MaybePart, &description, &subject))
}

/// By its number of source files.
fn largest_package() -> Option<String> {
    let roots = modules().into_iter().flat_map(|module| SOURCE_ROOTS.map(|root| module.join(root)));
    let mut folders = Vec::from_iter(roots);
    let mut sizes = BTreeMap::<String, usize>::new();
    while let Some(folder) = folders.pop() {
        let (inner, mut files): (Vec<_>, Vec<_>) =
            entries_of(&folder).into_iter().partition(|path| path.is_dir());
        folders.extend(inner);
        files.retain(|file| declares_classes(file));
        // Kotlin's folders need not be named after their packages.
        if let Some(source) = files.first().map(text_of) {
            let package = captured(PACKAGE, &source).unwrap_or_default();
            *sizes.entry(package.into()).or_default() += files.len();
        }
    }
    sizes.into_iter().min_by_key(|(_, size)| Reverse(*size)).map(|(package, _)| package)
}

fn declares_classes(file: &Path) -> bool {
    let name = file.to_string_lossy();
    (name.ends_with(".java") && !name.ends_with("-info.java")) || name.ends_with(".kt")
}
