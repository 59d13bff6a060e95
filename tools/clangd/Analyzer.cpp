#include "tools/clangd/Analyzer.h"

#include "model/report/ReportJson.h"
#include "support/Paths.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

/// Results belong at the lines that the editor shows, whatever #line says.
static std::string textToAnalyse(const Document &File) {
  std::string Text;
  for (StringRef Line : File.Lines) {
    StringRef Rest = Line.ltrim();
    bool IsDirective = Rest.consume_front("#");
    Rest = Rest.ltrim();
    Rest.consume_front("line ");
    Text += IsDirective && !Rest.empty() && isDigit(Rest[0]) ? "\n" : Line;
  }
  return Text;
}

// The worker may be writing a long reply, so this never waits for it.
void Analyzer::send(StringRef Line) {
  Worker->Unsent += Line;
  Worker->Unsent.erase(0, Worker->Process->writeSome(Worker->Unsent));
}

std::array<pollfd, 2> Analyzer::watched() const {
  if (!Worker)
    return {{{-1}, {-1}}};
  return {{{Worker->Process->output(), POLLIN},
           {Worker->Unsent.empty() ? -1 : Worker->Process->input(), POLLOUT}}};
}

void Analyzer::proceed(ArrayRef<pollfd> Polled) {
  if (Polled[1].revents != 0)
    send("");
  if (Polled[0].revents != 0)
    readReplies();
}

void Analyzer::edit(std::shared_ptr<const Document> Next) {
  File = std::move(Next);
  // The preamble is likely to suit the new text as well.
  if (Now == Idle || Now == Preparing)
    return;
  ++LastId;
  send("\n");
  Now = Idle;
}

void Analyzer::dropWorker() {
  Worker.reset();
  Now = Idle;
}

bool Analyzer::dropIfStale() {
  if (all_of(Sources,
             [&](const auto &Read) {
               return Shared.Files.current(Read.first, Shared.Open) ==
                      Read.second;
             }) &&
      all_of(Configuration, [&](const auto &Read) {
        return Shared.Files.saved(Read.first) == Read.second;
      }))
    return false;
  dropWorker();
  Sources.clear();
  Configuration.clear();
  Unsuitable.clear();
  return true;
}

void Analyzer::start() {
  if (Now == Preparing)
    return;
  if (Worker)
    return request(Counting, false);
  CompileRecipe How = Shared.Flags.recipeFor(*File, Shared.Open, Unsuitable);
  Sources.clear();
  for (const std::string &Path : How.Configuration)
    Configuration[Path] = Shared.Files.saved(Path);
  Defect = How.Defect;
  if (!How.Job)
    return Shared.Deliver({File});
  if (Error Wrong = startWorker(*How.Job))
    fail(llvm::toString(std::move(Wrong)));
}

Error Analyzer::startWorker(const Compilation &Job) {
  Expected<Toolchain> Tools = Toolchain::find(Job.CompilerFlags, false);
  if (!Tools)
    return Tools.takeError();
  auto Next = std::make_unique<Connection>();
  if (Error Wrong = Next->Command.prepare(*Tools, Job))
    return Wrong;
  std::vector<std::string> Words =
      Next->Command.wordsForPlugin("roofline_editor");
  Words.insert(Words.end() - 1, {"-ferror-limit=1", "-fno-crash-diagnostics"});
  // The plugin puts the source in its place; it may never have been saved.
  Words.back() = "/dev/null";
  if (Error Wrong = PipedProcess::start(Words).moveInto(Next->Process))
    return Wrong;
  Next->Replies.emplace(Next->Process->output());

  WorkerStart Start{Job.File, File->Path, Next->Command.realArch(),
                    Job.GpuName};
  for (const auto &Other : make_second_range(Shared.Open))
    if (Shared.Files.current(Other->Path, Shared.Open) !=
        Shared.Files.saved(Other->Path))
      Start.Buffers[Other->Path] = Other->text();
  Start.Buffers[File->Path] = textToAnalyse(*File);
  Worker = std::move(Next);
  send(lineOf(Start));
  MainFile = Job.File;
  AwaitsFiles = MainFile == File->Path && !isGpuSource(MainFile);
  AtStart = File;
  Now = Preparing;
  return Error::success();
}

void Analyzer::request(Stage Next, bool ForHover) {
  Now = Next;
  IsForHover = ForHover;
  send(lineOf(WorkerRequest{++LastId, textToAnalyse(*File), ForHover}));
}

void Analyzer::fail(const std::string &Message) {
  // The findings of this version stand; only its formulas are lost.
  if (std::exchange(Now, Idle) != AddingFormulas)
    Shared.Deliver({File, Report{{}, {.Problems = {{{}, Message}}}}});
}

void Analyzer::readReplies() {
  if (!Worker->Replies->readMore()) {
    int Status = Worker->Process->wait();
    if (isRunning())
      fail("the analysis failed: clang ended with status " +
           std::to_string(Status) + "; its messages are in the server's log");
    return dropWorker();
  }
  while (std::optional<std::string> Line =
             Worker ? Worker->Replies->next() : std::nullopt)
    if (auto Reply = expectedToOptional(json::parse<WorkerReply>(*Line)))
      handle(*Reply);
}

void Analyzer::handle(const WorkerReply &Reply) {
  for (const auto &[Path, Digest] : Reply.Inputs)
    if (Path != Worker->Command.macrosPath())
      Sources[Path] = Digest;
  bool IsLast = Reply.Is == WorkerReply::Outdated ||
                (Reply.Id == 0 && Reply.Is != WorkerReply::Ready);
  if (!IsLast && Reply.Id != 0 && Reply.Id != LastId)
    return;
  if (IsLast) {
    bool WasRunning = isRunning();
    dropWorker();
    if (Reply.Is == WorkerReply::Outdated || File != AtStart ||
        (Reply.Is == WorkerReply::Unreached &&
         Unsuitable.insert(MainFile).second))
      return WasRunning ? start() : void();
  }

  switch (Reply.Is) {
  case WorkerReply::Ready:
    // Beside the time for the headers, that for the formulas is small.
    return request(Counting, true);
  case WorkerReply::Analysed: {
    Expected<Report> Found = readJson(Reply.Text);
    if (!Found)
      return fail(llvm::toString(Found.takeError()));
    if (!Defect.empty())
      Found->Problems.push_back({{}, Defect});
    // A mistake in another source is shown there.
    erase_if(Found->Problems, [&](const Note &Problem) {
      return Sources.contains(Problem.Where.File);
    });
    Now = Idle;
    Shared.Deliver({File, std::move(*Found)});
    return IsForHover ? void() : request(AddingFormulas, true);
  }
  case WorkerReply::Crashed:
    return fail("the analysis failed: " + Reply.Text);
  case WorkerReply::NotCompiled:
  case WorkerReply::Unreached:
  case WorkerReply::Outdated:
    Outcome Nothing{File, {}, Reply.Text};
    if (!Defect.empty())
      Nothing.Found.Problems = {{{}, Defect}};
    AwaitsFiles |= IsLast;
    Now = Idle;
    return Shared.Deliver(std::move(Nothing));
  }
}

} // namespace roofline
