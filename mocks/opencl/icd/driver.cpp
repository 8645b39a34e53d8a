// An installable client driver. Each recorded driver is a copy of this library, and is told apart by its path.

#include <dlfcn.h>

#include "mocks/opencl/link.hpp"

namespace traitinfo::opencl {
namespace {

const DriverCalls* calls = nullptr;
const char* own_path = "";

Int list_own_platforms(Uint capacity, Handle* platforms, Uint* count) {
  return calls->list_platforms(own_path, capacity, platforms, count);
}

[[gnu::constructor]] void announce_driver() {
  Dl_info info{};
  void* front = ::dlopen(front_library, RTLD_LAZY | RTLD_LOCAL);
  if (front == nullptr || ::dladdr(reinterpret_cast<void*>(list_own_platforms), &info) == 0) return;
  own_path = info.dli_fname;
  calls = static_cast<const DriverCalls*>(::dlsym(front, driver_calls_symbol));
  if (calls != nullptr) calls->loaded(own_path);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* name) {
  return calls != nullptr && name != nullptr ? calls->function_address(own_path, name, list_own_platforms) : nullptr;
}

}  // namespace traitinfo::opencl
