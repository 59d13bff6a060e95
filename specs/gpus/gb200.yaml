name: GB200
arch: sm_100
sms: 152
clock-mhz: 2062
memory-gib: 186
host-gb-per-s: 450
dram-gb-per-s: 7928
l2-mib: 129.25
l1-kib: 256
l2-gb-per-s: 25074 # 80 bytes for each SM and clock; 20500 has been measured on a B200
peak-tflops:
  fp64: 40.1
  tensor_fp64: 40.1
  fp32: 80
  fp16: 80.2
  bf16: 80.2
  tensor_tf32: 1250
  tensor_fp16: 2500
  tensor_bf16: 2500
  tensor_fp8: 5000
  tensor_fp4: 10000
  tensor_int8: 5000
calculated: [dram-gb-per-s, fp64, tensor_fp64]
unverified: [fp16, bf16, l2-gb-per-s]
note: One of the superchip's two GPUs. Bandwidth follows from the memory clock; 8000 GB/s is advertised.
sources:
  - "openxla/xla: GPU target specs"
  - "stas00/ml-engineering at 744d01e18b79: accelerator tables"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "glennklockwood.com/garden/processors"
  - "TileSight (arXiv 2607.22432), table 3: the L2 rate of B200"
