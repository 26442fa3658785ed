# docker compose up -d                              a coordinator and two workers, on 127.0.0.1:7400
# docker compose up -d --scale worker=6             more workers
# COMPOSE_PROFILES=shared docker compose up -d      adds PostgreSQL, S3 and a second coordinator, on 7410
# COMPOSE_PROFILES=monitoring docker compose up -d  adds Prometheus on 9090 and Grafana on 3000
#
# Choose profiles with the variable, not with --profile: the first coordinator has to know of them too.

x-container: &container
  image: skillmesh:local
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-node: &node
  <<: *container
  restart: unless-stopped
  stop_grace_period: 30s
  tmpfs: [/tmp]
  depends_on:
    init: { condition: service_completed_successfully }
  healthcheck:
    test: [CMD, curl, --fail, --silent, "http://127.0.0.1:7400/readyz"]
    interval: 5s
    timeout: 3s
    start_period: 30s

x-settings: &settings
  SKILLMESH_CONFIG: /secrets/node.toml
  # The API is published on loopback only. Links between nodes are always mutual TLS.
  SKILLMESH_HTTPS: "false"
  SKILLMESH_SEEDS: coordinators:7401

x-coordinator: &coordinator
  <<: *node
  environment:
    <<: *settings
    SKILLMESH_ROLES: coordinator
    COMPOSE_PROFILES: ${COMPOSE_PROFILES:-}
  networks:
    default: { aliases: [coordinators] }

services:
  init:
    <<: *container
    build:
      context: .
      dockerfile: cluster-config/Dockerfile
      args:
        BUILD_IMAGE: ${BUILD_IMAGE:-rust:1.95-bookworm}
        RUNTIME_IMAGE: ${RUNTIME_IMAGE:-debian:bookworm-slim}
        MODELS_FROM: ${MODELS_FROM:-hub}
        OFFICE_PACKAGES: ${OFFICE_PACKAGES-libreoffice-writer-nogui}
    entrypoint: [compose-init.sh]
    network_mode: none
    environment:
      COMPOSE_PROFILES: ${COMPOSE_PROFILES:-}
    volumes:
      - authority:/volumes/authority
      - coordinator-secrets:/volumes/coordinator
      - coordinator-2-secrets:/volumes/coordinator-2
      - worker-secrets:/volumes/worker
      - service-secrets:/volumes/services
      - grafana-secrets:/volumes/grafana
      - s3-data:/volumes/s3

  coordinator:
    <<: *coordinator
    ports: ["127.0.0.1:7400:7400"]
    volumes: ["coordinator-secrets:/secrets:ro", "coordinator-data:/data"]

  worker:
    <<: *node
    environment: *settings
    deploy: { replicas: 2 }
    # A worker's data is only a cache, so each has a volume of its own with no name.
    volumes: ["worker-secrets:/secrets:ro", /data]

  coordinator-2:
    <<: *coordinator
    profiles: [shared]
    ports: ["127.0.0.1:7410:7400"]
    volumes: ["coordinator-2-secrets:/secrets:ro", "coordinator-2-data:/data"]

  postgres:
    image: ${POSTGRES_IMAGE:-postgres:17}
    profiles: [shared]
    restart: unless-stopped
    depends_on:
      init: { condition: service_completed_successfully }
    environment:
      POSTGRES_USER: skillmesh
      POSTGRES_PASSWORD_FILE: /secrets/postgres.password
    volumes: ["service-secrets:/secrets:ro", "postgres-data:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, skillmesh]
      interval: 5s

  s3:
    image: ${S3_IMAGE:-chrislusf/seaweedfs:4.18}
    profiles: [shared]
    restart: unless-stopped
    user: "10001"
    depends_on:
      init: { condition: service_completed_successfully }
    entrypoint: [weed, server, -s3, -s3.config=/secrets/s3.json, -dir=/volumes/s3/store]
    # Only the S3 port, which checks keys, is open to the other containers.
    command: [-ip=127.0.0.1, -ip.bind=127.0.0.1, -s3.ip.bind=0.0.0.0, -s3.port.iceberg=0, -master.peers=none,
              -master.telemetry=false, -master.volumeSizeLimitMB=1024, -volume.max=0]
    volumes: ["service-secrets:/secrets:ro", "s3-data:/volumes/s3"]

  bucket:
    <<: *container
    profiles: [shared]
    restart: on-failure
    depends_on: [s3]
    entrypoint: [sh, -ec]
    command:
      - |
        s3() { curl --fail --silent --aws-sigv4 aws:amz:us-east-1:s3 --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD' \
          --user "$$(cat /secrets/s3.access):$$(cat /secrets/s3.secret)" "$$@" http://s3:8333/skillmesh; }
        s3 --head >/dev/null || s3 --request PUT
    volumes: ["service-secrets:/secrets:ro"]

  prometheus:
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v3.5.0}
    profiles: [monitoring]
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./cluster-config/prometheus.yml:/etc/prometheus/prometheus.yml:ro", "prometheus-data:/prometheus"]

  grafana:
    image: ${GRAFANA_IMAGE:-grafana/grafana:12.1.0}
    profiles: [monitoring]
    restart: unless-stopped
    depends_on:
      init: { condition: service_completed_successfully }
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /secrets/admin.password
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - grafana-secrets:/secrets:ro
      - grafana-data:/var/lib/grafana
      - ./cluster-config/grafana-datasource.yml:/etc/grafana/provisioning/datasources/skillmesh.yml:ro

volumes:
  authority:
  coordinator-secrets:
  coordinator-2-secrets:
  worker-secrets:
  service-secrets:
  grafana-secrets:
  coordinator-data:
  coordinator-2-data:
  postgres-data:
  s3-data:
  prometheus-data:
  grafana-data:
