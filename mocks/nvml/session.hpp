#pragma once

#include "mocks/common/recording.hpp"

namespace traitinfo::nvml {

/// An nvmlDevice_t is the address of a GPU's or a MIG instance's node.
using MockHandle = const Node*;

const mock::Recording& recording();

/// Whether nvmlInit has succeeded more often than nvmlShutdown.
bool is_started();
/// The code that refuses a call on this handle, or 0.
int check_handle(MockHandle device);
/// The GPU of a MIG instance, or the GPU itself. Null for a handle that was never given out.
const Node* gpu_of(MockHandle device);
/// Null when there is none.
const Node* child_at(const Node& parent, std::string_view kind, unsigned index);

inline int code_of(const mock::Outcome& outcome) { return static_cast<int>(outcome.code.value_or(0)); }

}  // namespace traitinfo::nvml
