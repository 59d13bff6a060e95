#include "model/gate/ModelChanges.h"

#include <algorithm>

using namespace llvm;

namespace roofline {
namespace {

struct ModelChange {
  /// The first that has it.
  int Model;
  StringRef Subject;
  Comparability Effect;
};

constexpr StringRef EverySubject = "*";

constexpr ModelChange ModelChanges[] = {
    // Sources are read with nvcc's macros and architectures, and launch sites
    // as the host runs them. That can reach any result.
    {2, EverySubject, Comparability::Corrected},
    // It reports loads as it does stores.
    {2, "roofline-uncoalesced", Comparability::Redefined},
    // These are new, and rest on the expected time.
    {2, "roofline-low-occupancy", Comparability::Redefined},
    {2, "roofline-register-spills", Comparability::Redefined},
    {2, "roofline-block-shape", Comparability::Redefined},
    {2, "roofline-too-few-blocks", Comparability::Redefined},
    {2, "roofline-last-wave", Comparability::Redefined},
    {2, "roofline-narrow-loads", Comparability::Redefined},
    {2, "roofline-contended-atomics", Comparability::Redefined},
    {2, "roofline-divergent-constant", Comparability::Redefined},
    {2, "roofline-integer-division", Comparability::Redefined},
    {2, "roofline-repeated-passes", Comparability::Redefined},
    // Tensor maps, tcgen05 and clusters are counted, and pipelines timed. Fast
    // divisions and carried indices are followed in any kernel. Work that needs
    // no input is sampled.
    {3, EverySubject, Comparability::Corrected},
    // Offsets from tables, swapped pointers and double buffers are followed.
    // Guessed sizes, the limits of the analysis and the cost of spills differ.
    {4, EverySubject, Comparability::Corrected},
};

static_assert(std::end(ModelChanges)[-1].Model == CurrentModel,
              "say what the current model has changed");

} // namespace

Comparability comparability(int Model, StringRef Subject) {
  if (Model > CurrentModel)
    return Comparability::Redefined;
  auto Has = [&](Comparability Effect) {
    return std::ranges::any_of(ModelChanges, [&](const ModelChange &Row) {
      return Row.Model > Model && Row.Effect == Effect &&
             (Row.Subject == Subject || Row.Subject == EverySubject);
    });
  };
  return Has(Comparability::Redefined)   ? Comparability::Redefined
         : Has(Comparability::Corrected) ? Comparability::Corrected
                                         : Comparability::Unchanged;
}

} // namespace roofline
