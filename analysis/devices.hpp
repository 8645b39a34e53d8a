#pragma once

#include <string>
#include <vector>

#include "traits/place.hpp"

namespace traitinfo {

/// What a program can select: a GPU, a MIG instance, an exposed tile, an accelerator, the CPU. It borrows its snapshot.
struct Device {
  /// Its node in each API that lists it, the most trusted API first.
  std::vector<Place> places;

  /// From the first place that knows it; null if none does.
  Value field(Field which) const;
  /// Its first place in this API, or null.
  const Place* in(std::string_view api) const;
  /// Whether a compute API lists it.
  bool is_usable() const;
};

/// The fields that find_devices() reads.
std::vector<Field> joining_fields();

/// Joins the devices of all APIs, by PCI address and then by UUID, in the order of their addresses.
std::vector<Device> find_devices(const Snapshot& snapshot);

}  // namespace traitinfo
