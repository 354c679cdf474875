//! Lists the agent's sources for `jdk.rs` to embed, as pairs of a relative path and its text.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=agent");
    let mut paths = Vec::new();
    add_sources(Path::new("agent"), &mut paths)?;
    paths.sort();
    let pair = |path: &PathBuf| {
        format!("({path:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?})))")
    };
    let list = format!("&[{}]", Vec::from_iter(paths.iter().map(pair)).join(",\n"));
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("agent.rs"), list)
}

fn add_sources(folder: &Path, paths: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            add_sources(&path, paths)?;
        } else if path.extension().is_some_and(|extension| extension == "java") {
            paths.push(path);
        }
    }
    Ok(())
}
