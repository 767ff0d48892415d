#include "coordinator/run/source_stamp.h"

#include <sys/stat.h>

#include <algorithm>
#include <bit>
#include <set>
#include <string>
#include <vector>

#include "coordinator/language/files.h"
#include "coordinator/output/file.h"
#include "coordinator/output/journal.h"

namespace tileray {

uint64_t SourceStamp(const FramePlan& plan, const ParsedScene& parsed) {
  std::string all;
  const auto add = [&](auto... numbers) {
    (PutLittleEndian(std::bit_cast<uint64_t>(static_cast<double>(numbers)), 8,
                     all),
     ...);
  };
  all += AsText(std::as_bytes(std::span(&plan.settings, 1)));
  all += AsText(std::as_bytes(std::span(&plan.region, 1)));
  const FrameClock& frame = plan.clock;
  add(frame.clock_on, frame.clock, frame.clock_delta, frame.initial_clock,
      frame.final_clock, frame.frame_number, frame.initial_frame,
      frame.final_frame);
  const ParseOptions& options = plan.options->parse;
  add(options.version.value_or(0), options.default_max_trace_level,
      plan.options->radiosity_cache.load);
  for (const auto& [name, value] : options.declarations) {
    all += name;
    add(value);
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
      add(facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
    }
  }
  return Checksum(all);
}

}  // namespace tileray
