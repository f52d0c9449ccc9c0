# Builds a wheel and the three programs for each system, and keeps them as the run's artifacts.
name: Wheels and binaries

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - run: cargo install --locked --path . --root programs --target-dir programs/target
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out wheels
          manylinux: auto
      - name: Play a match from the wheel
        run: |
          pip install wheels/*.whl
          sowstone-referee match --games 2 --depth 2 --engine --engine agent=random
          python -c "import sowstone; print(sowstone.match('oware', [sowstone.Engine(), sowstone.Engine(level=1)], games=2, depth=2))"
      - uses: actions/upload-artifact@v4
        with:
          name: sowstone-${{ matrix.os }}
          path: |
            wheels/*.whl
            programs/bin/*
