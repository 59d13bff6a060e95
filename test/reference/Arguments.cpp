#include "Arguments.h"
#include "Scalar.h"
#include "TensorMap.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace roofline::reference {
namespace {

enum class ScalarKind : uint8_t { Integer, Float, Pointer };

const DIType *withoutSugar(const DIType *Type) {
  while (const auto *Derived = dyn_cast_or_null<DIDerivedType>(Type)) {
    if (!is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                       dwarf::DW_TAG_volatile_type,
                       dwarf::DW_TAG_restrict_type},
                      Derived->getTag()))
      break;
    Type = Derived->getBaseType();
  }
  return Type;
}

/// Null without debug information.
const DIType *declaredType(const Argument &Parameter) {
  const Function &Kernel = *Parameter.getParent();
  const DISubprogram *Debug = Kernel.getSubprogram();
  if (!Debug ||
      Debug->getType()->getTypeArray().size() != Kernel.arg_size() + 1)
    return nullptr;
  return withoutSugar(
      Debug->getType()->getTypeArray()[Parameter.getArgNo() + 1]);
}

/// For AMD, clang renames a pointer and leaves a struct without a name.
std::string declaredName(const Argument &Parameter) {
  for (const Instruction &I : Parameter.getParent()->getEntryBlock())
    for (const DbgVariableRecord &Each : filterDbgVars(I.getDbgRecordRange()))
      if (Each.getVariable()->getArg() == Parameter.getArgNo() + 1 &&
          !Each.getDebugLoc().getInlinedAt())
        return Each.getVariable()->getName().str();
  return Parameter.getName().str();
}

bool isTensorMap(const DIType *Type) {
  return Type && Type->getName() == "CUtensorMap_st";
}

bool pointsToTensorMap(const DIType *Type) {
  const auto *Pointer = dyn_cast_or_null<DIDerivedType>(Type);
  return Pointer && isTensorMap(withoutSugar(Pointer->getBaseType()));
}

class Binder {
public:
  Binder(json::Object Given, Memory &Device)
      : Unused(std::move(Given)), Device(Device) {}

  Expected<uint64_t> bindParameter(const Argument &Parameter) {
    std::string Name = declaredName(Parameter);
    Type *Ty = Parameter.getType();
    if (Parameter.hasByValAttr() || Parameter.hasByRefAttr())
      return bindStruct(Parameter);
    if (const DIType *Declared = declaredType(Parameter);
        Declared && Declared->getTag() == dwarf::DW_TAG_structure_type)
      return bindOnlyMember(Name, Declared);
    if (Ty->isPointerTy())
      return bindPointer(Name, declaredType(Parameter));
    if (Ty->isFloatTy() || Ty->isDoubleTy())
      return bindScalar(Name, ScalarKind::Float, Ty->getScalarSizeInBits());
    if (Ty->isIntegerTy() && Ty->getIntegerBitWidth() <= 64)
      return bindScalar(Name, ScalarKind::Integer, Ty->getIntegerBitWidth());
    return unsupported(Name);
  }

  Error checkAllUsed() const {
    if (Unused.empty())
      return Error::success();
    return createStringError("no scalar parameter is named '" +
                             Unused.begin()->first.str() + "'");
  }

private:
  static Error unsupported(const std::string &Name) {
    return createStringError("the type of '" + Name + "' is not supported");
  }

  Expected<uint64_t> bindPointer(const std::string &Name, const DIType *Type) {
    uint64_t Address = Device.allocate(Space::Global, std::nullopt);
    if (std::optional<StringRef> Path = Unused.getString(Name)) {
      auto File = MemoryBuffer::getFile(*Path);
      if (!File)
        return createFileError(*Path, File.getError());
      for (auto [Offset, Byte] : enumerate((*File)->getBuffer()))
        Device.initialize(Address + Offset, 1, static_cast<uint8_t>(Byte));
      Unused.erase(Name);
    }
    if (pointsToTensorMap(Type))
      if (Error Failure = encodeTensorMap(Name, Unused, Address, Device))
        return {std::move(Failure)};
    return Address;
  }

  Expected<uint64_t> bindScalar(const std::string &Name, ScalarKind Kind,
                                unsigned Bits) {
    if (Kind == ScalarKind::Float) {
      std::optional<double> Real = Unused.getNumber(Name);
      if (Real)
        Unused.erase(Name);
      return fromReal(Real.value_or(0.75), Bits);
    }
    std::optional<int64_t> Integer = Unused.getInteger(Name);
    if (!Integer)
      return createStringError("give an integer for '" + Name +
                               "' in \"args\"");
    Unused.erase(Name);
    return truncate(*Integer, Bits);
  }

  Expected<uint64_t> bindStruct(const Argument &Parameter) {
    const Function &Kernel = *Parameter.getParent();
    std::string Name = declaredName(Parameter);
    const DIType *Type = declaredType(Parameter);
    if (!Type)
      return createStringError("compile with -g to name the members of '" +
                               Name + "'");
    uint64_t Address = Device.allocate(
        Space::Private, Kernel.getDataLayout().getTypeAllocSize(
                            Parameter.getPointeeInMemoryValueType()));
    if (Error Failure = fill(Name, Type, Address))
      return {std::move(Failure)};
    return Address;
  }

  /// For AMD, clang passes a struct of one scalar as that scalar.
  Expected<uint64_t> bindOnlyMember(const std::string &Name,
                                    const DIType *Struct) {
    uint64_t Size = Struct->getSizeInBits() / 8;
    if (Size > sizeof(uint64_t))
      return unsupported(Name);
    uint64_t Address = Device.allocate(Space::Private, Size);
    if (Error Failure = fill(Name, Struct, Address))
      return {std::move(Failure)};
    return Device.load(Address, Size, /*IsFloat=*/false);
  }

  Error fill(const std::string &Name, const DIType *Type, uint64_t Address) {
    if (isTensorMap(Type))
      return encodeTensorMap(Name, Unused, Address, Device);
    ScalarKind Kind = ScalarKind::Integer;
    if (Type->getTag() == dwarf::DW_TAG_pointer_type)
      Kind = ScalarKind::Pointer;
    else if (const auto *Basic = dyn_cast<DIBasicType>(Type))
      Kind = Basic->getEncoding() == dwarf::DW_ATE_float ? ScalarKind::Float
                                                         : ScalarKind::Integer;
    else if (is_contained(
                 {dwarf::DW_TAG_structure_type, dwarf::DW_TAG_class_type},
                 Type->getTag()))
      return fillMembers(Name, *cast<DICompositeType>(Type), Address);
    else if (Type->getTag() == dwarf::DW_TAG_array_type)
      return fillElements(Name, *cast<DICompositeType>(Type), Address);
    else if (Type->getTag() != dwarf::DW_TAG_enumeration_type)
      return unsupported(Name);

    unsigned Bits = Type->getSizeInBits();
    if (Bits > 64 || (Kind == ScalarKind::Float && Bits < 32))
      return unsupported(Name);
    Expected<uint64_t> Value = Kind == ScalarKind::Pointer
                                   ? bindPointer(Name, Type)
                                   : bindScalar(Name, Kind, Bits);
    if (!Value)
      return Value.takeError();
    Device.initialize(Address, Bits / 8, *Value);
    return Error::success();
  }

  Error fillElements(const std::string &Name, const DICompositeType &Array,
                     uint64_t Address) {
    const DIType *Element = withoutSugar(Array.getBaseType());
    uint64_t Step = Element->getSizeInBits() / 8;
    if (Array.getElements().size() != 1 || !Step)
      return unsupported(Name);
    for (uint64_t I = 0; I * Step < Array.getSizeInBits() / 8; ++I)
      if (Error Failure = fill(Name + "[" + std::to_string(I) + "]", Element,
                               Address + I * Step))
        return Failure;
    return Error::success();
  }

  Error fillMembers(const std::string &Name, const DICompositeType &Struct,
                    uint64_t Address) {
    if (Struct.isForwardDecl())
      return createStringError(
          "compile with -fstandalone-debug to name the members of '" + Name +
          "'");
    for (const DINode *Element : Struct.getElements()) {
      const auto *Member = dyn_cast<DIDerivedType>(Element);
      if (!Member || Member->isStaticMember())
        continue;
      std::string Path = Member->getName().empty()
                             ? Name
                             : Name + "." + Member->getName().str();
      if (Member->isBitField())
        return unsupported(Path);
      if (Error Failure = fill(Path, withoutSugar(Member->getBaseType()),
                               Address + Member->getOffsetInBits() / 8))
        return Failure;
    }
    return Error::success();
  }

  json::Object Unused;
  Memory &Device;
};

} // namespace

Expected<std::vector<uint64_t>>
bindArguments(const Function &Kernel, json::Object Given, Memory &Device) {
  Binder Arguments(std::move(Given), Device);
  std::vector<uint64_t> Values;
  for (const Argument &Parameter : Kernel.args())
    if (Error Failure =
            Arguments.bindParameter(Parameter).moveInto(Values.emplace_back()))
      return Failure;
  if (Error Failure = Arguments.checkAllUsed())
    return Failure;
  return Values;
}

} // namespace roofline::reference
