#pragma once

#include <string>
#include <string_view>
#include <vector>

// The layout that the views for people share. Text given to it must be printable already.

namespace traitinfo {

enum class Emphasis { plain, title, heading, quiet, warning, error };

struct Page {
  std::size_t width = 100;
  bool color = false;

  std::string styled(std::string_view text, Emphasis emphasis) const;
};

/// Columns on a terminal.
std::size_t display_width(std::string_view text);
std::string padded(std::string_view text, std::size_t width);

/// Lines of at most `width` columns, broken between items only; `separator` follows each item but the last.
std::vector<std::string> wrapped(const std::vector<std::string>& items, std::string_view separator, std::size_t width);
/// A sentence or paragraph, broken between words.
std::vector<std::string> wrapped(std::string_view text, std::size_t width);

/// A table aligned from its content. The first row is its header.
using Grid = std::vector<std::vector<std::string>>;
std::string grid_text(const Grid& grid, std::size_t indent, const Page& page);

}  // namespace traitinfo
