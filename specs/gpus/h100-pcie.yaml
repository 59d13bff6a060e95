name: H100-PCIe
arch: sm_90
sms: 114
clock-mhz: 1755
memory-gib: 80
host-gb-per-s: 63
dram-gb-per-s: 2039
sustained-dram-gb-per-s: 1942
l2-mib: 50
l1-kib: 256
l2-gb-per-s: 8986 # 5120 bytes a clock, taken at the boost clock
peak-tflops:
  fp64: 25.6
  tensor_fp64: 51.2
  fp32: 51.2
  fp16: 102.4
  bf16: 102.4
  tensor_tf32: 378
  tensor_fp16: 756
  tensor_bf16: 756
  tensor_fp8: 1513
  tensor_int8: 1513
calculated: [fp16]
unverified: [bf16, l2-gb-per-s]
sources:
  - "device attributes in public Nsight Compute reports"
  - "openxla/xla: GPU target specs"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "Lightning-AI/pytorch-lightning at 7f0c3436cd3f: throughput.py, citing NVIDIA datasheets"
  - "resellers' copies of NVIDIA's tables"
  - "RRZE-HPC/gpu-benches at 1038c5d0: the sustained DRAM rate"
