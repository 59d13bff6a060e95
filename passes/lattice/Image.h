#ifndef ROOFLINE_PASSES_LATTICE_IMAGE_H
#define ROOFLINE_PASSES_LATTICE_IMAGE_H

#include "passes/lattice/Pattern.h"
#include "passes/lattice/Polytope.h"

namespace roofline {

/// The bytes that some accesses to one array touch.
class Image {
public:
  /// Adds \p Bytes bytes at the address Points.Tracked[0] for every point.
  /// False if the budget ends, which leaves the image incomplete.
  bool add(Polytope Points, const Integer &Bytes, Budget &Steps);

  /// The exact number of distinct bytes.
  std::optional<Integer> size(Budget &Steps) const;
  /// The bytes of the sectors that hold them, if the shape gives that.
  std::optional<Integer> sizeInSectors(int64_t SectorBytes,
                                       Budget &Steps) const;

private:
  bool addConstrained(const Polytope &P, const Integer &Bytes, Budget &Steps);

  std::vector<Pattern> Boxes;
  /// Shapes such as triangles, each with one point per byte.
  std::vector<Polytope> Slanted;
  unsigned Depth = 0;
};

} // namespace roofline

#endif
