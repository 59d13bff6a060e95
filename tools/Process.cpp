#include "tools/Process.h"

#include "specs/Input.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Signals.h"

using namespace llvm;

namespace roofline {

TemporaryFile::~TemporaryFile() {
  if (Path.empty())
    return;
  std::ignore = sys::fs::remove(Path);
  sys::DontRemoveFileOnSignal(Path);
}

Error TemporaryFile::create(StringRef Extension) {
  SmallString<128> Name;
  if (std::error_code Code =
          sys::fs::createTemporaryFile("roofline", Extension, Name))
    return inputError("cannot create a temporary file: " + Code.message());
  Path = Name.str();
  sys::RemoveFileOnSignal(Path);
  return Error::success();
}

Error TemporaryFile::write(StringRef Extension,
                           function_ref<void(raw_ostream &)> Write) {
  if (Error Wrong = create(Extension))
    return Wrong;
  std::string Text;
  raw_string_ostream Out(Text);
  Write(Out);
  return writeFile(Path, Text);
}

std::string TemporaryFile::contents() const {
  auto Text = MemoryBuffer::getFile(Path);
  return Text ? (*Text)->getBuffer().str() : "";
}

Expected<std::string> outputOf(ArrayRef<std::string> Command) {
  ErrorOr<std::string> Program = sys::findProgramByName(Command[0]);
  if (!Program)
    return inputError("'" + Command[0] + "' is not on PATH");
  TemporaryFile Output, Errors;
  if (Error Wrong = joinErrors(Output.create("out"), Errors.create("err")))
    return Wrong;
  int Status = sys::ExecuteAndWait(
      *Program, SmallVector<StringRef>(Command.begin(), Command.end()),
      std::nullopt,
      {StringRef(), StringRef(Output.path()), StringRef(Errors.path())});
  if (Status == 0)
    return Output.contents();
  std::string Said = "\n" + Output.contents() + Errors.contents();
  return inputError("'" + Command[0] +
                    "' failed: " + StringRef(Said).rtrim().rsplit('\n').second);
}

std::string shellCommand(ArrayRef<std::string> Words) {
  auto IsPlain = [](char C) {
    return isAlnum(C) || StringRef("_-+.,/:=@").contains(C);
  };
  return join(map_range(Words,
                        [&](const std::string &Word) {
                          return !Word.empty() && all_of(Word, IsPlain)
                                     ? Word
                                     : "'" + join(split(Word, '\''), "'\\''") +
                                           "'";
                        }),
              " ");
}

Error writeFile(StringRef Path, StringRef Contents) {
  Error Wrong = writeToOutput(Path, [&](raw_ostream &Out) {
    Out << Contents;
    Out.flush();
    return Error::success();
  });
  if (!Wrong)
    return Wrong;
  return inputError("cannot write '" + Path +
                    "': " + errorToErrorCode(std::move(Wrong)).message());
}

} // namespace roofline
