name: V100S
aliases: [Tesla V100S-PCIE-32GB]
arch: sm_70
sms: 80
clock-mhz: 1597
memory-gib: 32
host-gb-per-s: 15.75
dram-gb-per-s: 1134
l2-mib: 6
peak-tflops:
  fp64: 8.2
  fp32: 16.4
  fp16: 32.7
  tensor_fp16: 130
calculated: [fp16]
unverified: [l2-mib]
sources:
  - "deviceQuery listings published by users"
  - "Lightning-AI/pytorch-lightning at 7f0c3436cd3f: throughput.py, citing NVIDIA datasheets"
