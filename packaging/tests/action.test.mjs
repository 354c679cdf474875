// Runs the shell steps of action.yml with the files and variables that GitHub's runner gives them.

import assert from "node:assert/strict";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { test } from "node:test";

import { parse, stringify } from "yaml";

import { exampleClass, exits, newFolder, packageEndingIn, ROOT, run, serve, SHOP, summaryIn, VERSION } from "./support.mjs";

/**
 * @typedef {{ run?: string, env?: Record<string, string>, "working-directory"?: string }} Step
 * @type {{ inputs: Record<string, { default?: string }>, runs: { steps: Step[] } }}
 */
const ACTION = parse(readFileSync(join(ROOT, "action.yml"), "utf8"));
const archive = packageEndingIn(".tar.gz");
const playlist = (await exampleClass()).map((word) => `"${word}"`).join(" ");

/**
 * @param {Record<string, string>} given The inputs.
 * @param {Partial<import("./support.mjs").Options> & { github?: Record<string, string> }} [options]
 */
async function runAction(given, { cwd = newFolder(), github = {}, env, onceExploring } = {}) {
  const expand = (/** @type {string} */ text) =>
    text.replace(/\$\{\{ (\w+)\.([\w-]+) }}/g, (_, context, key) =>
      context === "inputs" ? (given[key] ?? ACTION.inputs[key].default) : (github[key] ?? ""),
    );
  const temp = newFolder();
  const read = (/** @type {string} */ name) => readFileSync(join(temp, name), "utf8");
  const files = { GITHUB_PATH: join(temp, "path"), GITHUB_OUTPUT: join(temp, "output"), GITHUB_STEP_SUMMARY: join(temp, "summary") };
  for (const path of Object.values(files)) writeFileSync(path, "");

  /** @type {import("./support.mjs").Ended} */
  let ended = { code: 0, output: "" };
  for (const step of ACTION.runs.steps) {
    if (!step.run || ended.code !== 0) continue;
    writeFileSync(join(temp, "step.sh"), expand(step.run));
    ended = await run(["bash", "--noprofile", "--norc", "-eo", "pipefail", join(temp, "step.sh")], {
      cwd: resolve(cwd, expand(step["working-directory"] ?? ".")),
      env: {
        ...files,
        GITHUB_ACTION_PATH: ROOT,
        RUNNER_TEMP: temp,
        no_proxy: "127.0.0.1",
        ...env,
        PATH: [...read("path").split("\n"), env?.PATH, process.env.PATH].filter(Boolean).join(delimiter),
        ...Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, expand(value)])),
      },
      onceExploring,
    });
  }
  const outputs = Object.fromEntries([...read("output").matchAll(/^(.+?)=(.*)$/gm)].map((match) => match.slice(1)));
  return { ...ended, cwd, outputs, summary: read("summary"), isInstalled: read("path") !== "" };
}

test("actionlint accepts the action's steps, and the workflow in the docs", async () => {
  const cwd = newFolder();
  await exits(0, ["git", "init", "--quiet"], { cwd });
  mkdirSync(join(cwd, ".github/workflows"), { recursive: true });
  mkdirSync(join(cwd, "tools/statewalk"), { recursive: true });
  copyFileSync(join(ROOT, "action.yml"), join(cwd, "tools/statewalk/action.yml"));

  // actionlint reads only workflows, so the steps go into one that has the same inputs.
  const inputs = Object.fromEntries(Object.keys(ACTION.inputs).map((name) => [name, { type: "string" }]));
  const workflow = { on: { workflow_call: { inputs } }, jobs: { action: { "runs-on": "ubuntu-latest", steps: ACTION.runs.steps } } };
  writeFileSync(join(cwd, ".github/workflows/steps.yml"), stringify(workflow));
  const documented = /```yaml\n(on:.*?)```/s.exec(readFileSync(join(ROOT, "docs/guides/ci.md"), "utf8"));
  writeFileSync(join(cwd, ".github/workflows/docs.yml"), documented?.[1] ?? assert.fail("docs/guides/ci.md has no workflow"));
  await exits(0, ["actionlint"], { cwd });
});

test("it finds the bugs of the example shop, fails the step, writes the summary and names the folder to keep", async () => {
  const cwd = newFolder();
  mkdirSync(join(cwd, "app"));
  const args = `web "${SHOP}"\n  --seed 1 --time 4m\n`;
  const { code, output, outputs, summary } = await runAction({ archive, args, name: "shop", "working-directory": "app" }, { cwd });
  assert.equal(code, 1, output);
  assert.deepEqual(outputs, { "exit-code": "1", folder: join(cwd, "app/shop") });
  assert.match(summary, /^## statewalk: .*directions\.html/s);
  assert.ok(existsSync(join(outputs.folder, "report.html")));
  assert.deepEqual(summaryIn(outputs.folder).findings.map(({ kind }) => kind).sort(), ["broken_link", "exception", "rejection"]);
});

test("a run that passes passes the step, and is kept too", async () => {
  const { code, output, outputs, summary, cwd } = await runAction({ archive, args: `${playlist} --skip 'remove*'` });
  assert.equal(code, 0, output);
  assert.deepEqual(outputs, { "exit-code": "0", folder: join(cwd, "statewalk-run") });
  assert.match(summary, /^## statewalk: /);
});

test("an inconclusive run fails the step, and an earlier run is not kept as its report", async () => {
  const { cwd, outputs: earlier } = await runAction({ archive, args: playlist });
  assert.ok(existsSync(join(earlier.folder, "report.html")));
  const { code, output, outputs, summary } = await runAction({ archive, args: `web "${SHOP}" --browser false` }, { cwd });
  assert.equal(code, 3, output);
  assert.deepEqual(outputs, { "exit-code": "3" });
  assert.match(summary, /did not start/);
});

test("cancelling the job saves the run", async () => {
  const onceExploring = (/** @type {number} */ pid) => process.kill(pid, "SIGINT");
  const { code, output, outputs } = await runAction({ archive, args: `web "${SHOP}" -v` }, { onceExploring });
  assert.equal(code, 130, output);
  assert.equal(summaryIn(outputs.folder).stop_reason, "interrupted");
});

test("no input reaches a shell as code", async () => {
  for (const step of ACTION.runs.steps) assert.doesNotMatch(step.run ?? "", /\$\{\{/);
  const text = "$(touch ran) `touch ran`; touch ran | $HOME *";
  const cwd = newFolder();
  const quoted = await runAction({ archive, args: `check "${text}"` }, { cwd });
  assert.ok(quoted.output.includes(text), quoted.output);
  assert.equal(quoted.code, 2);
  assert.equal((await runAction({ archive, args: `check ${text}\ntouch ran` }, { cwd })).code, 2);
  assert.equal((await runAction({ archive, args: "check", name: text }, { cwd })).code, 2);
  assert.equal((await runAction({ archive: text, args: "check" }, { cwd })).code, 3);
  assert.deepEqual(readdirSync(cwd), []);
});

test("bad inputs are named, and a folder that holds no run of this step is not kept", async () => {
  const cwd = newFolder();
  mkdirSync(join(cwd, "src"));
  writeFileSync(join(cwd, "src/private.txt"), "");
  for (const [inputs, message] of /** @type {[Record<string, string>, RegExp][]} */ ([
    [{ args: "" }, /'args' must start with web/],
    [{ args: "web 'localhost" }, /'args' has a quote that is not closed/],
    [{ args: playlist, name: "a\nfolder=b" }, /'name' starts with a letter or digit/],
    [{ args: playlist, name: "src" }, /error: .*src/],
  ])) {
    const { code, output, outputs, summary } = await runAction({ archive, ...inputs }, { cwd });
    assert.match(output, message);
    assert.deepEqual([code, outputs], [2, { "exit-code": "2" }]);
    assert.match(summary, /No result.*code 2/s);
  }
});

test("an archive with a wrong checksum or none is not installed", async () => {
  const copy = join(newFolder(), "statewalk.tar.gz");
  symlinkSync(archive, copy);
  const without = await runAction({ archive: copy, args: playlist });
  assert.match(without.output, /cannot get the checksum/);
  writeFileSync(`${copy}.sha256`, `${"0".repeat(64)}  statewalk.tar.gz\n`);
  const wrong = await runAction({ archive: copy, args: playlist });
  assert.match(wrong.output, /does not match its checksum/);
  assert.deepEqual([without.code, without.isInstalled, wrong.code, wrong.isInstalled], [3, false, 3, false]);
});

test("used at a release's tag, it downloads that release", async (context) => {
  const github = { action_repository: "owner/repository", action_ref: `v${VERSION}` };
  const url = `/owner/repository/releases/download/v${VERSION}/${basename(archive)}`;
  const files = { [url]: archive, [`${url}.sha256`]: `${archive}.sha256` };
  const env = {
    GITHUB_SERVER_URL: await serve(context, (path) => files[path] && readFileSync(files[path])),
    GITHUB_ACTION_PATH: join(newFolder(), github.action_repository, github.action_ref),
  };
  mkdirSync(dirname(env.GITHUB_ACTION_PATH), { recursive: true });
  symlinkSync(ROOT, env.GITHUB_ACTION_PATH);
  const { code, output, summary } = await runAction({ args: playlist }, { github, env });
  assert.equal(code, 1, output);
  assert.match(summary, /IndexOutOfBoundsException/);
});

// A real build takes minutes, so this cargo only says what it was asked for.
test("inside another action with the same tag, it builds its own source and downloads nothing", async (context) => {
  const tools = newFolder();
  writeFileSync(join(tools, "cargo"), '#!/bin/sh\necho "cargo $*"\nexit 101\n', { mode: 0o755 });
  const env = { PATH: tools, GITHUB_SERVER_URL: await serve(context, () => undefined) };
  const github = { action_repository: "other/action", action_ref: `v${VERSION}` };
  const { code, output } = await runAction({ args: playlist }, { github, env });
  assert.ok(output.includes(`cargo install --locked --path ${ROOT}/crates/statewalk`), output);
  assert.match(output, /cannot build statewalk/);
  assert.equal(code, 3);
});
