name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: write

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "21"
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Build the wheel and the four jars
        run: |
          python -m pip wheel --no-deps --wheel-dir dist .
          make bundle
          cp bridges/java/paper/target/kitqueue-paper.jar dist/
      - uses: actions/upload-artifact@v4
        with:
          name: kitqueue
          path: dist/
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/*
