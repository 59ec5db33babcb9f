name: Assumptions
on:
  pull_request:
  # A cache that the default branch saves serves every pull request.
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          fail-on-findings: ${{ github.event_name == 'pull_request' }}
