ARG NODE_IMAGE=docker.io/library/node:22-bookworm-slim
ARG RUST_IMAGE=docker.io/library/rust:1.95-slim-bookworm
ARG BASE_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${NODE_IMAGE} AS node

FROM ${RUST_IMAGE} AS build
# build.rs fetches Chart.js and esbuild with npm.
COPY --from=node /usr/local/bin/node /usr/local/bin/node
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm && npm --version
WORKDIR /source

# The dependencies alone, around an empty program, so that this layer outlasts changes to the code.
COPY Cargo.toml Cargo.lock ./
RUN sed -i '/^\[\[bench\]\]/,/^$/d' Cargo.toml \
    && mkdir src \
    && echo 'fn main() {}' > src/main.rs \
    && cargo build --release --locked \
    && rm -r src target/release/.fingerprint/combat-analyzer-*

RUN rustup target add wasm32-unknown-unknown || [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]

COPY . .
RUN cargo build --release --locked && scripts/site-engine

FROM ${BASE_IMAGE}
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
# A new named volume takes its owner from the folder that it covers.
RUN useradd --uid 1000 --user-group --home-dir /app --no-create-home --shell /usr/sbin/nologin app \
    && install -d -o app -g app /app /app/snapshots /app/analysis-logs /app/prompts \
    && install -d -o app -g app -m 700 /app/data
COPY --from=build /source/target/release/combat-analyzer /source/target/release/combat-analyzer.wasm /usr/local/bin/
USER 1000:1000
WORKDIR /app
ENV APP_DIR=/app BIND_ADDR=0.0.0.0:27082
EXPOSE 27082
HEALTHCHECK --interval=30s --timeout=10s --start-period=10s CMD ["combat-analyzer", "health"]
ENTRYPOINT ["combat-analyzer"]
CMD ["serve"]
