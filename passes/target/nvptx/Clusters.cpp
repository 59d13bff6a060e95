// A cluster's registers, from the block's index and __cluster_dims__.

#include "passes/target/nvptx/Nvptx.h"

#include "passes/ir/Markers.h"

using namespace llvm;

namespace roofline {

Value *clusterRegister(MarkerBuilder &B, StringRef Name) {
  const Function &Kernel = *B.GetInsertBlock()->getParent();
  if (!Kernel.hasFnAttribute(ClusterAttribute))
    return nullptr;
  Dim3 Cluster = Target::of(Kernel).clusterOf(Kernel);
  auto Side = [&](unsigned Axis) { return B.getInt32(Cluster[Axis]); };
  auto Place = [&](unsigned Axis) {
    return B.CreateURem(B.specialRegister({SpecialRegister::BlockIndex, Axis}),
                        Side(Axis));
  };
  if (Name == "cluster_nctarank" || Name == "cluster.nctarank")
    return B.getInt32(Cluster[0] * Cluster[1] * Cluster[2]);
  if (Name == "cluster_ctarank" || Name == "cluster.ctarank") {
    Value *Rank = B.getInt32(0);
    for (unsigned Axis : {2, 1, 0})
      if (Cluster[Axis] > 1)
        Rank = B.CreateAdd(B.CreateMul(Rank, Side(Axis)), Place(Axis));
    return Rank;
  }
  auto [Stem, Letter] = Name.rsplit('.');
  if (!is_contained({"x", "y", "z"}, Letter))
    return nullptr;
  unsigned Axis = Letter[0] - 'x';
  if (Stem == "clusterid" || Stem == "nclusterid")
    return B.CreateUDiv(
        B.specialRegister({Stem == "clusterid" ? SpecialRegister::BlockIndex
                                               : SpecialRegister::GridSize,
                           Axis}),
        Side(Axis));
  if (Stem == "cluster_ctaid" || Stem == "cluster.ctaid")
    return Place(Axis);
  return Stem == "cluster_nctaid" || Stem == "cluster.nctaid" ? Side(Axis)
                                                              : nullptr;
}

} // namespace roofline
