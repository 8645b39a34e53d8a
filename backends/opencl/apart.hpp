#pragma once

#include <vector>

#include "backends/backend.hpp"

// All of OpenCL's drivers start in one call, so one bad driver takes the rest with it. When that happens each is read
// in a worker of its own; then each pair of the healthy ones is started, to find those that crash together.

namespace traitinfo::opencl {

/// The registrations that this worker is limited to: one to read, or two to try together. None in the first worker.
std::vector<std::size_t> registrations_of_this_part();

std::vector<WorkerPart> split_by_driver(const Node& api_node);
void join_driver(Node& api_node, const WorkerPart& part, Node part_node);

}  // namespace traitinfo::opencl
