# Copy this to .github/workflows/, and put roofline's repository and a release's tag in `uses`.
# Commit a baseline first, or every finding is new: roofline check -p build --update-baseline
name: roofline
on:
  pull_request:
  # A pull request can read only its own caches and those of its base, so the base makes one.
  push:
    branches: [main]
permissions:
  actions: read
  contents: read
  security-events: write
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/cache/restore@v4
        with:
          path: ~/.cache/roofline
          key: roofline-${{ github.sha }}
          restore-keys: roofline-
      # CMake needs nvcc to write the compile commands. Nothing is built, and no GPU is needed.
      - run: |
          conda create -qy -p ~/cuda --override-channels -c conda-forge cuda-version=13.1 cuda-nvcc libcurand-dev
          echo ~/cuda/bin >> "$GITHUB_PATH"
      - run: cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - uses: OWNER/roofline@TAG
        with:
          since: ${{ github.base_ref && format('origin/{0}', github.base_ref) }}
          sarif: roofline.sarif
          html: roofline.html
      - if: always()
        uses: actions/cache/save@v4
        with:
          path: ~/.cache/roofline
          key: roofline-${{ github.sha }}
      - if: always() && hashFiles('roofline.html') != ''
        uses: actions/upload-artifact@v4
        with:
          name: roofline
          path: roofline.html
      - if: always() && hashFiles('roofline.sarif') != ''
        continue-on-error: true # A private repository may have no code scanning.
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: roofline.sarif
