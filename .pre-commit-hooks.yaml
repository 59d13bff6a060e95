- id: roofline-check
  name: roofline check
  description: Fails when a staged CUDA kernel is worse than its baseline. Needs roofline on PATH.
  entry: roofline check
  args: [-p, build]
  language: system
  files: \.(cu|cuh|h|hh|hpp|hxx|inc|inl|cc|cpp|cxx)$
  require_serial: true
