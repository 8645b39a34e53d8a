#pragma once

#include <cstddef>

#include "backends/level_zero/loader.hpp"
#include "backends/level_zero/sysman.hpp"

namespace traitinfo::level_zero {

/// Reads a driver's node with its devices and all below them. Gives the number of its devices, which are numbered from
/// `first_index`.
std::size_t read_driver(Scope& scope, const Loader& loader, const Sysman& sysman, Handle driver,
                        std::size_t first_index);

}  // namespace traitinfo::level_zero
