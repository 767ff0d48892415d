// The float and vector functions and constants, and calls of the scene's own
// splines and functions.

#ifndef COORDINATOR_LANGUAGE_EXPRESSIONS_BUILT_INS_H_
#define COORDINATOR_LANGUAGE_EXPRESSIONS_BUILT_INS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "coordinator/language/functions/function_draft.h"
#include "coordinator/language/hooks.h"
#include "coordinator/language/parser.h"
#include "coordinator/language/values/value.h"
#include "coordinator/settings/parse_options.h"

namespace tileray {

class Expressions;
class FileFinder;
class References;
class Strings;

class BuiltIns {
 public:
  BuiltIns(Parser& parser, Expressions& expressions, Strings& strings,
           References& references, FileFinder& finder, ParserHooks& hooks,
           const FrameClock& clock)
      : parser_(parser),
        expressions_(expressions),
        strings_(strings),
        references_(references),
        finder_(finder),
        hooks_(hooks),
        clock_(clock) {}

  // Each reads the word or name that is next, and its arguments.
  void Parse(Keyword word, Numeric& out);
  void CallSpline(Numeric& out);
  void CallFunction(Numeric& out);

 private:
  double ApplyMath(Keyword word, double x, Place place);
  double ParseFloatFunction(Keyword word, Place place);
  // For those whose first argument is the float `a`.
  double ContinueFloatFunction(Keyword word, double a, Place place);
  Vec3d ParseVectorFunction(Keyword word);
  Vec3d ParseTrace();
  Value ExpectValue(Keyword kind);
  void Call(const FunctionDraft& function, std::span<const double> arguments,
            Numeric& out);

  Parser& parser_;
  Expressions& expressions_;
  Strings& strings_;
  References& references_;
  FileFinder& finder_;
  ParserHooks& hooks_;
  const FrameClock& clock_;

  std::vector<uint32_t> random_streams_;
  FunctionPtr turbulence_;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_EXPRESSIONS_BUILT_INS_H_
