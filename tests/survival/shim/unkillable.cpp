// Preloaded into traitinfo, this makes its workers look as a process in uninterruptible sleep does: no signal ends
// them, and they are never reaped.

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int kill(pid_t /*process*/, int /*signal*/) noexcept { return 0; }

extern "C" pid_t waitpid(pid_t /*process*/, int* /*status*/, int options) {
  while ((options & WNOHANG) == 0) ::pause();
  return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
