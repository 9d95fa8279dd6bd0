#!/usr/bin/env bash
# eslint-scope and ESLint judge scopes and control flow; optimised compilers must still compile alike.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
# shellcheck source=tests/conformance/javascript/packages.sh
. "$here/../javascript/packages.sh"
need_npm analysis eslint@10.17.0 eslint-scope@9.1.3
node --stack-size=4000 --max-old-space-size=4096 "$here/scopes.mjs"
node "$here/programs.mjs"
node --max-old-space-size=4096 "$here/compilers.mjs"
