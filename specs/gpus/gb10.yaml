name: GB10
aliases: [DGX Spark]
arch: sm_121
default-for: [sm_121]
sms: 48
threads-per-sm: 1536
blocks-per-sm: 24
clock-mhz: 2418
max-clock-mhz: 3003
memory-gib: 128
host-gb-per-s: 136.5 # a copy within the one memory
dram-gb-per-s: 273
l2-mib: 24
peak-tflops:
  fp64: 0.4643
  fp32: 29.71
  fp16: 29.71
  bf16: 29.71
  tensor_tf32: 59.42
  tensor_fp16: 118.8
  tensor_bf16: 118.8
  tensor_fp8: 237.7
  tensor_fp4: 475.4
  tensor_int8: 237.7
calculated: [fp32, tensor_fp4]
unverified: [fp64, fp16, bf16, tensor_tf32, tensor_fp16, tensor_bf16, tensor_fp8, tensor_int8]
note: The CPU shares its memory. Tensor peaks follow from the advertised sparse petaFLOP of fp4, halved for each wider type.
sources:
  - "CUDA 13.0: resident threads and blocks, as ptxas accepts them in launch bounds"
  - "deviceQuery listings published by users"
  - "nvidia-smi read-outs published by users: the highest clock"
  - "blog.kubesimplify.com: The DGX Spark Unpacked"
