# shellcheck shell=bash
# Sourced after setup.sh. Installs the tools that the benchmarks compare statewalk with, in the user's cache.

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

# need_crawljax_launcher compiles the class that starts it, and puts ChromeDriver beside that.
need_crawljax_launcher() {
  local folder=$PEERS/crawljax
  need_jdk
  need_command chromedriver ChromeDriver chromium-driver
  need_crawljax
  ln -sf "$(command -v chromedriver)" "$folder/chromedriver"
  run_javac -proc:none -cp "$folder/jars/*" -d "$folder/classes" bench/peers/Crawl.java
}

# The JDK that EvoSuite runs on.
JDK8=${JAVA8_HOME:-${PEERS%/*}/jdk8}

have_jdk8() { [[ -e $JDK8/lib/tools.jar ]]; }

# Not by conda_install, which would put it on the PATH of statewalk too.
jdk8_from_conda() {
  [[ -z ${JAVA8_HOME:-} ]] && on_debian && have micromamba || return 1
  say "Installing openjdk=8 from conda-forge"
  micromamba create -y -q -p "$JDK8" --override-channels -c conda-forge openjdk=8
}

need_jdk8() { need have_jdk8 "JDK 8, and name it in JAVA8_HOME" jdk8_from_conda; }

have_c50() { Rscript -e 'library(C50)' &>/dev/null; }

c50_from_conda() { conda_install Rscript r-c50=0.2.0; }

need_c50() { need have_c50 "R with its package C50 (conda-forge's r-c50)" c50_from_conda; }
