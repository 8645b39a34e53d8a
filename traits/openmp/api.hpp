#pragma once

#include "traits/api.hpp"

namespace traitinfo::openmp {

extern const Api api;

}  // namespace traitinfo::openmp
