// A kernel and its callees, decoded into operations on 64-bit registers.
#ifndef ROOFLINE_TEST_REFERENCE_PROGRAM_H
#define ROOFLINE_TEST_REFERENCE_PROGRAM_H

#include "Precision.h"

#include "llvm/IR/Instruction.h"

#include <cstdint>
#include <vector>

namespace roofline::reference {

/// Index of a register. A register holds one zero-extended scalar; a vector or
/// a struct takes consecutive ones. Recursion is refused, so one register file
/// serves every function.
using Register = uint32_t;

/// The first registers: x, y and z of each built-in variable, then scalars.
constexpr Register ThreadIdx = 0, BlockIdx = 3, BlockDim = 6, GridDim = 9,
                   ClusterIdx = 12, ClustersInGrid = 15, BlockInCluster = 18,
                   ClusterDim = 21, RankInCluster = 24, ClusterSize = 25,
                   LaneId = 26, Discarded = 27, FirstFreeRegister = 28;

constexpr unsigned WarpSize = 32;
/// The most bytes that compiled code moves for a lane in one request.
constexpr uint64_t WidestAccess = 16;

struct Builtin;

enum class Opcode : uint8_t {
  // Result = A op B, on integers of Bits bits.
  Add,
  Sub,
  Mul,
  UDiv,
  SDiv,
  URem,
  SRem,
  Shl,
  LShr,
  AShr,
  And,
  Or,
  Xor,
  // Result = A op B under the predicate in Immediate.
  ICmp,
  FCmp,
  // Result = A of Bits bits, converted to Immediate bits.
  Truncate,
  SignExtend,
  FloatToFloat,
  FloatToSigned,
  FloatToUnsigned,
  SignedToFloat,
  UnsignedToFloat,
  // Result = A, converted; Immediate is an APFloat::Semantics.
  FormatToDouble,
  DoubleToFormat,
  // C bytes at A in instance B, in requests of at most Immediate bytes.
  RequestRead,
  RequestWrite,
  // A bytes of shared memory, at addresses that are not followed.
  CountSharedRead,
  CountSharedWrite,
  // Result = the bytes in a box of the tensor map at A. The BoxAction in
  // Immediate is done with it and shared memory at B. Its coordinates are in
  // the Bits registers from C on.
  CopyBox,
  DeriveInstance,  // Result = the instance that step Immediate leads to from A
  SharedToGeneric, // Result = the address whose low 32 bits are A
  JoinGroup,       // Result = rank among the Immediate threads that act as one
  IsFirstLane,     // Result = whether no earlier lane got here in instance A
  SetMapField,     // The MapField in Immediate of the map at A = B, on axis C
  CopyMap,         // The map at A = the map at B
  Count,           // A FLOPs of the Precision in Immediate
  Move,            // Result = A
  Select,          // Result = A ? B : C
  Index,           // Result = A + sext(B) * Immediate
  Evaluate,        // Result = Function(A, B, C)
  LoadInteger,     // Result = A[Immediate]
  LoadFloat,       // Result = A[Immediate]
  Store,           // A[Immediate] = B
  Copy,            // memmove(A, B, C)
  Fill,            // memset(A, B, C)
  Read,            // C bytes at A, to no register
  Jump,            // to Immediate
  JumpUnlessEqual, // to Immediate if A != B
  Call,            // Result = the next operation's index; to Immediate
  Return,          // to A
  Exit,
  Trap
};

struct Operation {
  Opcode Code;
  uint8_t Bits = 64;
  bool NoSignedWrap = false;
  Register Result = Discarded, A = Discarded, B = Discarded, C = Discarded;
  int64_t Immediate = 0;
  const Builtin *Function = nullptr;
  const llvm::Instruction *Origin = nullptr;
};

struct Program {
  std::vector<Operation> Operations;
  /// The registers' initial values, which include every constant.
  std::vector<uint64_t> Registers;
  size_t Entry = 0;
};

} // namespace roofline::reference

#endif
