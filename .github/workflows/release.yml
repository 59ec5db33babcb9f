# A tag such as v0.2.0 builds and tests an archive for each system, and drafts a release with them.
# A run by hand keeps the archives as artifacts, and drafts nothing.
name: Release
on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          # The demo reads this project's own history.
          fetch-depth: 0
          persist-credentials: false
      - name: Install the Rust that Cargo.toml names
        run: |
          rust=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
          rustup toolchain install "$rust" --profile minimal
          rustup default "$rust"
      - name: Check that the tag is the crate's version
        if: github.ref_type == 'tag'
        run: |
          version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::Cargo.toml has version $version, so the tag must be v$version"
            exit 1
          fi
      - name: Install micromamba, which fetches the old glibc
        if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # The demo clones the checkout and commits in it, which takes a branch.
      - run: git switch --force-create release
      - run: make dist-test
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/dist/ultragit-*.tar.gz*
          if-no-files-found: error
  draft:
    if: github.event_name == 'push'
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum --check ./*.sha256
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./ultragit-*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
