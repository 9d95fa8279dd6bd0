#!/usr/bin/env bash
# acorn judges the parser, the printer and random edits. EDITS sets how many of those are made.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
need_npm javascript acorn@8.19.2 acorn-jsx@5.3.2 test262-parser-tests@0.0.5 typescript@5.9.3 \
  jquery@3.7.1 three@0.188.0 lodash@4.17.21 react-native-elements@1.2.7
node "$here/test262.mjs"
node --stack-size=4000 --max-old-space-size=4096 "$here/packages.mjs"
node "$here/random_edits.mjs"
