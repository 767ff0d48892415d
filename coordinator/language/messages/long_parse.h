// Says where a long parse spends its time.

#ifndef COORDINATOR_LANGUAGE_MESSAGES_LONG_PARSE_H_
#define COORDINATOR_LANGUAGE_MESSAGES_LONG_PARSE_H_

#include <cstdint>
#include <string>

#include "coordinator/language/tokens/source_stack.h"
#include "coordinator/language/tokens/token_cursor.h"
#include "coordinator/settings/parse_options.h"

namespace tileray {

class ControlFlow;

class LongParseReporter {
 public:
  LongParseReporter(TokenCursor& cursor, const SourceStack& stack,
                    const ControlFlow& control_flow,
                    const LanguageOptions& options)
      : cursor_(cursor),
        stack_(stack),
        control_flow_(control_flow),
        options_(options) {}

  // For each pass of a loop, call of a macro and batch of a file's tokens.
  void CountStep() {
    if (++steps_ % 16 == 0) ReportIfLong();
  }

 private:
  void ReportIfLong();
  std::string DescribeLasting() const;

  TokenCursor& cursor_;
  const SourceStack& stack_;
  const ControlFlow& control_flow_;
  const LanguageOptions& options_;

  uint32_t steps_ = 0;
  double next_report_time_ = 0;
  uint64_t serials_when_reported_ = 0;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_MESSAGES_LONG_PARSE_H_
