#!/bin/sh
# Gets the MCP conformance suite, and a Node that can run it, into $MAIL_TEST_CONFORMANCE.
# The suite needs Node 22. A Node on PATH is used if it is that new; otherwise micromamba installs the
# current long-term release from conda-forge. Either way it is bin/node there, and that path is printed.
set -eu

suite_version=0.1.16
node_version=26
cache=${MAIL_TEST_CONFORMANCE:-/var/cache/mail-mcp-conformance}
node=$cache/bin/node

new_enough() {
  "$1" -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' 2>/dev/null
}

mkdir -p "$cache/bin"
if new_enough "$node"; then
  :
elif new_enough node; then
  ln -sf "$(node -p process.execPath)" "$node"
elif command -v micromamba >/dev/null; then
  micromamba create --yes --quiet --prefix "$cache/node" --override-channels -c conda-forge "nodejs=$node_version" >&2
  ln -sf "$cache/node/bin/node" "$node"
else
  echo "install-conformance.sh needs Node 22 or later, or micromamba, on PATH." >&2
  exit 1
fi

# The mark is written last, so that an interrupted installation is done again.
if [ "$(cat "$cache/suite-version" 2>/dev/null)" != "$suite_version" ]; then
  PATH=$cache/bin:$PATH npm install --prefix "$cache" --save-exact --ignore-scripts --no-audit --no-fund \
    "@modelcontextprotocol/conformance@$suite_version" >&2
  echo "$suite_version" >"$cache/suite-version"
fi
echo "$node"
