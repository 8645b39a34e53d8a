#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace traitinfo::importing {

struct Line {
  /// In the file, from 1.
  std::size_t number = 0;
  /// Trimmed: no reader relies on indentation, which pasting changes.
  std::string text = {};
  bool understood = false;
};

/// A text's lines without what terminals, forums and logs add: colour codes, HTML escapes, code fences, and a margin
/// such as "> " or a time stamp. Lines with no letter, digit or bracket are left out.
std::vector<Line> pasted_lines(std::string_view text);

}  // namespace traitinfo::importing
