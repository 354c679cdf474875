#!/bin/sh
# A browser that needs no display even when it is asked for a window, and stays on loopback.
exec "$(command -v chromium || command -v chromium-headless-shell)" --headless --disable-gpu --no-proxy-server \
  --host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost" "$@"
