#include "coordinator/run/source_stamp.h"

#include <sys/stat.h>

#include <algorithm>
#include <bit>
#include <set>
#include <string>
#include <vector>

#include "coordinator/language/files/search.h"
#include "coordinator/output/file.h"
#include "coordinator/output/journal.h"

namespace tileray {

namespace {

namespace fs = std::filesystem;

void Add(std::string& all, auto... numbers) {
  (PutLittleEndian(std::bit_cast<uint64_t>(static_cast<double>(numbers)), 8,
                   all),
   ...);
}

}  // namespace

bool SourceFacts::Predate(const std::string& path) const {
  std::error_code error;
  return last_change <= fs::last_write_time(path, error) && !error;
}

std::string StampedOptions(const FramePlan& plan) {
  std::string all;
  const auto add_words = [&](auto... words) {
    (PutLittleEndian(std::bit_cast<uint32_t>(words), 4, all), ...);
  };
  const RenderSettings& settings = plan.settings;
  add_words(settings.width, settings.height, settings.quality,
            settings.antialiasing, settings.antialias_threshold,
            settings.antialias_depth, settings.antialias_gamma, settings.jitter,
            settings.sample_type, settings.alpha, settings.file_gamma.kind,
            settings.file_gamma.exponent);
  if (settings.antialiasing == Antialiasing::kMethod3) {
    add_words(settings.antialias_confidence, settings.stochastic_seed);
  }
  add_words(plan.region.left, plan.region.top, plan.region.width,
            plan.region.height);
  const FrameClock& frame = plan.clock;
  Add(all, frame.clock_on, frame.clock, frame.clock_delta, frame.initial_clock,
      frame.final_clock, frame.frame_number, frame.initial_frame,
      frame.final_frame);
  const ParseOptions& options = plan.options->parse;
  Add(all, options.version.value_or(0), options.default_max_trace_level,
      plan.options->radiosity_cache.load);
  for (const auto& [name, value] : options.declarations) {
    all += name;
    Add(all, value);
  }
  return all;
}

SourceFacts FactsOfSources(const FramePlan& plan, const ParsedScene& parsed) {
  SourceFacts sources;
  std::string all = StampedOptions(plan);
  if (const auto& piped = plan.options->parse.scene_text) {
    all += Digest(*piped);
    sources.last_change = fs::file_time_type::max();
  }
  // The times of these files say nothing: an upgrade installs the standard ones
  // anew, and the scene writes its own at every parse.
  const std::vector<std::string> standard = StandardIncludeFolders();
  std::set<std::string> written;
  for (const std::string& path : parsed.files_written) {
    written.insert(FileNameOf(path));
  }
  for (const std::string& path : parsed.files_read) {
    const std::string name = FileNameOf(path);
    all += name;
    if (struct stat facts = {};
        std::ranges::count(standard, FolderOf(path)) == 0 &&
        !written.contains(name) && stat(path.c_str(), &facts) == 0) {
      Add(all, facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
      std::error_code error;
      sources.last_change =
          std::max(sources.last_change, fs::last_write_time(path, error));
    }
  }
  sources.stamp = Checksum(all);
  return sources;
}

}  // namespace tileray
