#pragma once

#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <string_view>

#include "tests/support/run.hpp"
#include "traits/text.hpp"

namespace traitinfo::test {

inline const std::string two_tile_card = golden("two-tile-card");
inline const std::string arc_desktop = golden("arc-desktop");
inline const std::string with_new_loader = "LD_LIBRARY_PATH=" + runtime_path("level-zero", "lib");

inline bool has_new_loader() { return exists(runtime_path("level-zero", "lib/libze_loader.so.1")); }

/// The node at a path such as "driver0/device0" below an API's node.
template <typename AnyNode>
AnyNode& node_below(AnyNode& top, std::string_view path) {
  AnyNode* node = &top;
  for (const std::string_view step : split(path, "/")) {
    AnyNode* next = nullptr;
    for (AnyNode& child : node->children) {
      if (child.step() == step) next = &child;
    }
    if (next == nullptr) throw std::out_of_range(formatted("there is no node {}", path));
    node = next;
  }
  return *node;
}

/// The error of a row; one without a name if the row has none.
inline Error error_in(const Node& node, std::string_view symbol) {
  const Answer* answer = node.find(symbol);
  return answer != nullptr ? answer->error.value_or(Error{}) : Error{};
}

}  // namespace traitinfo::test
