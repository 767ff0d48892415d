#include "coordinator/language/names/predefined.h"

#include <ranges>
#include <set>
#include <tuple>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/terminal/terminal.h"
#include "coordinator/language/messages/near_miss.h"

namespace tileray {
namespace {

double WithSixDigits(double number) {
  std::ignore = absl::SimpleAtod(absl::StrCat(number), &number);
  return number;
}

}  // namespace

PredefinedNames::PredefinedNames(const LanguageOptions& options,
                                 SymbolTable& symbols)
    : options_(options), symbols_(symbols), numbers_(options.declarations) {
  const FrameClock& frame = options.frame;
  numbers_.insert(numbers_.end(), {{"image_width", options.width},
                                   {"image_height", options.height},
                                   {"clock_delta", frame.clock_delta},
                                   {"initial_clock", frame.initial_clock},
                                   {"final_clock", frame.final_clock},
                                   {"frame_number", frame.frame_number},
                                   {"initial_frame", frame.initial_frame},
                                   {"final_frame", frame.final_frame}});
  for (const auto& [name, number] : std::views::reverse(numbers_)) {
    symbols.Nearest(symbols.InternUnmentioned(name))
        ->value->Set(WithSixDigits(number));
  }
}

void PredefinedNames::UsePrecisionOf38() {
  std::set<std::string> seen;
  for (const auto& [name, number] : std::exchange(numbers_, {})) {
    Value& value = *symbols_.InternUnmentioned(name).value;
    if (seen.insert(name).second && value.kind() == Keyword::kFloatId &&
        value.number() == WithSixDigits(number)) {
      value.Set(static_cast<float>(number));
    }
  }
}

void PredefinedNames::WarnOfUnused() const {
  if (!options_.warning) return;
  std::set<std::string> seen;
  for (const auto& [name, number] : options_.declarations) {
    if (symbols_.InternUnmentioned(name).is_mentioned ||
        !seen.insert(name).second)
      continue;
    NearMiss near_miss(name);
    for (const Symbol& symbol : symbols_.all()) {
      if (symbol.is_mentioned && symbol.keyword == Keyword::kName)
        near_miss.Consider(symbol.name);
    }
    options_.warning(WithoutControls(
        absl::StrCat(options_.scene_path, ": warning: '", name,
                     "' was declared for this scene, which never uses it",
                     near_miss.Suggestion()),
        ""));
  }
}

}  // namespace tileray
