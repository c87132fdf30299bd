#!/usr/bin/env bash
# Installs the project outside the checkout, from a wheel and from a git URL, and with each plays and
# serves the page.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1

python3 -m venv venv
venv/bin/pip wheel --no-deps --wheel-dir wheels "$checkout"
for source in wheels/*.whl "git+file://$checkout"; do
    venv/bin/pip install "$source"
    for game in "doudizhu --seats 3" "doudizhu --seats 4"; do
        # shellcheck disable=SC2086
        TEAHOUSE_HOME=$scratch/home venv/bin/teahouse play $game --auto --fast --games 3 >/dev/null
        echo "Played $game, installed from $source"
    done
    venv/bin/teahouse protos --force copied >/dev/null
    diff -r copied/teahouse_protocol/conformance "$checkout/protocol/teahouse_protocol/conformance"
    PATH=$scratch/venv/bin python "$checkout/tests/e2e/installed_page.py"  # no Node is on this PATH
    echo "Served the page, installed from $source"
    sleep 3  # the local server exits by itself
    venv/bin/pip uninstall --yes teahouse
done
