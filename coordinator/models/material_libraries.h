#ifndef COORDINATOR_MODELS_MATERIAL_LIBRARIES_H_
#define COORDINATOR_MODELS_MATERIAL_LIBRARIES_H_

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tileray {

// The .mtl files of one OBJ file, on their way to Assimp.
class MaterialLibraries {
 public:
  // With plain line ends, and no byte-order mark.
  std::string Copy(const std::string& name, std::string_view text);

  // Of what Assimp passes over in silence.
  std::vector<std::string> Warnings(
      const std::set<std::string_view>& used) const;

 private:
  std::string last_name_;
  std::set<std::string, std::less<>> defined_;
};

}  // namespace tileray

#endif  // COORDINATOR_MODELS_MATERIAL_LIBRARIES_H_
