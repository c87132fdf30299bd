#!/usr/bin/env bash
# Installs the project on the newest Python that takes it, and plays a deal there. That is conda-forge's
# latest if micromamba is at hand, or else one of this machine's.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1

if command -v micromamba >/dev/null; then
    timeout 240 micromamba create --quiet --yes --prefix "$scratch/conda" --override-channels --channel conda-forge \
        python || echo "conda-forge's Python could not be installed"
fi
newest_first=$(
    for python in "$scratch"/conda/bin/python3 "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.*/bin/python3 \
        $(compgen -c python3 | grep -E '^python3(\.[0-9]+)?$'); do
        "$python" -c 'import sys; sys.version_info >= (3, 11) and print(sys.hexversion, sys.executable)' 2>/dev/null || true
    done | sort --reverse --numeric-sort --unique | cut -d ' ' -f 2-
)
while read -r python; do
    if "$python" -m venv --clear venv && venv/bin/pip install --prefer-binary "$checkout"; then
        TEAHOUSE_HOME=$scratch/home venv/bin/teahouse play --auto --fast --games 1 --lang en </dev/null >played
        grep --quiet "is over" played
        echo "Played a deal on $(venv/bin/python --version)"
        sleep 3 # the local server exits by itself
        exit
    fi
    echo "The project does not install on $("$python" --version)"
done <<<"$newest_first"
exit 1
