#include "engine/Engine.h"

#include "engine/Assembler.h"
#include "engine/Cache.h"
#include "engine/Isolation.h"
#include "engine/Session.h"
#include "passes/ir/PassRunner.h"
#include "support/Archive.h"
#include "support/Digest.h"

#include "llvm/Support/Process.h"

using namespace llvm;

namespace roofline {
namespace {

constexpr int MaxFaults = 4;

/// What the forked process says, in this order. Started and Answered come once
/// for each kernel, so that a fault can be laid at the right one.
enum class Step : uint8_t { Opened, Started, Answered, Finished };

/// How the forked process comes by its model, and what becomes of that.
struct ModelAccess {
  function_ref<bool(StringRef)> Declines;
  function_ref<FileModel(const Session &)> Open;
  /// Called if this process has normalised all the kernels that were asked for.
  function_ref<void(FileModel &)> Keep;
  /// Null if registers are to be estimated.
  Assembler *Ptxas = nullptr;
};

/// Skips the first \p Done kernels, which an earlier process has dealt with.
void answerInChild(const Setup &For, const Question &Asked,
                   const ModelAccess &Access, size_t Done, SendMessage Send) {
  auto Tell = [&](Step Reached, const Answer &Part) {
    Send(encode(std::pair(Reached, encodeAnswer(Part))));
  };
  Session Settings(For, Asked);
  if (Access.Declines && Access.Declines(Settings.chosenArch()))
    return;
  // The process ends sooner than the IR could be freed.
  auto &Model =
      *new FileModel(Settings.hasGpu() ? Access.Open(Settings) : FileModel());
  if (Model.Ir)
    Target::chooseFor(*Model.Ir, Settings.gpu());
  Tell(Step::Opened, {Settings.opening(Model)});

  PassRunner Passes;
  std::optional<Normalizer> Cleaner;
  // A kernel that shares its guesses is needed again for its peers.
  std::map<const SourceKernel *, std::shared_ptr<const KernelModel>> Built;
  auto Build = [&](const SourceKernel &Wanted) {
    std::shared_ptr<const KernelModel> &Known = Built[&Wanted];
    if (Known)
      return Known;
    SourceKernel &Kernel = Model.Kernels[&Wanted - Model.Kernels.data()];
    if (!Kernel.IsNormalized && !Cleaner)
      Cleaner.emplace(*Model.Ir, Asked.DelaysCompile);
    if (!std::exchange(Kernel.IsNormalized, true))
      Cleaner->run(*Kernel.Body);
    KernelSource Source = Model.sourceOf(Kernel);
    const auto *Listing = std::get_if<KernelParameters>(&Asked.Wanted);
    // ptxas knows nothing of an AMD GPU's registers.
    bool IsPorted = Settings.gpu().isCdna() && !For.Arch.starts_with("gfx");
    if (IsPorted)
      Source.Assembled.reset();
    else if (!Source.Assembled && Access.Ptxas &&
             Settings.selects(Kernel.Report) &&
             (!Listing || Listing->Assembles))
      Source.Assembled = Access.Ptxas->resourcesOf(*Kernel.Body);
    return Known = buildModel(std::move(Source),
                              Cleaner ? Cleaner->passes() : Passes);
  };
  size_t Met = 0;
  for (const SourceKernel &Kernel : Model.Kernels) {
    if (!Settings.selects(Kernel.Report) || ++Met <= Done)
      continue;
    Tell(Step::Started, {Report{{.Kernels = {Kernel.Report}}}});
    // Lets tests show that a fault leaves the compile alone.
    if (sys::Process::GetEnv("ROOFLINE_CRASH_IN") == Kernel.Report.Name)
      abort();
    Tell(Step::Answered, Settings.answer(Model, Kernel, Build));
    Built.erase(&Kernel);
  }
  Tell(Step::Finished, {});
  if (Access.Keep && Cleaner && Done == 0)
    Access.Keep(Model);
}

/// Gathers what the forked processes of one question say.
struct Progress {
  Error add(StringRef Message) {
    auto [Reached, Bytes] = *decode<std::pair<Step, StringRef>>(Message);
    Expected<Answer> Part = decodeAnswer(Bytes);
    if (!Part)
      return Part.takeError();
    Running.reset();
    switch (Reached) {
    case Step::Opened:
      if (!Whole)
        Whole = std::move(*Part);
      break;
    case Step::Started:
      Running = std::move(Part->Result.Kernels.front());
      break;
    case Step::Answered:
      Whole->Result.Kernels.push_back(std::move(Part->Result.Kernels.front()));
      Whole->Result.merge(Part->Result);
      Whole->Facts.merge(Part->Facts);
      break;
    case Step::Finished:
      IsFinished = true;
    }
    return Error::success();
  }

  std::optional<Answer> Whole;
  std::optional<KernelReport> Running;
  bool IsFinished = false;
};

std::optional<Answer> askIsolated(const Setup &For, const Question &Asked,
                                  const ModelAccess &Access) {
  Progress So;
  for (int Faults = 0; Faults < MaxFaults; ++Faults) {
    size_t Done = So.Whole ? So.Whole->Result.Kernels.size() : 0;
    IsolatedResult Run = runIsolated([&](SendMessage Send) {
      answerInChild(For, Asked, Access, Done, Send);
    });
    for (const std::string &Message : Run.Messages)
      if (Error Wrong = So.add(Message)) {
        Run.Failure = llvm::toString(std::move(Wrong));
        break;
      }
    if (Run.Failure.empty() || So.IsFinished)
      return std::move(So.Whole);
    if (!So.Whole)
      return failedAnswer(For, Run.Failure);
    Report &Result = So.Whole->Result;
    if (!So.Running) {
      append_range(Result.Problems,
                   failedAnswer(For, Run.Failure).Result.Problems);
      return std::move(So.Whole);
    }
    const KernelReport &Failed =
        Result.Kernels.emplace_back(*std::exchange(So.Running, std::nullopt));
    Result.Problems.push_back({Failed.Where, "the analysis of kernel '" +
                                                 Failed.shortName() +
                                                 "' failed: " + Run.Failure});
  }
  So.Whole->Result.Problems.push_back({{},
                                       "the remaining kernels of '" +
                                           For.MainFile +
                                           "' are skipped after these faults"});
  return std::move(So.Whole);
}

Expected<FileModel> loadLinked(const LinkedModel &Stored,
                               LLVMContext &Context) {
  Expected<FileModel> Model = loadModel(Stored.Contents, Context);
  if (Model)
    if (Error Wrong = linkModels(*Model, Stored.Others))
      return Wrong;
  return Model;
}

/// Nothing unless it has all the kernels that \p Settings need. One that
/// lacks some is not added to, since its callees are no longer as they were
/// written.
std::optional<FileModel> loadNormalized(const Cache &Disk,
                                        const std::string &Key,
                                        const Session &Settings) {
  std::optional<Cache::Entry> Kept = Disk.load(Key);
  if (!Kept)
    return std::nullopt;
  std::optional<FileModel> Model =
      expectedToOptional(loadModel(Kept->Contents, *new LLVMContext));
  if (Model && !all_of(Settings.kernelsNeeded(*Model),
                       std::mem_fn(&SourceKernel::IsNormalized)))
    return std::nullopt;
  return Model;
}

} // namespace

Answer failedAnswer(const Setup &For, StringRef Cause) {
  Answer Failed;
  Failed.Result.Problems.push_back(
      {{}, "the analysis of '" + For.MainFile + "' failed: " + Cause.str()});
  return Failed;
}

std::optional<Answer> ask(const Setup &For, const Question &Asked,
                          MakeModel Make,
                          function_ref<bool(StringRef)> Declines) {
  return askIsolated(For, Asked,
                     {Declines, [&](const Session &) { return Make(); }});
}

std::string LinkedModel::digest() const {
  std::string Parts = digestOfText(Contents);
  for (const LinkedFile &Other : Others)
    Parts += encode(std::pair(digestOfText(Other.Contents), Other.Symbols));
  return digestOfText(Parts);
}

Answer askStored(const Setup &For, const Question &Asked,
                 const LinkedModel &Stored, const Cache *Disk) {
  assert(!Asked.DelaysCompile && "its kernels would not suit other questions");
  std::string Digest = Disk ? Stored.digest() : "",
              Key = "normalized " + Digest;
  auto Open = [&](const Session &Settings) {
    Key += Settings.gpu().isCdna() ? " for AMD" : "";
    if (std::optional<FileModel> Kept =
            Disk ? loadNormalized(*Disk, Key, Settings) : std::nullopt)
      return std::move(*Kept);
    FileModel Model;
    appendProblems(loadLinked(Stored, *new LLVMContext).moveInto(Model),
                   Model.Problems, {For.MainFile});
    return Model;
  };
  auto Keep = [&](FileModel &Model) {
    if (Disk)
      Disk->store(Key, saveModel(Model, /*OnlyNormalized=*/true));
  };
  Assembler Ptxas(For, Disk, Digest, [&] {
    return expectedToOptional(loadLinked(Stored, *new LLVMContext))
        .value_or(FileModel())
        .Ir;
  });
  return *askIsolated(For, Asked, {nullptr, Open, Keep, &Ptxas});
}

} // namespace roofline
