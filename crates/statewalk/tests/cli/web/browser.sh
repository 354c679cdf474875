#!/bin/sh
# A browser with a small heap, which notes its process group in the working directory.
[ "$1" = --version ] || echo $$ >>browser-groups
[ "$STATEWALK_TEST_BROWSER" = firefox ] && exec firefox-esr "$@"
for name in chromium-headless-shell chrome-headless-shell chromium chromium-browser google-chrome; do
    command -v "$name" >/dev/null && exec "$name" --js-flags=--max-old-space-size=64 "$@"
done
exit 127
