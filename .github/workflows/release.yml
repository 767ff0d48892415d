# A tag such as v1.2.3 gets a draft release with the wheel, the tarballs and the .debs.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  wheel:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the project's version
        run: grep -F "project(tileray VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/make-wheel
      - name: It renders once installed
        run: |
          rm -r ~/.cache/tileray build-wheel
          python3 -m venv "$RUNNER_TEMP/user"
          "$RUNNER_TEMP/user/bin/pip" install dist/*.whl
          "$RUNNER_TEMP/user/bin/python" -c 'import tileray; tileray.render("examples/mirrors.pov", 80, 60)'
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: dist/*.whl
          if-no-files-found: error

  packages:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: |
          docker build -f deploy/Dockerfile --target build -t tileray-build .
          mkdir dist
          docker run --rm tileray-build tar -C /packages -c . | tar -C dist -x
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.runner }}
          path: dist/*
          if-no-files-found: error

  release:
    needs: [wheel, packages]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --repo "$GITHUB_REPOSITORY" dist/*
        env:
          GH_TOKEN: ${{ github.token }}
