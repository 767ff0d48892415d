#ifndef COORDINATOR_LANGUAGE_EXPRESSIONS_SPLINE_PARSER_H_
#define COORDINATOR_LANGUAGE_EXPRESSIONS_SPLINE_PARSER_H_

#include <memory>

#include "coordinator/language/expressions/expressions.h"
#include "coordinator/language/parser.h"
#include "coordinator/language/values/spline.h"
#include "coordinator/language/values/value_budget.h"

namespace tileray {

// What follows the word `spline`. It has an entry even after a failure.
std::shared_ptr<const Spline> ParseSpline(Parser& parser,
                                          Expressions& expressions,
                                          ValueBudget& budget);

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_EXPRESSIONS_SPLINE_PARSER_H_
