#pragma once

#include <string>

#include "analysis/narrowing.hpp"
#include "formatters/page.hpp"

namespace traitinfo {

/// The report for people: the device table, then a tree of titled sections for each API.
std::string human_view(const Snapshot& snapshot, const RowFilter& filter, const Page& page);

}  // namespace traitinfo
