# shellcheck shell=bash
# Sourced after setup.sh. Installs the explorers that scripts/bench compares statewalk with, in the user's cache.

PEERS=${XDG_CACHE_HOME:-$HOME/.cache}/statewalk/tools/peers

# need_npm_peers installs Bombadil and gremlins.js in $PEERS/npm.
need_npm_peers() {
  local folder=$PEERS/npm
  cmp -s bench/peers/package-lock.json "$folder/installed" && return
  say "Installing Bombadil and gremlins.js"
  mkdir -p "$folder" &&
    cp bench/peers/package{,-lock}.json "$folder" &&
    npm ci --prefix "$folder" --ignore-scripts --no-audit --no-fund &&
    cp bench/peers/package-lock.json "$folder/installed"
}

# need_crawljax puts its jars in $PEERS/crawljax/jars.
need_crawljax() {
  local folder=$PEERS/crawljax
  cmp -s bench/peers/pom.xml "$folder/installed" && return
  need_command mvn Maven maven
  say "Fetching Crawljax"
  rm -rf "$folder" &&
    mkdir -p "$folder" &&
    cp bench/peers/pom.xml "$folder" &&
    mvn -q -B -f "$folder/pom.xml" dependency:copy-dependencies -DoutputDirectory="$folder/jars" &&
    cp bench/peers/pom.xml "$folder/installed"
}
