#ifndef ROOFLINE_PASSES_LAUNCH_HOSTADDRESS_H
#define ROOFLINE_PASSES_LAUNCH_HOSTADDRESS_H

#include "passes/launch/LaunchPlan.h"

namespace roofline {

/// The tree of a host pointer, taken apart into an allocation and an offset.
struct HostAddress {
  /// An unknown, or a choice that the launch does not decide. Null for nullptr.
  const SizeExpr *Base = nullptr;
  /// In bytes, with guesses for the sizes that have one and 0 for other terms.
  Integer Offset;
  /// Equal for two addresses that leave the same terms out of their offsets.
  std::string OpenTerms;
  /// Whatever is guessed or open changes the offset by a multiple of this; 0
  /// if nothing can change it.
  Integer Granule;
  bool RestsOnGuess = false;
  /// Two addresses are sure to share their base only if these are equal.
  std::vector<const SizeExpr *> Rereads;

  /// An allocation that the pointer may lead into, and the choices that make
  /// it.
  struct Candidate {
    const SizeExpr *Base;
    std::map<std::string, bool> Choices;
  };
  std::vector<Candidate> Candidates;

  HostAddress(const Size &Pointer, const SizeBindings &Values);
  bool mayShareAllocation(const HostAddress &Other) const;

private:
  HostAddress(const Size &Pointer, const SizeBindings &Values, int &Choices);
};

} // namespace roofline

#endif
