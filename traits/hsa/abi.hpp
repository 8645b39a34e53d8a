#pragma once

#include <cstdint>

// The little of the runtime's C interface that queries need, so that building takes no ROCm headers.

namespace traitinfo::hsa {

/// hsa_agent_t, hsa_isa_t and the other objects.
struct Handle {
  std::uint64_t value = 0;
  bool operator==(const Handle&) const = default;
};

/// hsa_status_t.
using Code = std::int32_t;
namespace codes {
inline constexpr Code success = 0;
inline constexpr Code info_break = 1;
inline constexpr Code error = 0x1000;
inline constexpr Code invalid_argument = 0x1001;
inline constexpr Code invalid_agent = 0x1004;
inline constexpr Code invalid_region = 0x1005;
inline constexpr Code out_of_resources = 0x1008;
inline constexpr Code not_initialized = 0x100B;
inline constexpr Code invalid_isa = 0x100F;
inline constexpr Code invalid_cache = 0x1022;
inline constexpr Code invalid_wavefront = 0x1023;
inline constexpr Code invalid_memory_pool = 40;
}  // namespace codes

/// hsa_amd_memory_pool_link_info_t.
struct LinkInfo {
  std::uint32_t min_latency;
  std::uint32_t max_latency;
  std::uint32_t min_bandwidth;
  std::uint32_t max_bandwidth;
  bool atomic_support_32bit;
  bool atomic_support_64bit;
  bool coherent_support;
  std::uint32_t link_type;
  std::uint32_t numa_distance;
};

using Visitor = Code(Handle object, void* data);
using IterateAgents = Code(Visitor* visit, void* data);
using Iterate = Code(Handle parent, Visitor* visit, void* data);
using GetSystemInfo = Code(std::uint32_t id, void* out);
using GetInfo = Code(Handle object, std::uint32_t id, void* out);
using GetAgentPoolInfo = Code(Handle agent, Handle pool, std::uint32_t id, void* out);

}  // namespace traitinfo::hsa
