#include "coordinator/language/files/folder_index.h"

#include <cstdint>
#include <filesystem>
#include <system_error>

#include "absl/strings/ascii.h"

namespace tileray {

std::string FoldedName(std::string_view name) {
  std::string folded;
  for (size_t i = 0; i < name.size(); ++i) {
    auto code = static_cast<uint8_t>(name[i]);
    if (code == 0xC3 && i + 1 < name.size() && (name[i + 1] & 0xC0) == 0x80) {
      code = name[++i] + 0x40;
    }
    const bool is_capital = code >= 0xC0 && code <= 0xDE;
    folded += absl::ascii_tolower(is_capital ? code + 0x20 : code);
  }
  return folded;
}

std::vector<std::string> FolderIndex::NamesLike(const std::string& folder,
                                                const std::string& name) {
  const auto [listing, is_new] = folders_.try_emplace(folder);
  if (is_new) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(
             folder.empty() ? "." : folder, error);
         entry != std::filesystem::directory_iterator();
         entry.increment(error)) {
      Add(folder, entry->path().filename());
    }
  }
  const std::string folded = FoldedName(name);
  std::vector<std::string> names;
  for (auto entry = listing->second.lower_bound({folded, ""});
       entry != listing->second.end() && entry->first == folded; ++entry) {
    names.push_back(entry->second);
  }
  return names;
}

void FolderIndex::Add(const std::string& folder, const std::string& name) {
  if (const auto listing = folders_.find(folder); listing != folders_.end()) {
    listing->second.emplace(FoldedName(name), name);
  }
}

}  // namespace tileray
