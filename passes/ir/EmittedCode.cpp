#include "passes/ir/EmittedCode.h"

#include "passes/Budgets.h"
#include "passes/Guesses.h"
#include "passes/ir/Markers.h"
#include "passes/ir/MathLibrary.h"
#include "passes/ir/PassRunner.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace roofline {

constexpr StringRef PassName = "roofline.pass", KeepName = "roofline.keep",
                    SourceKind = "roofline.source";

static bool isArithmetic(const Instruction &I) {
  if (isa<BinaryOperator, CastInst, CmpInst, SelectInst>(I))
    return I.getType()->isFPOrFPVectorTy() ||
           I.getOperand(0)->getType()->isFPOrFPVectorTy();
  const auto *Call = dyn_cast<CallBase>(&I);
  return (Call && !mathFunctionName(*Call).empty()) ||
         ((Call || isa<AtomicRMWInst>(I)) && classify(I).hasFlops());
}

static bool hasFlops(const BasicBlock &Block) {
  return any_of(Block, [](const Instruction &I) {
    return isArithmetic(I) && classify(I).hasFlops();
  });
}

static bool isFoldable(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call ? !mathFunctionName(*Call).empty()
              : !isa<PHINode>(I) && !I.mayReadOrWriteMemory();
}

static auto inputsOf(const Instruction &I) {
  return isa<CallBase>(I) ? cast<CallBase>(I).args() : I.operands();
}

/// As a compiler's unroller weighs it, with the math library inlined.
static int64_t sizeOf(const Loop &L) {
  int64_t Size = 0;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      if (const auto *Call = dyn_cast<CallBase>(&I); Call && !isMarker(I)) {
        BlockWork Work = classify(I);
        Size +=
            std::max<int64_t>(1, 2 * (Work.MathArithmetic + Work.MathOverhead));
      } else if (!isa<PHINode, CallBase, ICmpInst, BranchInst, SExtInst,
                      ZExtInst>(I)) {
        ++Size;
      }
  return Size;
}

static bool isDeeplyGuarded(const Instruction &I) {
  const BasicBlock *Block = I.getParent();
  for (int Depth = 0; Depth <= guess::SpeculatedDepth; ++Depth) {
    Block = Block->getSinglePredecessor();
    if (!Block || Block->getSingleSuccessor())
      return false;
  }
  return true;
}

/// Turns the branches of a clamp, `if (x > 1) x = 1; else if (x < 0) x = 0;`,
/// into selects, which can leave a loop. simplifycfg leaves those of a chain.
static void selectInsteadOfBranching(Function &F) {
  for (BasicBlock *Block : to_vector(post_order(&F))) {
    auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    for (unsigned Side = 0; Branch && Branch->isConditional() && Side < 2;
         ++Side) {
      BasicBlock *Arm = Branch->getSuccessor(Side),
                 *Join = Branch->getSuccessor(1 - Side);
      auto Work = make_range(Arm->begin(), Arm->getTerminator()->getIterator());
      if (!Arm->getSinglePredecessor() || Arm->getSingleSuccessor() != Join ||
          !all_of(Work, [](const Instruction &I) {
            return isSafeToSpeculativelyExecute(&I);
          }))
        continue;
      Block->splice(Branch->getIterator(), Arm, Work.begin(), Work.end());
      IRBuilder<> B(Branch);
      for (PHINode &Phi : Join->phis()) {
        Value *Taken = Phi.getIncomingValueForBlock(Arm),
              *Skipped = Phi.getIncomingValueForBlock(Block);
        Phi.setIncomingValueForBlock(
            Block,
            B.CreateSelect(Branch->getCondition(), Side == 0 ? Taken : Skipped,
                           Side == 0 ? Skipped : Taken));
      }
      B.CreateBr(Join);
      std::exchange(Branch, nullptr)->eraseFromParent();
      DeleteDeadBlock(Arm);
    }
  }
}

namespace {

/// A copy of a kernel. Each block that has arithmetic, or leads into a loop,
/// starts with a call that names the kernel's block it came from.
class WorkingCopy {
public:
  WorkingCopy(Function &Kernel, const LoopInfo &Loops, PassRunner &Passes)
      : Passes(Passes), Body(*CloneFunction(&Kernel, Copies)) {
    for (BasicBlock &Block : Kernel) {
      BasicBlock *Next = Block.getSingleSuccessor();
      if (hasFlops(Block) || (Next && Loops.isLoopHeader(Next) &&
                              !Loops.getLoopFor(Next)->contains(&Block)))
        follow(Block);
      for (Instruction &I : Block)
        protect(*cast<Instruction>(Copies[&I]));
    }
    Copies.clear();
  }
  WorkingCopy(const WorkingCopy &) = delete;
  ~WorkingCopy() { Body.eraseFromParent(); }

  /// Runs before unrolling, after which the guarded copies of an invariant
  /// could
  /// no longer be merged.
  void hoist() {
    std::vector<std::pair<WeakVH, MDNode *>> Marks;
    for (Instruction &I : instructions(Body))
      if (MDNode *Mark = I.getMetadata(SourceKind))
        Marks.emplace_back(&I, Mark);
    Passes.run("loop-mssa(licm)", Body);
    for (auto &[Moved, Mark] : Marks)
      if (Moved)
        cast<Instruction>(Moved)->setMetadata(SourceKind, Mark);
  }

  void unroll(int64_t Allowance) {

    for (int Round = 0;
         Round < budget::UnrollingRounds && unrollInnermost(Allowance); ++Round)
      Passes.run("instsimplify,loop-simplify,lcssa", Body);
    Passes.analyses().clear();
  }

  /// Unlike the kernel's own clean-up, this speculates.
  void optimize() {
    for (Instruction &I : instructions(Body))
      if (const MDNode *Mark = I.getMetadata(SourceKind))
        Origins[&I] = {
            &I, Sources[mdconst::extract<ConstantInt>(Mark->getOperand(0))
                            ->getZExtValue()]};
    Passes.run("sroa,early-cse<memssa>,instsimplify,simplifycfg,adce", Body);
    if (!affordsLoopPasses(Body))
      return;
    selectInsteadOfBranching(Body);
    Passes.run("loop-mssa(licm),early-cse,adce", Body);
  }

  DenseMap<const BasicBlock *, EmittedBlock> collect() const {
    DenseMap<const BasicBlock *, EmittedBlock> Found;
    DenseMap<const BasicBlock *, const BasicBlock *> OwnerAtEnd;
    DenseMap<std::pair<const BasicBlock *, const Instruction *>, size_t> Latest;
    DenseSet<const Value *> Folded;
    DominatorTree Dominators(Body);
    for (const BasicBlock *Block :
         ReversePostOrderTraversal<Function *>(&Body)) {
      const DomTreeNode *Above = Dominators[Block]->getIDom();
      const BasicBlock *Owner = Above ? OwnerAtEnd[Above->getBlock()] : nullptr;
      for (const Instruction &I : *Block) {
        if (const auto *Call = dyn_cast<CallInst>(&I);
            Call && Call->getCalledOperand()->getName() == PassName) {
          Owner = Followed[cast<ConstantInt>(Call->getArgOperand(0))
                               ->getZExtValue()];
          ++Found[Owner].Passes;
        } else if (isFoldable(I) && all_of(inputsOf(I), [&](const Value *From) {
                     return isa<Constant>(From) || Folded.contains(From);
                   })) {
          Folded.insert(&I);
        } else if (auto [Alive, Source] = Origins.lookup(&I); Alive && Owner) {
          std::vector<EmittedOperation> &All = Found[Owner].Operations;
          BlockWork Work = classify(I);
          // These point into the copy.
          for (Access &Each : Work.Accesses)
            Each = {Source, nullptr, nullptr, Each.IsWrite, Each.Space};
          Work.Caveats.clear();
          auto [Entry, IsNew] = Latest.try_emplace({Owner, Source});
          if (IsNew ||
              All[Entry->second].Work.MachineFlops != Work.MachineFlops) {
            Entry->second = All.size();
            All.push_back({Source, std::move(Work)});
          }
          ++All[Entry->second].Copies;
        }
      }
      OwnerAtEnd[Block] = Owner;
    }
    return Found;
  }

private:
  /// A call that stays where it is, and is in the way of no load or store.
  static void pin(CallBase &Call) {
    Call.setOnlyAccessesInaccessibleMemory();
    Call.setDoesNotThrow();
    Call.addFnAttr(Attribute::WillReturn);
  }

  void call(StringRef Name, Value *Operand, Instruction &Before) {
    IRBuilder<> B(&Before);
    pin(*B.CreateCall(Body.getParent()->getOrInsertFunction(
                          Name, FunctionType::get(B.getVoidTy(), true)),
                      Operand));
  }

  void follow(BasicBlock &Block) {
    LLVMContext &Context = Body.getContext();
    auto Number = [&](size_t Index) {
      return ConstantInt::get(Type::getInt64Ty(Context), Index);
    };
    call(PassName, Number(Followed.size()),
         *cast<BasicBlock>(Copies[&Block])->getFirstInsertionPt());
    Followed.push_back(&Block);
    for (Instruction &I : make_filter_range(Block, isArithmetic)) {
      cast<Instruction>(Copies[&I])
          ->setMetadata(SourceKind,
                        MDNode::get(Context, ConstantAsMetadata::get(
                                                 Number(Sources.size()))));
      Sources.push_back(&I);
    }
  }

  /// Lowering leaves inline assembly whose results seem unused, and arithmetic
  /// that is rewritten would lose its source.
  void protect(Instruction &I) {
    if (isa<FPMathOperator>(I)) {
      I.setHasAllowReassoc(false);
      I.setHasAllowReciprocal(false);
    }
    // A compiler inlines the math library, whose arithmetic is safe to run
    // early. The kernel's own clean-up must not do that, so the copy calls
    // speculatable duplicates of the functions.
    if (auto *Call = dyn_cast<CallBase>(&I);
        Call && !mathFunctionName(*Call).empty() &&
        !Call->getCalledFunction()->isIntrinsic() && !isDeeplyGuarded(I)) {
      const Function &Plain = *Call->getCalledFunction();
      FunctionCallee Early = Body.getParent()->getOrInsertFunction(
          (Plain.getName() + ".early").str(), Plain.getFunctionType(),
          Plain.getAttributes());
      cast<Function>(Early.getCallee())->setSpeculatable();
      Call->setCalledFunction(Early);
      Call->dropUBImplyingAttrsAndUnknownMetadata(
          {Body.getContext().getMDKindID(SourceKind)});
    }
    if (isMarker(I))
      pin(cast<CallBase>(I));
    else if (I.use_empty() && !I.getType()->isVoidTy() &&
             !I.mayHaveSideEffects())
      call(KeepName, &I, *I.getParent()->getTerminator());
  }

  bool unrollInnermost(int64_t &Allowance) {
    FunctionAnalysisManager &Analyses = Passes.analyses();
    auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(Body);
    SmallVector<std::pair<Loop *, unsigned>> Chosen;
    SmallVector<Loop *, 4> OutermostFirst =
        Analyses.getResult<LoopAnalysis>(Body).getLoopsInPreorder();
    for (Loop *L : reverse(OutermostFirst)) {
      int64_t Trips = Evolution.getSmallConstantTripCount(L), Added = 0;
      if (Trips == 0 ||
          getBooleanLoopAttribute(L, "llvm.loop.unroll.disable") ||
          any_of(Chosen, [&](auto Inner) { return L->contains(Inner.first); }))
        continue;
      std::optional<int> Count =
          getOptionalIntLoopAttribute(L, "llvm.loop.unroll.count");
      bool Unrolls =
          Count ? *Count >= Trips
                : getBooleanLoopAttribute(L, "llvm.loop.unroll.enable") ||
                      getBooleanLoopAttribute(L, "llvm.loop.unroll.full") ||
                      Trips * sizeOf(*L) <= guess::UnrolledSize;
      for (const BasicBlock *Block : L->blocks())
        Added += (Trips - 1) * static_cast<int64_t>(Block->size());
      if (!Unrolls || Added > Allowance)
        continue;
      Allowance -= Added;
      Chosen.emplace_back(L, Trips);
    }
    bool Changed = false;
    for (auto [L, Trips] : Chosen)
      Changed |= unrollFully(*L, Trips, Analyses);
    Analyses.clear();
    return Changed;
  }

  PassRunner &Passes;
  ValueToValueMapTy Copies;
  Function &Body;
  std::vector<const BasicBlock *> Followed;
  std::vector<const Instruction *> Sources;
  /// The handle tells an instruction from a later one at its address.
  DenseMap<const Instruction *, std::pair<WeakVH, const Instruction *>> Origins;
};

} // namespace

EmittedCode::EmittedCode(Function &Kernel, const ControlFlow &Flow,
                         const Unrolling &Unrolled, PassRunner &Passes) {
  bool Repeats = false, Folds = false;
  for (const Instruction &I : instructions(Kernel))
    if (isArithmetic(I) && classify(I).hasFlops()) {
      Repeats |= Flow.loops().getLoopFor(I.getParent()) != nullptr;
      Folds |= isFoldable(I) && all_of(inputsOf(I), [&](const Value *From) {
                 return Unrolled.isConstant(*From);
               });
    }
  if (!Repeats && !Folds)
    return;
  WorkingCopy Copy(Kernel, Flow.loops(), Passes);
  if (affordsLoopPasses(Kernel)) {
    Copy.hoist();
    Copy.unroll(Folds ? budget::UnrolledToFold : budget::UnrolledInstructions);
  }
  Copy.optimize();
  Blocks = Copy.collect();
}

const EmittedBlock *EmittedCode::of(const BasicBlock &Block) const {
  auto Found = Blocks.find(&Block);
  return Found == Blocks.end() ? nullptr : &Found->second;
}

bool EmittedCode::replaces(const Instruction &I) const {
  return of(*I.getParent()) && isArithmetic(I);
}

} // namespace roofline
