FROM rust:1.95-bookworm
RUN apt-get update \
    && apt-get install -y --no-install-recommends fontconfig fonts-liberation fonts-noto-cjk python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && rustup component add clippy rustfmt
ENV LANG=C.UTF-8
