// An audit module of the dynamic linker (rtld-audit(7)). A search path alone cannot hide a library, nor win over a
// program's RPATH or an absolute path; this can. It runs before the program's own libraries, so it uses libc alone.

#include <link.h>
#include <sys/stat.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "mocks/redirect/folder.hpp"

extern "C" unsigned la_version(unsigned /*offered*/) { return 1; }

extern "C" char* la_objsearch(const char* name, uintptr_t* /*cookie*/, unsigned flag) {
  const char* stage = std::getenv(traitinfo::mock::stage_variable);
  if (flag != LA_SER_ORIG || stage == nullptr || std::strncmp(name, stage, std::strlen(stage)) == 0) {
    return const_cast<char*>(name);
  }
  const char* slash = std::strrchr(name, '/');
  // The linker holds its lock, and copies the answer before it searches again.
  static char link[PATH_MAX];
  std::snprintf(link, sizeof link, "%s%s/%s", stage, traitinfo::mock::libraries_folder, slash ? slash + 1 : name);
  struct stat status = {};
  return ::lstat(link, &status) == 0 && S_ISLNK(status.st_mode) ? link : const_cast<char*>(name);
}
