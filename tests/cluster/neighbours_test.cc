// Workers with no key on a machine with other users, and few file descriptors.

#include <sys/socket.h>
#include <unistd.h>

#include <filesystem>

#include "common/net/acceptor.h"
#include "tests/cluster/cluster_test.h"

namespace tileray {
namespace {

namespace fs = std::filesystem;

constexpr uid_t kAlice = 61001;
constexpr uid_t kBob = 61002;

// The programs run from a copy, since the build may lie in root's home.
class OtherUsersTest : public ClusterTest {
 protected:
  void SetUp() override {
    if (geteuid() != 0) GTEST_SKIP() << "needs root";
    fs::permissions(folder_.path(), fs::perms::all);
    fs::create_directories(folder_ / "bin");
    fs::create_directories(folder_ / "lib");
    for (const char* name : {"tileray", "tileray-worker"}) {
      fs::copy(BuiltProgram(name), folder_ / "bin");
    }
    fs::copy(BuiltProgram("../lib/tileray"), folder_ / "lib/tileray");
  }

  WorkerProcess WorkerOf(uid_t user, const Words& flags = {}) {
    return WorkerProcess(flags, {.user = user}, folder_ / "bin/tileray-worker");
  }
  Process As(uid_t user, Words words) {
    words.insert(words.begin(), folder_ / "bin/tileray");
    return Process(words, {.folder = folder_.path(), .user = user});
  }
};

TEST_F(OtherUsersTest, KeylessWorkerServesItsOwnUserAndRoot) {
  const WorkerProcess worker = WorkerOf(kAlice);
  for (const uid_t user : {kAlice, uid_t{0}}) {
    Process render = As(user, {"scene.pov", "200", "150", "--antialias",
                               "--workers=" + worker.address()});
    EXPECT_TRUE(GivesTheUndisturbedBytes(render, "scene.ppm"));
  }
}

TEST_F(OtherUsersTest, KeylessWorkerRefusesAnotherUser) {
  WorkerProcess worker = WorkerOf(0);
  const std::string workers = "--workers=" + worker.address();
  Process status = As(kBob, {"status", workers});
  EXPECT_EQ(status.Wait(), 1);
  EXPECT_THAT(status.out(), HasSubstr("another user's"));
  EXPECT_EQ(As(kBob, {"scene.pov", "20", "15", workers, "--wait=2"}).Wait(), 1);
  EXPECT_TRUE(worker.Await("refused user 61002"));
  EXPECT_THAT(worker.err(), Not(HasSubstr("frame")));
}

TEST_F(OtherUsersTest, SceneIsNotSentToAnotherUsersPort) {
  const WorkerProcess worker = WorkerOf(kAlice);
  Process render = As(kBob, {"scene.pov", "20", "15", "--wait=forever",
                             "--workers=" + worker.address()});
  EXPECT_TRUE(render.Await("it belongs to user 61001")) << render.err();
  EXPECT_THAT(worker.err(), Not(HasSubstr("refused")));
}

TEST_F(OtherUsersTest, KeyLetsUsersShareAWorker) {
  const std::string key = "--key=" + folder_ / "key";
  ASSERT_EQ(Run({"keygen", key})->Wait(), 0);
  fs::permissions(folder_ / "key", fs::perms::all);
  const WorkerProcess worker = WorkerOf(kAlice, {key});
  EXPECT_EQ(As(kBob, {"status", key, "--workers=" + worker.address()}).Wait(),
            0);
}

using FewDescriptorsTest = ClusterTest;

TEST_F(FewDescriptorsTest, CoordinatorNamesTheLimitAndRendersWithTheRest) {
  const std::string key = "--key=" + folder_ / "key";
  ASSERT_EQ(Run({"keygen", key})->Wait(), 0);
  const WorkerProcess worker({key});
  // Ports that take a connection and say nothing, listed after the worker.
  std::vector<Descriptor> silent;
  List(worker.address());
  for (int i = 0; i < 100; ++i) {
    HostPort address = {"127.0.0.2", 0};
    silent.push_back(ListenAt(address).value());
    List(address.ToString());
  }
  const auto status =
      Run({"status", key, "--workers=@workers"}, {.most_open_files = 64});
  EXPECT_EQ(status->Wait(), 1);
  EXPECT_THAT(status->out(), HasSubstr("ulimit -n"));
  EXPECT_THAT(status->out(), Not(HasSubstr("key")));
  EXPECT_TRUE(GivesTheUndisturbedBytes(*Render(
      {key, "--workers=@workers", "--wait=200"}, {.most_open_files = 64})));
}

TEST_F(FewDescriptorsTest, WorkerSaysSoAndRecovers) {
  const std::string key = "--key=" + folder_ / "key";
  ASSERT_EQ(Run({"keygen", key})->Wait(), 0);
  WorkerProcess worker({key}, {.most_open_files = 40});
  const auto address = SocketAddress::Of(*ParseHostPort(worker.address()));
  std::vector<Descriptor> crowd;
  for (int i = 0; i < 60; ++i) {
    crowd.emplace_back(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    ASSERT_EQ(connect(crowd.back().get(), &address.any, address.size), 0);
  }
  EXPECT_TRUE(worker.Await("ulimit -n"));
  crowd.clear();
  EXPECT_TRUE(GivesTheUndisturbedBytes(
      *Render({key, "--workers=" + worker.address()})));
}

}  // namespace
}  // namespace tileray
