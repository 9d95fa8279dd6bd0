#!/usr/bin/env bash
# Map-sets beside Handlebars and StringTemplate; grammars beside LPeg and Lark.
# MEGABYTES sets the size of the inputs (10).
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
need_debian python3 python3-lark lua5.4 lua-lpeg default-jdk-headless libstringtemplate4-java \
  libjackson2-databind-java
need_npm mapping handlebars@4.7.10
# Debian's Python is the one that has Debian's Lark.
PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$here/.. /usr/bin/python3 "$here/bench.py"
