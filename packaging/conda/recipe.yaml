# rattler-build build --recipe packaging/conda --channel conda-forge --output-dir DIR
context:
  llvm: "22"

package:
  name: roofline
  version: "0.1.0"

source:
  path: ../..

build:
  number: 0
  skip: not linux
  script:
    - >-
      cmake -B build -G Ninja -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_PREFIX_PATH="$PREFIX"
      -DCMAKE_CXX_COMPILER="$PREFIX/bin/clang++" -DLLVM_CONFIG="$PREFIX/bin/llvm-config"
      -DCUDAToolkit_ROOT="$PREFIX" -DROOFLINE_PCH=ON
      -DCMAKE_LIBRARY_PATH="$PREFIX/x86_64-conda-linux-gnu/sysroot/usr/lib64"
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build --strip

requirements:
  build:
    - cmake
    - ninja
  host:
    - clangxx ${{ llvm }}.*
    - gxx 14.*
    - sysroot_linux-64 2.28.*
    - clangdev ${{ llvm }}.*
    - llvmdev ${{ llvm }}.*
    - cuda-version 13.1.*
    - cuda-nvcc-impl
    - cuda-cudart-dev
    - cuda-cupti-dev
    - cairo
    - cli11
    - zlib
  run:
    - clangxx ${{ llvm }}.*
    - cuda-cupti 13.1.*

tests:
  - files:
      source: [examples/saxpy.cu]
    script:
      - roofline analyze examples/saxpy.cu | grep '134 MFLOP'
      - clang++ $(roofline flags) --cuda-gpu-arch=sm_90 -fsyntax-only examples/saxpy.cu 2>&1 | grep memory-bound

about:
  summary: Counts FLOPs and bytes in CUDA kernels at compile time, and predicts their times
  license: Apache-2.0 WITH LLVM-exception
  license_file: LICENSE
