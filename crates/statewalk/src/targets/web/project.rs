//! A project's web app: the server that its framework starts, or a folder of pages.

use std::path::Path;

use super::node::{self, served};
use crate::exit::Error;
use crate::targets::project::{Detected, Extent, gradle_script, has, port_in, text_of};

/// Build output comes first, since an index.html among the sources may be only its template.
const PAGE_FOLDERS: [&str; 8] = ["dist", "build", "out", "_site", "public", "www", "site", "."];
/// The file that shows how a project's Python is run, and that command.
const PYTHONS: [(&str, &str); 5] = [
    ("uv.lock", "uv run python"),
    ("poetry.lock", "poetry run python"),
    ("Pipfile", "pipenv run python"),
    (".venv/bin/python", ".venv/bin/python"),
    ("venv/bin/python", "venv/bin/python"),
];

/// A framework comes before package.json, which in its projects only builds the assets.
pub fn app() -> Result<Option<Detected>, Error> {
    match framework().or_else(spring_boot) {
        Some(app) => Ok(Some(app)),
        None => Ok(node::server()?.or_else(pages)),
    }
}

fn pages() -> Option<Detected> {
    let folder =
        PAGE_FOLDERS.into_iter().find(|folder| has(Path::new(folder).join("index.html")))?;
    Some(Detected::new(Extent::MaybePart, "a folder of pages", folder))
}

fn framework() -> Option<Detected> {
    let python = PYTHONS.into_iter().find(|(file, _)| has(file)).map_or("python3", |it| it.1);
    let mentions = |file, word| text_of(file).contains(word);
    Some(if mentions("manage.py", "django") {
        served("a Django app", 8000, format!("{python} manage.py runserver 8000"))
    } else if mentions("app.py", "Flask(") {
        // macOS itself listens on Flask's usual port, 5000.
        served("a Flask app", 8000, format!("{python} -m flask run --port 8000"))
    } else if has("bin/rails") {
        served("a Rails app", 3000, "bin/rails server --port 3000".into())
    } else if has("artisan") {
        served("a Laravel app", 8000, "php artisan serve --port 8000".into())
    } else if mentions("mix.exs", "{:phoenix,") {
        served("a Phoenix app", 4000, "mix phx.server".into())
    } else if has("hugo.toml") || has("hugo.yaml") {
        served("a Hugo site", 1313, "hugo server --port 1313".into())
    } else {
        return None;
    })
}

fn spring_boot() -> Option<Detected> {
    const WEB_STARTER: &str = "spring-boot-starter-web";
    let command = if text_of("pom.xml").contains(WEB_STARTER) {
        if has("mvnw") { "./mvnw spring-boot:run" } else { "mvn spring-boot:run" }
    } else if gradle_script(Path::new("")).contains(WEB_STARTER) {
        // A daemon would own the app, and so keep it out of the process group that is stopped.
        if has("gradlew") { "./gradlew --no-daemon bootRun" } else { "gradle --no-daemon bootRun" }
    } else {
        return None;
    };
    let settings = ["properties", "yml", "yaml"]
        .map(|kind| text_of(format!("src/main/resources/application.{kind}")))
        .join("\n");
    // As `server.port=1`, as YAML, and with the port as a variable's default.
    let pattern = r"(?m)^server(?:\.|:\s*\n(?:[ \t].*\n)*?[ \t]+)port\s*[=:]\s*(?:\$\{\w+:)?(\d+)";
    Some(served("a Spring Boot app", port_in(pattern, &settings).unwrap_or(8080), command.into()))
}
