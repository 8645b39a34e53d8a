#pragma once

#include <map>
#include <utility>
#include <vector>

#include "mocks/common/recording.hpp"

namespace traitinfo::level_zero {

/// What a handle points to. The core API and sysman have separate handles for one device.
struct Mocked {
  const Node* node = nullptr;
  const Node* parent = nullptr;
  bool is_sysman = false;
};

/// The recorded nodes as handles, arranged as this process's variables ask.
class Machine {
 public:
  static const Machine& get();

  const mock::Recording& recording() const { return recording_; }
  /// Null for a pointer that is no handle of ours.
  const Mocked* find(const void* handle) const;
  void* handle_of(const Node& node, bool is_sysman) const;

  /// A driver's devices under ZE_FLAT_DEVICE_HIERARCHY and ZE_AFFINITY_MASK.
  std::vector<const Node*> devices_of(const Node& driver) const;
  /// Sysman's list, which ignores both.
  static std::vector<const Node*> cards_of(const Node& driver);
  /// Whether tiles pass for whole devices, without the sub-device flag.
  bool is_flat() const { return hierarchy_ == "FLAT"; }

 private:
  Machine();
  void add(const Node& node, const Node* parent);

  mock::Recording recording_;
  std::string hierarchy_;
  std::string mask_;
  std::map<std::pair<const Node*, bool>, Mocked> objects_;
  std::map<const void*, const Mocked*> handles_;
};

}  // namespace traitinfo::level_zero
