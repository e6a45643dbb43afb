# What check-windows and check-arm share. Each defines `seac`, the command on the other system.
set -euo pipefail
project=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore
export SEAC_CACHE_DIR=cache
unset PYTHONDONTWRITEBYTECODE

command -v micromamba >/dev/null || { echo "This needs micromamba, for conda-forge's Python." >&2; exit 1; }

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

apt_install() {
    dpkg -s "$@" &>/dev/null && return
    as_root apt-get update -q >/dev/null
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "$@" >/dev/null
}

# install_seac CONDA_PLATFORM SITE_PACKAGES PIP_ARGUMENT...: Python in ./python, with our wheel.
install_seac() {
    # Python 3.12 calls something that Wine 8 lacks.
    micromamba create -qy -p "$work/python" --platform "$1" --override-channels -c conda-forge python=3.11
    git clone -q "$project" clone
    "$project/.venv/bin/python" -m pip wheel --no-deps ./clone
    "$project/.venv/bin/python" -m pip install --target "python/$2" --python-version 3.11 \
        --only-binary=:all: --constraint "$project/constraints.txt" "${@:3}" ./seac-*.whl
}

here() { SEAC_CACHE_DIR="$project/build/test-cache" "$project/.venv/bin/seac" "$@"; }

# The command must print there what it prints here, cycle counts included.
same_as_here() {
    echo "seac $*"
    cat >input.txt
    here "$@" <input.txt &>here.txt
    # Under Wine, Python refuses some files as its standard streams, so all three are pipes.
    cat input.txt | seac "$@" 2>&1 | tr -d '\r' | diff here.txt -
}
