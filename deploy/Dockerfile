# From the repository's root: docker build -f deploy/Dockerfile -t wardrobe .

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    cargo build --release --locked && cp target/release/wardrobe /wardrobe

# It holds no PostgreSQL, so it needs DATABASE_URL.
FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl libssl3 \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 wardrobe \
    && useradd --uid 10001 --gid wardrobe --create-home --home-dir /var/lib/wardrobe wardrobe
COPY --from=build /wardrobe /usr/local/bin/wardrobe
USER 10001:10001
WORKDIR /var/lib/wardrobe
# The default data folder is then /var/lib/wardrobe. WARDROBE_DATA_DIR would claim that all processes share it.
ENV XDG_DATA_HOME=/var/lib WARDROBE_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=3s --start-period=60s CMD ["curl", "-fsS", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["wardrobe"]
CMD ["serve"]
