# shellcheck shell=bash
# Sourced by the scripts that build; it moves to the repository's root. Each need_* function makes
# sure of one tool: it installs the tool on Debian, and elsewhere says what to install and exits.

ROOT=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)

# A relative target folder is relative to where the user stands, so resolve it before leaving.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$ROOT/target}
[[ $CARGO_TARGET_DIR == /* ]] || CARGO_TARGET_DIR=$PWD/$CARGO_TARGET_DIR
cd "$ROOT" || exit

say() { printf '==> %s\n' "$*" >&2; }

have() { command -v "$1" >/dev/null; }

# give_up WHAT. The exit code is statewalk's own for "could not run".
give_up() {
  printf 'error: install %s, then run this again.\n' "$1" >&2
  exit 3
}

on_debian() { [[ -e /etc/debian_version ]] && have apt-get; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif have sudo; then
    sudo "$@"
  else
    say "Not root, and there is no sudo to run: $*"
    return 1
  fi
}

# at_least MINIMUM TEXT compares with the first version number in TEXT, and fails if there is none.
at_least() {
  [[ $2 =~ [0-9]+(\.[0-9]+)+ ]] && printf '%s\n' "$1" "${BASH_REMATCH[0]}" | sort -C -V
}

apt_update() {
  on_debian || return 1
  [[ -z ${apt_updated:-} ]] || return 0
  apt_updated=1
  # One broken source fails the update, though the others may have what is needed.
  as_root apt-get update -qq || true
}

# apt_offers PACKAGE MINIMUM
apt_offers() {
  apt_update && at_least "$2" "$(LC_ALL=C apt-cache policy "$1" | grep Candidate:)"
}

# apt_install PACKAGE... It fails rather than remove a package that conflicts.
apt_install() {
  apt_update || return 1
  say "Installing $*"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends --no-remove -o DPkg::Lock::Timeout=120 "$@"
}

# conda_install NAME SPEC... installs into the user's cache, and puts the result first on PATH.
conda_install() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/statewalk/tools/$1
  if [[ ! -x $prefix/bin/$1 ]]; then
    on_debian && have micromamba || return 1
    say "Installing $2 from conda-forge"
    micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "${@:2}" || return 1
  fi
  PATH=$prefix/bin:$PATH
}

# need CHECK WHAT INSTALLER... tries each installer in turn until CHECK passes.
need() {
  local check=$1 what=$2 installer
  shift 2
  "$check" && return
  for installer; do
    "$installer" && hash -r && "$check" && return
  done
  give_up "$what"
}

# need_command COMMAND WHAT PACKAGE... is for a tool of which any version will do.
need_command() {
  have "$1" || apt_install "${@:3}" || give_up "$2"
}

# SQLite is compiled from source, and Rust links through cc.
need_c_compiler() { need_command cc "a C compiler (gcc or clang)" gcc libc6-dev; }

need_shellcheck() { need_command shellcheck ShellCheck shellcheck; }

need_adb() { need_command adb "adb, from Android's platform tools" adb; }

have_browser() {
  local name
  for name in chromium-headless-shell chrome-headless-shell chromium chromium-browser \
    google-chrome google-chrome-stable microsoft-edge microsoft-edge-stable; do
    have "$name" && return
  done
  for name in Chromium "Google Chrome" "Microsoft Edge"; do
    [[ -d /Applications/$name.app ]] && return
  done
  return 1
}

browser_from_apt() { apt_install chromium-headless-shell || apt_install chromium; }

need_browser() {
  need have_browser "Chromium, Chrome or Edge" browser_from_apt
  # A bare Debian has no fonts, which leaves screenshots without text.
  if on_debian && ! compgen -G '/usr/share/fonts/truetype/liberation*/*.ttf' >/dev/null; then
    apt_install fonts-liberation || say "Going on without fonts-liberation; screenshots may lack text."
  fi
}

have_firefox() { have firefox-esr || have firefox || [[ -d /Applications/Firefox.app ]]; }

firefox_from_apt() { apt_install firefox-esr; }

need_firefox() { need have_firefox Firefox firefox_from_apt; }

RUST_VERSION=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$ROOT/Cargo.toml")

have_rust() { have cargo && at_least "$RUST_VERSION" "$(rustc --version 2>/dev/null)"; }

# The toolchain is chosen for this run only, so the user's default stays as it is.
rust_from_rustup() {
  have rustup || return 1
  if ! rustup run "$RUST_VERSION" rustc --version &>/dev/null; then
    on_debian || return 1
    rustup toolchain install "$RUST_VERSION" --profile minimal --no-self-update || return 1
  fi
  export RUSTUP_TOOLCHAIN=$RUST_VERSION
}

# Debian 12 has a current Rust only as rustc-web. Debian 13 has rustup.
rust_from_apt() {
  if apt_offers rustc "$RUST_VERSION"; then
    apt_install ca-certificates rustc cargo rust-clippy rustfmt
  elif apt_offers rustc-web "$RUST_VERSION"; then
    apt_install ca-certificates rustc-web cargo-web rust-web-clippy rustfmt-web
  else
    ! have rustup && apt_offers rustup 1.0 && apt_install ca-certificates rustup && rust_from_rustup
  fi
}

rust_from_conda() { conda_install cargo "rust=$RUST_VERSION"; }

need_rust() {
  need_c_compiler
  # A shell that was open when rustup was installed does not have it on PATH yet.
  have cargo || PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
  need have_rust "Rust $RUST_VERSION or later (see https://rustup.rs)" \
    rust_from_rustup rust_from_apt rust_from_conda
}

have_rust_linters() { cargo clippy --version &>/dev/null && cargo fmt --version &>/dev/null; }

rust_linters_from_rustup() { have rustup && rustup component add clippy rustfmt; }

need_rust_linters() {
  need have_rust_linters "clippy and rustfmt" rust_linters_from_rustup rust_from_conda rust_from_apt
}

have_nextest() { have cargo-nextest; }

nextest_from_conda() { conda_install cargo-nextest cargo-nextest; }

nextest_from_cargo() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/statewalk/tools/cargo-nextest
  cargo install --locked --root "$prefix" cargo-nextest && PATH=$prefix/bin:$PATH
}

need_nextest() { need have_nextest "cargo-nextest (https://nexte.st)" nextest_from_conda nextest_from_cargo; }

NODE_VERSION=18.19

have_node() { have npm && at_least "$NODE_VERSION" "$(node --version 2>/dev/null)"; }

node_from_apt() {
  apt_offers nodejs "$NODE_VERSION" && apt_install ca-certificates nodejs && { have npm || apt_install npm; }
}

node_from_conda() { conda_install node "nodejs=22"; }

need_node() { need have_node "Node.js $NODE_VERSION or later, with npm" node_from_apt node_from_conda; }

# It comes with the packages that the tests' own apps are built from.
# Playwright downloads no browser by itself: the tests give it Chromium's path.
need_playwright() {
  need_node
  [[ -d node_modules/@playwright/test && -d node_modules/react-router ]] || npm ci --ignore-scripts --no-audit --no-fund
}

JDK_VERSION=17

# As in statewalk itself, JAVA_HOME wins over PATH.
run_javac() { "${JAVA_HOME:+$JAVA_HOME/bin/}javac" "$@"; }

have_jdk() { run_javac --release "$JDK_VERSION" --version &>/dev/null; }

jdk_from_apt() { apt_offers default-jdk-headless "1.$JDK_VERSION" && apt_install default-jdk-headless; }

jdk_from_conda() { conda_install javac "openjdk=$JDK_VERSION"; }

need_jdk() {
  if [[ -n ${JAVA_HOME:-} ]] && ! have_jdk; then
    say "Ignoring JAVA_HOME, which is not a JDK $JDK_VERSION or later"
    unset JAVA_HOME
  fi
  need have_jdk "JDK $JDK_VERSION or later" jdk_from_apt jdk_from_conda
}

# maven_fetch FOLDER GROUP:NAME:VERSION[:jar:CLASSIFIER]... goes through Maven, and so its mirror.
maven_fetch() {
  local artifact name version classifier
  for artifact in "${@:2}"; do
    IFS=: read -r _ name version _ classifier <<<"$artifact"
    [[ -e $1/$name-$version${classifier:+-$classifier}.jar ]] && continue
    need_command mvn Maven maven
    say "Fetching $artifact"
    mvn -q -B dependency:copy -Dartifact="$artifact" -DoutputDirectory="$1" >&2 || return 1
  done
}

# The tests of export look for this jar in the same place.
JUNIT_VERSION=1.11.4
JUNIT_SHA256=b016ef6b1c3454d6d7c2c88ce081dabf289699686af6622d6e4e2e1b54b4a2fc
JUNIT_JAR=${XDG_CACHE_HOME:-$HOME/.cache}/statewalk/tools/junit-platform-console-standalone-$JUNIT_VERSION.jar

sha256() { if have sha256sum; then sha256sum; else shasum -a 256; fi; }

have_junit() { [[ -e $JUNIT_JAR && $(sha256 <"$JUNIT_JAR") == "$JUNIT_SHA256 "* ]]; }

junit_from_maven() {
  rm -f "$JUNIT_JAR"
  maven_fetch "${JUNIT_JAR%/*}" "org.junit.platform:junit-platform-console-standalone:$JUNIT_VERSION"
}

need_junit() { need have_junit "JUnit's console as $JUNIT_JAR, with SHA-256 $JUNIT_SHA256" junit_from_maven; }

# Enough of Maestro to parse a flow. The tests of export look for it in the same place.
MAESTRO_JARS=(
  dev.mobile:maestro-{orchestra,orchestra-models,client}:2.10.0
  com.fasterxml.jackson.core:jackson-{core,databind,annotations}:2.17.1
  com.fasterxml.jackson.module:jackson-module-kotlin:2.17.1
  com.fasterxml.jackson.dataformat:jackson-dataformat-yaml:2.17.1
  org.jetbrains.kotlin:kotlin-{stdlib,reflect}:2.2.0
  org.yaml:snakeyaml:2.2
  org.slf4j:slf4j-api:2.0.16
)

MAESTRO_FOLDER=${JUNIT_JAR%/*}/maestro-2.10.0

need_maestro() { maven_fetch "$MAESTRO_FOLDER" "${MAESTRO_JARS[@]}"; }

# The tests of --grid look for these jars in the same place.
GRID_VERSION=4.47.0
GRID_SHA256=c791b9dbef1756a44482e0c831a1697e33281d94c4c59231334f2d64944039d3
GRID_FOLDER=${XDG_CACHE_HOME:-$HOME/.cache}/statewalk/tools/selenium-grid-$GRID_VERSION

# The sum is of all the jars, in the order of their names.
have_grid() (
  LC_ALL=C
  [[ $(cat "$GRID_FOLDER"/*.jar 2>/dev/null | sha256) == "$GRID_SHA256 "* ]]
)

grid_from_maven() {
  need_command mvn Maven maven
  say "Fetching Selenium Grid $GRID_VERSION"
  rm -rf "$GRID_FOLDER"
  mvn -q -B -f crates/statewalk/tests/grid/pom.xml -Dgrid.version="$GRID_VERSION" \
    dependency:copy-dependencies -DoutputDirectory="$GRID_FOLDER" >&2
}

have_geckodriver() { have geckodriver; }

geckodriver_from_conda() { conda_install geckodriver geckodriver; }

geckodriver_from_cargo() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/statewalk/tools/geckodriver
  cargo install --locked --root "$prefix" geckodriver && PATH=$prefix/bin:$PATH
}

# Its nodes drive whole browsers, each through its driver.
need_grid() {
  need_jdk
  need_command openssl OpenSSL openssl
  need_command chromedriver "Chromium and its chromedriver" chromium chromium-driver
  need have_geckodriver geckodriver geckodriver_from_conda geckodriver_from_cargo
  need have_grid "Selenium Grid's jars in $GRID_FOLDER, with SHA-256 $GRID_SHA256" grid_from_maven
}

have_python() { python3 -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 9))' 2>/dev/null; }

python_from_apt() { apt_install ca-certificates python3 python3-venv; }

# pip_install FOLDER REQUIREMENT... keeps them in a virtual environment of their own.
pip_install() {
  # Written last, so that an install that was cut short is made again.
  local record=$1/installed
  [[ -x $1/bin/python && -e $record && $(<"$record") == "${*:2}" ]] && return
  need have_python "Python 3.9 or later, with venv" python_from_apt
  say "Installing ${*:2} from PyPI"
  python3 -m venv --clear "$1" &&
    "$1/bin/python" -m pip install --quiet --disable-pip-version-check "${@:2}" >&2 &&
    echo "${*:2}" >"$record"
}

WHEEL_TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/statewalk/tools/wheel

# uv is for the tests, which install the wheel as users do.
need_wheel() { pip_install "$WHEEL_TOOLS" wheel==0.48.0 uv==0.14.0 || give_up "wheel and uv from PyPI"; }

need_zigbuild() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/statewalk/tools/zigbuild
  pip_install "$prefix" cargo-zigbuild==0.24.1 ziglang==0.17.1 || give_up "cargo-zigbuild and ziglang from PyPI"
  # It finds Zig through the first python3 on the PATH.
  PATH=$prefix/bin:$PATH
}

ACTIONLINT_VERSION=1.7.12

# An older one does not know the newer runners.
have_actionlint() { at_least "$ACTIONLINT_VERSION" "$(actionlint -version 2>/dev/null)"; }

actionlint_from_conda() { conda_install actionlint "actionlint=$ACTIONLINT_VERSION"; }

actionlint_from_go() {
  local folder=${XDG_CACHE_HOME:-$HOME/.cache}/statewalk/tools/actionlint/bin
  have go && GOBIN=$folder go install "github.com/rhysd/actionlint/cmd/actionlint@v$ACTIONLINT_VERSION" && PATH=$folder:$PATH
}

need_actionlint() {
  need have_actionlint "actionlint $ACTIONLINT_VERSION or later" actionlint_from_conda actionlint_from_go
}

# What the tests drive, and what they run exported tests with.
need_test_tools() {
  need_browser
  need_firefox
  need_jdk
  need_command mvn Maven maven
  need_junit
  need_grid
  need_playwright
  need_adb
  need_maestro
}
