# This workflow has never run on GitHub. The script that it calls is the one that is run everywhere else.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          # The install test clones this checkout.
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      # The tests get PostgreSQL with pgvector from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
        # A login shell has micromamba on its PATH.
        shell: bash -el {0}
