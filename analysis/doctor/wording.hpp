#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/doctor/examination.hpp"

// The pieces of text that findings are made of.
namespace traitinfo::doctor {

/// "CUDA" for "cuda".
std::string api_title(std::string_view name);

/// "CUDA", "OpenCL platform1 (Clover)".
std::string place_title(const Place& place);

/// "cuInit returned CUDA_ERROR_NO_DEVICE (100)", or "" for a node with no recorded failure.
std::string failure_line(const Node& node);

/// The end of what the nearest driver printed, where its last words are.
Lines last_output(const Place& place);

/// "label: text", or "" for an empty text.
std::string labelled(std::string_view label, std::string_view text);

/// One card's title, or "8 NVIDIA GPUs".
std::string cards_title(const std::vector<const Card*>& cards);

/// A line for each card: its title, and where it is listed.
Lines card_lines(const std::vector<const Card*>& cards);

Lines operator+(Lines first, const Lines& second);

/// A path or a name from a snapshot as one word of a shell command.
std::string shell_word(std::string_view text);

}  // namespace traitinfo::doctor
