# A tag such as v0.1.0 is published: on GitHub, on npm (with the secret NPM_TOKEN) and as an image.
# Started by hand, this builds and tests a release, and publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: rustup default 1.95
      - name: Check that the tag is the version in Cargo.toml
        if: github.event_name == 'push'
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: npm run release
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: target/dist

  smoke-test:
    needs: build
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: target/dist
      - run: sudo apt-get update && sudo apt-get install -y fontconfig fonts-liberation
      - run: npm ci
      - run: npm run test:release

  archives:
    if: github.event_name == 'push'
    needs: smoke-test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}

  npm:
    if: github.event_name == 'push'
    needs: smoke-test
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          registry-url: https://registry.npmjs.org
      - uses: actions/download-artifact@v5
        with:
          name: dist
      - name: Publish the binaries, and then the launcher that needs them
        run: |
          for tarball in ./tabscope-linux-*.tgz "./tabscope-${GITHUB_REF_NAME#v}.tgz"; do
            npm publish "$tarball" --access public --provenance
          done
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}

  image:
    needs: smoke-test
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: target/dist
      - name: Lay the binaries out as the Dockerfile's first stage does, with their licences
        run: |
          for names in x86_64:amd64 aarch64:arm64; do
            prefix="target/image/out/${names#*:}"
            docs="$prefix/share/doc/tabscope"
            mkdir -p "$prefix/bin" "$docs"
            tar -xzf target/dist/tabscope-*-"${names%:*}"-*.tar.gz -C "$docs" --strip-components=1
            mv "$docs/tabscope" "$prefix/bin"
          done
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - id: names
        uses: docker/metadata-action@v5
        with:
          images: ghcr.io/${{ github.repository }}
          tags: type=semver,pattern={{version}}
      - uses: docker/build-push-action@v6
        with:
          context: .
          build-contexts: build=target/image
          platforms: linux/amd64,linux/arm64
          push: ${{ github.event_name == 'push' }}
          tags: ${{ steps.names.outputs.tags }}
          labels: ${{ steps.names.outputs.labels }}
