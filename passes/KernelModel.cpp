#include "passes/KernelModel.h"

#include "passes/ir/Markers.h"
#include "passes/ir/Names.h"
#include "passes/sample/Translator.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace roofline {

std::vector<Function *> kernelsOf(Module &Code) {
  std::vector<Function *> Kernels;
  for (Function &F : Code)
    if (!F.isDeclaration() && Target::of(Code).isKernel(F))
      Kernels.push_back(&F);
  return Kernels;
}

std::shared_ptr<const KernelModel> buildModel(KernelSource Source,
                                              PassRunner &Passes) {
  return std::make_shared<KernelModel>(std::move(Source), Passes);
}

static SmallVector<const Value *> objectsOf(const Access &A) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(A.Pointer, Objects, nullptr, 0);
  return Objects;
}

static void takeMachineFlops(const EmittedBlock &From, BlockWork &Into) {
  Into.Passes = From.Passes;
  for (auto Part : {&BlockWork::MachineFlops, &BlockWork::Fp16Accumulated,
                    &BlockWork::Unfused}) {
    Into.*Part = {};
    for (const EmittedOperation &Each : From.Operations)
      for (Precision P : AllPrecisions)
        (Into.*Part)[P] += Each.Copies * (Each.Work.*Part)[P];
  }
}

KernelModel::KernelModel(KernelSource From, PassRunner &Passes)
    : Source(std::move(From)), Arch(Target::of(*Source.Body)),
      Flow(*Source.Body), Unrolled(*Source.Body, Flow),
      Emitted(*Source.Body, Flow, Unrolled, Passes),
      LastBlockTests(findLastBlockTests(*Source.Body, Flow)) {
  assert(none_of(instructions(body()), IsaPred<SwitchInst>) &&
         "the kernel is not normalised");
  SmallPtrSet<const Value *, 8> Read;
  for (const BasicBlock &Block : body()) {
    BlockWork Found = classify(Block);
    if (const EmittedBlock *Machine = Emitted.of(Block))
      takeMachineFlops(*Machine, Found);
    for (const Access &A : Found.Accesses) {
      std::optional<TileCopy> Tile = tileCopyAt(*A.At);
      for (const Value *Object : objectsOf(A))
        (A.IsWrite && !Tile ? Written : Read).insert(Object);
      CopiesTiles |= Tile.has_value();
      if (Tile)
        for (const Value *Coordinate : Tile->Coordinates)
          Decisive.include(*Coordinate);
      WritesAnywhere |= A.IsWrite && A.Space == Memory::Generic;
      Decisive.include(*A.Length);
      if (A.Space == Memory::Global || A.Space == Memory::Generic) {
        Decisive.include(*A.Pointer);
        MayDoWork = true;
      }
    }
    MayDoWork |= Found.hasFlops() || !Found.Repetitions.empty();
    for (const Repetition &Each : Found.Repetitions)
      Decisive.include(*Each.Times);
    for (const Use *Bytes : Found.Announced)
      Decisive.include(**Bytes);
    if (const auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
        Branch && Branch->isConditional())
      Decisive.include(*Branch->getCondition());
    if (!Found.empty())
      Work[&Block] = std::move(Found);
  }
  llvm::erase_if(Source.Inputs, [&](const KernelInput &Input) {
    if (Input.InMap && !CopiesTiles)
      return true;
    return !isa<Argument>(Input.Holder) &&
           (!Read.contains(Input.Holder) || !isFixed(*Input.Holder));
  });
  Decisive.findDependence(body(), [&](const LoadInst &Load) {
    const Value *Holder = getUnderlyingObject(Load.getPointerOperand(), 0);
    return inputOf(Load) ||
           (isFixed(*Holder) && Arch.memoryOf(*Holder) != Memory::Global);
  });
  WithShared = Decisive;
  for (const BlockWork &Found : make_second_range(Work))
    for (const Access &A : Found.Accesses)
      if (differsByLane(A))
        WithShared.include(*A.Pointer);
  findSpilledArrays();
  doubtWorkOfStolenBlocks();
  Pressure = pressureOf(*this);
}

const SampleSites &KernelModel::sites() const {
  if (!Sites)
    Sites = std::make_shared<SampleSites>(*this);
  return *Sites;
}

const sampler::Code &KernelModel::samplerCode() const {
  if (!SamplerCode)
    SamplerCode = Translator(*this).run();
  return *SamplerCode;
}

std::string samplerCodeOf(const KernelModel &Kernel) {
  return Kernel.samplerCode().encode();
}

bool KernelModel::differsByLane(const Access &Op) const {
  return (Op.Space == Memory::Shared && !isAsynchronous(Op.How)) ||
         (Op.Space == Memory::Constant &&
          Decisive.dependsOnThread(*Op.Pointer));
}

int64_t KernelModel::staticSharedBytes() const {
  SmallPtrSet<const Value *, 8> Seen;
  int64_t Bytes = 0;
  for (const BlockWork &Found : make_second_range(Work))
    for (const Access &Each : Found.Accesses)
      if ((!Each.IsWrite || isAsynchronous(Each.How)) &&
          Each.Space == Memory::Shared)
        for (const Value *Object : objectsOf(Each))
          if (const auto *Array = dyn_cast<GlobalVariable>(Object);
              Array && !Array->isDeclaration() && Seen.insert(Array).second)
            Bytes += static_cast<int64_t>(
                Array->getDataLayout().getTypeAllocSize(Array->getValueType()));
  return Bytes;
}

const BlockWork *KernelModel::workOf(const BasicBlock &Block) const {
  auto Found = Work.find(&Block);
  return Found == Work.end() ? nullptr : &Found->second;
}

bool KernelModel::isFixed(const Value &Holder) const {
  if (const auto *Parameter = dyn_cast<Argument>(&Holder))
    return Parameter->hasByValAttr();
  if (!isa<GlobalVariable>(Holder))
    return false;
  return Arch.memoryOf(Holder) == Memory::Constant ||
         (Arch.memoryOf(Holder) == Memory::Global &&
          !Written.contains(&Holder) &&
          (!WritesAnywhere || cast<GlobalVariable>(Holder).isConstant()));
}

const KernelInput *KernelModel::inputOf(const Value &V) const {
  const DataLayout &Layout = body().getDataLayout();
  const Value *Holder = &V;
  APInt Offset(64, 0);
  if (const auto *Load = dyn_cast<LoadInst>(&V)) {
    Holder = Load->getPointerOperand()->stripAndAccumulateConstantOffsets(
        Layout, Offset, true);
    if (!isFixed(*Holder))
      return nullptr;
  } else if (!isa<Argument>(V) || isFixed(V)) {
    return nullptr;
  }
  for (const KernelInput &Input : Source.Inputs)
    if (Input.Holder == Holder && Offset == Input.Offset && !Input.InMap &&
        Input.Bytes == Layout.getTypeStoreSize(V.getType()))
      return &Input;
  return nullptr;
}

static bool sameFile(StringRef A, StringRef B) {
  return sys::path::remove_leading_dotslash(A) ==
         sys::path::remove_leading_dotslash(B);
}

Location KernelModel::locate(const DebugLoc &At) const {
  const DISubprogram *Own = body().getSubprogram();
  for (const DILocation *Place = At; Place; Place = Place->getInlinedAt()) {
    const DISubprogram *In = Place->getScope()->getSubprogram();
    bool IsLinked = Own && In->getUnit() != Own->getUnit() &&
                    !Source.Functions->Libraries.contains(In);
    if (Place->getLine() != 0 &&
        (IsLinked || sameFile(Place->getFilename(), where().File)))
      return placeOf(Place);
  }
  return where();
}

const DILocation *KernelModel::userFrame(const DebugLoc &At) const {
  const DILocation *Frame = At;
  while (Frame && Frame->getInlinedAt() &&
         (Frame->getLine() == 0 || Source.Functions->Libraries.contains(
                                       Frame->getScope()->getSubprogram())))
    Frame = Frame->getInlinedAt();
  // A library's kernel may run the user's code, and stands at that code.
  if (Frame &&
      Source.Functions->Libraries.contains(
          Frame->getScope()->getSubprogram()) &&
      !sameFile(Frame->getFilename(), where().File))
    return nullptr;
  return Frame;
}

Location KernelModel::placeOf(const DILocation *Frame) const {
  if (!Frame || Frame->getLine() == 0)
    return where();
  StringRef File = Frame->getFilename();
  return {sameFile(File, where().File) ? where().File : File.str(),
          Frame->getLine(), Frame->getColumn()};
}

Location KernelModel::locateInUserCode(const DebugLoc &At) const {
  return placeOf(userFrame(At));
}

Location KernelModel::callSiteOf(const DebugLoc &At) const {
  const DILocation *Frame = userFrame(At);
  const DILocation *Outermost = nullptr, *InOwnBody = nullptr;
  for (const DILocation *Next = Frame; Next; Next = Next->getInlinedAt()) {
    const DISubprogram *In = Next->getScope()->getSubprogram();
    Outermost = Next;
    if (In->getLine() == where().Line &&
        sameFile(In->getFilename(), where().File))
      InOwnBody = Next;
  }
  const DILocation *Site = InOwnBody ? InOwnBody : Outermost;
  return Site == Frame ? Location() : placeOf(Site);
}

const Promotion *KernelModel::promotionAt(const DebugLoc &At) const {
  const DILocation *Frame = userFrame(At);
  const auto &All = Source.Functions->Promotions;
  auto Found = All.find(Frame ? Frame->getScope()->getSubprogram() : nullptr);
  if (Found == All.end())
    return nullptr;
  auto Key = [](const Location &Place) {
    return std::pair(Place.Line, Place.Column);
  };
  // An inner expression comes after the one that holds it.
  for (const Promotion &Each : reverse(Found->second))
    if (std::pair Here(Frame->getLine(), Frame->getColumn());
        Key(Each.Begin) <= Here && Here <= Key(Each.End))
      return &Each;
  return nullptr;
}

DataHint KernelModel::hintAt(const DebugLoc &At) const {
  for (const DILocation *Place = At; Place; Place = Place->getInlinedAt())
    for (const auto &[Line, Hint] : Source.Hints)
      if (Line.Line == Place->getLine() &&
          sameFile(Line.File, Place->getFilename()))
        return Hint;
  return {};
}

/// Every block is counted as if it started. What the loop over stolen work
/// does is the same either way; what comes before or after it is not.
void KernelModel::doubtWorkOfStolenBlocks() {
  SmallPtrSet<const Loop *, 8> Stealing;
  for (const Instruction &I : instructions(body()))
    if (const auto *Call = dyn_cast<CallBase>(&I);
        Call && Arch.kindOf(*Call) == CallKind::WorkSteal) {
      StealsWork = true;
      if (const Loop *L = Flow.loops().getLoopFor(I.getParent()))
        Stealing.insert(L->getOutermostLoop());
    }
  for (auto &[Block, Does] : Work) {
    const Loop *L = Flow.loops().getLoopFor(Block);
    if (!StealsWork || (L && Stealing.contains(L->getOutermostLoop())))
      continue;
    MetricSet Affects;
    Affects[FlopsMetric] = Does.hasFlops() || !Does.Repetitions.empty();
    for (const Access &Each : Does.Accesses) {
      bool IsAnywhere = Each.Space == Memory::Generic;
      if (IsAnywhere || Each.Space == Memory::Global)
        Affects.set(RequestedBytes).set(UniqueBytes);
      if (IsAnywhere || Each.Space == Memory::Shared)
        Affects.set(SharedBytes);
      if (Each.Space == Memory::Constant)
        Affects.set(ConstantBytes);
      if (Each.Space == Memory::Local && isSpilled(Each))
        Affects.set(LocalBytes);
    }
    if (Affects.any())
      Does.Caveats.push_back(
          {Does.Accesses.empty() ? Block->getTerminator() : Does.Accesses[0].At,
           Assumption::Convention,
           "this is counted for every block, though one whose work another "
           "takes over never starts",
           Affects});
  }
}

void KernelModel::findSpilledArrays() {

  for (const BasicBlock &Block : body()) {
    const BlockWork *Found = workOf(Block);
    for (const Access &A :
         Found ? ArrayRef(Found->Accesses) : ArrayRef<Access>())
      for (const Value *Object : objectsOf(A)) {
        const auto *Array = dyn_cast<AllocaInst>(Object);
        if (!Array || Spilled.contains(Array))
          continue;
        uint64_t Bytes = Array->getAllocationSize(Array->getDataLayout())
                             .value_or(TypeSize::getZero());
        bool Fits = Bytes <= static_cast<uint64_t>(sizes().RegisterBytes);
        if (Fits && Unrolled.isConstant(*A.Pointer))
          continue;
        const DebugLoc &At = A.At->getDebugLoc();
        Spilled[Array] = {sourceName(*Array), static_cast<int64_t>(Bytes),
                          Fits ? locateInUserCode(At) : Location(),
                          Fits && userFrame(At) != At.get()};
        SpilledBytes += Bytes;
      }
  }
}

const LocalArray *KernelModel::spilledArray(const Access &Local) const {
  for (const Value *Object : objectsOf(Local))
    if (auto Found = Spilled.find(Object); Found != Spilled.end())
      return &Found->second;
  return nullptr;
}

} // namespace roofline
