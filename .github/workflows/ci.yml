name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - run: .ci/run

  # Windows has no make, and many tests use POSIX signals. So this job runs the command, and tests that need neither.
  desktop:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, python: "3.11" }
          - { os: windows-latest, python: "3.14" }
          - { os: macos-latest, python: "3.14" }
          - { os: macos-15-intel, python: "3.13" }
    defaults:
      run:
        shell: bash # which stops at the first command that fails, on Windows too
    steps:
      - name: Check out without links, as git does on Windows by default
        if: runner.os == 'Windows'
        run: git config --global core.symlinks false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - run: python -m pip install --constraint constraints.txt --editable ".[dev]"
      - name: Play in one process and in two, and write a report
        working-directory: ${{ runner.temp }}
        run: |
          boardlab sweep --set players=4 --games 200 --jobs 1 --format csv > one.csv
          boardlab sweep --set players=4 --games 200 --jobs 2 --format csv --out run > two.csv
          diff one.csv two.csv
          boardlab report run
      - name: Test
        env:
          PYTHONUTF8: "1" # the tests read their own files without naming an encoding
        run: >-
          python -m pytest
          tests/test_package.py
          tests/sim/test_parameters.py
          tests/sim/test_rng.py
          tests/sim/greenville/test_rules.py
          tests/sim/turn
          tests/experiments/stats
