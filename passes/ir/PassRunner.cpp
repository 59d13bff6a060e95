#include "passes/ir/PassRunner.h"

#include "passes/Budgets.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;

namespace roofline {

struct PassRunner::Managers {
  PassBuilder Builder;
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager CallGraphs;
  ModuleAnalysisManager Modules;
  StringMap<FunctionPassManager> Parsed;
};

PassRunner::PassRunner() : All(std::make_unique<Managers>()) {
  All->Builder.registerModuleAnalyses(All->Modules);
  All->Builder.registerCGSCCAnalyses(All->CallGraphs);
  All->Builder.registerFunctionAnalyses(All->Functions);
  All->Builder.registerLoopAnalyses(All->Loops);
  All->Builder.crossRegisterProxies(All->Loops, All->Functions, All->CallGraphs,
                                    All->Modules);
}

PassRunner::~PassRunner() = default;

void PassRunner::run(StringRef Pipeline, Function &F) {
  auto [Entry, IsNew] = All->Parsed.try_emplace(Pipeline);
  if (IsNew)
    cantFail(All->Builder.parsePassPipeline(Entry->second, Pipeline));
  Entry->second.run(F, All->Functions);
  All->Functions.clear();
}

FunctionAnalysisManager &PassRunner::analyses() { return All->Functions; }

bool unrollFully(Loop &L, unsigned Trips, FunctionAnalysisManager &Analyses) {
  Function &F = *L.getHeader()->getParent();
  UnrollLoopOptions Whole{};
  Whole.Count = Trips;
  return UnrollLoop(&L, Whole, &Analyses.getResult<LoopAnalysis>(F),
                    &Analyses.getResult<ScalarEvolutionAnalysis>(F),
                    &Analyses.getResult<DominatorTreeAnalysis>(F),
                    &Analyses.getResult<AssumptionAnalysis>(F),
                    &Analyses.getResult<TargetIRAnalysis>(F), nullptr,
                    true) != LoopUnrollResult::Unmodified;
}

bool affordsLoopPasses(const Function &F) {

  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return BackEdges.size() * F.getInstructionCount() <=
         budget::LoopsTimesInstructions;
}

} // namespace roofline
