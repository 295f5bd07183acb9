# For macOS and Windows: see "Windows and macOS" in README.md.
FROM rust:1.95-slim-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends python3
COPY . /source
RUN cargo install --locked --path /source/browser --root /usr/local

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates fontconfig fonts-liberation fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home learner
COPY --from=build /usr/local/bin/tabscope /usr/local/bin/
USER learner
WORKDIR /home/learner
ENV LANG=C.UTF-8
EXPOSE 9320
ENTRYPOINT ["tabscope"]
CMD ["demo"]
