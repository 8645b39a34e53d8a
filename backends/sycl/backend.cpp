#include "backends/backend.hpp"

#include "traits/sycl/api.hpp"

namespace traitinfo::sycl {

// SYCL has no C interface to load, so its worker is the program in probe/.
extern constexpr Backend backend{.api = &api, .collect = nullptr};

}  // namespace traitinfo::sycl
