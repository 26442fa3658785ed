#!/bin/sh
# Gets the OCR models unless they are there: from their makers' hub, or else from their makers' wheel on PyPI.
# Usage: fetch-models.sh BINARY. MODELS_FROM=wheel leaves the hub out. SKILLMESH_MODELS_DIR says where they go.
set -eu

skillmesh=${1:?Usage: fetch-models.sh BINARY}
wheel=rapidocr==3.10.0

if "$skillmesh" models check >/dev/null 2>&1; then
    exit 0
fi

case ${MODELS_FROM:-hub} in
hub)
    if "$skillmesh" models fetch; then
        exit 0
    fi
    echo "Trying the wheel $wheel instead." >&2
    ;;
wheel) ;;
*)
    echo "MODELS_FROM must be hub or wheel." >&2
    exit 2
    ;;
esac

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
if ! python3 -m pip download --quiet --disable-pip-version-check --no-deps --only-binary :all: --dest "$folder" "$wheel"; then
    echo "pip could not download $wheel. Install python3-pip, or get the wheel on another machine" >&2
    echo "and run: skillmesh models fetch --from WHEEL" >&2
    exit 1
fi
"$skillmesh" models fetch --from "$folder"/*.whl
