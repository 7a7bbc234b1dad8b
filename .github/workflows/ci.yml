# Tests on Linux, Windows and macOS, and builds an archive for each. A tag such as v0.2.0 also drafts a release.
name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # Fixed, so that a newer clippy cannot fail an unchanged commit.
  RUSTUP_TOOLCHAIN: 1.95.0
  # SDL2's build files are older than CMake 4 accepts unasked.
  CMAKE_POLICY_VERSION_MINIMUM: '3.5'

jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          # The library is compared with the first release's commit.
          fetch-depth: 0
      - name: Install Rust
        run: >
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
          --target x86_64-pc-windows-msvc,aarch64-apple-darwin
      - uses: actions/cache@v4
        with:
          path: ~/.cache/vgarun
          key: tools-${{ hashFiles('scripts/check-library') }}
      - run: .ci/run

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Install NASM
        if: runner.os == 'Windows'
        run: |
          choco install nasm --no-progress
          printf '%s\n' 'C:\Program Files\NASM' >> "$GITHUB_PATH"
      - name: Install NASM
        if: runner.os == 'macOS'
        run: brew install nasm
      - run: cargo test --locked --workspace --no-fail-fast --features static-sdl2

  archive:
    strategy:
      fail-fast: false
      matrix:
        # The older Ubuntu gives a binary that needs only glibc 2.35.
        os: [ubuntu-22.04, windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      # SDL2's package brings the headers for X11, Wayland and sound, without which its own build leaves them out.
      - if: runner.os == 'Linux'
        run: scripts/install-tools sdl2
      - run: scripts/make-archive
      - uses: actions/upload-artifact@v4
        with:
          name: vgarun-${{ runner.os }}
          path: target/archives/
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [linux, test, archive]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft a release with the archives
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes vgarun-*
