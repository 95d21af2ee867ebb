# Sourced by the other scripts, which then run in the project's root.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

JOBS=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
# Programs that are unpacked instead of installed.
TOOLS=$PWD/build-tools
PATH=$TOOLS/usr/bin:$PATH:/usr/sbin

announce() {
    printf '\n== %s (at %d s)\n' "$*" "$SECONDS" >&2
}

die() {
    printf '%s: %s\n' "$0" "$*" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

has_header() {
    echo "#include <$1>" | "${CC:-cc}" -E - >/dev/null 2>&1
}

has_library() {
    pkg-config --exists "$1" 2>/dev/null
}

has_clang_runtime() {
    echo 'int main(void) {}' | clang -fsanitize=thread -x c - -o /dev/null 2>/dev/null
}

# Each missing_GROUP prints the Debian packages that this machine lacks for one purpose.

missing_cmake() {
    has make || echo make
    has cmake || echo cmake
}

missing_build() {
    has "${CC:-cc}" || echo gcc
    has_header stdio.h || echo libc6-dev
    missing_cmake
    has pkg-config || echo pkg-config
    has_library libuv || echo libuv1-dev
    has_library libcjson || echo libcjson-dev
    has_library sqlite3 || echo libsqlite3-dev
    has_library expat || echo libexpat1-dev
    has_library zlib || echo zlib1g-dev
    has_library libzstd || echo libzstd-dev
    has_header mbedtls/ssl.h || echo libmbedtls-dev
    has_header wslay/wslay.h || echo libwslay-dev
}

missing_node() {
    has node || echo nodejs
    has npm || echo npm
}

missing_clang() {
    has clang || echo clang
    # Ubuntu 22.04's clang brings its runtime along, and has no such package.
    has_clang_runtime || grep -qs '^VERSION_CODENAME=jammy' /etc/os-release || echo libclang-rt-dev
}

missing_criterion() {
    has_library criterion || echo libcriterion-dev
}

missing_test() {
    has gcc || echo gcc
    has g++ || echo g++
    has curl || echo curl
    [[ -d /usr/share/i18n/charmaps ]] || echo locales
    has openssl || echo openssl
    has python3 || echo python3
    has file || echo file
    [[ ! -f /etc/debian_version ]] || has dpkg-shlibdeps || echo dpkg-dev
    has chromium || has chromium-browser || has google-chrome || echo chromium
    # The test of the Godot example is skipped without it, so it is asked for only where it is easy.
    has godot3-server || ! grep -qs '^ID=debian' /etc/os-release || ! can_install || echo godot3-server
}

missing_wasm() {
    has clang || echo clang
    has wasm-ld || echo lld
    [[ -d /usr/include/wasm32-wasi ]] || echo wasi-libc
    compgen -G '/usr/lib/llvm-*/lib/clang/*/lib/wasi/libclang_rt.builtins-wasm32.a' >/dev/null ||
        echo libclang-rt-dev-wasm32
}

missing_csharp() {
    has mcs || echo mono-mcs
}

missing_lint() {
    has clang-format || echo clang-format
    has clang-tidy || echo clang-tidy
    has shellcheck || echo shellcheck
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

can_install() {
    [[ -f /etc/debian_version ]] && has apt-get && { ((EUID == 0)) || has sudo; }
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" >&2
}

refresh_package_lists() {
    # One unreachable third-party source fails the update, and the install may still work.
    apt_get update || true
}

# need GROUP...: installs what those groups lack, or names it and stops.
need() {
    local group packages
    mapfile -t packages < <(for group; do "missing_$group"; done)
    ((${#packages[@]} > 0)) || return 0
    can_install || die "install these first (their names on Debian): ${packages[*]}"
    announce "Installing ${packages[*]}"
    refresh_package_lists
    apt_get install --yes --no-install-recommends "${packages[@]}" ||
        die "could not install: ${packages[*]}"
}

# Debian 12 has promtool only in a package that would start a Prometheus server, so unpack it.
need_promtool() {
    has promtool && return
    can_install || die "install promtool first; it comes with Prometheus"
    announce "Unpacking promtool"
    refresh_package_lists
    mkdir -p "$TOOLS"
    (cd "$TOOLS" && { apt-get -qq download promtool 2>/dev/null || apt-get -qq download prometheus; })
    dpkg-deb --fsys-tarfile "$TOOLS"/prom*.deb | tar -x -C "$TOOLS" ./usr/bin/promtool
    rm "$TOOLS"/prom*.deb
}

# Installing nginx would start it too.
need_nginx() {
    has nginx && return
    can_install || die "install nginx first"
    announce "Unpacking nginx"
    refresh_package_lists
    mkdir -p "$TOOLS/usr/bin"
    # Ubuntu 22.04 has the program in nginx-core.
    (cd "$TOOLS" && apt-get -qq download nginx nginx-core)
    local package
    for package in "$TOOLS"/nginx*.deb; do dpkg-deb --extract "$package" "$TOOLS/nginx"; done
    mv "$TOOLS/nginx/usr/sbin/nginx" "$TOOLS/usr/bin"
    rm -r "$TOOLS"/nginx*
}

# A build for another platform cannot link this machine's cJSON. Sets $CJSON_SOURCE, unless it is set.
need_cjson_source() {
    : "${CJSON_SOURCE:=$TOOLS/cjson}"
    [[ -f $CJSON_SOURCE/cJSON.c ]] && return
    has apt-get || die "set CJSON_SOURCE to a folder that has cJSON.c and cJSON.h"
    announce "Fetching cJSON's source"
    # The system's own package sources, as sources of source, with lists kept apart from its own.
    local apt=$TOOLS/apt
    mkdir -p "$apt"/{lists/partial,parts} "$CJSON_SOURCE"
    { cat /etc/apt/sources.list /etc/apt/sources.list.d/*.list 2>/dev/null || true; } |
        sed -n 's/^deb /deb-src /p' >"$apt/sources.list"
    cp /etc/apt/sources.list.d/*.sources "$apt/parts" 2>/dev/null &&
        sed -i 's/^Types:.*/Types: deb-src/' "$apt"/parts/*
    local apart=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o "Dir::Etc::SourceParts=$apt/parts"
        -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt")
    apt-get "${apart[@]}" update >&2 || true
    (cd "$apt" && apt-get "${apart[@]}" source --download-only cjson >&2) ||
        die "could not fetch cJSON: set CJSON_SOURCE to a folder that has cJSON.c and cJSON.h"
    tar -x -f "$apt"/cjson_*.orig.tar.?z -C "$CJSON_SOURCE" --strip-components=1
    rm -r "$apt"
}

need_node_modules() {
    node -e 'process.exit(parseInt(process.versions.node) < 18 ? 1 : 0)' ||
        die "the tests need Node.js 18 or later, and this is $(node --version)"
    [[ node_modules/.package-lock.json -nt package-lock.json ]] && return
    announce "Installing the npm packages"
    npm ci --no-audit --no-fund --loglevel=error >&2
}

# configure FOLDER [CMAKE OPTIONS]
configure() {
    cmake -S . -B "$1" --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF "${@:2}" >/dev/null
}

# compile FOLDER [TARGETS]
compile() {
    local targets=("${@:2}")
    cmake --build "$1" --parallel "$JOBS" --target "${targets[@]:-all}" >&2
}

# configure_for PLATFORM: the library alone, and the programs that print hashes, in build-PLATFORM.
configure_for() {
    need_cjson_source
    configure "build-$1" -DCMAKE_TOOLCHAIN_FILE="$PWD/library/toolchains/$1.cmake" -DSWITCHBACK_TESTS=ON \
        -DSWITCHBACK_PROGRAMS=OFF -DSWITCHBACK_CJSON_SOURCE="$CJSON_SOURCE" "${@:2}"
}

# The build that has every test in it, which the linter reads too.
configure_asan() {
    configure build-asan -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-O1 -DSWITCHBACK_TESTS=ON \
        -DSWITCHBACK_WERROR=ON -DSWITCHBACK_SANITIZE=address,undefined
}

# Sanitizers before gcc 14 and clang 18 crash at random under the wider address randomization of
# recent kernels. A container may forbid turning it off.
sanitized() {
    if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi
}

# run_parts PREFIX PART...: calls each PREFIX_PART, carries on past a failure, and names them all.
run_parts() {
    local part status failed=()
    for part in "${@:2}"; do
        announce "$1 $part"
        # Under `if` or `||`, bash would ignore set -e all through the part.
        set +e
        (set -e && "$1_$part")
        status=$?
        set -e
        ((status == 0)) || failed+=("$part")
    done
    ((${#failed[@]} == 0)) || die "failed: ${failed[*]}"
    announce "$1 passed: ${*:2}"
}

# Sets $scratch to a new folder. At exit, background jobs are ended, the command in $undo is run,
# and the folder is removed.
make_scratch() {
    scratch=$(mktemp -d)
    undo=(true)
    trap clean_up EXIT
}

clean_up() {
    local job
    for job in $(jobs -p | tac); do
        kill "$job" 2>/dev/null || true
        wait "$job" 2>/dev/null || true
    done
    "${undo[@]}" >/dev/null
    rm -rf --one-file-system "$scratch"
}

# eventually COMMAND...: tries it, quietly, for up to a minute.
eventually() {
    local deadline=$((SECONDS + 60))
    until "$@" &>/dev/null; do
        ((SECONDS < deadline)) || return 1
        sleep 0.1
    done
}
