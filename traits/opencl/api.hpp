#pragma once

#include "traits/api.hpp"

namespace traitinfo::opencl {

extern const Api api;

}  // namespace traitinfo::opencl
