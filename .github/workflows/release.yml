name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  bundle:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: tools/dev bundle
      - run: build/bundle/bin/roofline --version | grep -wF "${GITHUB_REF_NAME#v}"
      - run: packaging/try-bundle.sh build/roofline-bundle.tar.gz
      - run: mv build/roofline-bundle.tar.gz build/roofline-linux-x86_64.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: bundle
          path: build/roofline-linux-x86_64.tar.gz
  deb:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - run: |
          apt-get update && apt-get install -y curl
          curl -fsSLO https://developer.download.nvidia.com/compute/cuda/repos/debian12/x86_64/cuda-keyring_1.1-1_all.deb
          dpkg -i cuda-keyring_*.deb && apt-get update
          apt-get install -y cuda-nvcc-13-0 cuda-cudart-dev-13-0 cuda-cupti-dev-13-0
      - run: tools/dev deb
      - uses: actions/upload-artifact@v4
        with:
          name: deb
          path: build/roofline_*.deb
  publish:
    needs: [bundle, deb]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum roofline* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes roofline* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
