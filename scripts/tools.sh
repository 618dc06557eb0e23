# shellcheck shell=bash
# Finds or installs what `dev` needs: what is on PATH first, then conda-forge if a conda client is
# there, then each tool's own installer. New tools go in the user's cache, where other clones find them.

RUST_VERSION=1.100
NODE_VERSION=26
# The newest Rust on conda-forge. It builds the labs where the installed Rust has no wasm target.
WASM_RUST_VERSION=1.96.0
TRUNK_VERSION=0.21.14
WASM_TARGET=wasm32-unknown-unknown

tools_directory=${XDG_CACHE_HOME:-$HOME/.cache}/fieldlab

log_step() { printf '==> %s\n' "$*" >&2; }
exit_with_error() { printf 'error: %s\n' "$*" >&2; exit 1; }
has_command() { command -v "$1" >/dev/null 2>&1; }

# use_cached_tool NAME: puts a completely installed tool on PATH.
use_cached_tool() {
  [ -e "$tools_directory/$1/.installed" ] && PATH=$tools_directory/$1/bin:$PATH
}

# install_from_conda NAME PACKAGE...: fails if there is no conda client, or it cannot get them.
install_from_conda() {
  local name=$1 client
  shift
  use_cached_tool "$name" && return
  for client in micromamba mamba conda; do
    has_command "$client" || continue
    log_step "Installing $* from conda-forge into $tools_directory"
    rm -rf "${tools_directory:?}/$name"
    "$client" create --yes --quiet --prefix "$tools_directory/$name" --override-channels --channel conda-forge "$@" >&2 || return
    touch "$tools_directory/$name/.installed"
    use_cached_tool "$name"
    return
  done
  return 1
}

# install_from_crates CRATE VERSION BINARY
install_from_crates() {
  use_cached_tool "$1-$2" && return
  log_step "Compiling $1 $2 into $tools_directory (a few minutes, once)"
  cargo install --locked --root "$tools_directory/$1-$2" --version "$2" --bin "$3" "$1" || exit_with_error "could not install $1"
  touch "$tools_directory/$1-$2/.installed"
  use_cached_tool "$1-$2"
}

# install_from_debian PACKAGE: only for root, as in a container. Nobody is asked for a password.
install_from_debian() {
  [ "$(id -u)" = 0 ] && has_command apt-get && apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$1" >/dev/null && has_command "$1"
}

# unpack_debian_program PACKAGE PROGRAM: takes one program out of a package, which is not installed.
# Fails if there is no apt, or if the program needs a library that is not here.
unpack_debian_program() {
  local prefix=$tools_directory/debian-$1
  use_cached_tool "debian-$1" && return
  has_command apt-get && rm -rf "$prefix" && mkdir -p "$prefix/bin" || return
  [ "$(id -u)" != 0 ] || apt-get update -qq
  (cd "$prefix" && apt-get download -qq "$1" && dpkg-deb -x ./*.deb files && cp "files/$2" bin/ && "files/$2" -v) >&2 || return
  touch "$prefix/.installed"
  use_cached_tool "debian-$1"
}

has_wasm_target() {
  has_command rustc && [ -d "$(rustc --print target-libdir --target "$WASM_TARGET")" ]
}

ensure_rust() {
  has_command cargo || exit_with_error "Rust $RUST_VERSION is missing. Install it from https://rustup.rs"
  has_command cc || exit_with_error "a C compiler is missing. Install build-essential (Debian, Ubuntu) or run xcode-select --install (macOS)"
}

# Runs a command with a Rust that has the wasm target on PATH. Trunk's hook restores FIELDLAB_NATIVE_PATH.
run_with_wasm_rust() (
  export FIELDLAB_NATIVE_PATH=$PATH
  local version=$WASM_RUST_VERSION
  # conda-forge comes before rustup, which stalls instead of failing where there is no internet.
  has_wasm_target || install_from_conda "rust-$version" "rust=$version" "rust-std-$WASM_TARGET=$version" || {
    has_command rustup || exit_with_error "Rust's $WASM_TARGET target is missing. Install it with https://rustup.rs"
    log_step "Adding Rust's $WASM_TARGET target"
    rustup target add "$WASM_TARGET"
  }
  exec "$@"
)

ensure_build_tools() {
  ensure_rust
  [[ $(trunk --version 2>/dev/null) == "trunk ${TRUNK_VERSION%.*}."* ]] || use_cached_tool "trunk-$TRUNK_VERSION" ||
    install_from_conda "trunk-$TRUNK_VERSION" "trunk=$TRUNK_VERSION" || install_from_crates trunk "$TRUNK_VERSION" trunk

  # Older versions cannot read what today's Rust writes. With none here, Trunk downloads its own.
  local wasm_opt
  wasm_opt=$(wasm-opt --version 2>/dev/null | awk '{ print $3 }') || true
  [ "${wasm_opt:-0}" -ge 121 ] || install_from_conda binaryen-121 binaryen=121 || true

  local bindgen
  bindgen=$(awk -F'"' '$2 == "wasm-bindgen" && /^name/ { getline; print $2 }' Cargo.lock)
  [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $bindgen" ] || install_from_crates wasm-bindgen-cli "$bindgen" wasm-bindgen
}

ensure_node() {
  { has_command npm && node -e "process.exit(parseInt(process.versions.node) >= $NODE_VERSION ? 0 : 1)"; } ||
    install_from_conda "node-$NODE_VERSION" "nodejs=$NODE_VERSION" ||
    exit_with_error "Node.js $NODE_VERSION or newer is missing. Install it from https://nodejs.org"
  if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then
    log_step "Installing the browser tests' packages"
    npm ci --no-audit --no-fund
  fi
}

# Sets FIELDLAB_BROWSER, unless Playwright's own Chromium is to be used.
ensure_browser() {
  local name
  for name in "${FIELDLAB_BROWSER:-}" chromium chromium-browser google-chrome; do
    if has_command "$name"; then
      FIELDLAB_BROWSER=$(command -v "$name")
      export FIELDLAB_BROWSER
      return
    fi
  done
  log_step "Installing Chromium"
  if install_from_debian chromium; then
    ensure_browser
  else
    npx playwright-core install chromium ||
      exit_with_error "Chromium is missing. Install it (sudo apt-get install chromium), or set FIELDLAB_BROWSER to its path"
  fi
}

# Sets FIELDLAB_FIREFOX. Without it, the Firefox tests report as skipped.
ensure_firefox() {
  if ! has_command "${FIELDLAB_FIREFOX:-firefox-esr}" && ! has_command firefox; then
    log_step "Installing Firefox"
    install_from_debian firefox-esr || log_step "Firefox is missing, so its tests will be skipped. Install it: sudo apt-get install firefox-esr"
  fi
  FIELDLAB_FIREFOX=$(command -v "${FIELDLAB_FIREFOX:-firefox-esr}" || command -v firefox || true)
  export FIELDLAB_FIREFOX
}

# Sets FIELDLAB_NGINX, for the test of exported limits. Debian keeps it off an ordinary user's PATH.
ensure_nginx() {
  has_command "${FIELDLAB_NGINX:-nginx}" || has_command /usr/sbin/nginx || use_cached_tool debian-nginx || use_cached_tool nginx || {
    log_step "Installing nginx"
    # Only the program: the package would otherwise start a server on port 80.
    unpack_debian_program nginx usr/sbin/nginx || install_from_conda nginx nginx ||
      exit_with_error "nginx is missing. Install it (sudo apt-get install nginx), or set FIELDLAB_NGINX to its path"
  }
  FIELDLAB_NGINX=$(command -v "${FIELDLAB_NGINX:-nginx}" || command -v /usr/sbin/nginx)
  export FIELDLAB_NGINX
}

# The peer of the log benchmark.
ensure_goaccess() {
  has_command goaccess || install_from_debian goaccess || exit_with_error "GoAccess is missing. Install it: sudo apt-get install goaccess"
}

# The peer of the site benchmark, and GNU time for peak memory.
ensure_hugo() {
  install_from_conda hugo-0.162 hugo=0.162 time || { has_command hugo && has_command time; } ||
    exit_with_error "Hugo and GNU time are missing. Install them: https://gohugo.io/installation and sudo apt-get install time"
}

# The peer of the queue benchmark.
ensure_simpy() {
  install_from_conda simpy-4.1 simpy=4.1 python=3.13 || python -c 'import simpy' ||
    exit_with_error "SimPy is missing. Install it: python -m pip install simpy"
}

ensure_lighthouse() {
  local prefix=$tools_directory/lighthouse-13
  [ -e "$prefix/.installed" ] || { npm install --prefix "$prefix" --no-audit --no-fund lighthouse@13 >&2 && touch "$prefix/.installed"; }
  PATH=$prefix/node_modules/.bin:$PATH
}
