#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The small scanners that the readers share.

namespace traitinfo::importing {

inline constexpr std::string_view digits = "0123456789";
inline constexpr std::string_view blanks = " \t";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_alphanumeric(char c) { return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// Its letters and digits alone, in lower case: what stays the same across a tool's releases and people's editors.
std::string squeezed(std::string_view text);
/// The trimmed text after `start`, or after the first `part`; nothing if it is not there.
std::optional<std::string_view> after_start(std::string_view text, std::string_view start);
std::optional<std::string_view> after_part(std::string_view text, std::string_view part);
/// The N of a line that is `start`, N and `end`, such as "Agent 2".
std::optional<std::uint32_t> numbered(std::string_view line, std::string_view start, std::string_view end = "");

/// The whole number, decimal or 0x, that a text begins with: "1980MHz", "128(0x80)", "0x10de". Not "1.5" or "1,024".
std::optional<std::uint64_t> leading_number(std::string_view text);
/// The number, perhaps with a fraction, that a text begins with.
std::optional<double> leading_real(std::string_view text);
/// Every run of decimal digits, but for the 2 of "2D". Empty if one is too large.
std::vector<std::uint64_t> numbers_in(std::string_view text);
std::string without_parentheses(std::string_view text);

}  // namespace traitinfo::importing
