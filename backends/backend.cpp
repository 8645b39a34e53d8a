#include "backends/backend.hpp"

#include <stdexcept>

namespace traitinfo {

#define TRAITINFO_API(folder)   \
  namespace folder {            \
  extern const Backend backend; \
  }
#include "apis.inc"
#undef TRAITINFO_API

const Backend& backend_of(const Api& api) {
#define TRAITINFO_API(folder) \
  if (folder::backend.api == &api) return folder::backend;
#include "apis.inc"
#undef TRAITINFO_API
  throw std::logic_error(std::string(api.name) + " has no backend");
}

}  // namespace traitinfo
