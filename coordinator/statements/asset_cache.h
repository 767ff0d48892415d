// What one parse has decoded, so that no file is decoded twice.

#ifndef COORDINATOR_STATEMENTS_ASSET_CACHE_H_
#define COORDINATOR_STATEMENTS_ASSET_CACHE_H_

#include <map>
#include <memory>
#include <string>

namespace tileray {

class Font;
struct ConvertedImage;
struct Raster;

struct AssetCache {
  // By path.
  std::map<std::string, std::shared_ptr<const Raster>> images;
  std::map<std::string, std::shared_ptr<const Raster>> densities;
  std::map<std::string, std::shared_ptr<Font>> fonts;

  // One for each pair of gamma curves that an image has been used with.
  std::multimap<const Raster*, std::shared_ptr<const ConvertedImage>>
      conversions;
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_ASSET_CACHE_H_
