#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace traitinfo::mock {

/// One call that a mock gets.
struct Call {
  std::string_view api;
  std::string_view function;
  /// The path of the node that it is about.
  std::string_view node;
  /// The rows that it answers.
  std::vector<std::string_view> symbols = {};
};

enum class Action : std::uint8_t {
  error,          ///< return `code`
  size,           ///< report `size` in place of the true size or count
  crash,          ///< SIGSEGV
  abort,          ///< SIGABRT
  exit,           ///< exit(`code`)
  hang,           ///< never return, and ignore SIGTERM
  sleep,          ///< return after `milliseconds`
  print,          ///< only print `text`, which any action does first
  linger,         ///< leave a descendant that holds the descriptors open for `milliseconds`
  crash_at_exit,  ///< in the library's teardown
  hang_at_exit,
  scribble,  ///< write `text` to every descriptor above stderr
  close,     ///< close every descriptor above stderr
};

/// What goes wrong, and at which calls. An empty or missing condition matches any call.
struct Fault {
  std::string api;
  std::string function;
  std::optional<std::string> node;
  std::string symbol;

  Action action = Action::error;
  std::optional<std::int64_t> code;
  std::optional<std::uint64_t> size;
  std::string text;
  /// How many times the text is printed.
  std::uint64_t repeat = 1;
  std::uint64_t milliseconds = 0;

  bool matches(const Call& call) const;
};

/// A JSON array of faults, as docs/replay.md describes them. Throws UserError.
std::vector<Fault> parse_faults(std::string_view text);

/// The file that a mock creates when the fault at this position first matches a call.
std::string match_marker(std::string_view faults_file, std::size_t position);

/// A line of the trace: the conditions of a fault that would match this call.
std::string trace_line(const Call& call);

}  // namespace traitinfo::mock
