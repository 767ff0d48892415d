#include "coordinator/run/file_watcher.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <filesystem>
#include <optional>
#include <string>

#include "coordinator/output/file.h"
#include "gtest/gtest.h"
#include "tests/support/scratch_folder.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;

class FileWatcherTest : public testing::Test {
 protected:
  std::optional<std::string> PollAfter(double seconds) {
    return watcher_.Poll(now_ += seconds);
  }
  std::optional<std::string> Change() {
    PollAfter(0.1);
    return PollAfter(0.1);
  }

  ScratchFolder folder_;
  const std::string path_ = folder_.Write("a.inc", "one");
  FileWatcher watcher_;
  double now_ = 0;
};

TEST_F(FileWatcherTest, OtherFilesAndReadingAreNoChange) {
  watcher_.Watch(path_, now_);
  watcher_.WatchNamesLike(folder_.path(), "b.inc");
  folder_.Write(".a.inc.swp", "x");
  folder_.Read("a.inc");
  for (int i = 0; i < 30; ++i) ASSERT_EQ(Change(), std::nullopt);
}

TEST_F(FileWatcherTest, SeesBytesChangeUnderTheSameStamp) {
  // Only the first write through a mapping moves the file's times.
  const File file = File::Open(path_, O_RDWR).value();
  char* bytes = static_cast<char*>(
      mmap(nullptr, 3, PROT_WRITE, MAP_SHARED, file.descriptor(), 0));
  bytes[0] = 'a';
  watcher_.Watch(path_, now_);
  bytes[0] = 'b';
  EXPECT_EQ(Change(), path_);
  munmap(bytes, 3);
}

TEST_F(FileWatcherTest, WaitsOutAnEditorsGap) {
  watcher_.Watch(path_, now_);
  fs::rename(path_, path_ + "~");
  EXPECT_EQ(Change(), std::nullopt);
  folder_.Write("a.inc", "");
  EXPECT_EQ(Change(), std::nullopt);
  folder_.Write("a.inc", "two");
  EXPECT_EQ(Change(), path_);
}

TEST_F(FileWatcherTest, SeesARemovalInTheEnd) {
  watcher_.Watch(path_, now_);
  fs::remove(path_);
  EXPECT_EQ(PollAfter(0), std::nullopt);
  EXPECT_EQ(PollAfter(1), path_);
}

TEST_F(FileWatcherTest, DoesNotWaitForEverOnAFileThatGrows) {
  watcher_.Watch(path_, now_);
  std::string text = "one";
  for (int i = 0; i < 4; ++i) {
    folder_.Write("a.inc", text += "more");
    EXPECT_EQ(PollAfter(0.4).has_value(), i == 3);
  }
}

TEST_F(FileWatcherTest, FollowsALinkThatIsPointedElsewhere) {
  folder_.Write("old/b.inc", "old");
  folder_.Write("new/b.inc", "new");
  fs::create_symlink("old", folder_ / "parts");
  watcher_.Watch(folder_ / "parts/b.inc", now_);
  fs::remove(folder_ / "parts");
  fs::create_symlink("new", folder_ / "parts");
  EXPECT_EQ(Change(), folder_ / "parts/b.inc");
}

TEST_F(FileWatcherTest, SeesAFileAppearInANewFolder) {
  watcher_.Watch(folder_ / "parts/b.inc", now_);
  folder_.Write("parts/b.inc", "new");
  EXPECT_EQ(Change(), folder_ / "parts/b.inc");
}

TEST_F(FileWatcherTest, SeesAFileAppearInAnotherCase) {
  watcher_.WatchNamesLike(folder_.path(), "b.inc");
  // So that the folder's time moves, however soon this comes.
  fs::last_write_time(folder_.path(), fs::file_time_type());
  EXPECT_EQ(Change(), std::nullopt);
  folder_.Write("B.INC", "new");
  EXPECT_EQ(Change(), folder_ / "B.INC");
}

TEST_F(FileWatcherTest, IgnoresWhatTheRenderWritesUnderAnyName) {
  fs::create_symlink("a.inc", folder_ / "link.inc");
  watcher_.Watch(folder_ / "link.inc", now_);
  watcher_.Ignore(folder_ / "./a.inc");
  folder_.Write("a.inc", "written");
  EXPECT_EQ(Change(), std::nullopt);
}

}  // namespace
}  // namespace tileray
