# Runs what a new user runs, on each system. The full test suite is .ci/run, which needs Debian.
name: Systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  readme:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, launcher: ./jbang }
          - { os: windows-latest, launcher: ./jbang.cmd }
          - { os: macos-latest, launcher: ./jbang }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      LAUNCHER: ${{ matrix.launcher }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
      - name: The README's commands
        run: |
          grep '^\./jbang repro@catalog' README.md | sed "s|^\./jbang|$LAUNCHER|" >"$RUNNER_TEMP/readme.sh"
          bash -ex "$RUNNER_TEMP/readme.sh"
      - name: Quick runs on both built-in engines
        run: |
          "$LAUNCHER" repro@catalog doctor
          "$LAUNCHER" repro@catalog vllm-load --live --quick --out runs/load
          "$LAUNCHER" repro@catalog tts-pilot --live --quick --out runs/speech
          "$LAUNCHER" repro@catalog audit runs/load
      - name: The launcher from cmd
        if: runner.os == 'Windows'
        shell: cmd
        run: jbang.cmd repro@catalog qwen-b70 --out "runs\with space"
      - name: The quick tests
        if: runner.os == 'Linux'
        run: ./test
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: runs-${{ matrix.os }}
          path: runs
