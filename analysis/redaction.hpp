#pragma once

#include <string>
#include <vector>

#include "traits/snapshot.hpp"

namespace traitinfo {

/// Replaces every identifying value with a stand-in, wherever it appears: in its row, in paths, in variables and in
/// what drivers printed. Equal values get equal stand-ins, so devices still join. Stand-ins are counted, not hashed, so
/// they cannot be traced back. `user_names` are removed even if no row holds them.
void redact(Snapshot& snapshot, const std::vector<std::string>& user_names = {});

}  // namespace traitinfo
