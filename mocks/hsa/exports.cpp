// The functions of libhsa-runtime64.so.1.

#include "mocks/hsa/attributes.hpp"
#include "traits/hsa/api.hpp"

namespace traitinfo::hsa {
namespace {

/// An injected count beyond the true one goes round the objects again, as a driver with a looped list would.
Code visit_each(const mock::Outcome& outcome, const std::vector<Handle>& objects, Visitor* visit, void* data) {
  if (outcome.code) return static_cast<Code>(*outcome.code);
  const std::uint64_t count = objects.empty() ? 0 : outcome.size.value_or(objects.size());
  for (std::uint64_t i = 0; i < count; ++i) {
    if (const Code code = visit(objects[i % objects.size()], data); code != codes::success) return code;
  }
  return codes::success;
}

struct ObjectKind {
  std::string_view name;
  /// The answer to a handle that is not of this kind.
  Code invalid;
};
constexpr ObjectKind an_agent{"agent", codes::invalid_agent};
constexpr ObjectKind a_pool{"pool", codes::invalid_memory_pool};
constexpr ObjectKind a_cache{"cache", codes::invalid_cache};
constexpr ObjectKind an_isa{"isa", codes::invalid_isa};
constexpr ObjectKind a_wavefront{"wavefront", codes::invalid_wavefront};
constexpr ObjectKind a_region{"region", codes::invalid_region};

bool is_started() { return Machine::get().users > 0; }

Code iterate(std::string_view function, ObjectKind parent_kind, Handle parent, ObjectKind kind, Visitor* visit,
             void* data) {
  if (!is_started()) return codes::not_initialized;
  if (visit == nullptr) return codes::invalid_argument;
  const Object* object = Machine::get().find(parent, parent_kind.name);
  if (object == nullptr) return parent_kind.invalid;
  return visit_each(Machine::get().recording.ask(function, 0, object->node()), object->list(kind.name), visit, data);
}

Code get_info(std::string_view function, ObjectKind kind, Handle handle, std::uint32_t id, void* out) {
  if (!is_started()) return codes::not_initialized;
  if (out == nullptr) return codes::invalid_argument;
  const Object* object = Machine::get().find(handle, kind.name);
  return object != nullptr ? write_attribute(function, *object, id, out) : kind.invalid;
}

mock::Outcome enter_runtime(std::string_view function) {
  const mock::Recording& recording = Machine::get().recording;
  return recording.enter(function, recording.root());
}

/// HSA has no code for "not supported" beyond its general one.
Code refuse_work(std::string_view function) {
  return is_started() ? static_cast<Code>(enter_runtime(function).code.value_or(codes::error)) : codes::not_initialized;
}

}  // namespace

extern "C" {

Code hsa_init() {
  if (const auto code = enter_runtime("hsa_init").code) return static_cast<Code>(*code);
  const Status status = Machine::get().recording.root().status;
  if (status == Status::absent || status == Status::no_device) return codes::out_of_resources;
  if (!Machine::get().can_start()) return codes::error;
  ++Machine::get().users;
  return codes::success;
}

Code hsa_shut_down() {
  if (const auto code = enter_runtime("hsa_shut_down").code) return static_cast<Code>(*code);
  if (!is_started()) return codes::not_initialized;
  --Machine::get().users;
  return codes::success;
}

Code hsa_status_string(Code code, const char** text) {
  const Name* name = find_name(api.errors, static_cast<std::uint32_t>(code));
  if (text == nullptr || (name == nullptr && code != codes::success)) return codes::invalid_argument;
  *text = name != nullptr ? name->symbol.data() : "HSA_STATUS_SUCCESS";
  return codes::success;
}

Code hsa_system_get_info(std::uint32_t id, void* out) {
  if (!is_started()) return codes::not_initialized;
  return out != nullptr ? write_system_attribute(id, out) : codes::invalid_argument;
}

Code hsa_iterate_agents(Visitor* visit, void* data) {
  if (!is_started()) return codes::not_initialized;
  if (visit == nullptr) return codes::invalid_argument;
  return visit_each(enter_runtime(calls::agents), Machine::get().agents(), visit, data);
}

Code hsa_amd_agent_iterate_memory_pools(Handle agent, Visitor* visit, void* data) {
  return iterate(calls::pools, an_agent, agent, a_pool, visit, data);
}
Code hsa_agent_iterate_caches(Handle agent, Visitor* visit, void* data) {
  return iterate(calls::caches, an_agent, agent, a_cache, visit, data);
}
Code hsa_agent_iterate_isas(Handle agent, Visitor* visit, void* data) {
  return iterate(calls::isas, an_agent, agent, an_isa, visit, data);
}
Code hsa_agent_iterate_regions(Handle agent, Visitor* visit, void* data) {
  return iterate(calls::regions, an_agent, agent, a_region, visit, data);
}
Code hsa_isa_iterate_wavefronts(Handle isa, Visitor* visit, void* data) {
  return iterate(calls::wavefronts, an_isa, isa, a_wavefront, visit, data);
}

Code hsa_agent_get_info(Handle agent, std::uint32_t id, void* out) {
  return get_info(calls::agent_info, an_agent, agent, id, out);
}
Code hsa_amd_memory_pool_get_info(Handle pool, std::uint32_t id, void* out) {
  return get_info(calls::pool_info, a_pool, pool, id, out);
}
Code hsa_cache_get_info(Handle cache, std::uint32_t id, void* out) {
  return get_info(calls::cache_info, a_cache, cache, id, out);
}
Code hsa_isa_get_info_alt(Handle isa, std::uint32_t id, void* out) {
  return get_info(calls::isa_info, an_isa, isa, id, out);
}
Code hsa_isa_get_info(Handle isa, std::uint32_t id, std::uint32_t /*call_convention*/, void* out) {
  return hsa_isa_get_info_alt(isa, id, out);
}
Code hsa_wavefront_get_info(Handle wavefront, std::uint32_t id, void* out) {
  return get_info(calls::wavefront_info, a_wavefront, wavefront, id, out);
}
Code hsa_region_get_info(Handle region, std::uint32_t id, void* out) {
  return get_info(calls::region_info, a_region, region, id, out);
}

Code hsa_amd_agent_memory_pool_get_info(Handle agent, Handle pool, std::uint32_t id, void* out) {
  if (!is_started()) return codes::not_initialized;
  if (out == nullptr) return codes::invalid_argument;
  const Object* from = Machine::get().find(agent, an_agent.name);
  const Object* to = Machine::get().find(pool, a_pool.name);
  if (from == nullptr) return an_agent.invalid;
  return to != nullptr ? write_pair_attribute(*from, *to, id, out) : a_pool.invalid;
}

// Programs look these up before they count devices. None reads its arguments, and those that return no status need a
// queue or a signal, which nobody gets.
#define HSA_REFUSED(function) \
  Code function() { return refuse_work(#function); }
// clang-format off
HSA_REFUSED(hsa_amd_agents_allow_access)
HSA_REFUSED(hsa_amd_memory_async_copy)
HSA_REFUSED(hsa_amd_memory_pool_allocate)
HSA_REFUSED(hsa_amd_memory_pool_free)
HSA_REFUSED(hsa_code_object_deserialize)
HSA_REFUSED(hsa_code_object_reader_create_from_memory)
HSA_REFUSED(hsa_executable_create)
HSA_REFUSED(hsa_executable_create_alt)
HSA_REFUSED(hsa_executable_destroy)
HSA_REFUSED(hsa_executable_freeze)
HSA_REFUSED(hsa_executable_get_symbol)
HSA_REFUSED(hsa_executable_global_variable_define)
HSA_REFUSED(hsa_executable_iterate_symbols)
HSA_REFUSED(hsa_executable_load_code_object)
HSA_REFUSED(hsa_executable_symbol_get_info)
HSA_REFUSED(hsa_memory_allocate)
HSA_REFUSED(hsa_memory_assign_agent)
HSA_REFUSED(hsa_memory_copy)
HSA_REFUSED(hsa_memory_free)
HSA_REFUSED(hsa_queue_add_write_index_release)
HSA_REFUSED(hsa_queue_create)
HSA_REFUSED(hsa_queue_destroy)
HSA_REFUSED(hsa_queue_load_read_index_acquire)
HSA_REFUSED(hsa_signal_create)
HSA_REFUSED(hsa_signal_destroy)
HSA_REFUSED(hsa_signal_load_acquire)
HSA_REFUSED(hsa_signal_store_relaxed)
HSA_REFUSED(hsa_signal_store_release)
HSA_REFUSED(hsa_signal_wait_acquire)
// clang-format on
#undef HSA_REFUSED

}  // extern "C"

}  // namespace traitinfo::hsa
