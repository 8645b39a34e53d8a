#include "analysis/condition.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "analysis/quantity.hpp"
#include "traits/pci.hpp"
#include "traits/text.hpp"

namespace traitinfo {
namespace {

constexpr std::array<std::string_view, 7> operator_spellings = {"==", "!=", "<", "<=", ">", ">=", "has"};
constexpr std::string_view operator_characters = "=!<>~";

[[noreturn]] void refuse_condition(const Condition& condition, std::string_view why) {
  throw UserError(formatted("condition '{}': {}", printable(condition.text), why));
}

bool is_ordering(Operator op) { return op != Operator::equal && op != Operator::unequal && op != Operator::has; }

/// Where the field's name ends. A SYCL descriptor may end in a template argument: max_work_item_sizes<3>.
std::size_t end_of_field(std::string_view text) {
  const std::size_t end = std::min(text.find_first_of("=!<>~ \t\r\n"), text.size());
  const std::string_view rest = text.substr(end);
  return rest.size() >= 3 && rest[0] == '<' && rest[2] == '>' ? end + 3 : end;
}

/// Sets the operator, and gives what follows it.
std::string_view take_operator(Condition& condition, std::string_view rest) {
  if (rest.empty()) {
    refuse_condition(condition,
                     "it has no operator; quote the whole condition, as in 'memory>=79GiB', or the shell "
                     "splits it and takes > and < for itself");
  }
  std::size_t end = std::min(rest.find_first_not_of(operator_characters), rest.size());
  if (end == 0) end = std::min(rest.find_first_of(" \t"), rest.size());
  const std::string typed = lower_case(rest.substr(0, end));
  const auto* const known = std::ranges::find(operator_spellings, typed == "=" ? "==" : typed);
  if (known == operator_spellings.end()) {
    refuse_condition(condition,
                     formatted("'{}' is no operator; use {}", printable(typed), joined(operator_spellings, ", ")));
  }
  condition.op = static_cast<Operator>(known - operator_spellings.begin());
  return trimmed(rest.substr(end));
}

std::string unquoted_value(const Condition& condition, std::string_view text) {
  if (text.size() >= 2 && (text.front() == '"' || text.front() == '\'') && text.back() == text.front()) {
    return std::string(text.substr(1, text.size() - 2));
  }
  if (text.empty()) refuse_condition(condition, "a value must follow the operator");
  if (text.find_first_of("=<>") != std::string_view::npos || contains(text, "&&") || contains(text, "||")) {
    refuse_condition(condition, "it holds more than one comparison; give each as an argument of its own");
  }
  return std::string(text);
}

Format format_of(const NamedField& field) {
  if (field.trait != nullptr) return field.trait->format;
  if (field.is(Field::memory)) return as::mem;
  return field.is(Field::clock) ? as::mhz : as::number;
}

Comparison comparison_of_symbol(const Condition& condition) {
  const Trait& trait = *condition.field.trait;
  const Style style = trait.format.style;
  const bool is_dotted = contains(condition.wanted, ".");
  if (trait.type.is_array()) return Comparison::text;
  if (style == Style::pci) return Comparison::pci;
  if (style == Style::uuid) return Comparison::uuid;
  if (trait.type.kind == Kind::boolean) return Comparison::truth;
  if (trait.type.is_integral() || trait.type.kind == Kind::real) {
    // "12.4" and "12" are versions; 12040 and 0xc00000 are the driver's own numbers.
    const bool is_packed = style == Style::version || style == Style::decimal_version;
    const bool is_short = condition.wanted.size() < 4 && !contains(condition.wanted, "x");
    return is_packed && (is_dotted || is_short) ? Comparison::version : Comparison::number;
  }
  const bool is_text = trait.type.kind == Kind::text || trait.type.kind == Kind::text_pointer;
  const bool wants_version = is_dotted && version_in(condition.wanted) == condition.wanted;
  return is_text && (is_ordering(condition.op) || wants_version) ? Comparison::version : Comparison::text;
}

Comparison comparison_of(const Condition& condition) {
  const NamedField& field = condition.field;
  if (condition.is_count || field.is(Field::memory) || field.is(Field::compute_units) || field.is(Field::clock) ||
      field.is(Field::numa)) {
    return Comparison::number;
  }
  if (field.trait != nullptr) return comparison_of_symbol(condition);
  if (field.is(Field::arch)) return Comparison::architecture;
  if (field.is(Field::pci)) return Comparison::pci;
  if (field.is(Field::vendor)) return Comparison::vendor;
  if (field.is(Field::uuid)) return Comparison::uuid;
  if (field.origin == NamedField::Origin::parent) {
    return PciAddress::parse(condition.wanted) ? Comparison::pci : Comparison::uuid;
  }
  const bool is_version = version_in(condition.wanted) == condition.wanted;
  if (field.is(Field::driver) && (is_version || is_ordering(condition.op))) return Comparison::version;
  return field.origin == NamedField::Origin::index && is_ordering(condition.op) ? Comparison::version
                                                                                : Comparison::text;
}

std::optional<bool> parse_truth(std::string_view text, const Type& type) {
  const std::string word = lower_case(text);
  if (has_word("1 true yes on enabled", word)) return true;
  if (has_word("0 false no off disabled", word)) return false;
  for (const Name& name : type.names) {
    if (lower_case(name.symbol) == word) return name.value != 0;
  }
  return std::nullopt;
}

/// 90 for "sm_90" and "SM90".
std::optional<std::uint64_t> sm_number(std::string_view arch) {
  const std::string name = replaced(lower_case(arch), "_", "");
  return name.starts_with("sm") ? parse_natural(name.substr(2)) : std::nullopt;
}

std::vector<std::string> lower_case_tokens(std::string_view text) {
  std::vector<std::string> tokens;
  for (const std::string_view token : split(text, " \t\r\n,;|")) tokens.push_back(lower_case(token));
  return tokens;
}

/// A mistyped API or type would otherwise look like a machine that lacks it.
void require_known_words(Condition& condition, const std::vector<std::string_view>& known) {
  condition.wanted = replaced(condition.wanted, "_", "-");
  for (const std::string& word : lower_case_tokens(condition.wanted)) {
    if (std::ranges::find(known, word) != known.end()) continue;
    refuse_condition(condition, formatted("'{}' is none of {}", printable(word), joined(known, ", ")));
  }
}

/// Reads the wanted value for its comparison, and refuses what could never be tested.
void prepare_comparison(Condition& condition) {
  const std::string& name = condition.field.name;
  const std::string& wanted = condition.wanted;
  const auto require = [&](bool is_valid, std::string_view what) {
    if (!is_valid) refuse_condition(condition, formatted("{} takes {}", name, what));
  };

  if (condition.op == Operator::has) {
    const Trait* trait = condition.field.trait;
    const bool is_number = condition.comparison == Comparison::number || condition.comparison == Comparison::truth ||
                           (trait != nullptr && trait->type.is_integral() && !trait->type.is_array());
    require(!is_number, "a comparison such as ==; 'has' is for lists and texts");
    require(!lower_case_tokens(wanted).empty(), "a word after 'has'");
    condition.comparison = Comparison::text;
  }
  switch (condition.comparison) {
    case Comparison::number: {
      const Format format = format_of(condition.field);
      const auto number = parse_quantity(wanted, format);
      require(number.has_value(), quantity_example(format));
      condition.number = number.value_or(0);
      return;
    }
    case Comparison::version:
      return require(!wanted.empty() && version_in(wanted) == wanted, "a version, such as 580.65");
    case Comparison::architecture:
      return require(!is_ordering(condition.op) || sm_number(wanted),
                     "an order only with sm_ and a number, such as sm_80; test other architectures with == or !=");
    case Comparison::truth: {
      const auto truth = parse_truth(wanted, condition.field.trait->type);
      require(truth.has_value(), "true or false");
      condition.number = truth.value_or(false) ? 1 : 0;
      break;
    }
    case Comparison::pci:
      require(PciAddress::parse(wanted).has_value(), "a PCI address, [dddd:]bb:dd.f");
      break;
    default:
      break;
  }
  require(!is_ordering(condition.op), "==, != or has: its values have no order");

  if (condition.field.is(Field::type)) require_known_words(condition, {"gpu", "accelerator", "cpu"});
  if (condition.field.origin == NamedField::Origin::apis) {
    std::vector<std::string_view> names;
    names.reserve(condition.field.sources.size());
    for (const Api* api : condition.field.sources) names.push_back(api->name);
    require_known_words(condition, names);
  }
}

/// The words of a text, the items of a list, or the names of named versions.
void add_tokens(const Value& value, std::vector<std::string>& tokens) {
  for (const Value& item : value.list()) add_tokens(item, tokens);
  if (value.is_record()) add_tokens(value["name"], tokens);
  if (const auto natural = value.natural()) {
    tokens.push_back(std::to_string(*natural));
  } else if (const auto integer = value.integer()) {
    tokens.push_back(std::to_string(*integer));
  }
  const std::vector<std::string> words = lower_case_tokens(value.text());
  tokens.insert(tokens.end(), words.begin(), words.end());
}

std::vector<std::string> tokens_of(const Value& value) {
  std::vector<std::string> tokens;
  add_tokens(value, tokens);
  return tokens;
}

bool has_same_words(const Value& found, const Condition& condition) {
  const std::vector<std::string> ours = tokens_of(found);
  const std::vector<std::string> wanted = lower_case_tokens(condition.wanted);
  const Trait* trait = condition.field.trait;
  if (trait != nullptr && trait->type.kind == Kind::enumeration) {
    // The report shows an enumerator's label, so people type that too.
    const Name* name = find_name(trait->type.names, found.text());
    if (name != nullptr && !name->label.empty() && lower_case_tokens(name->label) == wanted) return true;
  }
  const bool is_set_of_names =
      condition.field.origin == NamedField::Origin::apis || (trait != nullptr && trait->type.kind == Kind::flags);
  return is_set_of_names ? std::ranges::is_permutation(ours, wanted) : ours == wanted;
}

std::string dotted_version(const Value& found, const Format& format) {
  const auto packed = found.natural();
  if (!packed) return std::string(version_in(found.text()));
  if (format.style == Style::decimal_version) return formatted("{}.{}", *packed / 1000, *packed % 1000 / 10);
  const auto bits_below = [&](unsigned shift) { return *packed & ((std::uint64_t{1} << shift) - 1); };
  return formatted("{}.{}.{}", *packed >> format.major_shift, bits_below(format.major_shift) >> format.minor_shift,
                   bits_below(format.minor_shift));
}

std::optional<long double> exact_number(const Value& found) {
  if (const auto natural = found.natural()) return static_cast<long double>(*natural);
  if (const auto integer = found.integer()) return static_cast<long double>(*integer);
  if (const auto truth = found.boolean()) return *truth ? 1 : 0;
  return found.real();
}

/// Unordered stands for "different, and neither is the greater".
std::partial_ordering order_of(const Value& found, const Condition& condition) {
  const std::string_view wanted = condition.wanted;
  const auto same_if = [](bool is_same) {
    return is_same ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
  };
  switch (condition.comparison) {
    case Comparison::number:
    case Comparison::truth: {
      const auto number = exact_number(found);
      return number ? *number <=> condition.number : std::partial_ordering::unordered;
    }
    case Comparison::version: {
      const std::string version = dotted_version(found, format_of(condition.field));
      return version.empty() ? std::partial_ordering::unordered : compare_versions(version, wanted);
    }
    case Comparison::architecture: {
      const auto ours = sm_number(found.text());
      const auto theirs = sm_number(wanted);
      return ours && theirs ? *ours <=> *theirs : same_if(has_same_words(found, condition));
    }
    case Comparison::pci:
      return same_if(pci_field(found) == pci_field(wanted));
    case Comparison::uuid: {
      const std::string key = uuid_key(wanted);
      return same_if(key.empty() ? has_same_words(found, condition) : key == uuid_key(found.text()));
    }
    case Comparison::vendor:
      return same_if(lower_case(found.text()) == lower_case(vendor_name(wanted)) || has_same_words(found, condition));
    case Comparison::text:
      return same_if(has_same_words(found, condition));
  }
  return std::partial_ordering::unordered;
}

}  // namespace

std::string_view operator_text(Operator op) { return operator_spellings.at(static_cast<std::size_t>(op)); }

Condition parse_condition(std::string_view text) {
  if (text.size() > max_condition_bytes) {
    throw UserError(formatted("a condition has {} bytes, and the limit is {}", text.size(), max_condition_bytes));
  }
  const std::string_view typed = trimmed(text);
  Condition condition{.text = std::string(typed)};
  const std::string_view name = typed.substr(0, end_of_field(typed));
  if (name.empty()) refuse_condition(condition, "it must begin with a field, as in 'memory>=79GiB'");
  condition.is_count = lower_case(name) == "count";
  condition.field = condition.is_count ? NamedField{.name = "count"} : parse_field(name);
  condition.wanted = unquoted_value(condition, take_operator(condition, trimmed(typed.substr(name.size()))));
  condition.comparison = comparison_of(condition);
  prepare_comparison(condition);
  return condition;
}

NamedField narrowed_field(const Condition& condition) {
  NamedField field = condition.field;
  if (field.origin == NamedField::Origin::apis && condition.op == Operator::has) {
    const std::vector<std::string> words = lower_case_tokens(condition.wanted);
    std::erase_if(field.sources, [&](const Api* api) { return std::ranges::find(words, api->name) == words.end(); });
  }
  return field;
}

bool satisfies(const Value& found, const Condition& condition) {
  if (found.is_null()) return false;
  if (condition.op == Operator::has) {
    const std::vector<std::string> tokens = tokens_of(found);
    return std::ranges::all_of(lower_case_tokens(condition.wanted), [&](const std::string& word) {
      return std::ranges::find(tokens, word) != tokens.end();
    });
  }
  const std::partial_ordering order = order_of(found, condition);
  switch (condition.op) {
    case Operator::equal:
      return std::is_eq(order);
    case Operator::less:
      return std::is_lt(order);
    case Operator::at_most:
      return std::is_lteq(order);
    case Operator::greater:
      return std::is_gt(order);
    case Operator::at_least:
      return std::is_gteq(order);
    default:
      return std::is_neq(order);
  }
}

}  // namespace traitinfo
