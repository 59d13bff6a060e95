#ifndef ROOFLINE_PLUGIN_HOST_VIEWS_H
#define ROOFLINE_PLUGIN_HOST_VIEWS_H

// The extents of a Kokkos::View, which give the pitches of its array. Its own
// constructors are too deep to be read.

#include "plugin/host/HostScope.h"

namespace roofline {

/// The step of a path from a Kokkos::View to one of its extents.
constexpr uint64_t extentStep(size_t Axis) { return HeldPointer - 1 - Axis; }
/// The axis, if \p Step is one of those.
std::optional<size_t> axisOfStep(const MemberPath::value_type &Step);

/// What the type of a Kokkos::View says of its shape.
struct ViewShape {
  /// Nothing for any other type.
  static std::optional<ViewShape> of(clang::QualType T);

  /// 0 for those that its constructor takes.
  llvm::SmallVector<int64_t> Extents;
  bool IsRowMajor = false;

  /// The axes whose extents multiply to the member \p Name of the View; none
  /// if it holds something else.
  llvm::SmallVector<size_t> axesIn(llvm::StringRef Name) const;
};

/// Of the View that \p New makes; null if its arguments do not say.
Size constructedExtent(const clang::CXXConstructExpr &New, size_t Axis,
                       HostScope &Scope);
/// For `view.extent(1)` and its like; else null.
Size queriedExtent(const clang::CallExpr &Call, HostScope &Scope);

} // namespace roofline

#endif
