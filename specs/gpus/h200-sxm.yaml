name: H200-SXM
aliases: [H200]
arch: sm_90
sms: 132
clock-mhz: 1980
memory-gib: 141
host-gb-per-s: 63
dram-gb-per-s: 4800
sustained-dram-gb-per-s: 4200
l2-mib: 60
l1-kib: 256
l2-gb-per-s: 12165 # 6144 bytes a clock, in step with its size; 10300 has been measured
peak-tflops:
  fp64: 33.5
  tensor_fp64: 66.9
  fp32: 66.9
  fp16: 133.8
  bf16: 133.8
  tensor_tf32: 494.7
  tensor_fp16: 989.4
  tensor_bf16: 989.4
  tensor_fp8: 1978.9
  tensor_int8: 1978.9
unverified: [l2-mib, bf16, l2-gb-per-s]
note: Sources give its L2 as 50 or 60 MiB.
sources:
  - "device read-outs published by users"
  - "stas00/ml-engineering at 744d01e18b79: accelerator tables"
  - "openxla/xla: GPU target specs"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "glennklockwood.com/garden/processors"
  - "Lightning-AI/pytorch-lightning at 7f0c3436cd3f: throughput.py, citing NVIDIA datasheets"
  - "RRZE-HPC/gpu-benches at 1038c5d0: the L2 rate"
  - "TileSight, arXiv 2607.22432, table 3: the sustained DRAM rate"
