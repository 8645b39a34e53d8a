#include "analysis/doctor/doctor.hpp"

#include <algorithm>

#include "analysis/doctor/rules.hpp"

namespace traitinfo {

std::string_view severity_name(Severity severity) {
  constexpr std::string_view names[] = {"error", "warning", "note"};
  return names[static_cast<std::size_t>(severity)];
}

std::vector<RuleGroup> all_rules() {
  return {{"Kernel drivers", doctor::binding_rules},         {"Device files", doctor::access_rules},
          {"Environment variables", doctor::variable_rules}, {"CUDA and NVML", doctor::nvidia_rules},
          {"HSA and Level Zero", doctor::runtime_rules},     {"OpenCL drivers", doctor::opencl_rules},
          {"Missing devices", doctor::coverage_rules},       {"Health", doctor::health_rules},
          {"Failing drivers", doctor::failure_rules}};
}

std::vector<Finding> diagnose(const Snapshot& snapshot) {
  doctor::Examination examination(snapshot);
  for (const RuleGroup& group : all_rules()) {
    for (const Rule& rule : group.rules) examination.run(rule);
  }
  std::vector<Finding> findings = examination.take_findings();
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  return findings;
}

std::size_t count_findings(std::span<const Finding> findings, Severity severity) {
  return static_cast<std::size_t>(std::ranges::count(findings, severity, &Finding::severity));
}

}  // namespace traitinfo
