// Installs each package as docs/guides/install.md says, and runs what it has installed.

import assert from "node:assert/strict";
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";

import { exampleClass, exits, newFolder, packageEndingIn, PACKAGES, ROOT, run, serve, SHOP, summaryIn, VERSION } from "./support.mjs";

const UV = process.env.STATEWALK_TEST_UV ?? "uv";
const NATIVE = `statewalk-${process.platform}-${process.arch}`;
const archive = packageEndingIn(".tar.gz");
const wheel = packageEndingIn(".whl");
const launcher = packageEndingIn(`statewalk-${VERSION}.tgz`);
const native = packageEndingIn(`${NATIVE}-${VERSION}.tgz`);
const playlist = await exampleClass();

// The tools leave the user's caches alone.
Object.assign(process.env, { npm_config_cache: newFolder(), npm_config_update_notifier: "false", UV_CACHE_DIR: newFolder() });

/** @param {string} prefix */
function unpack(prefix) {
  return exits(0, ["tar", "-xzf", archive, "--strip-components", "1"], { cwd: prefix });
}

/** @param {string[]} tarballs */
async function npmInstall(...tarballs) {
  const prefix = newFolder();
  await exits(0, ["npm", "install", "--global", "--offline", "--prefix", prefix, ...tarballs], { cwd: prefix });
  return prefix;
}

/**
 * Each returns the command that starts statewalk.
 * @type {Record<string, () => Promise<string[]>>}
 */
const INSTALLS = {
  async "the archive"() {
    const prefix = newFolder();
    await unpack(prefix);
    return [join(prefix, "bin/statewalk")];
  },
  "the npm package": async () => [join(await npmInstall(launcher, native), "bin/statewalk")],
  "the wheel": async () => [UV, "tool", "run", "--offline", "--from", wheel, "statewalk"],
};

for (const [name, install] of Object.entries(INSTALLS)) {
  const statewalk = await install();

  test(`${name} passes exit codes on`, async () => {
    const cwd = newFolder();
    assert.ok((await exits(0, [...statewalk, "--version"], { cwd })).includes(`statewalk ${VERSION}`));
    assert.match(await exits(2, [...statewalk, "no such $command"], { cwd }), /'no such \$command'/);
    await exits(3, [...statewalk, ...playlist], { cwd, env: { JAVA_HOME: cwd } });
  });

  test(`${name} finds the bug of the example class`, async () => {
    const cwd = newFolder();
    await exits(1, [...statewalk, ...playlist], { cwd });
    assert.match(summaryIn(join(cwd, "statewalk-run")).findings[0].message, /IndexOutOfBoundsException/);
  });

  // A terminal sends Ctrl-C to the whole process group, and a job's runner may signal one process.
  for (const [how, signal, sign] of /** @type {const} */ ([["Ctrl-C", "SIGINT", -1], ["SIGTERM", "SIGTERM", 1]])) {
    test(`${name} saves the run at ${how}`, async () => {
      const cwd = newFolder();
      await exits(130, [...statewalk, "web", SHOP, "-v"], { cwd, onceExploring: (pid) => process.kill(sign * pid, signal) });
      assert.equal(summaryIn(join(cwd, "statewalk-run")).stop_reason, "interrupted");
    });
  }
}

test("each package has its checksum", async () => {
  const sums = [archive, launcher, native, wheel].map((path) => `${basename(path)}.sha256`);
  await exits(0, [...(process.platform === "linux" ? ["sha256sum"] : ["shasum", "-a", "256"]), "--check", ...sums], { cwd: PACKAGES });
});

test("the archive has licences and completions, and keeps a linked folder of the user's", async () => {
  const prefix = newFolder();
  mkdirSync(join(prefix, "dotfiles"));
  symlinkSync("dotfiles", join(prefix, "bin"));
  await unpack(prefix);
  assert.ok(lstatSync(join(prefix, "bin")).isSymbolicLink() && existsSync(join(prefix, "dotfiles/statewalk")));

  const read = (/** @type {string} */ path) => readFileSync(join(prefix, "share", path), "utf8");
  assert.match(read("bash-completion/completions/statewalk"), /complete -F _statewalk/);
  assert.match(read("zsh/site-functions/_statewalk"), /^#compdef statewalk/);
  assert.match(read("fish/vendor_completions.d/statewalk.fish"), /complete -c statewalk/);
  for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) {
    assert.equal(read(`doc/statewalk/${name}`), readFileSync(join(ROOT, name), "utf8"));
  }
  const others = read("doc/statewalk/LICENSE-THIRD-PARTY");
  assert.match(others, /^ring \d/m);
  assert.match(others, /Independent JPEG Group/);
  assert.doesNotMatch(others, /^proptest /m, "only tests use it");
});

test("pip installs the wheel", async () => {
  const cwd = newFolder();
  await exits(0, [join(dirname(UV), "python"), "-m", "pip", "install", "--no-index", "--prefix", cwd, wheel], { cwd });
  await exits(0, [join(cwd, "bin/statewalk"), "--version"], { cwd });
});

test("the wheel's tag names the newest glibc that the binary needs", { skip: process.platform !== "linux" }, async () => {
  const cwd = newFolder();
  await unpack(cwd);
  const symbols = await exits(0, ["objdump", "--dynamic-syms", "bin/statewalk"], { cwd });
  const newest = Math.max(...[...symbols.matchAll(/GLIBC_2\.(\d+)/g)].map((match) => Number(match[1])));
  assert.match(wheel, new RegExp(`-py3-none-manylinux_2_${newest}_`));
});

test("from a registry, npx fetches this platform's binary and no other, with no install script", async (context) => {
  const cwd = newFolder();
  const manifestOf = async (/** @type {string} */ tarball) =>
    JSON.parse(await exits(0, ["tar", "-xzOf", tarball, "package/package.json"], { cwd }));
  const manifests = { statewalk: await manifestOf(launcher), [NATIVE]: await manifestOf(native) };
  assert.deepEqual(Object.values(manifests).map(({ scripts }) => scripts), [undefined, undefined]);
  assert.deepEqual([manifests[NATIVE].os, manifests[NATIVE].cpu], [[process.platform], [process.arch]]);
  const all = Object.keys(manifests.statewalk.optionalDependencies);
  assert.deepEqual(all, ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64"].map((each) => `statewalk-${each}`));
  for (const name of all) {
    const [, os, cpu] = name.split("-");
    manifests[name] ??= { name, version: VERSION, os: [os], cpu: [cpu] };
  }

  /** @type {string[]} */
  const fetched = [];
  const registry = await serve(context, (path, origin) => {
    const name = path.slice(1);
    if (name.endsWith(".tgz")) {
      fetched.push(name);
      return readdirSync(PACKAGES).includes(name) ? readFileSync(join(PACKAGES, name)) : undefined;
    }
    const manifest = { ...manifests[name], dist: { tarball: `${origin}/${name}-${VERSION}.tgz` } };
    return manifests[name] && JSON.stringify({ name, "dist-tags": { latest: VERSION }, versions: { [`${VERSION}`]: manifest } });
  });
  const env = { npm_config_registry: registry, npm_config_noproxy: "127.0.0.1", npm_config_cache: newFolder(), npm_config_audit: "false" };
  assert.match(await exits(1, ["npx", "--yes", "statewalk", ...playlist], { cwd, env }), /IndexOutOfBoundsException/);
  assert.deepEqual([...new Set(fetched)].sort(), [basename(launcher), basename(native)]);
});

test("npm's launcher forwards SIGINT, and says what is wrong with the binary", async () => {
  const cwd = await npmInstall(launcher, native);
  const statewalk = join(cwd, "bin/statewalk");
  await exits(130, [statewalk, "web", SHOP, "-v"], { cwd, onceExploring: (pid) => process.kill(pid, "SIGINT") });
  assert.equal(summaryIn(join(cwd, "statewalk-run")).stop_reason, "interrupted");

  const binary = join(cwd, "lib/node_modules", NATIVE, "bin/statewalk");
  writeFileSync(binary, "#!/bin/sh\nkill -KILL $$\n");
  assert.equal((await run([statewalk], { cwd })).code, 137);
  rmSync(binary);
  assert.match(await exits(3, [statewalk], { cwd }), new RegExp(`the package ${NATIVE}, .* is not installed`));
  writeFileSync(binary, "", { mode: 0o644 });
  assert.match(await exits(3, [statewalk], { cwd }), /cannot start .*EACCES/);
  rmSync(binary);
  writeFileSync(binary, "#!/dev/null/sh\n", { mode: 0o755 });
  assert.match(await exits(3, [statewalk], { cwd }), /cannot start .*ENOTDIR/);
});

test("scripts/package refuses bad arguments, and writes nothing", async () => {
  const cwd = newFolder();
  const script = [join(ROOT, "scripts/package"), "--out", "packages"];
  assert.match(await exits(2, [...script, "--fast"], { cwd }), /unknown argument --fast/);
  assert.match(await exits(2, [...script, "--binary"], { cwd }), /--binary needs a path/);
  assert.match(await exits(2, [...script, "--binary", process.execPath], { cwd }), /is not a statewalk/);
  assert.match(await exits(2, [...script, "--binary", "missing"], { cwd }), /missing is not a statewalk/);
  assert.deepEqual(readdirSync(cwd), []);
});
