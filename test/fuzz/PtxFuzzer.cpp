// Any text must parse, and lower to valid IR.

#include "passes/ir/Work.h"
#include "passes/target/Target.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

extern "C" int LLVMFuzzerTestOneInput( // NOLINT(readability-identifier-naming)
    const uint8_t *Data, size_t Size) {
  LLVMContext Context;
  Module M("fuzz", Context);
  IRBuilder<> B(Context);
  auto *Signature = FunctionType::get(
      B.getInt32Ty(),
      {B.getPtrTy(), B.getInt32Ty(), B.getFloatTy(), B.getInt64Ty()}, false);
  Function *Kernel =
      Function::Create(Signature, Function::ExternalLinkage, "k", M);
  B.SetInsertPoint(BasicBlock::Create(Context, "", Kernel));
  SmallVector<Value *> Operands(make_pointer_range(Kernel->args()));
  StringRef Text(reinterpret_cast<const char *>(Data), Size);
  B.CreateRet(B.CreateCall(InlineAsm::get(Signature, Text, "=r,l,r,f,l", true),
                           Operands));

  roofline::Target::of(M).lower(*Kernel);
  if (verifyFunction(*Kernel, &errs()))
    abort();
  for (const BasicBlock &Block : *Kernel)
    roofline::classify(Block);
  return 0;
}
