gpu: H100
kernels:
  gather:
    budget: {max-bytes: 150 MB}
