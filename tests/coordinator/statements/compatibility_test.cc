// Holds the table of keywords in docs/compatibility.md to what the parser does.

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "coordinator/language/tokens/keyword_sets.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scenes.h"
#include "tests/support/scratch_folder.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

const fs::path project = TILERAY_SOURCE_DIR;

std::string ReadFile(const fs::path& path) {
  std::stringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

// What stands between backticks.
std::vector<std::string> CodeIn(const std::string& text) {
  const std::vector<std::string> pieces = absl::StrSplit(text, '`');
  std::vector<std::string> code;
  for (size_t i = 1; i < pieces.size(); i += 2) code.push_back(pieces[i]);
  return code;
}

struct Row {
  std::vector<std::string> keywords;
  std::string status;
};

std::vector<Row> KeywordRows() {
  std::vector<Row> rows;
  bool in_table = false;
  for (const absl::string_view line :
       absl::StrSplit(ReadFile(project / "docs/compatibility.md"), '\n')) {
    if (absl::StartsWith(line, "#")) in_table = line == "## Keywords";
    const std::vector<std::string> cells = absl::StrSplit(line, '|');
    if (!in_table || cells.size() != 5) continue;
    Row& row = rows.emplace_back(Row{{}, cells[2]});
    for (const std::string& list : CodeIn(cells[3])) {
      for (const absl::string_view word : absl::StrSplit(list, ' ')) {
        row.keywords.emplace_back(word);
      }
    }
    if (row.keywords.empty()) rows.pop_back();
  }
  return rows;
}

std::vector<fs::path> KeywordScenes() {
  std::vector<fs::path> scenes;
  for (const auto& entry :
       fs::directory_iterator(project / "tests/scenes/keywords")) {
    if (entry.path().extension() == ".pov") scenes.push_back(entry.path());
  }
  return scenes;
}

std::set<std::string> WordsOfKeywordScenes() {
  std::set<std::string> words;
  for (const fs::path& scene : KeywordScenes()) {
    for (const absl::string_view line : absl::StrSplit(ReadFile(scene), '\n')) {
      for (const absl::string_view word :
           absl::StrSplit(line.substr(0, line.find("//")),
                          absl::ByAnyChar(" #(){}[]<>,.;:+-*/="))) {
        words.emplace(word);
      }
    }
  }
  return words;
}

TEST(CompatibilityTest, TableListsEveryKeywordOnce) {
  std::map<std::string, int> listed;
  for (const Row& row : KeywordRows()) {
    for (const std::string& keyword : row.keywords) ++listed[keyword];
  }
  for (int i = 0; i < static_cast<int>(Keyword::kPastLastKeyword); ++i) {
    if (!keywords::kWords.Has(static_cast<Keyword>(i))) continue;
    const std::string keyword = KeywordName(static_cast<Keyword>(i));
    EXPECT_EQ(listed[keyword], 1) << keyword;
    listed.erase(keyword);
  }
  EXPECT_THAT(listed, testing::IsEmpty());
}

TEST(CompatibilityTest, EachKeywordIsInASceneOrItsExampleIsRefused) {
  const std::set<std::string> used = WordsOfKeywordScenes();
  for (const Row& row : KeywordRows()) {
    if (absl::StartsWith(row.status, " Refused")) {
      const std::vector<std::string> examples = CodeIn(row.status);
      ASSERT_FALSE(examples.empty()) << row.status;
      EXPECT_THAT(ParseError(examples[0]), HasSubstr("test.pov:1:"));
      continue;
    }
    for (const std::string& keyword : row.keywords) {
      EXPECT_TRUE(used.contains(keyword)) << keyword;
    }
  }
}

TEST(CompatibilityTest, KeywordScenesAreDrawn) {
  const ScratchFolder folder;
  const fs::path before = fs::current_path();
  fs::current_path(folder.path());
  for (const fs::path& path : KeywordScenes()) {
    ParseOptions options;
    options.scene_path = path;
    options.rights.writable_folders = {fs::current_path()};
    const absl::StatusOr<ParsedScene> parsed = ParseScene(options);
    EXPECT_TRUE(parsed.ok()) << parsed.status();
    if (!parsed.ok()) continue;
    const TestPicture picture = RenderScene(*parsed->scene, {10, 8});
    EXPECT_THAT(picture.pixels,
                testing::Contains(testing::Ne(picture.At(0, 0))))
        << path;
  }
  fs::current_path(before);
}

}  // namespace
}  // namespace tileray
