#ifndef TESTS_CLUSTER_CLUSTER_TEST_H_
#define TESTS_CLUSTER_CLUSTER_TEST_H_

#include <memory>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"
#include "tests/support/scratch_folder.h"

namespace tileray {

using Words = std::vector<std::string>;
using testing::HasSubstr;
using testing::Not;

// See rig/faulty_worker.cc.
class FaultyWorker : public WorkerProcess {
 public:
  explicit FaultyWorker(const std::string& fault, const Words& flags = {})
      : WorkerProcess(flags, {.environment = {{"FAULT", fault}}},
                      "faulty-worker") {}
};

// Runs the real coordinator on scene.pov in a folder of its own, at 200x150.
class ClusterTest : public testing::Test {
 protected:
  ClusterTest();

  std::unique_ptr<Process> Run(const Words& words, ProcessOptions options = {});
  std::unique_ptr<Process> Render(const Words& flags,
                                  ProcessOptions options = {});
  // Renders in small tiles, on the workers that List() has named.
  std::unique_ptr<Process> RenderOnListed(Words flags = {});
  void List(const std::string& address);

  // Waits for a render's end, and compares its picture with a local one's.
  testing::AssertionResult GivesTheUndisturbedBytes(
      Process& render, const std::string& output = "out.ppm");
  // A number from a worker's entry in the last report; -1 if it has none.
  double Reported(const std::string& address, const std::string& field) const;

  ScratchFolder folder_;
  Words picture_flags_ = {"200", "150", "--antialias"};

 private:
  std::string listed_;
  std::string undisturbed_;
};

}  // namespace tileray

#endif  // TESTS_CLUSTER_CLUSTER_TEST_H_
