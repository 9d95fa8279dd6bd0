# shellcheck shell=bash
# The peers and the inputs of the benchmarks on JavaScript. oxc's fastest interfaces need a new Node.js.
need_debian python3
need_conda node nodejs=26
need_npm bench-javascript oxc-parser@0.165.1 magic-string@1.5.4 @ast-grep/cli@0.51.3 acorn@8.19.2 \
  eslint-scope@8.4.0 typescript@5.9.3 jquery@3.7.1 three@0.188.0 lodash@4.17.21
