#include "coordinator/models/material_libraries.h"

#include "absl/strings/str_cat.h"
#include "coordinator/models/words.h"

namespace tileray {

std::string MaterialLibraries::Copy(const std::string& name,
                                    std::string_view text) {
  last_name_ = name;
  std::string copy = "# Assimp refuses a file that is very short.\n";
  Words words(text);
  for (std::string_view word; !(word = words.Next()).empty();) {
    const std::string_view rest = words.RestOfLine();
    if (word == "newmtl") defined_.emplace(rest);
    copy.append(word).append(" ").append(rest).append("\n");
  }
  return copy;
}

std::vector<std::string> MaterialLibraries::Warnings(
    const std::set<std::string_view>& used) const {
  std::vector<std::string> warnings;
  for (const std::string_view material : used) {
    if (last_name_.empty() || defined_.contains(material)) continue;
    warnings.push_back(absl::StrCat("the material '", std::string(material),
                                    "' is not in ", last_name_,
                                    ", and is grey"));
    break;
  }
  return warnings;
}

}  // namespace tileray
