#pragma once

#include "mocks/opencl/objects.hpp"

namespace traitinfo::opencl {

/// The handle that a driver gives for a recorded platform: an earlier platform's where one library was registered
/// twice. Null for a platform that no installable driver gives.
Handle installed_platform(const Node& platform);

}  // namespace traitinfo::opencl
