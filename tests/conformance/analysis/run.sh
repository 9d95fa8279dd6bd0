#!/usr/bin/env bash
# eslint-scope and ESLint judge scopes and control flow; optimised compilers must still compile alike.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
# shellcheck source=tests/conformance/javascript/packages.sh
. "$here/../javascript/packages.sh"
need_npm analysis eslint@9.30.1 eslint-scope@8.4.0
node --stack-size=4000 --max-old-space-size=4096 "$here/scopes.mjs"
node "$here/programs.mjs"
node --max-old-space-size=4096 "$here/compilers.mjs"
