# Plays every shipped kit on Paper. Paper starts only for someone who accepts Minecraft's EULA, so
# this runs when that box is ticked, or once the repository has the variable MINECRAFT_EULA=true.
name: Paper

on:
  push:
    branches: [main]
  workflow_dispatch:
    inputs:
      accept-eula:
        description: I accept Minecraft's EULA (https://aka.ms/MinecraftEULA)
        type: boolean
        default: false

permissions:
  contents: read

jobs:
  check:
    if: inputs.accept-eula || vars.MINECRAFT_EULA == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { minecraft: "1.8.8", java: "8" }
          - { minecraft: "1.21.4", java: "21" }
          - { minecraft: "1.21.11", java: "21" }
    steps:
      - uses: actions/checkout@v4
      - id: server-java
        uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "21"
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: "22"
      - run: make bundle
      - name: Download Paper
        shell: bash
        env:
          BUILDS: https://fill.papermc.io/v3/projects/paper/versions/${{ matrix.minecraft }}/builds
          AGENT: kitqueue (${{ github.server_url }}/${{ github.repository }})
        run: |
          url=$(curl -fsS -A "$AGENT" "$BUILDS" | jq -r 'max_by(.id).downloads["server:default"].url')
          curl -fsSL -A "$AGENT" -o "$RUNNER_TEMP/paper.jar" "$url"
      - name: Play
        env:
          JAVA: ${{ steps.server-java.outputs.path }}/bin/java
        run: make check-server JAR="$RUNNER_TEMP/paper.jar" OPTIONS="--accept-eula --java $JAVA"
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: console-${{ matrix.minecraft }}
          path: /tmp/kitqueue check */console.log
