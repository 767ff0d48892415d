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

TEST(SshEntryTest, UsersPortsAndFilesMayBeMixed) {
  const ScratchFolder folder;
  const std::string file = folder.Write("my @ hosts", "ssh://x@y.org@c/ #\n");
  const auto list = ParseWorkerList(
      "ssh://a,ssh://me@b:2222 ssh://[::1]:22 ssh://a @" + file);
  ASSERT_TRUE(list.ok()) << list.status();
  EXPECT_THAT(list->ssh_hosts,
              ElementsAre(SshHost{"", "a"}, SshHost{"me", "b", 2222},
                          SshHost{"", "::1", 22}, SshHost{"x@y.org", "c"}));
  EXPECT_FALSE(list->local);
  EXPECT_EQ(list->ssh_hosts[2].ToString(), "ssh://[::1]:22");
}

TEST(SshEntryTest, NamesThatSshOrAShellCouldMisreadAreRefused) {
  for (const char* entry :
       {"ssh://", "ssh://-v", "ssh://[-v]", "ssh://-v@a", "ssh://me@-v",
        "ssh://@a", "ssh://a;b", "ssh://$a", "ssh://`a`@b", "ssh://a'",
        "ssh://::1%$a", "ssh://a:", "ssh://:22", "ssh://a:0", "ssh://a:65536",
        "ssh://a/b", "me@a"}) {
    EXPECT_TRUE(absl::IsInvalidArgument(ParseWorkerList(entry).status()))
        << entry;
  }
}

}  // namespace
}  // namespace tileray
