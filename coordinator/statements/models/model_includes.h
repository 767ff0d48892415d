// `#include "part.stl"`.

#ifndef COORDINATOR_STATEMENTS_MODELS_MODEL_INCLUDES_H_
#define COORDINATOR_STATEMENTS_MODELS_MODEL_INCLUDES_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "coordinator/language/parser.h"
#include "coordinator/statements/context.h"
#include "coordinator/statements/object_draft.h"

namespace tileray {

class ImportedModel;

// Those of one parse. Each file is read once.
class ModelIncludes {
 public:
  // Nothing if the file is scene text, or after an error.
  std::optional<ObjectDraft> Include(Context& context, const std::string& path,
                                     Place place);

  // Why a model failed the parse, with no place in a scene.
  const absl::Status& status() const { return status_; }

 private:
  // Null for scene text.
  std::map<std::string, std::shared_ptr<ImportedModel>> by_path_;
  std::vector<std::shared_ptr<ImportedModel>> rewritten_;
  absl::Status status_;
};

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_MODELS_MODEL_INCLUDES_H_
