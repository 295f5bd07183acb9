# For macOS and Windows: see "Windows and macOS" in README.md.
# A release puts a folder of finished binaries in the place of this stage: see .github/workflows/release.yml.
FROM rust:1.95-slim-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends python3
COPY . /source
ARG TARGETARCH
RUN cargo install --locked --no-track --path /source/browser --root /out/$TARGETARCH

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates fontconfig fonts-liberation fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home learner
ARG TARGETARCH
COPY --from=build /out/$TARGETARCH/ /usr/local/
USER learner
WORKDIR /home/learner
ENV LANG=C.UTF-8
EXPOSE 9320
ENTRYPOINT ["tabscope"]
CMD ["demo"]
