#include "coordinator/run/file_copies.h"

#include <cstdio>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/scratch_folder.h"

namespace tileray {
namespace {

// Or else why it cannot be read.
std::string Contents(FileCopies& copies, const std::string& path) {
  const absl::StatusOr<FilePtr> file = copies.Open(path);
  if (!file.ok()) return std::string(file.status().message());
  std::string text(1 << 20, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), file->get()));
  return text;
}

TEST(FileCopiesTest, EachFileStaysAsItWasFirstRead) {
  const ScratchFolder folder;
  FileCopies copies;
  const std::string texts[] = {"", std::string(300'000, 'a') + "z", "short"};
  for (int round = 0; round < 2; ++round) {
    for (const std::string& text : texts) {
      const std::string name = std::to_string(text.size());
      const std::string path = folder.Write(name, round == 0 ? text : "new");
      EXPECT_TRUE(Contents(copies, path) == text) << name;
    }
  }
}

TEST(FileCopiesTest, FileWithNoRoomIsReadUntilItChanges) {
  const ScratchFolder folder;
  FileCopies copies(/*most_bytes=*/4);
  const std::string path = folder.Write("mesh", "large");
  EXPECT_EQ(Contents(copies, path), "large");
  EXPECT_EQ(Contents(copies, path), "large");
  folder.Write("mesh", "larger");
  EXPECT_THAT(Contents(copies, path), testing::HasSubstr("has changed since"));
}

}  // namespace
}  // namespace tileray
