// Sets a program's Abseil flags from its command line. Abseil's own parser
// cannot repeat a flag, and picks its own exit status.

#ifndef COMMON_FLAGS_FLAG_READER_H_
#define COMMON_FLAGS_FLAG_READER_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace tileray {

struct Argument {
  std::string text;  // As it was typed.
  std::string flag;  // With _ for -. Empty if the argument is no flag.
  std::optional<std::string> value;
};

// Reads -flag or --flag, with =VALUE or the value as the next argument; a
// Boolean needs none, and has --noflag. Nothing after `--` is a flag.
class FlagReader {
 public:
  // `names` are the program's flags, which go back to their defaults.
  // `arguments` must outlive the reader.
  FlagReader(std::vector<absl::string_view> names,
             std::span<const std::string> arguments);

  // Empty after the last.
  std::optional<Argument> Next();
  // The arguments that Next() has yet to return.
  std::span<const std::string> rest() const { return rest_; }
  bool flags_ended() const { return flags_ended_; }
  bool Knows(absl::string_view flag) const;

  // Sets the flag. Afterwards `argument` has its plain name and its value,
  // which for a Boolean is "true" or "false".
  absl::Status Set(Argument& argument);

 private:
  std::vector<absl::string_view> names_;
  std::span<const std::string> rest_;
  bool flags_ended_ = false;
};

// Both are for flags that exist.
bool IsBooleanFlag(absl::string_view name);
// Two columns, for the help.
std::string DescribeFlags(std::span<const absl::string_view> names);

// "`call`: `why`", as the user's mistake.
absl::Status WrongCall(absl::string_view call, absl::string_view why);

}  // namespace tileray

#endif  // COMMON_FLAGS_FLAG_READER_H_
