#pragma once

#include "tools/command.hpp"

namespace traitinfo {

// Each is defined in the file of its name.
Command report_command();
Command doctor_command();
Command replay_command();

}  // namespace traitinfo
