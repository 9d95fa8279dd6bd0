#!/usr/bin/env bash
# acorn judges the parser, the printer and random edits. EDITS sets how many of those are made.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
# shellcheck source=tests/conformance/javascript/packages.sh
. "$here/packages.sh"
node "$here/test262.mjs"
node --stack-size=4000 --max-old-space-size=4096 "$here/packages.mjs"
node "$here/random_edits.mjs"
