#pragma once

#include "mocks/hsa/machine.hpp"

// The answers of the get_info functions, once their arguments have been checked.

namespace traitinfo::hsa {

Code write_system_attribute(std::uint32_t id, void* out);
Code write_attribute(std::string_view function, const Object& object, std::uint32_t id, void* out);
Code write_pair_attribute(const Object& agent, const Object& pool, std::uint32_t id, void* out);

}  // namespace traitinfo::hsa
