gpu: Fake GPU
gpu-files: [card.yaml]
disable: [roofline-cache-bound]
kernels:
  saxpy:
    block: [256]
    args: {a: 2.5}
    expect: memory
    budget: {min-intensity: 0.1}
    ignore: {roofline-double-promotion: wanted here}
    shapes:
      small: {grid: [4096], args: {n: 1048576}, budget: {max-bytes: 20 MB}}
      large: {grid: [65536], args: {n: 16777216}}
check:
  baseline: baseline.json
  tolerance: 10%
  new-memory-bound: fail
  exclude: [card.yaml]
