//! The files around the specs: how the app is opened, and Playwright's config.

use std::path::Path;

use super::access::Credentials;
use super::text::{literal, pattern};
use crate::site::mounts_of;
use crate::{Settings, Viewport, settings};

pub(super) const SECRET: &str = r#"
export function secret(...names: string[]): string {
  const value = names.map((name) => process.env[name]).find(Boolean);
  if (!value) throw new Error(`Set the environment variable ${names.join(" or ")}.`);
  return value;
}
"#;

/// The text of app.ts.
pub(super) fn app(
    settings: &Settings,
    credentials: &Credentials,
    sign_in: &[String],
    has_challenged: bool,
) -> String {
    let Viewport { width, height } = settings.viewport;
    let mut options = vec![format!("viewport: {{ width: {width}, height: {height} }},")];
    if let Some(pins) = &settings.pins {
        options.push(format!("timezoneId: {},", literal(&pins.time_zone)));
        options.push(format!("locale: {},", literal(&pins.locale)));
    }
    options.extend(credentials.options(settings, has_challenged));
    let start = credentials.address(&settings::start_path(&settings.subject));
    let opening =
        [&credentials.preparations(settings), &[format!("await page.goto({start});")][..], sign_in]
            .concat();
    let indented =
        |lines: &[String]| lines.iter().map(|line| format!("    {line}\n")).collect::<String>();
    let (options, opening) = (indented(&options), indented(&opening));
    let url = if settings::is_served(&settings.subject) {
        "undefined".into()
    } else {
        literal(&credentials.origin.0)
    };
    // A server's clock runs on, and an app may count on the page's agreeing with it.
    let pins = settings.pins.as_ref().filter(|_| settings::is_served(&settings.subject));
    let date = pins.map_or("undefined".into(), |pins| literal(&pins.start.to_string()));
    let others =
        Vec::from_iter(settings.allow_origins.iter().map(|text| origin_pattern(text))).join(", ");
    let headers = credentials.headers();
    let imports: String = [
        ("execSync(", "import { execSync } from \"node:child_process\";\n"),
        ("await blur(", "import { blur } from \"./gestures\";\n"),
    ]
    .iter()
    .filter_map(|(call, import)| opening.contains(call).then_some(*import))
    .collect();
    let helpers = ["cookieIn", "keepInSession", "restoreSession", "storedState", "waitFor"];
    let is_used =
        |name: &&str| [&options, &opening].iter().any(|code| code.contains(&format!("{name}(")));
    let helpers = match Vec::from_iter(helpers.into_iter().filter(is_used)).join(", ") {
        none if none.is_empty() => none,
        names => format!("import {{ {names} }} from \"./access\";\n"),
    };
    let hang_after = settings.hang_after_millis;
    let expect = if opening.contains("expect(") { "expect, " } else { "" };
    format!(
        r#"// Where the app is, and how each test gets into it.

{imports}import {{ {expect}type Fixtures, type Page, type PlaywrightTestOptions }} from "@playwright/test";
{helpers}
export const app = {{
  /** BASE_URL and the config's baseURL come first. */
  url: {url},
  /** If it is given, the page's clock starts here. An app with a server needs the real one. */
  date: {date},
  /** A test tagged @hang fails if the page is busy for more milliseconds than this. */
  hangAfter: {hang_after},
  otherOrigins: [{others}] as RegExp[],
  options: {{
{options}  }} satisfies Fixtures<{{}}, {{}}, PlaywrightTestOptions>,
  headers: (): Record<string, string> => ({{{headers}}}),
  async open(page: Page, origin: string, settle: () => Promise<void>) {{
{opening}  }},
}};
{SECRET}"#
    )
}

/// The text of playwright.config.ts. `subject` is the path of a served app, from the tests' folder.
pub(super) fn config(settings: &Settings, subject: &Path) -> String {
    let server = if settings::is_served(&settings.subject) {
        let is_file = Path::new(&settings.subject).is_file();
        let folder = subject.parent().filter(|_| is_file).unwrap_or(subject);
        let mounts =
            if is_file { mounts_of(Path::new(&settings.subject)) } else { Default::default() };
        let entries = mounts.paths.iter().map(|(address, path)| {
            format!("        {}: {},\n", literal(address), literal(&path.to_string_lossy()))
        });
        let mounts = match entries.collect::<String>() {
            none if none.is_empty() => none,
            entries => format!(
                "      // What the page loads from outside its folder, by URL.\n      APP_MOUNTS: JSON.stringify({{\n{entries}      }}),\n"
            ),
        };
        format!(
            r#"  webServer: process.env.BASE_URL ? undefined : {{
    command: "node serve.mjs",
    env: {{
      APP_FOLDER: process.env.APP_FOLDER || {},
{mounts}    }},
    // Playwright puts the group into the environment, as BASE_URL.
    wait: {{ stdout: /Serving at (?<base_url>\S+)/ }},
  }},
  fullyParallel: true,
"#,
            literal(&Path::new(".").join(folder).to_string_lossy())
        )
    } else {
        "  // The tests share the server's data.\n  workers: 1,\n".into()
    };
    format!(
        r#"import {{ defineConfig }} from "@playwright/test";

export default defineConfig({{
{server}  timeout: 120_000,
  use: {{
    actionTimeout: 15_000,
    launchOptions: {{ executablePath: process.env.BROWSER_PATH || undefined }},
  }},
}});
"#
    )
}

/// As `--allow-origin` reads it: the scheme may be left out, and the host may start with `*.`.
fn origin_pattern(text: &str) -> String {
    let text = text.trim().trim_end_matches('/').to_lowercase();
    let scheme = if text.contains("://") { "" } else { r"https?:\/\/" };
    format!("/^{scheme}{}$/", pattern(&text.replace("*.", "<*>.")))
}
