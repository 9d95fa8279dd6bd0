#!/usr/bin/env bash
# Installs what is committed, from a clone and as a package, and uses it outside the checkout: the
# program, its man page, completion and definitions, the C library, and the recipes for builds.
set -euo pipefail
root=$(cd "$(dirname "$0")/../../.." && pwd)
# shellcheck source=tests/tools.sh
. "$root/tests/tools.sh"
need_debian git dpkg-dev file man-db ninja-build parallel pre-commit zsh
need_conda lint lua-language-server ruff
top=$(mktemp -d)
trap 'rm -rf "$top"' EXIT
cd "$top"

# quietly COMMAND...: shows its output only if it fails.
quietly() { "$@" >"$top/log" 2>&1 || { cat "$top/log" >&2 && return 1; }; }

# holds TEXT COMMAND...
holds() {
  quietly "${@:2}"
  grep -qF -- "$1" "$top/log" || { echo "'${*:2}' did not print '$1':" && cat "$top/log" && return 1; }
}

check_program() {
  echo 'var x;' >a.js
  holds '+print("Hello World!");' irhost --pass javascript.hello-world --diff a.js
  holds '--source-map' env LC_ALL=C man --warnings=all -l "$prefix/share/man/man1/irhost.1"
  if grep 'troff:' "$top/log"; then return 1; fi
}

completions() {
  # shellcheck source=host/install/completion.bash
  . "$prefix/share/bash-completion/completions/irhost"
  _irhost irhost "$2" "$1" && echo "${COMPREPLY[*]}"
}

check_completion() {
  holds '--watch' completions irhost --wa
  holds 'text json sarif' completions --diagnostics ''
  holds 'javascript.hello-world' completions --pass javascript.he
  # shellcheck disable=SC2016
  holds 'javascript.hello-world' zsh -c 'compadd() { print -l $@ }; words=(irhost --pass ""); CURRENT=3; . $0' \
    "$prefix/share/zsh/vendor-completions/_irhost"
}

check_definitions() {
  mkdir typed
  echo "{ \"runtime.version\": \"Lua 5.4\", \"workspace.library\": [\"$prefix/share/irhost/lua\"] }" >typed/.luarc.json
  cat >typed/pass.lua <<'LUA'
---@type integer
local wrong = require("irhost").language("javascript").IfStatement({}).test
return wrong
LUA
  lua-language-server --check typed --logpath ls >found || true
  holds 'js.Expression' cat found
}

check_c_library() {
  quietly cmake -S "$examples/c_pass" -B c -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_COMPILER="$(command -v cc)"
  quietly cmake --build c
  printf 'a();\ndebugger;\nb();\n' >b.js
  [ "$(c/no_debugger b.js)" = $'a();\nb();' ]
}

check_cmake_function() {
  cp -r "$examples" "my $1"
  quietly cmake -S "my $1/builds" -B "built $1" -G "$1" -DCMAKE_PREFIX_PATH="$prefix"
  holds 'Generating cart.js' cmake --build "built $1"
  holds 'let sum = 0;' cat "built $1/cart.js"
  quietly cmake --build "built $1"
  if grep 'Generating cart.js' "$top/log"; then return 1; fi
  sed -i 's/logger.debug/logger.trace/' "my $1/workbench/tidy.lua"
  quietly cmake --build "built $1"
  holds 'logger.trace' cat "built $1/cart.js"
}

check_hook() (
  export PRE_COMMIT_HOME=$top/pre-commit
  git init -q hooked && cd hooked
  git config user.name test && git config user.email test@localhost
  cp "$examples"/workbench/{cart.js,tidy.lua} .
  cp "$examples/builds/pre-commit-config.yaml" .pre-commit-config.yaml
  quietly pre-commit install
  git add .
  if git commit -qm first >/dev/null 2>&1; then echo "the hook let a commit through" && return 1; fi
  quietly git commit -qam second
  holds 'logger.debug' git show HEAD:cart.js
)

check_shards() {
  mkdir many
  for number in $(seq 200); do echo "f($number); g($number);" >"many/$number x.js"; done
  find many -name '*.js' | sort >list
  # shellcheck disable=SC2016
  local step=(--quiet --diff --rule 'f($A)' 'h({}, $A)')
  irhost "${step[@]}" --files-from list >whole
  PARALLEL_HOME=$top "$examples/builds/shard.sh" 16 "${step[@]}" <list >sharded
  [ "$(grep -c '^+h' whole)" = 200 ]
  cmp whole sharded
}

git clone -q "file://$root" clone
quietly clone/dev install "$top/my prefix"
quietly clone/dev package
mv clone/build/irhost_*.deb .
rm -rf clone

prefix="$top/my prefix" examples="$top/my prefix/share/doc/irhost/examples" plain_path=$PATH
PATH=$prefix/bin:$PATH
check_program
check_completion
check_definitions
check_c_library
check_cmake_function 'Unix Makefiles'
check_cmake_function Ninja
check_hook
check_shards
echo "from a clone: the program, man page, completion, definitions, library, CMake function, hook and shards work"

PATH=$plain_path
if dpkg-query -s irhost >/dev/null 2>&1; then
  echo "the package: skipped, so as not to replace the irhost that is installed"
  exit
fi
sudo=()
[ "$(id -u)" = 0 ] || sudo=(sudo)
apt=("${sudo[@]}" apt-get -o DPkg::Lock::Timeout=600 -y -qq)
trap 'quietly "${apt[@]}" purge irhost; rm -rf "$top"' EXIT
quietly "${apt[@]}" install ./irhost_*.deb
holds '+print("Hello World!");' /usr/bin/irhost --pass javascript.hello-world --diff a.js
rm -r c
prefix=/usr
check_completion
check_c_library
echo "the package: installs, and its program, completion and library work"
