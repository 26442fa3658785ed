#!/bin/sh
# Times a review of a folder beside another program's, in turns, from an empty output folder each time.
# Usage: side-by-side.sh FOLDER 'PEER COMMAND'. The peer gets FOLDER and an output folder as its last arguments.
set -eu

folder=${1:?Usage: side-by-side.sh FOLDER 'PEER COMMAND'}
peer=${2:?Usage: side-by-side.sh FOLDER 'PEER COMMAND'}
skillmesh=${SKILLMESH:-target/release/skillmesh}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

measure() {
    name=$1
    shift
    sync
    /usr/bin/time --output "$work/time" --format "$name: %e s wall, %U+%S s CPU, %M KB in the largest process" \
        "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && exit 1; }
    cat "$work/time"
}

for round in $(seq "${ROUNDS:-3}"); do
    measure skillmesh "$skillmesh" review "$folder" --out "$work/ours-$round"
    # shellcheck disable=SC2086
    measure "peer     " $peer "$folder" "$work/theirs-$round"
done
