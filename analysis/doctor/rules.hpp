#pragma once

#include <span>

#include "analysis/doctor/examination.hpp"
#include "analysis/doctor/wording.hpp"

// The rules, a file a subject. They run in this order, so that a cause is found before its symptoms, which then stay
// silent: see Examination::explain.

namespace traitinfo::doctor {

extern const std::span<const Rule> binding_rules;
extern const std::span<const Rule> access_rules;
extern const std::span<const Rule> variable_rules;
extern const std::span<const Rule> nvidia_rules;
extern const std::span<const Rule> runtime_rules;
extern const std::span<const Rule> opencl_rules;
extern const std::span<const Rule> coverage_rules;
extern const std::span<const Rule> health_rules;
extern const std::span<const Rule> failure_rules;

}  // namespace traitinfo::doctor
