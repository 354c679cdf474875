# shellcheck shell=bash
# Sourced, in place of setup.sh, by the scripts that measure statewalk on web apps. They set USAGE.

# Resolved first, since setup.sh moves to the repository's root.
statewalk=${STATEWALK:-}
[[ $statewalk != */* || $statewalk == /* ]] || statewalk=$PWD/$statewalk

# shellcheck source=scripts/lib/setup.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/setup.sh"

SUBJECT_CACHE=${SUBJECT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/statewalk-subjects}

misuse() {
  printf 'error: %s\n%s\n' "$1" "$USAGE" >&2
  exit 2
}

fail() {
  printf 'error: %s\n' "$1" >&2
  exit 3
}

# Builds the binary, unless STATEWALK names one.
need_statewalk() {
  if [[ -z $statewalk ]]; then
    need_rust
    cargo build --release --locked
    statewalk=$CARGO_TARGET_DIR/release/statewalk
  fi
  have "$statewalk" || fail "cannot run $statewalk."
}

# spawn COMMAND... starts a process group, so that `stop` reaches the command's children too.
spawn() {
  set -m
  "$@" </dev/null &
  set +m
}

stop() {
  [[ -n $1 ]] || return 0
  kill -- "-$1" 2>/dev/null || true
  wait "$1" 2>/dev/null || true
}

now() { date +%s%3N; }

is_alive() { kill -0 "$1" 2>/dev/null; }
