#include "tools/flags/Flags.h"

#include "tools/compile/Toolchain.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace roofline {

ExitStatus printFlags() {
  Expected<Toolchain> Tools = Toolchain::find({}, false);
  if (!Tools)
    return fail(Tools.takeError());
  outs() << join(Tools->flags(), " ") << '\n';
  return Done;
}

} // namespace roofline
