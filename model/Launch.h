#ifndef ROOFLINE_MODEL_LAUNCH_H
#define ROOFLINE_MODEL_LAUNCH_H

#include "sampler/Statistics.h"
#include "support/Input.h"
#include "support/Integer.h"

#include <array>
#include <map>
#include <memory>
#include <set>
#include <variant>

namespace roofline {

using Dim3 = std::array<int64_t, 3>;
using Scalar = std::variant<Integer, double>;

inline constexpr Dim3 MaxGrid{2147483647, 65535, 65535};
inline constexpr Dim3 MaxBlock{1024, 1024, 64};
inline constexpr int64_t MaxBlockThreads = 1024;
inline constexpr int64_t MaxAxisThreadsOnAmd = UINT32_MAX;
/// Half as many unless the kernel opts in.
inline constexpr int64_t MaxClusterBlocks = 16;
/// Far more than any GPU has, and small enough to compute with.
inline constexpr int64_t MaxSharedBytes = 1 << 30;

/// Where a pointer argument leads, as far as its launch site shows.
struct PointerTarget {
  /// The pointer's own name, or "a/b" for pointers that reach the same bytes.
  std::string Array;
  /// In bytes, from a multiple of 256.
  int64_t Offset = 0;
  /// Another array that lies at a distance which is not known.
  std::string MayOverlap;
  bool AssumesOverlap = false, AssumesAlignment = false;
  bool operator==(const PointerTarget &Other) const = default;
};

/// One call of a host function that leads to a launch, or a recording.
struct HostCall {
  /// That of the function; empty for a recording.
  std::string File;
  /// With the calls that lead to it: "step < run#2 < main".
  std::string Function;
  /// The branches in it that the launch depends on; empty if it always runs.
  std::string Branch;
  /// Which of the function's loops it is in, counted from 1; 0 for none.
  int64_t Loop = 0;
  /// The whole arrays that each round of that loop copies.
  int64_t Copies = 0;
  int64_t Times = 1;

  bool isSameAs(const HostCall &Other) const {
    return File == Other.File && Function == Other.Function &&
           Branch == Other.Branch && Loop == Other.Loop;
  }
};

inline constexpr const char *TheRecording = "the recording";

/// Adds up the times of calls that both have.
void addCalls(std::vector<HostCall> &Into, llvm::ArrayRef<HostCall> More);

/// One call of a kernel, with every size a number.
struct Launch {
  /// The shape's name, such as "decode", if the user gave one.
  std::string Name;
  /// The launch site, comment or setting that it comes from.
  Location Origin;
  /// Zeros where a profile does not give them.
  Dim3 Grid{1, 1, 1}, Block{1, 1, 1};
  std::map<std::string, Scalar> Args;
  /// The arguments that nobody gave, with "<grid>", "<block>" and "<cluster>"
  /// likewise.
  std::set<std::string> Assumed;
  /// A pointer that is not listed is the start of an array of its own.
  std::map<std::string, PointerTarget> Pointers;
  /// Why the GPU refuses the launch; empty if it runs.
  std::string Refusal;
  /// Dynamic shared memory, for each block.
  int64_t SharedBytes = 0;
  /// The host variables that the source leaves open, with the values taken.
  std::map<std::string, Scalar> Variables;
  std::vector<HostCall> CalledIn;
  /// The blocks of a cluster, if there are several or the kernel asks.
  std::optional<Dim3> Cluster;
  /// Of the program's own data; may be null.
  std::shared_ptr<const sampler::Statistics> Sample;

  Integer blocks() const;
  Integer threads() const;
  Integer warps(int64_t WarpSize) const;
  /// Whether they do the same, whichever their origins and their data are.
  bool isSameAs(const Launch &Other) const;
};

inline constexpr const char *GridKey = "<grid>", *BlockKey = "<block>",
                            *ClusterKey = "<cluster>";

/// What a user says of a launch; any part may be missing.
struct LaunchShape {
  std::string Name;
  Location Origin;
  std::optional<Dim3> Grid, Block;
  std::map<std::string, Scalar> Args;
  std::optional<int64_t> SharedBytes;
  /// Only a recorded launch has these. Its pointers are set unless its
  /// arguments say 0.
  std::optional<std::map<std::string, PointerTarget>> Pointers;
  std::string Refusal;
  /// How often a recording has it; 0 if that is not known.
  int64_t Calls = 0;
  std::optional<Dim3> Cluster;
  std::shared_ptr<const sampler::Statistics> Sample;

  bool empty() const {
    return !Grid && !Block && Args.empty() && !SharedBytes && !Cluster;
  }
  llvm::Error setGrid(llvm::StringRef Text);
  llvm::Error setBlock(llvm::StringRef Text);
  llvm::Error setCluster(llvm::StringRef Text);
  /// By \p Key, which is "grid", "block" or "cluster".
  llvm::Error setExtents(llvm::StringRef Key, llvm::StringRef Text);
  llvm::Error setSharedBytes(llvm::StringRef Text);
  llvm::Error setArg(llvm::StringRef ArgName, llvm::StringRef Text);
  /// Takes NAME=VALUE.
  llvm::Error setArg(llvm::StringRef Assignment);
  /// This shape, with what it lacks taken from \p Weaker.
  LaunchShape over(const LaunchShape &Weaker) const;
};

/// By the kernel's portable name, or else its display name.
using RecordedShapes = std::map<std::string, std::vector<LaunchShape>>;

/// The longest axes of a block or a grid. AMD's limit is on the threads along
/// an axis instead.
Dim3 longestAxes(bool IsBlock, bool OnAmd);
bool isLaunchable(const Dim3 &Size, bool IsBlock, bool OnAmd = false);

/// Decimal or hexadecimal integers, true, false, floats, and 1e9 notation.
llvm::Expected<Scalar> parseScalar(llvm::StringRef Text);
double toDouble(const Scalar &Value);
/// Nothing if it has a fraction.
std::optional<Integer> toInteger(const Scalar &Value);
std::string toString(const Scalar &Value);
/// "16" or "16,16", without trailing ones.
std::string toString(const Dim3 &Size);

} // namespace roofline

#endif
