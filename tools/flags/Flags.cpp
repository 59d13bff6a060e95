#include "tools/flags/Flags.h"

#include "tools/compile/Toolchain.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace roofline {

ExitStatus printFlags(bool ForHip) {
  Expected<Toolchain> Tools = Toolchain::find({}, ForHip);
  if (!Tools)
    return fail(Tools.takeError());
  std::vector<std::string> Flags =
      ForHip ? Toolchain::hipFlags() : Tools->flags();
  if (ForHip)
    Flags.insert(Flags.begin(), "-fplugin=" + Tools->Plugin);
  if (any_of(Flags, [](StringRef Flag) { return Flag.contains(' '); }))
    WithColor::note(errs(), "roofline")
        << "a path has a space, at which $(roofline flags) would split it; "
           "write @<(roofline flags)\n";
  for (std::string &Flag : Flags)
    Flag = join(split(Flag, ' '), "\\ ");
  outs() << join(Flags, " ") << '\n';
  return Done;
}

} // namespace roofline
