#!/bin/sh
# A browser with a small heap, which notes its process group in the working directory.
echo $$ >>browser-groups
for name in chromium-headless-shell chrome-headless-shell chromium chromium-browser google-chrome; do
    command -v "$name" >/dev/null && exec "$name" --js-flags=--max-old-space-size=64 "$@"
done
exit 127
