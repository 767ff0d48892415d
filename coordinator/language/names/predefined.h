// The variables that a scene starts with: the picture's size, the animation's
// numbers, and those that the user declared for it.

#ifndef COORDINATOR_LANGUAGE_NAMES_PREDEFINED_H_
#define COORDINATOR_LANGUAGE_NAMES_PREDEFINED_H_

#include <string>
#include <utility>
#include <vector>

#include "coordinator/language/names/symbols.h"
#include "coordinator/language/values/value.h"
#include "coordinator/settings/parse_options.h"

namespace tileray {

class PredefinedNames {
 public:
  // Both must outlive this.
  PredefinedNames(const LanguageOptions& options, SymbolTable& symbols);

  // POV-Ray 3.7 passes the numbers on as text of six digits, and 3.8 in single
  // precision. Those that the scene has changed stay as they are.
  void UsePrecisionOf38();

  // Of each name that the user declared and the scene's text does not have.
  void WarnOfUnused() const;

 private:
  const LanguageOptions& options_;
  SymbolTable& symbols_;
  std::vector<std::pair<std::string, double>>
      numbers_;  // The first of a name wins.
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_NAMES_PREDEFINED_H_
