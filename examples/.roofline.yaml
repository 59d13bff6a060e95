kernels:
  linear:
    block: [32, 32]
    args: {inputs: 2048, outputs: 2048}
    shapes:
      decode: {grid: [64, 1], args: {tokens: 1}}
      prefill: {grid: [64, 64], args: {tokens: 2048}}
