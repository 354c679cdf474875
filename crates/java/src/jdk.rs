//! Finds the user's JDK, and has it compile the agent once.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use statewalk_core::{Budget, Fingerprint};
use tempfile::TempDir;

use crate::Error;

const MAX_COMPILE_TIME: Duration = Duration::from_secs(120);
/// Among the agent's classes: the jar that starts the sandbox, with the one class that the JDK calls.
pub(crate) const GUARD: &str = "guard.jar";
const MANIFEST: &str =
    "Premain-Class: statewalk.agent.sandbox.Sandbox\nCan-Retransform-Classes: true\n";

/// The variables from which a JVM takes further options.
pub(crate) const USER_OPTIONS: [&str; 3] =
    ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];
/// The path and the text of each source of the agent. build.rs lists them.
const AGENT: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/agent.rs"));

pub struct Jdk {
    pub(crate) java: PathBuf,
    /// The folder of the agent's classes.
    pub(crate) agent: PathBuf,
    /// Holds those classes if there is no cache to write to.
    _temporary: Option<TempDir>,
}

impl Jdk {
    /// The one in `JAVA_HOME`, or else on the `PATH`.
    pub fn find(budget: &Budget) -> Result<Self, Error> {
        let java = find_tool("java")?;
        let version =
            AGENT.iter().fold(Fingerprint::default(), |all, (_, source)| all.and_text(source));
        let cached = cache_folder().map(|cache| cache.join(format!("agent-{:016x}", version.0)));
        if let Some(agent) =
            cached.clone().filter(|agent| agent.join("statewalk/agent/Agent.class").is_file())
        {
            return Ok(Self { java, agent, _temporary: None });
        }
        let beside_cache =
            cached.as_deref().and_then(|agent| TempDir::new_in(agent.parent()?).ok());
        let temporary = beside_cache.map_or_else(TempDir::new, Ok)?;
        let classes = compile(temporary.path(), budget)?;
        // A rename, so that runs which start together never see half an agent.
        Ok(match cached.filter(|agent| fs::rename(&classes, agent).is_ok()) {
            Some(agent) => Self { java, agent, _temporary: None },
            None => Self { java, agent: classes, _temporary: Some(temporary) },
        })
    }
}

pub(crate) fn find_tool(name: &str) -> Result<PathBuf, Error> {
    let found = match env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
        Some(home) => which::which(Path::new(&home).join("bin").join(name))
            .map_err(|_| Error::NoJdk(format!("JAVA_HOME is {home:?}, which has no bin/{name}"))),
        None => {
            which::which(name).map_err(|_| Error::NoJdk(format!("there is no {name} on the PATH")))
        }
    };
    Ok(std::path::absolute(found?)?)
}

fn cache_folder() -> Option<PathBuf> {
    let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let folder = named.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("statewalk");
    fs::create_dir_all(&folder).is_ok().then_some(folder)
}

/// Returns the folder of the classes. They are for Java 17, and so serve every JDK.
fn compile(folder: &Path, budget: &Budget) -> Result<PathBuf, Error> {
    for (path, source) in AGENT {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, source)?;
    }
    fs::write(folder.join("manifest"), MANIFEST)?;
    let mut javac = Command::new(find_tool("javac")?);
    javac
        .args(["--release", "17", "-encoding", "UTF-8", "-proc:none"])
        // The agent starts sooner when the JVM has no call sites to link for joining strings.
        .args(["-XDstringConcat=inline", "-cp", "classes", "-d", "classes"])
        .args(AGENT.iter().map(|(path, _)| path));
    run(javac, folder, budget)?;
    let mut jar = Command::new(find_tool("jar")?);
    jar.args(["cfm", &format!("classes/{GUARD}"), "manifest"]);
    jar.args(["-C", "classes", "statewalk/agent/sandbox/Guard.class"]);
    run(jar, folder, budget)?;
    Ok(folder.join("classes"))
}

fn run(mut tool: Command, folder: &Path, budget: &Budget) -> Result<(), Error> {
    let log = folder.join("log");
    let mut compiler = USER_OPTIONS
        .iter()
        .fold(&mut tool, |tool, name| tool.env_remove(name))
        .env("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(File::create(&log)?)
        .spawn()
        .map_err(|error| Error::AgentNotCompiled(error.to_string()))?;
    let started = Instant::now();
    while compiler.try_wait()?.is_none()
        && budget.halt().is_none()
        && started.elapsed() < MAX_COMPILE_TIME
    {
        thread::sleep(Duration::from_millis(10));
    }
    _ = compiler.kill();
    if compiler.wait()?.success() {
        return Ok(());
    }
    let message = fs::read_to_string(log).unwrap_or_default();
    let message =
        message.lines().find(|line| !line.starts_with("Picked up")).unwrap_or("it did not finish");
    Err(if budget.halt().is_some() {
        Error::Halted
    } else {
        Error::AgentNotCompiled(message.replace("error: ", ""))
    })
}
