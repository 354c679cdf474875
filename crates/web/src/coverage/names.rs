//! Turns what bundlers call a source into its path in the user's project.

use percent_encoding::percent_decode_str;
use url::Url;

const MAX_NAME: usize = 300;
/// What bundlers add to an app by themselves.
const TOOLING: [&str; 9] = [
    "webpack/bootstrap",
    "webpack/runtime/",
    "webpack/universalModuleDefinition",
    "(webpack)",
    "[turbopack]/",
    "[next]/",
    "@vite/",
    "@id/",
    "@react-refresh",
];

pub(super) fn is_dependency(name: &str) -> bool {
    name.split('/').any(|folder| folder == "node_modules")
        || TOOLING.iter().any(|tool| name.trim_start_matches('/').starts_with(tool))
}

/// A script keeps its address, unless that is a bundler's name for an evaluated module.
pub(super) fn of_script(file: &str) -> String {
    let is_module = file.starts_with("webpack") && file.contains("://");
    is_module.then(|| of_source(file, "", "")).flatten().unwrap_or_else(|| file.into())
}

/// A path with no leading slash, or a `file://` URL if the map knows the whole path.
pub(super) fn of_source(source: &str, root: &str, base: &str) -> Option<String> {
    let rooted = match root {
        _ if root.is_empty() || source.contains("://") => source.to_owned(),
        _ if root.ends_with('/') => format!("{root}{source}"),
        _ => format!("{root}/{source}"),
    };
    let address = rooted.split('?').next()?.replace('\\', "/");
    let name = match address.split_once("://") {
        Some(("file", path)) => format!("file:///{}", tidy(&decoded(path))),
        // Turbopack names its roots in brackets, with two slashes before them or three.
        Some(("turbopack", path)) => {
            let path = tidy(&decoded(path));
            path.strip_prefix("[project]/").unwrap_or(&path).into()
        }
        // What stands where a host would is the name of the build.
        Some((scheme, rest)) if !scheme.starts_with("http") => {
            tidy(rest.split_once('/').map_or(rest, |(_, path)| path))
        }
        _ => {
            let base = Url::parse(base).ok().filter(|base| base.scheme().starts_with("http"));
            match base.and_then(|base| base.join(&address).ok()) {
                Some(url) => served(&decoded(url.path())),
                None => tidy(&address),
            }
        }
    };
    (!name.is_empty()).then(|| name.chars().take(MAX_NAME).collect())
}

/// Vite serves files from outside the project under their whole path.
fn served(path: &str) -> String {
    path.strip_prefix("/@fs/").map_or_else(|| tidy(path), |whole| format!("file:///{whole}"))
}

fn decoded(path: &str) -> String {
    percent_decode_str(path).decode_utf8_lossy().into_owned()
}

fn tidy(path: &str) -> String {
    let mut folders = Vec::new();
    for folder in path.split('/').filter(|folder| !["", "."].contains(folder)) {
        if folder != ".." || folders.pop_if(|last| *last != "..").is_none() {
            folders.push(folder);
        }
    }
    folders.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_of_common_bundlers_become_paths() {
        for (source, root, expected) in [
            ("../src/a b.ts", "", "src/a b.ts"),
            ("../../../src/a.ts", "", "src/a.ts"),
            ("App.vue?vue&type=script", "", "assets/App.vue"),
            ("a.ts", "/lib", "lib/a.ts"),
            ("./src/a.ts", "webpack:///", "src/a.ts"),
            ("webpack://shop/./src/a.ts?1f2e", "", "src/a.ts"),
            ("webpack://shop/../shared/a.ts", "", "../shared/a.ts"),
            ("turbopack:///[project]/app/[id]/page.tsx", "", "app/[id]/page.tsx"),
            ("turbopack://[project]/app/page.tsx", "", "app/page.tsx"),
            ("turbopack://[next]/entry/page-loader.ts", "", "[next]/entry/page-loader.ts"),
            ("/@fs/project/shared/a.ts", "", "file:///project/shared/a.ts"),
            ("file:///project/a.ts", "/ignored", "file:///project/a.ts"),
        ] {
            let name = of_source(source, root, "http://127.0.0.1/assets/app.js.map");
            assert_eq!(name.as_deref(), Some(expected));
        }
        assert_eq!(of_script("webpack-internal:///./src/a.js"), "src/a.js");
    }
}
