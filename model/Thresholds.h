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

// Timed runs

/// From this share of its roof, a kernel is at it. Tuned kernels stay below the
/// peak too, so there is little left to gain.
inline constexpr double AtRoof = 0.7;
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
/// Wasted traffic is reported if it raises the roof time by this factor. With
/// guessed data the factor is larger, as a wrong guess explains a slight rise.
inline constexpr double WasteSlowdown = 1.25, WasteSlowdownOnGuess = 1.5;
/// Of wastes that slow a kernel together, those with this share of the worst's
/// cost are worth a finding each.
inline constexpr double ShareOfWorstWaste = 0.25;
/// Four times the transactions that are needed, with room for ragged edges.
/// The levels of memory never overlap fully, so such a waste costs time even
/// under another level's roof, if it is busy for SevereWasteShare of that.
inline constexpr double SevereWaste = 3.9, SevereWasteShare = 0.25;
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
/// From this factor, promotions are said to slow the kernel.
inline constexpr double PromotionSlowdown = 1.1;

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

} // namespace threshold

} // namespace roofline

#endif
