#!/bin/sh
# Installs the S3 server that the tests use, from conda-forge. Usage: install-seaweedfs.sh DIR
set -eu

mkdir -p "$(dirname "$1")"
prefix=$(realpath "$1")
[ ! -x "$prefix/bin/weed" ] || exit 0

echo "Installing seaweedfs from conda-forge into $prefix" >&2
for conda in micromamba mamba conda; do
    if command -v "$conda" >/dev/null; then
        exec "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge seaweedfs
    fi
done

# With no conda client on the machine, the conda project's own library from PyPI does the same.
venv=$(mktemp -d)
trap 'rm -rf "$venv"' EXIT
python3 -m venv "$venv"
"$venv/bin/pip" install --quiet py-rattler
"$venv/bin/python" -c 'import asyncio, sys, rattler
records = asyncio.run(rattler.solve(["conda-forge"], ["seaweedfs"], virtual_packages=rattler.VirtualPackage.detect()))
asyncio.run(rattler.install(records, sys.argv[1], show_progress=False))' "$prefix"
