#ifndef ROOFLINE_SUPPORT_FORK_H
#define ROOFLINE_SUPPORT_FORK_H

#include <csignal>
#include <sys/prctl.h>
#include <unistd.h>

namespace roofline {

/// Like fork, but the child gets \p Signal when the calling thread ends,
/// however that happens. This lasts through exec.
inline pid_t forkChild(int Signal = SIGKILL) {
  pid_t Parent = getpid(), Child = fork();
  if (Child != 0)
    return Child;
  prctl(PR_SET_PDEATHSIG, Signal);
  if (getppid() != Parent)
    _exit(1);
  return 0;
}

} // namespace roofline

#endif
