# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # The script "subject" sets and reads these variables.
# The apps of `bench/run priors`, in the form of ../subjects/recipes.sh. They are of the corpus's held-out families.
# A name that ends in _delegated is the same app under delegate.js.

# offline PACKAGE PAGE unpacks it, and takes from the page what it would load from other hosts.
offline() {
  unpack "$1"
  sed -i -E 's#(src|href)="(https?:)?//[^"]*"##g' "$2"
}

delegated() {
  offline "$@"
  cp "$here/../model/delegate.js" "$(dirname "$2")"
  sed -i -E '0,/<head[^>]*>/s##&<script src="delegate.js"></script>#' "$2"
}

install_layui() { offline layui-src@2.6.8 examples/all.html; }
start_layui() { app=$PWD entry=/examples/all.html; }

install_glance() { offline paraview-glance@3.5.10 dist/index.html; }
start_glance() { app=$PWD/dist; }

install_timeline() { offline vis@4.21.0 examples/timeline/groups/groupsEditable.html; }
start_timeline() { app=$PWD entry=/examples/timeline/groups/groupsEditable.html; }

install_glance_delegated() { delegated paraview-glance@3.5.10 dist/index.html; }
start_glance_delegated() { app=$PWD/dist; }

install_timeline_delegated() { delegated vis@4.21.0 examples/timeline/groups/groupsEditable.html; }
start_timeline_delegated() { app=$PWD entry=/examples/timeline/groups/groupsEditable.html; }

install_reveal_delegated() { delegated reveal.js@3.9.2 demo.html; }
start_reveal_delegated() { app=$PWD entry=/demo.html; }
