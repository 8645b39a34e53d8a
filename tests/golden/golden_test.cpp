// Each folder of golden/ is a machine. The real program runs over the mocks, and must print what the folder holds.

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "tests/support/run.hpp"
#include "traits/json.hpp"
#include "traits/place.hpp"
#include "traits/registry.hpp"
#include "traits/snapshot_file.hpp"
#include "traits/text.hpp"

namespace traitinfo::test {
namespace {

using Words = std::vector<std::string>;

// A loader is the replaying machine's own, so what it says of itself is not the recording's.
constexpr std::string_view loader_mark = "(the installed loader's)";

Words machines() {
  Words names;
  for (const auto& entry : std::filesystem::directory_iterator(source_path("golden"))) {
    if (entry.is_directory()) names.push_back(entry.path().filename());
  }
  std::sort(names.begin(), names.end());
  return names;
}

bool is_loader_library(std::string_view path) {
  return contains(path, "libOpenCL.so") || contains(path, "libze_loader.so");
}

void mark_loader(Node& node) {
  if (is_loader_library(node.library)) node.library = loader_mark;
  std::erase_if(node.children, [](const Node& child) { return child.kind == "loader"; });
}

// The same in the lines of any view: those that differ when only the loader's facts do.
std::string without_loader_lines(std::string_view text) {
  std::string kept;
  std::optional<std::size_t> block_indent;
  for (const std::string_view line : lines_of(text)) {
    const std::size_t indent = line.find_first_not_of(' ');
    if (block_indent && indent != std::string_view::npos && indent > *block_indent) continue;
    block_indent.reset();
    if (trimmed(line) == "Loader" || trimmed(line).starts_with("Loader: ")) block_indent = indent;
    if (line.starts_with("[OCLICD/") || line.starts_with("[ZE/loader]")) continue;
    const std::size_t cut = block_indent              ? indent + 6
                            : is_loader_library(line) ? line.find('/', line.find(' '))
                                                      : line.size();
    kept.append(line.substr(0, cut))
        .append(block_indent ? " " : "")
        .append(cut < line.size() || block_indent ? loader_mark : "") += '\n';
  }
  return kept;
}

class Golden : public testing::TestWithParam<std::string> {
 protected:
  static std::string file(const std::string& name) { return source_path("golden/" + GetParam() + "/" + name); }

  // The options that the machine was recorded with.
  Words recorded_options() const {
    Words words;
    for (const auto& [name, value] : recorded.options) {
      if (value.boolean()) words.push_back("--" + name);
      for (const Value& item : value.list()) words.push_back(formatted("--{}={}", name, item.text()));
    }
    return words;
  }

  Result live(Words arguments) const {
    for (const std::string& option : recorded_options()) {
      if (arguments.empty() || arguments.front().starts_with('-') || option.starts_with("--api"))
        arguments.push_back(option);
    }
    Setting setting;
    for (const auto& [name, value] : recorded.environment) {
      setting.environment.push_back(formatted("{}={}", name, value.text()));
    }
    return replay_traitinfo(file("snapshot.json"), arguments, "", setting);
  }

  // The file of expected output, and the arguments that give it.
  static std::vector<std::pair<std::string, Words>> commands() {
    std::vector<std::pair<std::string, Words>> all = {{"report.txt", {}}, {"raw.txt", {"--raw"}}, {"list.txt", {"-l"}}};
    const std::string more = exists(file("commands")) ? file_text(file("commands")) : "";
    for (const std::string_view line : split(more, "\n")) {
      const auto words = split(line);
      all.emplace_back(words.front(), Words(words.begin() + 1, words.end()));
    }
    return all;
  }

  void SetUp() override {
    const Result result = replay(file("snapshot.json"), {"true"});
    REQUIRE_INSTALLED(!contains(result.err, "is not installed"), result.err);
  }

  const Snapshot recorded = load_snapshot(file("snapshot.json"));
};

TEST_P(Golden, PrintsTheExpectedOutputLiveAndFromItsSnapshot) {
  for (auto [name, arguments] : commands()) {
    SCOPED_TRACE(name);
    const Result result = live(arguments);
    expect_file_is(file(name), without_loader_lines(result.out));
    arguments.insert(arguments.end(), {"--from", file("snapshot.json")});
    const Result stored = traitinfo(arguments);
    EXPECT_EQ(stored.status, result.status) << stored.err << result.err;
    EXPECT_EQ(without_loader_lines(stored.out), without_loader_lines(result.out));
  }
}

TEST_P(Golden, RecordingItsReplayGivesTheSameSnapshot) {
  Snapshot before = recorded;
  Snapshot again = live({"--json"}).snapshot();
  again.tool = before.tool;
  for (Snapshot* snapshot : {&before, &again}) {
    for (Node& node : snapshot->apis) mark_loader(node);
  }
  const Scratch scratch;
  const Result diff = run({"diff", "-u", scratch.write("recorded", to_json(to_value(before), true)),
                           scratch.write("again", to_json(to_value(again), true))});
  EXPECT_EQ(diff.status, 0) << diff.out.substr(0, 6000);
}

TEST_P(Golden, SaysWhereItCameFrom) {
  const std::string origin = file_text(file("origin.txt"));
  EXPECT_TRUE(origin.starts_with("Captured: ") || origin.starts_with("Constructed: ")) << origin;
}

INSTANTIATE_TEST_SUITE_P(Machines, Golden, testing::ValuesIn(machines()),
                         [](const auto& machine) { return replaced(machine.param, "-", "_"); });

TEST(GoldenMachines, ShowEveryRowOfEveryTable) {
  std::set<const Trait*> shown;
  for (const std::string& machine : machines()) {
    const std::string raw = file_text(source_path("golden/" + machine + "/raw.txt"));
    walk(load_snapshot(golden(machine)), [&](const Place& place) {
      for (const Answer& answer : place.node().answers) {
        if (answer.error || answer.trait == nullptr || shown.contains(answer.trait)) continue;
        auto names = split(answer.trait->aliases);
        names.push_back(answer.symbol);
        const bool printed = std::any_of(names.begin(), names.end(), [&](auto name) { return has_word(raw, name); });
        if (printed || place.node().kind == "loader") shown.insert(answer.trait);
      }
    });
  }
  Words missing;
  for (const Api* api : all_apis()) {
    for (const Table& table : api->tables) {
      for (const Trait& trait : table.rows) {
        if (!shown.contains(&trait)) missing.push_back(formatted("{} {} {}", api->name, table.kind, trait.symbol));
      }
    }
  }
  EXPECT_TRUE(missing.empty()) << "No golden machine has a value for:\n" << joined(missing, "\n");
}

}  // namespace
}  // namespace traitinfo::test
