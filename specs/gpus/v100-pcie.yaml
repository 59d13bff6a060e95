name: V100-PCIe
aliases: [Tesla V100-PCIE-16GB, Tesla V100-PCIE-32GB]
arch: sm_70
sms: 80
clock-mhz: 1380
memory-gib: 32
host-gb-per-s: 15.75
dram-gb-per-s: 898
l2-mib: 6
peak-tflops:
  fp64: 7.0
  fp32: 14.0
  fp16: 28.3
  tensor_fp16: 112
calculated: [fp16]
unverified: [l2-mib]
sources:
  - "deviceQuery listings published by users"
  - "Lightning-AI/pytorch-lightning at 7f0c3436cd3f: throughput.py, citing NVIDIA datasheets"
