#!/bin/sh
# Runs before the nodes of docker-compose.yml. Makes every secret at the first start, and gives each service a
# volume with only its own.
set -eu
umask 077
cd /volumes

cluster=authority/cluster
if [ ! -d "$cluster" ]; then
    rm -rf "$cluster.new"
    skillmesh cluster init "$cluster.new" --coordinator coordinator --coordinator coordinator-2 --worker worker >/dev/null
    mv "$cluster.new" "$cluster"
fi

for secret in services/postgres.password services/s3.access services/s3.secret grafana/admin.password; do
    [ -s "$secret" ] || od -An -N24 -tx1 /dev/urandom | tr -d ' \n' >"$secret"
done
# Grafana runs as a user of its own, and no other service mounts its volume.
chmod a+r grafana/admin.password
access=$(cat services/s3.access)
secret=$(cat services/s3.secret)
printf '{"identities": [{"name": "skillmesh", "actions": ["Admin", "Read", "Write", "List"],
  "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}\n' "$access" "$secret" >services/s3.json
mkdir -p s3/store

for node in coordinator coordinator-2 worker; do
    cp -R "$cluster/$node" "$node/"
    cp "$cluster/$node.toml" "$node/node.toml"
done
# Workers share a certificate, and go by their containers' names, so that there can be any number of them.
sed -i '/^name = /d' worker/node.toml

case ,${COMPOSE_PROFILES:-}, in
*,shared,*)
    for node in coordinator coordinator-2; do
        cat >>"$node/node.toml" <<EOF
database_url = "postgres://skillmesh:$(cat services/postgres.password)@postgres/skillmesh"
s3_endpoint = "http://s3:8333"
s3_access_key = "$access"
s3_secret_key = "$secret"
EOF
    done
    ;;
*)
    # Two coordinators with a journal each would look like one cluster and not be one.
    rm coordinator-2/node.toml
    ;;
esac
