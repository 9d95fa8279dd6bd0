#!/usr/bin/env bash
# Outside readers of what the workbench writes: Chromium, Mozilla's source-map, Node, and a JSON
# Schema validator with SARIF's schema. SCREENSHOT=FILE.png also saves a picture of --explain.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
need_debian chromium fonts-dejavu-core
need_npm workbench playwright-core@1.66.1 source-map@0.8.0 ajv@8.21.0 ajv-draft-04@1.0.0 \
  @microsoft/jest-sarif@1.0.0-beta.0
export IRHOST=${IRHOST:-$here/../../../build/irhost}
CHROMIUM=$(command -v chromium) node --test --test-reporter=spec "$here"/*_test.mjs
