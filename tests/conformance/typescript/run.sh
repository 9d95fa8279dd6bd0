#!/usr/bin/env bash
# typescript-estree judges the parser, the printer and random edits, and tsc judges strip-types.
# EDITS sets how many random edits are made.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
need_npm typescript acorn@8.19.2 acorn-jsx@5.3.2 typescript@5.9.3 \
  @typescript-eslint/typescript-estree@8.80.0 rxjs@7.8.2 zod@4.1.12 @tanstack/query-core@5.90.2 \
  react-native-paper@5.14.5 immer@10.1.3 mobx@6.15.0
node --stack-size=4000 "$here/packages.mjs"
node "$here/random_edits.mjs"
node "$here/strip_types.mjs"
