# shellcheck shell=bash
# Installs what `dev` and the suites need. All but Debian's packages goes under $cache.
cache=${IRHOST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/irhost}
export IRHOST_CACHE=$cache

# need_debian PACKAGE...
need_debian() {
  local name missing=() sudo=()
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. If something is missing, install your system's equivalents of: $*" >&2
    return 0
  fi
  for name; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null)" = installed ] || missing+=("$name")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 install -y -qq \
    --no-install-recommends "${missing[@]}" >/dev/null
}

# is_installed NAME PACKAGE...: whether $cache/NAME holds just these.
is_installed() { [ "$(cat "$cache/$1.packages" 2>/dev/null)" = "$*" ]; }

# need_conda NAME PACKAGE...: from conda-forge, into $cache/NAME, whose programs then come first.
need_conda() {
  local installer
  if ! is_installed "$@"; then
    installer=$(command -v micromamba || command -v mamba || command -v conda) || {
      echo "Install micromamba, mamba or conda: ${*:2} must come from conda-forge." >&2
      return 1
    }
    echo "Installing ${*:2}" >&2
    rm -rf "${cache:?}/$1"
    "$installer" create -q -y -p "$cache/$1" --override-channels -c conda-forge "${@:2}" >/dev/null
    echo "$*" >"$cache/$1.packages"
  fi
  PATH=$cache/$1/bin:$PATH
}

# need_node: Node.js 26 or later.
need_node() {
  [ "$(node -p 'parseInt(process.versions.node)' 2>/dev/null || echo 0)" -ge 26 ] || need_conda node nodejs=26
}

# need_npm NAME PACKAGE...: into $cache/NAME/node_modules, where `require` and the shell then look.
need_npm() {
  need_node
  if ! is_installed "$@"; then
    echo "Installing ${*:2}" >&2
    rm -rf "${cache:?}/$1"
    mkdir -p "$cache/$1"
    npm install --prefix "$cache/$1" --ignore-scripts --legacy-peer-deps --no-audit --no-fund \
      --loglevel=error "${@:2}" >/dev/null
    echo "$*" >"$cache/$1.packages"
  fi
  PATH=$cache/$1/node_modules/.bin:$PATH
  export NODE_PATH=$cache/$1/node_modules${NODE_PATH:+:$NODE_PATH}
}
