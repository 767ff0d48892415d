// Care of the standard streams, for both programs.

#ifndef COMMON_TERMINAL_TERMINAL_H_
#define COMMON_TERMINAL_TERMINAL_H_

#include <string>
#include <string_view>

namespace tileray {

// Call it before any file is opened. A file would take the number of a closed
// stream, and then receive its messages. Using such a stream still fails.
void ReserveStandardStreams();

// With '?' for each character that a terminal might obey, but for those of
// `kept`. Text in UTF-8 or Latin-1 is otherwise unchanged.
std::string WithoutControls(std::string_view text,
                            std::string_view kept = "\n\t");

}  // namespace tileray

#endif  // COMMON_TERMINAL_TERMINAL_H_
