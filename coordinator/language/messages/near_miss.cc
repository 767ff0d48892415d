#include "coordinator/language/messages/near_miss.h"

#include <algorithm>
#include <numeric>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace tileray {
namespace {

// Edits that turn one word into the other; swapping neighbours is one.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1,
                         old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

NearMiss::NearMiss(const std::string& written)
    : written_(written),
      lower_(absl::AsciiStrToLower(written)),
      best_cost_(written.size() < 3   ? 2
                 : written.size() < 6 ? 4
                                      : 6) {}

void NearMiss::Consider(const std::string& word) {
  if (word == written_ || word.size() > written_.size() + 2 ||
      word.size() + 2 < written_.size()) {
    return;
  }
  const size_t cost = 2 * EditDistance(lower_, absl::AsciiStrToLower(word)) +
                      (word[0] == written_[0] ? 0 : 1);
  if (cost >= best_cost_) return;
  best_cost_ = cost;
  best_ = word;
}

std::string NearMiss::Suggestion(const char* prefix) const {
  return best_.empty() ? ""
                       : absl::StrCat("; did you mean '", prefix, best_, "'?");
}

}  // namespace tileray
