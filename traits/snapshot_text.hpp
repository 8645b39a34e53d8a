#pragma once

#include <string>
#include <string_view>

#include "traits/text.hpp"

// What every reader of snapshots says of a text before it looks for JSON in it.

namespace traitinfo {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
inline constexpr std::string_view utf16_refusal = "it is UTF-16 or binary; save it as UTF-8 (iconv -f UTF-16 -t UTF-8)";
inline constexpr std::string_view memory_refusal = "there is not enough memory for it";

inline bool is_utf16_or_binary(std::string_view text) {
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || contains(text.substr(0, 4), {"\0", 1});
}

inline std::string size_refusal(std::size_t limit) {
  return formatted("it is larger than the limit of {} MiB", limit >> 20);
}

}  // namespace traitinfo
