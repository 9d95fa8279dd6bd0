# shellcheck shell=bash
# The peers and the inputs of the benchmarks on JavaScript.
need_debian python3
need_npm bench-javascript oxc-parser@0.166.0 magic-string@1.5.4 @ast-grep/cli@0.51.4 acorn@8.19.2 \
  eslint-scope@9.1.3 typescript@5.9.3 jquery@3.7.1 three@0.188.0 lodash@4.17.21
