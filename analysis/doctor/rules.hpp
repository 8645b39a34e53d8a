#pragma once

#include <span>

#include "analysis/doctor/examination.hpp"

// The rules, a file a subject. They run in this order, so that a cause is found before its symptoms, which then stay
// silent: see Examination::explain.

namespace traitinfo::doctor {

extern const std::span<const Rule> failure_rules;

}  // namespace traitinfo::doctor
