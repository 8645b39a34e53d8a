#pragma once

#include <vector>

#include "backends/opencl/drivers.hpp"

namespace traitinfo::opencl {

/// Reads each platform with its devices.
void read_platforms(Scope& root, const Loader& loader, const std::vector<Handle>& platforms,
                    const std::vector<Driver>& drivers);

/// The rows that need a context. They come after all else, so that a driver that hangs in them delays nothing.
void read_platforms_deeply(Scope& root, const Loader& loader, const std::vector<Handle>& platforms);

}  // namespace traitinfo::opencl
