// Another version of clang would crash while the libraries that this plugin
// links start up. The plugin is linked with -z initfirst, so this runs before.

#include "llvm/Config/llvm-config.h"

#include <cstdio>
#include <dlfcn.h>
#include <string>
#include <unistd.h>

namespace roofline {

[[gnu::constructor(101)]] static void refuseOtherClangs() {
  // By name, since a call would bind to the version that is linked.
  auto *VersionOfHost = reinterpret_cast<std::string (*)()>(
      dlsym(RTLD_DEFAULT, "_ZN5clang19getClangFullVersionB5cxx11Ev"));
  std::string Major = std::to_string(LLVM_VERSION_MAJOR),
              Host = VersionOfHost ? VersionOfHost() : "another clang";
  if (Host.find("version " + Major + ".") != std::string::npos)
    return;
  (void)std::fprintf(stderr,
                     "error: the roofline plugin was built for clang %s, and "
                     "this is %s; compile with clang++-%s, or use 'roofline "
                     "analyze' [roofline]\n",
                     Major.c_str(), Host.c_str(), Major.c_str());
  _exit(1);
}

} // namespace roofline
