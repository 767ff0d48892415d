#include "common/flags/flag_reader.h"

#include <algorithm>
#include <utility>

#include "absl/flags/flag.h"
#include "absl/flags/reflection.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"

namespace tileray {

FlagReader::FlagReader(std::vector<absl::string_view> names,
                       std::span<const std::string> arguments)
    : names_(std::move(names)), rest_(arguments) {
  for (const absl::string_view name : names_) {
    absl::CommandLineFlag& flag = *absl::FindCommandLineFlag(name);
    std::string error;
    flag.ParseFrom(flag.DefaultValue(), &error);
  }
}

std::optional<Argument> FlagReader::Next() {
  if (!flags_ended_ && !rest_.empty() && rest_.front() == "--") {
    flags_ended_ = true;
    rest_ = rest_.subspan(1);
  }
  if (rest_.empty()) return std::nullopt;
  Argument argument = {.text = rest_.front()};
  rest_ = rest_.subspan(1);
  absl::string_view call = argument.text;
  if (flags_ended_ || !absl::ConsumePrefix(&call, "-")) return argument;
  absl::ConsumePrefix(&call, "-");
  const size_t equals = call.find('=');
  argument.flag = std::string(call.substr(0, equals));
  std::ranges::replace(argument.flag, '-', '_');
  if (equals != call.npos) argument.value.emplace(call.substr(equals + 1));
  return argument;
}

bool FlagReader::Knows(absl::string_view flag) const {
  return std::ranges::count(names_, flag) > 0;
}

absl::Status FlagReader::Set(Argument& argument) {
  auto& [text, name, value] = argument;
  if (const std::string negated(absl::StripPrefix(name, "no"));
      !value && !Knows(name) && Knows(negated) && IsBooleanFlag(negated)) {
    name = negated;
    value = "false";
  }
  if (!Knows(name)) return WrongCall(text, "unknown flag");
  absl::CommandLineFlag& flag = *absl::FindCommandLineFlag(name);
  const bool is_boolean = flag.IsOfType<bool>();
  if (!value && is_boolean) value = "true";
  if (!value) {
    if (rest_.empty()) return WrongCall(text, "expected a value");
    value = rest_.front();
    rest_ = rest_.subspan(1);
  }
  if (std::string error; !flag.ParseFrom(*value, &error)) {
    return WrongCall(text, is_boolean ? "expected true or false"
                           : flag.IsOfType<double>()
                               ? "expected a number"
                               : "expected a whole number");
  }
  if (is_boolean) value = flag.CurrentValue();
  return absl::OkStatus();
}

bool IsBooleanFlag(absl::string_view name) {
  return absl::FindCommandLineFlag(name)->IsOfType<bool>();
}

std::string DescribeFlags(std::span<const absl::string_view> names) {
  const int width = static_cast<int>(
      std::ranges::max(names, {}, &absl::string_view::size).size());
  std::string text;
  for (const absl::string_view name : names) {
    absl::StrAppendFormat(&text, "  --%-*s %s\n", width + 1,
                          absl::StrCat(name, IsBooleanFlag(name) ? "" : "="),
                          absl::FindCommandLineFlag(name)->Help());
  }
  return text;
}

absl::Status WrongCall(absl::string_view call, absl::string_view why) {
  return absl::InvalidArgumentError(absl::StrCat(call, ": ", why));
}

}  // namespace tileray
