// Lists of workers, as people save them.

#include "coordinator/cluster/worker_list.h"

#include "absl/strings/str_replace.h"
#include "tests/cluster/cluster_test.h"

namespace tileray {
namespace {

using testing::ElementsAre;

TEST(SavedWorkerListTest, EveryLineEndGivesTheSameHostsAndLineNumbers) {
  const ScratchFolder folder;
  for (const char* end : {"\n", "\r\n", "\r"}) {
    const auto read = [&](const std::string& text) {
      return ParseWorkerList(
          "@" +
          folder.Write("hosts", absl::StrReplaceAll(text, {{"\n", end}})));
    };
    EXPECT_THAT(read("# the lab\na # old\n\nb:1\xC2\xA0\n")->hosts,
                ElementsAre(HostPort{"a"}, HostPort{"b", 1}));
    EXPECT_THAT(std::string(read("a\n\nb:c\n").status().message()),
                HasSubstr("hosts:3: "));
  }
}

}  // namespace
}  // namespace tileray
