// rocminfo gives up before hsa_init unless /dev/kfd opens. A program that is linked against the runtime finds this
// `open` before libc's, so nothing has to be preloaded into the others, and one that uses dlopen never sees it.

#include <fcntl.h>

#include <cstdarg>
#include <cstdlib>
#include <string>

#include "mocks/redirect/folder.hpp"
#include "traits/hsa/api.hpp"

namespace traitinfo::hsa {

// Under another name in C++, since <fcntl.h> may define `open` inline.
int open_with_staged_kfd(const char* path, int flags, ...) __asm__("open");

int open_with_staged_kfd(const char* path, int flags, ...) {
  mode_t mode = 0;
  if ((flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE) {
    std::va_list rest;
    va_start(rest, flags);
    mode = va_arg(rest, mode_t);
    va_end(rest);
  }
  const char* stage = path != nullptr && path == kfd_device ? std::getenv(mock::stage_variable) : nullptr;
  return ::openat(AT_FDCWD, stage != nullptr ? (std::string(stage) + path).c_str() : path, flags, mode);
}

}  // namespace traitinfo::hsa
