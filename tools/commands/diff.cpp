#include "analysis/compare/diff.hpp"

#include <algorithm>

#include "analysis/redaction.hpp"
#include "analysis/selection.hpp"
#include "formatters/diff_view.hpp"
#include "tools/commands/all.hpp"
#include "tools/comparing.hpp"
#include "tools/machine.hpp"
#include "tools/options.hpp"
#include "tools/output.hpp"
#include "traits/registry.hpp"
#include "traits/snapshot_file.hpp"
#include "traits/text.hpp"

namespace traitinfo {
namespace {

// The second file, if there is one.
std::optional<std::string> later_file(const Arguments& arguments) {
  const std::vector<std::string>& files = arguments.operands;
  if (files.empty()) throw UserError("diff needs a snapshot, or two; `traitinfo --json > FILE` saves one");
  if (files.size() + (arguments.has("from") ? 1 : 0) > 2) {
    throw UserError("diff compares two snapshots; `traitinfo fleet` compares more");
  }
  auto later = files.size() == 2 ? files[1] : arguments.value("from");
  if (files[0] == "-" && later == "-") throw UserError("standard input can be read only once");
  return later;
}

// Only the backends that the earlier side has. Both sides are narrowed and redacted alike afterwards.
Snapshot machine_to_compare(Arguments arguments, const Snapshot& earlier) {
  arguments.options.erase("device");
  arguments.options.erase("redact");
  Needs needs;
  std::ranges::copy_if(all_apis(), std::back_inserter(needs.apis),
                       [&](const Api* api) { return earlier.find(api->name) != nullptr; });
  return read_machine(arguments, needs);
}

// An API that is left without devices stays, so that one that lost the selected device is seen to.
void keep_selected_and_apis(Snapshot& snapshot, const std::vector<Selector>& selectors) {
  std::vector<Node> apis = snapshot.apis;
  keep_selected(snapshot, selectors);
  for (Node& api_node : apis) {
    if (snapshot.find(api_node.kind) != nullptr) continue;
    std::erase_if(api_node.children, [](const Node& child) { return !child.has_role(Role::detail); });
    snapshot.apis.push_back(std::move(api_node));
  }
}

void select_on_both_sides(const Arguments& arguments, Snapshot& before, Snapshot& after) {
  std::vector<Selector> selectors;
  for (const std::string& text : arguments.values("device")) {
    const Selector& selector = selectors.emplace_back(parse_selector(text));
    const auto has_it = [&](const Snapshot& side) {
      return std::ranges::any_of(find_devices(side), [&](const Device& device) { return matches(selector, device); });
    };
    if (!has_it(before) && !has_it(after)) {
      throw NoSuchDevice(formatted("no device matches '{}' on either side", text), exit_answer_is_no);
    }
  }
  if (selectors.empty()) return;
  keep_selected_and_apis(before, selectors);
  keep_selected_and_apis(after, selectors);
}

int run_diff(const Arguments& arguments) {
  const Page page = page_for(arguments);
  const RowRules rules = row_rules(arguments);
  const std::vector<const Api*> apis = chosen_apis(arguments);
  const std::optional<std::string> file = later_file(arguments);
  const bool is_of_machine = arguments.operands.size() == 1;
  Snapshot before = load_snapshot(arguments.operands[0]);
  Snapshot after = is_of_machine ? machine_to_compare(arguments, before) : load_snapshot(arguments.operands[1]);
  select_on_both_sides(arguments, before, after);
  // A card at another address is news on one machine, but not between two.
  const Placing placing = rules.wanted().identifying_values                   ? Placing::address_and_index
                          : !before.host.empty() && before.host == after.host ? Placing::address
                                                                              : Placing::ignored;
  for (Snapshot* side : {&before, &after}) {
    keep_apis(*side, apis);
    if (arguments.has("redact")) redact(*side, {});
  }
  const DiffSide earlier{input_name(arguments.operands[0]), before.host};
  const DiffSide later{file ? input_name(*file) : "this machine", after.host};
  const BorrowedProfile earlier_profile(before, rules);
  const BorrowedProfile later_profile(after, rules);
  if (!have_api_in_common(earlier_profile.get(), later_profile.get())) {
    throw UserError(formatted("{} and {} have no API in common to compare", earlier.source, later.source));
  }

  std::vector<Difference> found =
      differences(earlier_profile.get(), later_profile.get(), rules.counts("pci") ? placing : Placing::ignored);
  // Variables are the caller's and not the machine's, but they may be why it looks different.
  if (!found.empty() || rules.wanted().volatile_values) {
    std::ranges::move(environment_differences(before, after, rules), std::back_inserter(found));
  }
  if (arguments.has("json")) {
    print_json(diff_value(earlier, later, found));
  } else {
    print(diff_text(earlier, later, found, page));
  }
  if (is_of_machine && has_failure(after)) {
    complain_of_failures(after);
    return exit_driver_failed;
  }
  return found.empty() ? exit_done : exit_answer_is_no;
}

}  // namespace

Command diff_command() {
  return {"diff",
          "A [B]",
          "Show what differs between two snapshots, or between one and this machine. The status is 1 if anything does.",
          R"(traitinfo diff before.json              # what has changed here since `traitinfo --json > before.json`
             traitinfo diff good.json odd.json       # two nodes
             traitinfo diff a.json b.json --volatile # with free memory, temperatures and the like)",
          {{"volatile", 0, "", "compare also what changes from run to run"},
           {"identifying", 0, "", "compare also host names, serials, UUIDs, PCI addresses and indices"},
           option::json,
           option::compared_api,
           option::compared_prop,
           option::ignore,
           option::device,
           option::deep,
           option::from,
           option::timeout,
           option::sysroot,
           option::redact,
           option::color},
          run_diff};
}

}  // namespace traitinfo
