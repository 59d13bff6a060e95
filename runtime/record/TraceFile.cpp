#include "runtime/record/TraceFile.h"

#include "runtime/format/TraceFormat.h"

#include <array>
#include <atomic>
#include <climits>
#include <cstdio>
#include <fcntl.h>
#include <filesystem>
#include <sys/resource.h>
#include <unistd.h>

namespace roofline {

void complain(const std::string &Message) {
  static std::atomic_flag HasComplained;
  if (!HasComplained.test_and_set())
    std::fputs(("roofline: " + Message + "\n").c_str(), stderr);
}

TraceFile::TraceFile(const std::string &Folder) {
  std::array<char, HOST_NAME_MAX + 1> Host{};
  gethostname(Host.data(), HOST_NAME_MAX);
  std::string Process = std::to_string(getpid()) + " " + Host.data();
  std::error_code Failure;
  std::filesystem::create_directories(Folder, Failure);
  // Containers share host names and process numbers, and exec keeps both.
  for (int Taken = 0; !Failure && !isOpen(); ++Taken) {
    Path = Folder + "/" + Host.data() + "-" + std::to_string(getpid()) +
           (Taken == 0 ? "" : "-" + std::to_string(Taken)) + TraceExtension;
    Descriptor =
        open(Path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (!isOpen() && errno != EEXIST)
      Failure.assign(errno, std::generic_category());
  }
  if (Failure) {
    Path = Folder;
    giveUp(Failure.value());
  }
  append(std::string(TraceMagic) + " " + std::to_string(TraceVersion) +
         "\nprocess " + Process + "\n");
}

void TraceFile::giveUp(int Error) {
  complain("cannot write the trace to '" + Path +
           "': " + std::generic_category().message(Error) +
           "; the program goes on without it");
  if (isOpen())
    close(Descriptor);
  Descriptor = -1;
}

void TraceFile::append(std::string_view Text) {
  // Writing past the limit would raise a signal that ends the program.
  if (rlimit Limit{}; isOpen() && getrlimit(RLIMIT_FSIZE, &Limit) == 0 &&
                      Written + Text.size() > Limit.rlim_cur)
    giveUp(EFBIG);
  while (isOpen() && !Text.empty()) {
    ssize_t Done = write(Descriptor, Text.data(), Text.size());
    if (Done >= 0) {
      Written += Done;
      Text.remove_prefix(Done);
    } else if (errno != EINTR) {
      giveUp(errno);
    }
  }
}

} // namespace roofline
