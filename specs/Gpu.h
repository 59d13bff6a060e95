#ifndef ROOFLINE_SPECS_GPU_H
#define ROOFLINE_SPECS_GPU_H

// specs/ knows GPUs: the files in gpus/, which are compiled in, and those that
// users add. It knows nothing of kernels.
//
//   Expected<GpuRegistry> Known = GpuRegistry::load({"gpu.yaml"});
//   Expected<Gpu> On = Known->find("H100");
//   On->ridge(Fp32);        // 20 FLOP/byte
//   Ceilings(*On).L1Bytes;  // derived, if the file does not give it

#include "specs/Precision.h"
#include "support/Input.h"

#include <vector>

namespace roofline {

struct YamlNode;

struct Gpu {
  std::string Name;
  std::vector<std::string> Aliases;
  std::string Arch;
  /// The architectures for which this is the usual part.
  std::vector<std::string> DefaultFor;
  double Sms = 0, ClockHz = 0, DramBytesPerSecond = 0, L2Bytes = 0;
  /// A cache between L2 and DRAM; 0 if there is none. L2 may then be in parts,
  /// each of which serves its own SMs.
  double LastLevelBytes = 0, LastLevelBytesPerSecond = 0, LastLevelLatency = 0,
         L2Parts = 1;
  /// The highest clock of a card that boosts past its rated one; otherwise 0.
  double MaxClockHz = 0;
  /// Over all SMs; 0 where they are left to be derived. See Ceilings.h.
  double L2BytesPerSecond = 0, L1BytesPerSecond = 0, SharedBytesPerSecond = 0,
         WarpInstructionsPerSecond = 0, LaunchSeconds = 0;
  /// Of one SM, with shared memory.
  double L1Bytes = 128 << 10;
  /// The most that are resident at once.
  double ThreadsPerSm = 2048, BlocksPerSm = 32, RegistersPerSm = 65536;
  /// These are 0 where they are left to the architecture; see Multiprocessor.h.
  double SharedBytesPerSm = 0;
  double SharedLatency = 0, L1Latency = 0, L2Latency = 0, DramLatency = 0;
  /// What a stream of loads reaches; 0 for the usual share of the peak.
  double SustainedDramBytesPerSecond = 0, SustainedL2BytesPerSecond = 0;
  /// Its memory, and its link to the host in one direction; 0 if not known.
  double MemoryBytes = 0, HostBytesPerSecond = 0;
  /// Dense FLOP/s; 0 where the GPU lacks the precision.
  ByPrecision<double> Peak{};
  /// What a tensor peak is multiplied by when the products are added up in
  /// fp16; 0 where that is no faster.
  ByPrecision<double> Fp16AccumulationGain{};
  /// Where an instruction can work on two floats: the peaks of fp32 with no
  /// such instructions and with nothing else, over the one that is stated.
  double UnpackedFp32Gain = 1, PackedFp32Gain = 1;
  /// Keys of the figures that were derived from unit counts, or assumed.
  std::vector<std::string> Calculated, Unverified;
  std::string Note;
  std::vector<std::string> Sources;

  double ridge(Precision P) const { return Peak[P] / DramBytesPerSecond; }
  /// The cache that spares DRAM.
  double cacheBytes() const { return std::max(L2Bytes, LastLevelBytes); }
  /// The peak of fp32 if \p Packed of its FLOPs are done in pairs.
  double fp32Peak(double Packed) const {
    return Peak[Fp32] /
           (Packed / PackedFp32Gain + (1 - Packed) / UnpackedFp32Gain);
  }
  /// The peak of \p P with fp16 accumulation.
  double fp16AccumulationPeak(Precision P) const {
    return Peak[P] * std::max(Fp16AccumulationGain[P], 1.0);
  }
  /// 90 for sm_90; 0 if it is not an NVIDIA GPU.
  int capability() const;
  /// Whether it is one of AMD's with waves of 64 lanes.
  bool isCdna() const { return Arch.starts_with("gfx9"); }
  bool isUnverified(llvm::StringRef Key) const;
};

/// The key of fp16AccumulationPeak() in a GPU file: "tensor_fp16_acc16".
std::string fp16AccumulationKey(Precision P);

/// The built-in GPUs and the user's own.
class GpuRegistry {
public:
  /// The built-in GPUs, then the files named in ROOFLINE_GPU_FILES, then
  /// \p Files. A later file overrides the figures of the GPU that it names.
  static llvm::Expected<GpuRegistry> load(llvm::ArrayRef<std::string> Files);

  /// By whole name, alias or driver name, ignoring case, spaces and dashes.
  llvm::Expected<Gpu> find(llvm::StringRef Name) const;
  /// The usual part for an architecture such as sm_90a; H100 if there is none.
  const Gpu &usualFor(llvm::StringRef Arch) const;
  llvm::ArrayRef<Gpu> all() const { return Gpus; }

private:
  llvm::Error add(llvm::Expected<YamlNode> File);
  const Gpu *lookUp(llvm::StringRef Name) const;

  std::vector<Gpu> Gpus;
};

} // namespace roofline

#endif
