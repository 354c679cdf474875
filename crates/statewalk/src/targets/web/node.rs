//! The script of package.json that serves the app, and its port.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::exit::Error;
use crate::targets::project::{Detected, Extent, has, port_in, text_of};

/// Where package.json is sought. None of these needs quotes in a shell.
const FOLDERS: [&str; 7] = ["", "frontend", "client", "web", "ui", "app", "apps/web"];
const SCRIPTS: [&str; 4] = ["dev", "start", "serve", "develop"];
const LOCK_FILES: [(&str, &str); 5] = [
    ("package-lock.json", "npm"),
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
];
/// These run the command that follows them.
const LAUNCHERS: [&str; 4] = ["npx", "cross-env", "env", "dotenv"];
/// These run the scripts that follow them.
const SCRIPT_RUNNERS: [&str; 7] = ["npm", "pnpm", "yarn", "bun", "run-p", "run-s", "npm-run-all"];
const SERVER_LIBRARIES: [&str; 5] = ["express", "fastify", "koa", "hono", "@nestjs/core"];
const SERVER_FILES: [&str; 6] =
    ["server.js", "app.js", "index.js", "src/index.ts", "src/main.ts", "src/server.ts"];
const USUAL_PORT: u16 = 3000;

/// A program that serves an app.
struct Tool {
    description: &'static str,
    program: &'static str,
    /// Those that serve. `""` is none, and `*` any word but `build` and `watch`, such as a path.
    subcommands: &'static [&'static str],
    port: u16,
    /// The file that may set another port, without its extension.
    config: &'static str,
}

const fn tool(
    description: &'static str,
    program: &'static str,
    subcommands: &'static [&'static str],
    port: u16,
    config: &'static str,
) -> Tool {
    Tool { description, program, subcommands, port, config }
}

const TOOLS: [Tool; 20] = [
    tool("a Vite app", "vite", &["", "dev", "serve"], 5173, "vite.config"),
    tool("a Vite app", "vite", &["preview"], 4173, ""),
    tool("a Next.js app", "next", &["", "dev", "start"], 3000, ""),
    tool("a Nuxt app", "nuxt", &["", "dev"], 3000, "nuxt.config"),
    tool("a Nuxt app", "nuxi", &["dev"], 3000, "nuxt.config"),
    tool("an Astro site", "astro", &["dev"], 4321, "astro.config"),
    tool("an Angular app", "ng", &["serve"], 4200, "angular"),
    tool("a React app", "react-scripts", &["start"], 3000, ""),
    tool("a React Router app", "react-router", &["dev"], 5173, "vite.config"),
    tool("a Remix app", "remix", &["vite:dev"], 5173, "vite.config"),
    tool("a Remix app", "remix", &["dev"], 3000, ""),
    tool("a Vue app", "vue-cli-service", &["serve"], 8080, "vue.config"),
    tool("an Ember app", "ember", &["serve"], 4200, ""),
    tool("a Gatsby site", "gatsby", &["develop"], 8000, ""),
    tool("a Docusaurus site", "docusaurus", &["start"], 3000, ""),
    tool("a webpack app", "webpack", &["serve"], 8080, "webpack.config"),
    tool("a webpack app", "webpack-dev-server", &[""], 8080, "webpack.config"),
    tool("a Parcel app", "parcel", &["*"], 1234, ""),
    tool("a static site", "http-server", &["*"], 8080, ""),
    tool("a static site", "serve", &["*"], 3000, ""),
];

const PORT_IN_A_COMMAND: &str = r"(?:^|\s)(?:--port[= ]|--listen |-p |-l |PORT=)\s*(\d+)\b";
const PORT_IN_DOTENV: &str = r#"(?m)^PORT\s*=\s*["']?(\d+)"#;
/// As in `listen(4000)`, `port = 4000` and `process.env.PORT || 4000`.
const PORT_IN_A_SERVER: &str = r"(?i)(?:\.listen\(|\bport\s*(?:=|:|\|\||\?\?))\s*(\d+)";
/// The `port` of `server` itself, and not that of an object in it, such as `hmr` or `proxy`.
const PORT_IN_A_CONFIG: &str =
    r"\b(?:server|devServer)\s*:\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*?\bport\s*:\s*(\d+)";
const PORT_IN_JSON: &str = r#""port"\s*:\s*(\d+)"#;

pub fn server() -> Result<Option<Detected>, Error> {
    for folder in FOLDERS.map(Path::new) {
        if has(folder.join("package.json"))
            && let Some(app) = Package::read(folder)?.server()
        {
            return Ok(Some(app));
        }
    }
    Ok(None)
}

/// An app that the command serves on this machine.
pub fn served(description: &str, port: u16, command: String) -> Detected {
    let app = Detected::new(Extent::Separate, description, &format!("http://localhost:{port}"));
    Detected { serve_command: Some(command), ..app }
}

struct Package<'a> {
    folder: &'a Path,
    json: Value,
}

impl<'a> Package<'a> {
    fn read(folder: &'a Path) -> Result<Self, Error> {
        let file = folder.join("package.json");
        let bad = |cause: String| {
            Error::BadInput(format!("cannot read {file:?}: {cause}. Mend it, and run this again"))
        };
        let text = fs::read_to_string(&file).map_err(|error| bad(error.to_string()))?;
        // npm allows a byte order mark.
        let json = serde_json::from_str(text.trim_start_matches('\u{feff}'));
        Ok(Self { folder, json: json.map_err(|error| bad(error.to_string()))? })
    }

    fn server(&self) -> Option<Detected> {
        SCRIPTS.into_iter().find_map(|script| self.known_tool(script)).or_else(|| self.own_server())
    }

    fn known_tool(&self, script: &str) -> Option<Detected> {
        let commands = self.commands_of(script);
        let (tool, command) = TOOLS.iter().find_map(|tool| {
            Some((tool, commands.iter().find(|command| tool.is_started_by(command))?))
        })?;
        let port = port_in(PORT_IN_A_COMMAND, command).or_else(|| self.configured_port(tool));
        // It would open the app in the user's own browser too.
        let variables = if tool.program == "react-scripts" { "BROWSER=none " } else { "" };
        Some(served(tool.description, port.unwrap_or(tool.port), self.command(variables, script)))
    }

    /// A server of the project's own, whose port can only be guessed.
    fn own_server(&self) -> Option<Detected> {
        let needs = |library: &&str| self.json["dependencies"][library].is_string();
        let script = ["start", "dev"].into_iter().find(|name| self.script(name).is_some())?;
        let line = self.script(script)?;
        let named =
            line.split_whitespace().filter(|word| word.ends_with("js") || word.ends_with("ts"));
        if !SERVER_LIBRARIES.iter().any(needs) {
            return None;
        }
        let in_source = |file| port_in(PORT_IN_A_SERVER, &text_of(self.folder.join(file)));
        let port = (port_in(PORT_IN_A_COMMAND, line).or_else(|| self.port_in_dotenv()))
            .or_else(|| named.chain(SERVER_FILES).find_map(in_source));
        Some(Detected {
            advice: Some("Check the port, which is a guess."),
            ..served("a Node.js server", port.unwrap_or(USUAL_PORT), self.command("", script))
        })
    }

    fn script(&self, name: &str) -> Option<&str> {
        self.json["scripts"][name].as_str()
    }

    /// The script's commands, and those of the scripts that it runs.
    fn commands_of(&self, script: &str) -> Vec<&str> {
        let split =
            |name: &str| self.script(name).unwrap_or_default().split(['&', '|', ';', '"', '\'']);
        let own = Vec::from_iter(split(script));
        let patterns = Vec::from_iter(own.iter().flat_map(|command| scripts_run_by(command)));
        let is_run = |name: &&String| {
            patterns.iter().any(|pattern| match pattern.strip_suffix('*') {
                Some(start) => name.starts_with(start),
                None => name == pattern,
            })
        };
        let names = self.json["scripts"].as_object().into_iter().flat_map(|all| all.keys());
        own.iter().copied().chain(names.filter(is_run).flat_map(|name| split(name))).collect()
    }

    fn configured_port(&self, tool: &Tool) -> Option<u16> {
        if tool.program == "react-scripts" {
            return self.port_in_dotenv();
        }
        let kinds = ["ts", "js", "mts", "mjs", "cjs", "json"];
        kinds.into_iter().filter(|_| !tool.config.is_empty()).find_map(|kind| {
            let text = text_of(self.folder.join(format!("{}.{kind}", tool.config)));
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            let pattern = if kind == "json" { PORT_IN_JSON } else { PORT_IN_A_CONFIG };
            port_in(pattern, &Vec::from_iter(code).join("\n"))
        })
    }

    fn port_in_dotenv(&self) -> Option<u16> {
        port_in(PORT_IN_DOTENV, &text_of(self.folder.join(".env")))
    }

    fn command(&self, variables: &str, script: &str) -> String {
        let run = format!("{variables}{} run {script}", self.package_manager());
        match self.folder.to_str() {
            Some("") | None => run,
            Some(folder) => format!("cd {folder} && {run}"),
        }
    }

    /// A workspace has its lock file in a folder above.
    fn package_manager(&self) -> &'static str {
        let declared = self.json["packageManager"].as_str().and_then(|text| text.split('@').next());
        let by_name = LOCK_FILES.iter().find(|(_, name)| Some(*name) == declared);
        let folder = std::path::absolute(Path::new(".").join(self.folder)).unwrap_or_default();
        let by_file = |folder: &Path| LOCK_FILES.iter().find(|(file, _)| has(folder.join(file)));
        by_name.or_else(|| folder.ancestors().find_map(by_file)).map_or("npm", |(_, name)| name)
    }
}

impl Tool {
    fn is_started_by(&self, command: &str) -> bool {
        let mut words = program_and_arguments(command);
        let program = words.next().and_then(|path| path.rsplit('/').next());
        let subcommand = words.next().filter(|word| !word.starts_with('-')).unwrap_or_default();
        let takes_any = self.subcommands == ["*"] && !["build", "watch"].contains(&subcommand);
        // To these two, `build` is a folder.
        let serves_a_folder = ["serve", "http-server"].contains(&self.program);
        program == Some(self.program)
            && (self.subcommands.contains(&subcommand) || takes_any || serves_a_folder)
    }
}

fn program_and_arguments(command: &str) -> impl Iterator<Item = &str> {
    let words = command.split_whitespace();
    words.skip_while(|word| word.contains('=') || word.starts_with('-') || LAUNCHERS.contains(word))
}

/// Names of scripts, which may end with `*`.
fn scripts_run_by(command: &str) -> Vec<&str> {
    let words = Vec::from_iter(program_and_arguments(command));
    match words.split_first() {
        Some((program, arguments)) if SCRIPT_RUNNERS.contains(program) => arguments.to_vec(),
        // The short form of `concurrently`.
        _ => words.iter().filter_map(|word| word.strip_prefix("npm:")).collect(),
    }
}
