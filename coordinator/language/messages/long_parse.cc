#include "coordinator/language/messages/long_parse.h"

#include <time.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "absl/strings/str_cat.h"
#include "coordinator/language/directives/control_flow.h"

namespace tileray {
namespace {

constexpr double kReportSeconds = 0.05;
// Finding a line far into a large file is slow.
constexpr double kParsingPerReporting = 50;

// Several times cheaper to read than the exact clock.
double CoarseSeconds() {
  timespec now = {};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

}  // namespace

// A loop that never ends is the innermost of those that stay open: the loops
// inside it come and go. With no such loop, the same holds of macro calls.
std::string LongParseReporter::DescribeLasting() const {
  for (const ControlFlow::Condition& loop :
       std::views::reverse(control_flow_.conditions())) {
    const bool is_loop =
        loop.word == Keyword::kWhile || loop.word == Keyword::kFor;
    if (is_loop && loop.serial <= serials_when_reported_) {
      return absl::StrCat("the #", KeywordName(loop.word), " at ",
                          cursor_.Describe(loop.place));
    }
  }
  const std::span<const SourceStack::Frame> frames = stack_.frames();
  for (size_t i = frames.size() - 1; i > 0; --i) {
    const SourceStack::Frame& call = frames[i];
    if (call.macro != nullptr && call.serial <= serials_when_reported_) {
      return absl::StrCat(
          "the macro call at ",
          cursor_.Describe({frames[i - 1].file, call.call_offset}));
    }
  }
  return "";
}

void LongParseReporter::ReportIfLong() {
  const double now = CoarseSeconds();
  if (now < next_report_time_ || !options_.on_long_parse) return;
  if (next_report_time_ > 0) {
    const absl::Status status = options_.on_long_parse(DescribeLasting());
    if (!status.ok()) cursor_.Fail(std::string(status.message()));
  }
  serials_when_reported_ = stack_.latest_serial();
  next_report_time_ =
      now +
      std::max(kReportSeconds, kParsingPerReporting * (CoarseSeconds() - now));
}

}  // namespace tileray
