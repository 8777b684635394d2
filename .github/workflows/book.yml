name: Test and publish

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
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - name: Install the CPU build of torch, since the CUDA build can fill the disk
        run: |
          python -m venv .venv
          .venv/bin/pip install "$(grep '^torch==' requirements.txt)" --no-deps \
            --index-url https://download.pytorch.org/whl/cpu
      - run: make test
        env:
          ISOLINGUA_INSTALLS: light
      - run: make run
      - run: make book
        env:
          ISOLINGUA_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
