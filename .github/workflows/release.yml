name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the version in Cargo.toml
        run: test "$GITHUB_REF_NAME" = "v$(cargo metadata --no-deps --format-version 1 | jq -r '.packages[0].version')"

  build:
    needs: version
    strategy:
      matrix:
        include:
          - { name: linux-x86_64, runner: ubuntu-latest }
          - { name: linux-aarch64, runner: ubuntu-24.04-arm }
          - { name: macos, runner: macos-latest }
          - { name: windows-x86_64.exe, runner: windows-latest }
    runs-on: ${{ matrix.runner }}
    env:
      BINARY: draftagent-mcp-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - if: runner.os == 'Linux'
        run: examples/release/build-static && cp target/static/draftagent-mcp "$BINARY"
      - if: runner.os == 'macOS'
        env:
          # The wheel's tag promises this version, and the C code would otherwise need the runner's own.
          MACOSX_DEPLOYMENT_TARGET: "11.0"
        run: |
          rustup target add x86_64-apple-darwin aarch64-apple-darwin
          cargo build --locked --profile dist --target x86_64-apple-darwin --target aarch64-apple-darwin
          lipo -create -output "$BINARY" target/*-apple-darwin/dist/draftagent-mcp
      - if: runner.os == 'Windows'
        env:
          RUSTFLAGS: -C target-feature=+crt-static
        run: cargo build --locked --profile dist && cp target/dist/draftagent-mcp.exe "$BINARY"
      - name: It runs the main job
        run: |
          "./$BINARY" --documents examples < examples/redline.jsonl
          test -s examples/out/redline.pdf
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.name }}
          path: ${{ env.BINARY }}

  package:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: binaries
          merge-multiple: true
      - run: examples/release/build_packages.py packages binaries/* --repository "$GITHUB_REPOSITORY"
      - run: >-
          examples/release/build-bundle packages/draftagent-mcp.mcpb
          darwin=binaries/draftagent-mcp-macos
          win32=binaries/draftagent-mcp-windows-x86_64.exe
          linux=binaries/draftagent-mcp-linux-x86_64
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: packages

  install:
    needs: package
    strategy:
      matrix:
        include:
          - { npm: linux-x64, runner: ubuntu-latest }
          - { npm: linux-arm64, runner: ubuntu-24.04-arm }
          - { npm: darwin, runner: macos-latest }
          - { npm: win32, runner: windows-latest }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.npm }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: packages
      - name: The wheel runs the main job
        run: |
          python -m pip install --no-index --find-links packages draftagent-mcp
          draftagent-mcp --documents examples < examples/redline.jsonl
          test -s examples/out/redline.pdf
      - name: The npm packages run the main job
        run: |
          rm -r examples/out examples/.draftagent
          npm install --offline --prefix installed ./packages/draftagent-mcp-[0-9]*.tgz ./packages/draftagent-mcp-"$PLATFORM"-*.tgz
          installed/node_modules/.bin/draftagent-mcp --documents examples < examples/redline.jsonl
          test -s examples/out/redline.pdf

  release:
    needs: install
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: built
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --notes-file CHANGELOG.md built/* LICENSE src/fonts/files/LICENSE-*
