#ifndef ROOFLINE_MODEL_THRESHOLDS_H
#define ROOFLINE_MODEL_THRESHOLDS_H

// The guesses and thresholds by which counts become roofs, findings and advice.
// They are judgements, not measurements, unless their reason says so. Facts of
// the hardware are in specs/.

#include "support/Integer.h"

namespace roofline {

/// A share that counts are compared with exactly, however large they are.
struct Fraction {
  int64_t Numerator, Denominator = 1;
};

inline bool isAtLeast(const Integer &Part, Fraction Share, const Integer &Of) {
  return Part * Share.Denominator >= Of * Share.Numerator;
}

inline bool isMoreThan(const Integer &Part, Fraction Share, const Integer &Of) {
  return Part * Share.Denominator > Of * Share.Numerator;
}

namespace threshold {

// Roofs and the minimum time

/// A launch is too small for a GPU that has this many times its blocks in SMs,
/// or its warps in schedulers. Below that, a last wave explains as much.
inline constexpr double Underfilled = 2;
/// One SM can draw this many times its even share of L2's bandwidth.
inline constexpr double L2SharesPerSm = 2;
/// The share of its peak that DRAM reaches at best while it also writes: the
/// most that has been measured.
inline constexpr double SustainedDram = 0.95;
/// One machine instruction can do this many integer operations of the IR: it
/// has three inputs, or shifts one of them.
inline constexpr int64_t OperationsPerInstruction = 2;

// The expected time

/// Measured over expected time. Each holds at least eight in ten of the
/// launches of its kind that the constants were fitted on.
struct Spread {
  double Least, Most;
};
inline constexpr Spread SpreadOfStreams{0.9, 1.15}, SpreadOfOthers{0.7, 1.7},
    SpreadOnData{0.2, 12};
/// A launch streams if DRAM has this share of its expected time.
inline constexpr double Streaming = 0.7;

// Timed runs

/// From this share of its roof, a kernel is at it. Tuned kernels stay below the
/// peak too, so there is little left to gain.
inline constexpr double AtRoof = 0.7;
/// Below this share, the roof says little of where the time goes.
inline constexpr double FarBelowRoof = 0.3;
/// From this share it is above the roof; less would be printed as 100%.
inline constexpr double AboveRoof = 1.005;
/// A kernel whose work is shorter than an empty launch is launch-bound if it
/// takes at most this many of them. A slower one has another cause.
inline constexpr double LaunchBoundLaunches = 4;
/// Data of up to this many times L2's size stay there in part between calls.
inline constexpr double PartlyInL2 = 2;
/// Static bytes within this share of the counted ones describe the run well
/// enough for advice from the source.
inline constexpr double AgreesWithCounters = 0.25;

// Findings

/// A loss shorter than this is hidden by the launch itself.
inline constexpr double NoticeableSeconds = 1e-6;
/// A launch whose bytes take less than this share of an empty launch's time is
/// too small to be called memory-bound.
inline constexpr double BytesThatMatter = 0.1;
/// The gains in expected time from which a finding is reported: if the fix is
/// a small edit, in general, and if it takes a rewrite.
inline constexpr double WorthSmallEdit = 1.1, WorthFixing = 1.25,
                        WorthRewrite = 1.5;
/// With guessed data the gain must be this many times as far above 1. If the
/// cause itself is estimated, it must be this large.
inline constexpr double GainOnGuess = 2, GainOnEstimate = 1.5;
/// Of wastes that slow a kernel together, those with this share of the worst's
/// cost are worth a finding each.
inline constexpr double ShareOfWorstWaste = 0.25;
/// Four times the transactions that are needed, with room for ragged edges.
/// Such a waste is plain to see and to fix, so a smaller gain is enough.
inline constexpr double SevereWaste = 3.9, GainOfSevereWaste = 1.05;
/// Twice the sectors that are needed, with room for ragged edges.
inline constexpr Fraction UncoalescedSectors{19, 10};
/// L1 serves four sectors a clock, and misalignment adds a fifth.
inline constexpr int64_t HarmlessSectors = 5;
/// Half of an access's requests meet a two-way bank conflict.
inline constexpr double BankConflictDegree = 1.5;
/// A cache must take this many times as long as the arithmetic, since its
/// ceiling is an estimate.
inline constexpr double CacheSlowdown = 2;
/// Tiling pays for its barriers if each byte is read this often, and such
/// arrays cause this share of the cache's traffic.
inline constexpr double CacheRereads = 4, CacheRereadShare = 0.5;
/// The share of a kernel's time that promotions to double must take together,
/// and each one; less is not worth an edit.
inline constexpr double AllPromotions = 0.03, OnePromotion = 0.005;
/// Fewer operations than a block has threads are set-up code.
inline constexpr int64_t PromotedOperations = 1024;
/// Occupancy is low up to this share of an SM's warps.
inline constexpr double LowOccupancy = 0.5;
/// The block that a finding proposes, and the share of a warp's lanes or an
/// SM's warps that a poor one fills at most.
inline constexpr double UsualBlock = 256, FilledLanes = 0.8;
/// A launch with this share of a wave has too few blocks. Its work is not
/// divided into threads of fewer instructions than this.
inline constexpr double FewBlocks = 0.25, ShortestThread = 100;
/// A kernel that takes less is mostly its launch, however it is divided.
inline constexpr double ShortestDivided = 10e-6;
/// A vector holds this many narrow elements. Their requests must be this share
/// of all for a finding.
inline constexpr int64_t WiderLoads = 4;
inline constexpr double NarrowShare = 0.7;
/// Dividing by a known value takes this share of the instructions.
inline constexpr double FastDivision = 0.2;
/// A loop that reads this share of an array is a pass over it.
inline constexpr Fraction WholePass{9, 10};
/// Tiling in registers lets each load serve this many outputs.
inline constexpr double TileReuse = 8;

// Advice

/// A factor in time or in peak that is worth a rewrite.
inline constexpr double NotableGain = 1.25;
/// Arrays or accesses with less of a level's traffic cannot lift its roof much.
inline constexpr Fraction NotableTraffic{1, 5};
/// An access is wasteful from this multiple of the transactions that it needs.
/// Advice names one if their excess is NotableExcess of all transactions.
inline constexpr Fraction WastefulAccess{3, 2}, NotableExcess{1, 3};
/// From these shares of the DRAM roof, another level's waste shows in the time.
/// Bank conflicts show soonest, as warps wait for them between barriers.
inline constexpr double L2NearDram = 0.6, L1NearDram = 0.5,
                        SharedNearDram = 0.3;
/// Halving less than this share of the DRAM traffic saves under a sixth.
inline constexpr Fraction NarrowableTraffic{1, 3};
/// A byte that is read this often is reused, and not merely passed on.
inline constexpr Fraction Reused{2};
/// The FLOPs per byte read from shared memory when registers hold as large a
/// tile as they can: 8 by 8 outputs a thread, or 64 by 32 a warp on tensor
/// cores.
inline constexpr Fraction TiledFp64{1}, Tiled{2}, TiledOnTensorCores{21};
/// A matrix product reads each operand this often, unlike a stencil, and has
/// more than this many FLOPs for each special function.
inline constexpr Fraction MatrixReuse{16}, MatrixFlopsPerSpecialFunction{256};
/// From this many machine FLOPs for each as written, most are in math
/// functions.
inline constexpr Fraction MathFunctionFlops{2};

// The gate

/// One more scalar in a tiny kernel is no regression.
inline constexpr double NegligibleBytes = 1024;
/// Less than a launch varies by.
inline constexpr double NegligibleSeconds = 1e-6;
/// A kernel is in a recording's main loop unless another is called this many
/// times as often.
inline constexpr double InMainLoop = 20;
/// A new launch that moves more than this many times the largest of the others
/// owes that to a guess, if it has one.
inline constexpr double LargestAddedPass = 4;
/// A change is expected to be faster if it saves this share of the time.
inline constexpr double Faster = 0.01;

// Tuning

/// Variants solve the same problem if each reaches this share of the other's
/// bytes; halos and partial results differ.
inline constexpr Fraction SameProblem{9, 10};

/// A tree reduction in global memory writes each element twice.
inline constexpr double Rewritten = 1.5;
/// Advice is of no use against a cause with less than this share of the time.
inline constexpr double NoticeableCause = 0.1;

} // namespace threshold

} // namespace roofline

#endif
