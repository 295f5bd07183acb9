# Puts the lessons on GitHub Pages. In the repository's settings, the source of Pages must be "GitHub Actions".
name: Lessons

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: lessons

jobs:
  record:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: sudo apt-get update && sudo apt-get install -y fontconfig fonts-liberation fonts-noto-cjk
      - run: rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      - run: cargo run --release --locked -- demo --export target/site
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/site

  deploy:
    needs: record
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
