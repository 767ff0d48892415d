// Keys, and the worker's command line.

#include <sys/stat.h>

#include "absl/strings/str_replace.h"
#include "tests/cluster/cluster_test.h"

namespace tileray {
namespace {

class KeysTest : public ClusterTest {
 protected:
  std::string NewKeyFlag(const std::string& name) {
    std::string flag = "--key=" + folder_ / name;
    EXPECT_EQ(Run({"keygen", flag})->Wait(), 0);
    return flag;
  }
  static int Check(const WorkerProcess& worker, const std::string& flag) {
    return Process({BuiltProgram("tileray-worker"), "--check", flag,
                    "--listen=" + worker.address()})
        .Wait();
  }
};

TEST_F(KeysTest, KeygenWritesOnePrivateFileWhereBothProgramsLook) {
  const ProcessOptions home = {
      .environment = {{"XDG_CONFIG_HOME", ""}, {"HOME", folder_.path()}}};
  const std::string name = ".config/tileray/key.pem";
  ASSERT_EQ(Run({"keygen"}, home)->Wait(), 0);
  struct stat file = {};
  ASSERT_EQ(stat((folder_ / name).c_str(), &file), 0);
  EXPECT_EQ(file.st_mode & 0777, 0600);

  const std::string key = folder_.Read(name);
  EXPECT_EQ(Run({"keygen"}, home)->Wait(), 1);
  EXPECT_EQ(folder_.Read(name), key);

  const WorkerProcess worker({}, home);
  EXPECT_THAT(worker.err(), Not(HasSubstr("no key")));
  EXPECT_TRUE(GivesTheUndisturbedBytes(
      *Render({"--workers=" + worker.address()}, home)));
}

TEST_F(KeysTest, KeyWithOtherLineEndsStillWorks) {
  const WorkerProcess worker({NewKeyFlag("key")});
  for (const char* end : {"\r\n", "\r"}) {
    const std::string copy = folder_.Write(
        "copy", "\xEF\xBB\xBF" +
                    absl::StrReplaceAll(folder_.Read("key"), {{"\n", end}}));
    EXPECT_TRUE(GivesTheUndisturbedBytes(
        *Render({"--workers=" + worker.address(), "--wait=20"},
                {.environment = {{"TILERAY_KEY", copy}}})));
  }
}

TEST_F(KeysTest, NoKeyAndAnotherKeyGetNothing) {
  const std::string ours = NewKeyFlag("ours");
  const std::string theirs = NewKeyFlag("theirs");
  const WorkerProcess worker({ours});
  const WorkerProcess keyless;
  for (const std::string& flag : {theirs, std::string("--key=")}) {
    const auto render =
        Render({"--workers=" + worker.address(), flag, "--wait=forever"});
    EXPECT_TRUE(render->Await("the handshake failed")) << render->err();
    EXPECT_EQ(Check(worker, flag), 1);
  }
  EXPECT_THAT(worker.err(), Not(HasSubstr("frame")));
  EXPECT_EQ(Check(worker, ours), 0);
  // Nor does a key's holder fall back to plain text.
  EXPECT_EQ(Check(keyless, ours), 1);
  EXPECT_EQ(Check(keyless, "--key="), 0);
}

TEST_F(KeysTest, WithoutAKeyOnlyLoopbackIsUsed) {
  WorkerProcess worker({"--listen=0.0.0.0:0"});
  ASSERT_EQ(worker.address(), "");
  EXPECT_EQ(worker.Wait(), 2);
  EXPECT_THAT(worker.err(), HasSubstr("tileray keygen"));

  // Not a loopback address, and yet it could only ever lead to this machine.
  const WorkerProcess ours;
  const auto render = Render(
      {"--workers=0.0.0.0" + ours.address().substr(ours.address().find(':'))});
  EXPECT_EQ(render->Wait(), 2);
  EXPECT_THAT(render->err(), HasSubstr("tileray keygen"));
}

TEST_F(KeysTest, BadKeyFileIsNamed) {
  NewKeyFlag("key");
  folder_.Write("torn", folder_.Read("key").substr(0, 400));
  for (const char* name : {"torn", "missing"}) {
    WorkerProcess worker({"--key=" + folder_ / name});
    EXPECT_EQ(worker.Wait(), 2);
    EXPECT_THAT(worker.err(), HasSubstr(folder_ / name));
  }
}

TEST(WorkerProgramTest, TakenPortIsAnError) {
  const WorkerProcess first;
  WorkerProcess second({"--listen=" + first.address()});
  ASSERT_EQ(second.address(), "");
  EXPECT_EQ(second.Wait(), 1);
  EXPECT_THAT(second.err(), HasSubstr("the port is taken"));
}

TEST(WorkerProgramTest, WrongCallsExitWithTwo) {
  for (const char* flag : {"--thread=2", "--threads=many", "--threads=-1",
                           "--listen=a:b", "scene.pov", "--key"}) {
    EXPECT_EQ(WorkerProcess({flag}).Wait(), 2) << flag;
  }
  WorkerProcess help({"--help"});
  EXPECT_EQ(help.Wait(), 0);
  EXPECT_THAT(help.out(), HasSubstr("--cache_mb"));
}

}  // namespace
}  // namespace tileray
