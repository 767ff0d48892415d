// Finds a folder's entries whatever their letter case.

#ifndef COORDINATOR_LANGUAGE_FILES_FOLDER_INDEX_H_
#define COORDINATOR_LANGUAGE_FILES_FOLDER_INDEX_H_

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tileray {

// Equal for names that differ only in case, or in whether their accented
// letters are Latin-1 or UTF-8.
std::string FoldedName(std::string_view name);

// Lists each folder once, since one may hold a million frames. "" is the
// current folder. Not thread-safe.
class FolderIndex {
 public:
  // Those with the FoldedName() of `name`, sorted.
  std::vector<std::string> NamesLike(const std::string& folder,
                                     const std::string& name);
  // For a file that may be new since its folder was listed.
  void Add(const std::string& folder, const std::string& name);

 private:
  // For each folder, its names folded and as they are.
  std::map<std::string, std::set<std::pair<std::string, std::string>>> folders_;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_FILES_FOLDER_INDEX_H_
