#include "tests/cluster/cluster_test.h"

#include <filesystem>
#include <nlohmann/json.hpp>
#include <utility>

namespace tileray {

ClusterTest::ClusterTest() {
  folder_.Write("workers", "");
  folder_.Write("scene.pov", R"(
    #version 3.7;
    global_settings { assumed_gamma 1 }
    camera { location <0, 3, -9> look_at 0 }
    light_source { <5, 9, -6> rgb 1 }
    plane { y, -1 pigment { checker rgb 1 rgb 0.2 } }
    #declare R = seed(3);
    #for (I, 1, 300)
      sphere { <rand(R) * 10 - 5, rand(R) * 3, rand(R) * 8>, 0.3
        pigment { rgb <rand(R), rand(R), rand(R)> }
        finish { phong 0.7 reflection 0.3 } }
    #end)");
}

std::unique_ptr<Process> ClusterTest::Run(const Words& words,
                                          ProcessOptions options) {
  Words command = {BuiltProgram("tileray")};
  command.insert(command.end(), words.begin(), words.end());
  options.folder = folder_.path();
  return std::make_unique<Process>(command, options);
}

std::unique_ptr<Process> ClusterTest::Render(const Words& flags,
                                             ProcessOptions options) {
  Words words = {"scene.pov"};
  words.insert(words.end(), picture_flags_.begin(), picture_flags_.end());
  words.insert(words.end(), {"--output=out.ppm", "--report=report.json"});
  words.insert(words.end(), flags.begin(), flags.end());
  return Run(words, std::move(options));
}

std::unique_ptr<Process> ClusterTest::RenderOnListed(Words flags) {
  flags.insert(flags.begin(),
               {"--workers=@workers", "--tile=32", "--wait=200"});
  return Render(flags);
}

void ClusterTest::List(const std::string& address) {
  folder_.Write("workers", listed_ += address + "\n");
}

testing::AssertionResult ClusterTest::GivesTheUndisturbedBytes(
    Process& render, const std::string& output) {
  if (const int status = render.Wait(); status != 0) {
    return testing::AssertionFailure()
           << "exit status " << status << ": " << render.err();
  }
  if (undisturbed_.empty()) {
    const auto local =
        Render({"--threads=1", "--output=local.ppm", "--report=local.json"});
    if (local->Wait() != 0) return testing::AssertionFailure() << local->err();
    undisturbed_ = folder_.Read("local.ppm");
  }
  const std::string picture = folder_.Read(output);
  std::filesystem::remove(folder_ / output);
  if (picture.empty() || picture != undisturbed_) {
    return testing::AssertionFailure() << "the pictures differ";
  }
  return testing::AssertionSuccess();
}

double ClusterTest::Reported(const std::string& address,
                             const std::string& field) const {
  const auto report = nlohmann::json::parse(folder_.Read("report.json"));
  for (const auto& worker : report.at("workers")) {
    if (worker.at("address") == address) return worker.at(field);
  }
  return -1;
}

}  // namespace tileray
