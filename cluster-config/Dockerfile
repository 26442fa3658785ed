# Build from the repository's root: docker build -f cluster-config/Dockerfile -t skillmesh .
ARG BUILD_IMAGE=rust:1.95-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY scripts/install-packages.sh scripts/
RUN scripts/install-packages.sh build-essential clang libclang-dev pkg-config ca-certificates python3-pip
COPY . .
RUN cargo build --release --locked
# `wheel` leaves the makers' hub out, and takes the OCR models from their package on PyPI.
ARG MODELS_FROM=hub
RUN SKILLMESH_MODELS_DIR=/models scripts/fetch-models.sh target/release/skillmesh && chmod -R a+rX /models

FROM ${RUNTIME_IMAGE}
# LibreOffice reads .doc, .wps, .rtf and .odt. Set this to nothing for a much smaller image without them.
ARG OFFICE_PACKAGES=libreoffice-writer-nogui
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl ${OFFICE_PACKAGES} \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 --home-dir /data skillmesh \
    # A new volume takes its owner from the folder that it is first mounted on.
    && for dir in /data /secrets /volumes/authority /volumes/coordinator /volumes/coordinator-2 /volumes/worker \
        /volumes/services /volumes/grafana /volumes/s3; do install -d -o skillmesh "$dir"; done
COPY --from=build /models /usr/local/share/skillmesh/models
COPY --from=build /src/target/release/skillmesh /usr/local/bin/
COPY cluster-config/compose-init.sh /usr/local/bin/
COPY LICENSE /usr/local/share/skillmesh/
ENV SKILLMESH_DATA_DIR=/data SKILLMESH_MODELS_DIR=/usr/local/share/skillmesh/models LANG=C.UTF-8
USER 10001
WORKDIR /data
ENTRYPOINT ["skillmesh"]
CMD ["node"]
