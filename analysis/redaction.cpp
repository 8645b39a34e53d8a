#include "analysis/redaction.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "analysis/devices.hpp"
#include "traits/text.hpp"

namespace traitinfo {
namespace {

constexpr std::string_view hex_or_hyphen = "0123456789abcdefABCDEF-";

bool is_alphanumeric_at(std::string_view text, std::size_t at) {
  return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

std::string digits_of(std::string_view spelled) { return replaced(lower_case(spelled), "-", ""); }

bool has_uuid_prefix(std::string_view text) { return text.starts_with("GPU-") || text.starts_with("MIG-"); }

template <typename Change>
void change_texts(Value& value, const Change& change) {
  if (value.is_text()) value = change(value.text());
  if (auto* list = value.edit_list()) {
    for (Value& item : *list) change_texts(item, change);
  }
  if (auto* record = value.edit_record()) {
    for (KeyedValue& member : *record) change_texts(member.value, change);
  }
}

class Redactor {
 public:
  // A value that identifies, as a whole. Its stand-in has the same shape where it is a number in hex.
  std::string stand_in(std::string_view text, std::string_view what) {
    text = trimmed(text);
    const std::string_view prefix = text.substr(0, has_uuid_prefix(text) ? 4 : 0);
    const std::string_view rest = text.substr(prefix.size());
    const bool is_hex = rest.find_first_not_of(hex_or_hyphen) == std::string_view::npos && digits_of(rest).size() >= 8;
    if (is_hex) return uuid_key(text).empty() ? std::string(text) : std::string(prefix) + hex_stand_in(rest);
    // These are the same on every machine.
    if (text.empty() || text == "root" || text == "unknown" || text == "N/A" || text.ends_with("-XX")) {
      return std::string(text);
    }
    const std::string fresh = formatted("{}-{}", lower_case(what.substr(0, what.find(' '))), names_.size() + 1);
    const std::string& name = names_.emplace(lower_case(text), fresh).first->second;
    // A host is often called by its first label alone.
    if (what == "Host") names_.emplace(lower_case(text.substr(0, text.find('.'))), name);
    return name;
  }

  void replace_identifying_rows(Node& node) {
    for (Answer& answer : node.answers) {
      if (answer.trait == nullptr || !answer.trait->is_identifying) continue;
      answer.bytes.reset();
      change_texts(answer.value, [&](std::string_view text) { return stand_in(text, answer.trait->label); });
      if (const auto number = answer.value.natural(); number && *number != 0) {
        answer.value = numbers_.emplace(*number, numbers_.size() + 1).first->second;
      }
    }
    for (Node& child : node.children) replace_identifying_rows(child);
  }

  std::string scrubbed(std::string_view text) { return without_names(without_homes(without_ids(text)), true); }

  void scrub(Value::Record& record) {
    for (KeyedValue& member : record) change_texts(member.value, [&](std::string_view text) { return scrubbed(text); });
  }

  void scrub(Node& node) {
    node.library = scrubbed_row(node.library);
    node.output = scrubbed(node.output);
    if (node.failure) node.failure->detail = scrubbed(node.failure->detail);
    scrub(node.unknown);
    for (Answer& answer : node.answers) {
      if (answer.error) answer.error->detail = scrubbed(answer.error->detail);
      if (answer.trait != nullptr && answer.trait->is_identifying) continue;
      // An opaque value is hex by its type; a row of a later release may be anything.
      if (answer.trait != nullptr && answer.trait->type.kind == Kind::opaque) continue;
      const Value before = answer.value;
      change_texts(answer.value, [&](std::string_view text) {
        return answer.trait != nullptr ? scrubbed_row(text) : scrubbed(text);
      });
      if (answer.value != before) answer.bytes.reset();
    }
    for (Node& child : node.children) scrub(child);
  }

 private:
  // A user may be called "nvidia" and a host "ubuntu": outside a user's paths such a word is not theirs.
  std::string scrubbed_row(std::string_view text) {
    const bool is_system_path = text.starts_with("/dev/") || text.starts_with("/etc/") || text.starts_with("/usr/");
    return without_names(without_homes(without_ids(text)), contains(text, "/") && !is_system_path);
  }

  std::string hex_stand_in(std::string_view spelled) {
    const std::string digits = digits_of(spelled);
    // A variable may name a GPU by the start of its UUID.
    auto known = ids_.lower_bound(digits);
    if (known == ids_.end() || !known->first.starts_with(digits)) known = ids_.emplace(digits, ids_.size() + 1).first;
    const std::string number = formatted("{:08x}", known->second);
    std::string result(spelled);
    std::size_t next = 0;
    for (char& digit : result) {
      if (digit != '-') digit = next < number.size() ? number[next++] : '0';
    }
    return result;
  }

  std::string without_ids(std::string_view text) {
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
      const std::size_t prefix = has_uuid_prefix(text.substr(at)) ? 4 : text.substr(at).starts_with("0x") ? 2 : 0;
      const std::size_t end = std::min(text.find_first_not_of(hex_or_hyphen, at + prefix), text.size());
      std::string_view run = text.substr(at + prefix, end - at - prefix);
      // The run may have taken in the start of the next word.
      if (is_alphanumeric_at(text, end) && contains(run, "-")) run = run.substr(0, run.rfind('-'));
      const std::size_t lead = std::min(run.find_first_not_of('-'), run.size());
      const std::string digits = digits_of(run);
      const bool is_uuid = digits.size() == 32 && std::count(run.begin() + lead, run.end(), '-') >= 4;
      const bool is_id = ids_.contains(digits) || (!uuid_key(digits).empty() && is_uuid) ||
                         (prefix == 4 && !digits.empty() && !is_alphanumeric_at(text, at + prefix + run.size()));
      const std::size_t length = std::max<std::size_t>(prefix + run.size(), 1);
      result += is_id ? std::string(text.substr(at, prefix)) + hex_stand_in(run) : std::string(text.substr(at, length));
      at += length;
    }
    return result;
  }

  std::string without_homes(std::string text) {
    for (const std::string_view home : {"/home/", "/Users/", "/users/"}) {
      std::string result;
      std::string_view rest = text;
      for (std::size_t at = 0; (at = rest.find(home)) != std::string_view::npos;) {
        result.append(rest.substr(0, at + home.size()));
        rest.remove_prefix(at + home.size());
        const std::size_t end = std::min(rest.find_first_of("/:;,'\" \t\r\n"), rest.size());
        result += stand_in(rest.substr(0, end), "User");
        rest.remove_prefix(end);
      }
      text = result.append(rest);
    }
    return text;
  }

  // Whole words only. A name that could be a plain word is replaced only where `plain_words_too`.
  std::string without_names(const std::string& text, bool plain_words_too) const {
    const std::string lower = lower_case(text);
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
      const std::pair<const std::string, std::string>* longest = nullptr;
      const bool begins_word = at == 0 || !is_alphanumeric_at(text, at - 1);
      for (auto name = names_.lower_bound(lower.substr(at, 1));
           begins_word && name != names_.end() && name->first.starts_with(lower[at]); ++name) {
        const bool is_plain = name->first.size() < 5 || name->first.find_first_of("0123456789-._") == std::string::npos;
        if ((plain_words_too || !is_plain) && lower.compare(at, name->first.size(), name->first) == 0 &&
            !is_alphanumeric_at(text, at + name->first.size())) {
          longest = &*name;
        }
      }
      result += longest != nullptr ? longest->second : text.substr(at, 1);
      at += longest != nullptr ? longest->first.size() : 1;
    }
    return result;
  }

  std::map<std::string, std::size_t> ids_;
  std::map<std::string, std::string> names_;
  std::map<std::uint64_t, std::size_t> numbers_;
};

}  // namespace

void redact(Snapshot& snapshot, const std::vector<std::string>& user_names) {
  Redactor redactor;
  snapshot.host = redactor.stand_in(snapshot.host, "Host");
  for (Node& node : snapshot.apis) redactor.replace_identifying_rows(node);
  for (const std::string& name : user_names) redactor.stand_in(name, "User");
  for (Node& node : snapshot.apis) redactor.scrub(node);
  for (Value::Record* record : {&snapshot.options, &snapshot.environment, &snapshot.unknown}) redactor.scrub(*record);
}

}  // namespace traitinfo
