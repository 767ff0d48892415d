#ifndef COORDINATOR_MODELS_PLY_HEADER_H_
#define COORDINATOR_MODELS_PLY_HEADER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/models/words.h"

namespace tileray {

struct PlyHeader {
  enum class Encoding : uint8_t { kText, kLittleEndian, kBigEndian };
  struct Type {
    enum Kind : uint8_t { kSigned, kUnsigned, kReal };
    Kind kind;
    uint8_t bytes;
  };
  struct Property {
    std::string_view name;
    Type type;
    std::optional<Type> length;  // Of a list.
  };
  struct Element {
    std::string_view name;
    uint32_t count;
    std::vector<Property> properties;
  };

  Encoding encoding = Encoding::kText;
  std::vector<Element> elements;
  std::vector<std::string> images;
};

// Stops just after `end_header`.
absl::StatusOr<PlyHeader> ReadPlyHeader(Words& words);

}  // namespace tileray

#endif  // COORDINATOR_MODELS_PLY_HEADER_H_
