#include "coordinator/options/numeric_order.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include "absl/strings/ascii.h"

namespace tileray {
namespace {

struct NumberedName {
  explicit NumberedName(std::string whole) : name(std::move(whole)) {
    for (const char character : name) {
      const bool is_digit = absl::ascii_isdigit(character);
      if (is_digit && !pattern.ends_with('0')) {
        follows_point.push_back(pattern.ends_with("0."));
        numbers.emplace_back();
        pattern += '0';
      }
      (is_digit ? numbers.back() : pattern) += character;
    }
  }

  std::string name;
  std::string pattern;  // With 0 for each number.
  std::vector<std::string> numbers;
  std::vector<bool> follows_point;  // As the 5 of 0.5 does.
};

// A locale sorts what ends a number before all digits, or after them all.
bool IsInShellOrder(std::span<const NumberedName> run) {
  const auto is_sorted_with = [&](char end) {
    return std::ranges::is_sorted(run, {}, [&](const NumberedName& name) {
      std::string key;
      for (const std::string& number : name.numbers) key += number + end;
      return key;
    });
  };
  return std::ranges::is_sorted(run, {}, &NumberedName::name) ||
         is_sorted_with('0' - 1) || is_sorted_with('9' + 1);
}

void SortByValue(std::span<NumberedName> run) {
  // t0.25 and t0.5 are fractions, but a run that has take1.10 counts.
  std::vector<bool> is_fraction = run[0].follows_point;
  for (const NumberedName& name : run) {
    for (size_t i = 0; i < name.numbers.size(); ++i) {
      const std::string& digits = name.numbers[i];
      if (digits.size() > 1 && digits.back() == '0') is_fraction[i] = false;
    }
  }
  std::ranges::stable_sort(run, {}, [&](const NumberedName& name) {
    std::vector<std::pair<size_t, std::string>> key;
    for (size_t i = 0; i < name.numbers.size(); ++i) {
      std::string digits = name.numbers[i];
      if (!is_fraction[i]) digits.erase(0, digits.find_first_not_of('0'));
      key.emplace_back(is_fraction[i] ? 0 : digits.size(), digits);
    }
    return key;
  });
}

}  // namespace

void PutInNumericOrder(std::vector<std::string>& names) {
  std::vector<NumberedName> numbered(names.begin(), names.end());
  for (auto first = numbered.begin(); first != numbered.end();) {
    const auto end = std::find_if(first, numbered.end(), [&](const auto& name) {
      return name.pattern != first->pattern;
    });
    if (IsInShellOrder({first, end})) SortByValue({first, end});
    first = end;
  }
  std::ranges::transform(numbered, names.begin(), &NumberedName::name);
}

}  // namespace tileray
