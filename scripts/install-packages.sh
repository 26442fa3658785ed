#!/bin/sh
# Installs those of the given Debian packages that are missing. Usage: install-packages.sh PACKAGE...
set -eu

if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. If the next step fails, install the like of: $*" >&2
    exit 0
fi

missing=
for package; do
    case $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) in
    installed) ;;
    *) missing="$missing $package" ;;
    esac
done
[ -n "$missing" ] || exit 0

sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
echo "Installing with ${sudo:+sudo }apt-get:$missing" >&2
# A broken third-party source must not stop packages from the others.
$sudo apt-get update --quiet=2 || true
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet=2 --no-install-recommends $missing
