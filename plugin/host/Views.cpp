#include "plugin/host/Views.h"

#include "plugin/Libraries.h"
#include "plugin/UserCode.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace roofline {

std::optional<size_t> axisOfStep(const MemberPath::value_type &Step) {
  constexpr size_t HighestRank = 8;
  const auto *Number = std::get_if<uint64_t>(&Step);
  return Number && *Number <= extentStep(0) && *Number > extentStep(HighestRank)
             ? std::optional(extentStep(0) - *Number)
             : std::nullopt;
}

std::optional<ViewShape> ViewShape::of(QualType T) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T.getNonReferenceType()->getAsCXXRecordDecl());
  if (!Class || Class->getName() != "View" ||
      outermostNamespaceOf(*Class) != "Kokkos" ||
      Class->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
    return std::nullopt;
  ViewShape Shape{.IsRowMajor =
                      llvm::any_of(classesIn(T), [](const CXXRecordDecl *Each) {
                        return Each->getName() == "LayoutRight";
                      })};
  QualType Data = Class->getTemplateArgs()[0].getAsType();
  while (const ConstantArrayType *Array =
             Class->getASTContext().getAsConstantArrayType(Data)) {
    Shape.Extents.push_back(Array->getSExtSize());
    Data = Array->getElementType();
  }
  for (; Data->isPointerType(); Data = Data->getPointeeType())
    Shape.Extents.insert(Shape.Extents.begin(), 0);
  return Shape;
}

// Kokkos keeps a View's shape in an mdspan's mapping, and did in a ViewOffset.
SmallVector<size_t> ViewShape::axesIn(StringRef Name) const {
  size_t Rank = Extents.size();
  for (size_t Axis = 0; Axis < Rank; ++Axis)
    if (Name.ends_with(".exts.m_vals.m_dyn_vals.vals[" + llvm::utostr(Axis) +
                       "]") ||
        Name.ends_with(".m_dim.N" + llvm::utostr(Axis)))
      return {Axis};
  if (Rank > 0 && Name.ends_with(".padded_stride.m_dyn_vals.vals[0]"))
    return {IsRowMajor ? Rank - 1 : 0};
  if (Rank > 1 && Name.ends_with(".m_impl_offset.m_stride"))
    return IsRowMajor ? llvm::to_vector(llvm::seq<size_t>(1, Rank))
                      : SmallVector<size_t>{0};
  return {};
}

Size constructedExtent(const CXXConstructExpr &New, size_t Axis,
                       HostScope &Scope) {
  SmallVector<const Expr *> Given;
  llvm::copy_if(New.arguments(), std::back_inserter(Given),
                [](const Expr *Each) { return !isa<CXXDefaultArgExpr>(Each); });
  if (Given.empty() || !ViewShape::of(New.getType()))
    return nullptr;
  // With further arguments, it is a part of that View.
  if (ViewShape::of(Given[0]->getType()))
    return Given.size() == 1 ? Scope.size(*Given[0], {extentStep(Axis)})
                             : nullptr;
  return Axis + 1 < Given.size() && Given[Axis + 1]->getType()->isIntegerType()
             ? Scope.size(*Given[Axis + 1])
             : nullptr;
}

Size queriedExtent(const CallExpr &Call, HostScope &Scope) {
  const auto *Method = dyn_cast<CXXMemberCallExpr>(&Call);
  if (!Method || !Method->getMethodDecl() ||
      !Method->getMethodDecl()->getIdentifier())
    return nullptr;
  const Expr &View =
      *Method->getImplicitObjectArgument()->IgnoreParenImpCasts();
  std::optional<ViewShape> Shape = ViewShape::of(View.getType());
  StringRef Name = Method->getMethodDecl()->getName();
  std::optional<Scalar> Asked;
  if (Shape && Name == "size" && Shape->Extents.size() == 1)
    Asked = Integer(0);
  else if (Shape && Call.getNumArgs() == 1 &&
           (Name == "extent" || Name == "extent_int"))
    Asked = constantValue(Scope.size(*Call.getArg(0)));
  if (!Shape || !Asked || toDouble(*Asked) < 0)
    return nullptr;
  auto Axis = static_cast<size_t>(toDouble(*Asked));
  int64_t Fixed = Axis < Shape->Extents.size() ? Shape->Extents[Axis] : 1;
  return Fixed != 0 ? constantSize(Integer(Fixed))
                    : sizeOperation(SizeExpr::Variable,
                                    {Scope.size(View, {extentStep(Axis)})});
}

} // namespace roofline
