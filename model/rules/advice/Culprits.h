#ifndef ROOFLINE_MODEL_RULES_ADVICE_CULPRITS_H
#define ROOFLINE_MODEL_RULES_ADVICE_CULPRITS_H

// What keeps a roof low: the questions that several kinds of advice ask.

#include "model/Thresholds.h"
#include "model/rules/Rules.h"

namespace roofline {

/// The bytes of \p Array at \p Level, which is DRAM, L2 or L1.
Integer bytesAt(Limiter Level, const ArrayTraffic &Array);

/// The array in \p Space with the largest \p Amount, if the amounts of all are
/// a notable part of the traffic at the lowest roof, which is DRAM, L2 or L1.
const ArrayTraffic *
busiestArray(const AdviceInput &In, Storage Space,
             llvm::function_ref<Integer(const ArrayTraffic &)> Amount);

/// The access to global or shared memory with the largest excess, if the excess
/// of all is a notable part of their transactions.
const AccessCost *mostWastefulAccess(const Breakdown &Detail, Storage Space);

/// Whether most requests to \p Space could be wider.
bool hasNarrowRequests(const Breakdown &Detail, Storage Space);

/// Whether the roof \p Name takes at least \p Share of the lowest one's time.
bool isNearLowest(const AdviceInput &In, Limiter Name, double Share);

/// Whether \p Count at \p Rate takes about as long as the lowest roof.
bool takesRoofTime(const AdviceInput &In, const Integer &Count, double Rate);

/// The peak of \p Other over that of the dominant precision.
double peakGain(const AdviceInput &In, Precision Other);

/// False if moving fewer bytes would hardly change the expected time.
bool waitsForDram(const AdviceInput &In);

} // namespace roofline

#endif
