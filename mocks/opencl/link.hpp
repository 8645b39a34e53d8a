#pragma once

#include "traits/opencl/abi.hpp"

// How the libraries of the mock find each other.

namespace traitinfo::opencl {

inline constexpr const char* front_library = "libOpenCL.so.1";
inline constexpr const char* real_loader_library = "libOpenCL-real.so";

/// What a copy of the driver asks of the library that holds the recording. `path` is the copy's own.
struct DriverCalls {
  void (*loaded)(const char* path);
  /// clGetExtensionFunctionAddress; `list_platforms` is the copy's own clIcdGetPlatformIDsKHR.
  void* (*function_address)(const char* path, const char* name, GetPlatformIds* list_platforms);
  Int (*list_platforms)(const char* path, Uint capacity, Handle* platforms, Uint* count);
};
inline constexpr const char* driver_calls_symbol = "traitinfo_opencl_driver_calls";

}  // namespace traitinfo::opencl
