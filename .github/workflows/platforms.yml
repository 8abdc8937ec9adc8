# Tests on real Linux, macOS and Windows, and builds the wheels. It publishes nothing. Tests that need
# the test data, or a GPU that a runner lacks, say that they are skipped.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  CARGO_INCREMENTAL: 0
  # Tests compare files byte for byte, so Windows must not change their line ends.
  GIT_CONFIG_COUNT: 1
  GIT_CONFIG_KEY_0: core.autocrlf
  GIT_CONFIG_VALUE_0: "false"

jobs:
  rust:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: rustup update --no-self-update stable
      - name: Install a software GPU
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends mesa-vulkan-drivers libvulkan1
          echo PLIANT_REQUIRE_GPU=1 >>"$GITHUB_ENV"
      - run: cargo test --locked --no-fail-fast

  c:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, cmake: "" }
          - { os: macos-latest, cmake: "-DCMAKE_OSX_ARCHITECTURES=arm64;x86_64", target: x86_64-apple-darwin }
          - { os: windows-latest, cmake: -A x64 }
          - { os: windows-latest, cmake: -A Win32, target: i686-pc-windows-msvc }
          - { os: windows-latest, cmake: -G Ninja -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      OPTIONS: ${{ matrix.cmake }}
      RUST_TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update --no-self-update stable
      - if: matrix.target
        run: rustup target add "$RUST_TARGET"
      - name: Test without and with the GPU backends
        run: |
          read -ra options <<<"$OPTIONS"
          .ci/c-tests "${options[@]}"
          .ci/c-tests "${options[@]}" -DPLIANT_GPU=ON

  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          args: --locked --release --manifest-path python/Cargo.toml --out dist
          manylinux: auto
      - name: Test the wheel
        run: |
          python -m pip install dist/*.whl pytest
          python -m pytest python/tests
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl
          if-no-files-found: error
