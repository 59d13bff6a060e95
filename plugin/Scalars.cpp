#include "plugin/Scalars.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace roofline {

static std::optional<ScalarType> scalarKind(QualType T) {
  if (T->isBooleanType())
    return ScalarType::Boolean;
  if (T->isIntegralOrEnumerationType())
    return T->isSignedIntegerOrEnumerationType() ? ScalarType::Signed
                                                 : ScalarType::Unsigned;
  if (T->isSpecificBuiltinType(BuiltinType::Float) ||
      T->isSpecificBuiltinType(BuiltinType::Double))
    return ScalarType::Real;
  if (T->isPointerType() || T->isReferenceType())
    return ScalarType::Pointer;
  return std::nullopt;
}

/// A lambda's members are named after what they capture.
static std::string nameOf(const FieldDecl &Field) {
  const auto *Closure = dyn_cast<CXXRecordDecl>(Field.getParent());
  if (Closure && Closure->isLambda() &&
      Field.getFieldIndex() < Closure->capture_size())
    if (const LambdaCapture *Capture =
            Closure->getCapture(Field.getFieldIndex());
        Capture->capturesVariable())
      return Capture->getCapturedVar()->getNameAsString();
  return Field.getNameAsString();
}

static void flatten(const ASTContext &Ast, QualType T, const SourceInput &At,
                    std::vector<SourceInput> &Into) {
  constexpr uint64_t MaxElements = 32, MaxScalars = 1024;
  if (Into.size() >= MaxScalars || T->isIncompleteType())
    return;
  auto Descend = [&](QualType Inner, const Twine &Suffix, uint64_t Offset,
                     std::optional<MemberPath::value_type> Step) {
    SourceInput Next = At;
    Next.Input.Name += Suffix.str();
    Next.Input.Offset += Offset;
    if (Step)
      Next.Path.push_back(*Step);
    flatten(Ast, Inner, Next, Into);
  };

  if (std::optional<ScalarType> Kind = scalarKind(T)) {
    KernelInput &Input = Into.emplace_back(At).Input;
    Input.Type = *Kind;
    Input.Bytes = Ast.getTypeSize(T) / 8;
  } else if (const ConstantArrayType *Array = Ast.getAsConstantArrayType(T)) {
    QualType Element = Array->getElementType();
    if (Array->getZExtSize() <= MaxElements)
      for (uint64_t I = 0; I < Array->getZExtSize(); ++I)
        Descend(Element, "[" + Twine(I) + "]", I * Ast.getTypeSize(Element) / 8,
                I);
  } else if (const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
             Record && !Record->isUnion()) {
    const ASTRecordLayout &Layout = Ast.getASTRecordLayout(Record);
    for (const CXXBaseSpecifier &Base : Record->bases())
      if (!Base.isVirtual())
        Descend(Base.getType(), "",
                Layout.getBaseClassOffset(Base.getType()->getAsCXXRecordDecl())
                    .getQuantity(),
                std::nullopt);
    for (const FieldDecl *Field : Record->fields())
      if (!Field->isBitField())
        Descend(Field->getType(),
                Field->isAnonymousStructOrUnion() ? "" : "." + nameOf(*Field),
                Layout.getFieldOffset(Field->getFieldIndex()) / 8, Field);
  }
}

std::vector<SourceInput> scalarsOf(const VarDecl &Variable, StringRef Name,
                                   const llvm::Value &Holder) {
  std::vector<SourceInput> Scalars;
  flatten(Variable.getASTContext(), Variable.getType(), {{Name.str(), &Holder}},
          Scalars);
  return Scalars;
}

} // namespace roofline
