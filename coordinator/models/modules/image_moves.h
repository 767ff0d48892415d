// The -s and -o of a map_Kd, which Assimp passes over.

#ifndef COORDINATOR_MODELS_MODULES_IMAGE_MOVES_H_
#define COORDINATOR_MODELS_MODULES_IMAGE_MOVES_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "common/math/vec.h"
#include "coordinator/models/words.h"

namespace tileray {

struct ImageMove {
  Vec2f operator()(const Vec2f& uv) const {
    return {uv.x * scale.x + offset.x, uv.y * scale.y + offset.y};
  }

  Vec2f scale = {1, 1};
  Vec2f offset = {0, 0};
};

// By the names of materials.
using ImageMoves = std::map<std::string, ImageMove>;

inline void AddImageMoves(std::string_view library, ImageMoves& moves) {
  std::string material;
  Words lines(library);
  for (std::string_view keyword; !(keyword = lines.Next()).empty();) {
    const std::string_view rest = lines.RestOfLine();
    if (keyword == "newmtl") material = rest;
    if (keyword != "map_Kd") continue;
    Words options(rest);
    for (std::string_view word; !(word = options.Next()).empty();) {
      if (word != "-s" && word != "-o") continue;
      Vec2f& pair =
          word == "-s" ? moves[material].scale : moves[material].offset;
      pair.x = ToNumber<float>(options.Next()).value_or(pair.x);
      pair.y = ToNumber<float>(Words(options).Next()).value_or(pair.y);
    }
  }
}

}  // namespace tileray

#endif  // COORDINATOR_MODELS_MODULES_IMAGE_MOVES_H_
