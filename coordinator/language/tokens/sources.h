// The files of a scene, for saying where something is.

#ifndef COORDINATOR_LANGUAGE_TOKENS_SOURCES_H_
#define COORDINATOR_LANGUAGE_TOKENS_SOURCES_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/language/files/scene_files.h"
#include "coordinator/language/tokens/token.h"

namespace tileray {

// Keeps no file's text, and reads it again for a message.
class Sources {
 public:
  explicit Sources(SceneFiles& files) : files_(files) {}

  // The same number for the same path.
  uint32_t AddFile(const std::string& path);
  // `text` must outlive this.
  uint32_t AddText(const std::string& name, std::string_view text);
  const std::string& path(uint32_t file) const { return sources_[file].path; }

  bool HasFile(const std::string& path) const {
    return numbers_.contains(path);
  }
  // Up to `size` bytes of a file's text; none if it cannot be read any more.
  std::string Read(uint32_t file, uint32_t offset, size_t size) const;

  uint64_t LineOf(Place place) const { return Locate(place).line; }
  // "file:line:column".
  std::string Describe(Place place) const;
  // The source line, and below it a caret; each begins with a newline.
  std::string Quote(Place place) const;

 private:
  struct Source {
    std::string path;
    std::string_view text;
    bool is_file;
  };
  struct Position {
    Place place;
    uint64_t line = 1;
    uint32_t line_start = 0;
    uint32_t column = 1;
  };

  Position Locate(Place place) const;

  SceneFiles& files_;
  std::vector<Source> sources_;
  std::map<std::string, uint32_t> numbers_;
  mutable Position latest_;  // Warnings tend to come in order.
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_TOKENS_SOURCES_H_
