#include "common/terminal/terminal.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace tileray {
namespace {

// Of the UTF-8 character that starts `text`; 1 if none does.
size_t CharacterLength(std::string_view text) {
  const size_t length = std::countl_one(static_cast<uint8_t>(text[0]));
  const bool is_whole =
      length >= 2 && length <= std::min<size_t>(4, text.size()) &&
      std::ranges::all_of(text.substr(1, length - 1),
                          [](char byte) { return (byte & 0xC0) == 0x80; });
  return is_whole ? length : 1;
}

// The codes from 0x80 to 0x9F are controls too: 0x9B does what "ESC [" does.
bool IsControl(std::string_view character) {
  const auto last = static_cast<uint8_t>(character.back());
  return (character.size() == 1 || character[0] == '\xC2') &&
         (last < 0x20 || (last >= 0x7F && last < 0xA0));
}

}  // namespace

void ReserveStandardStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) >= 0) continue;
    // It gets the lowest free number, and is open the wrong way round.
    open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

std::string WithoutControls(std::string_view text, std::string_view kept) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view character = text.substr(0, CharacterLength(text));
    const bool is_safe =
        !IsControl(character) || kept.find(character) != kept.npos;
    shown += is_safe ? character : "?";
    text.remove_prefix(character.size());
  }
  return shown;
}

}  // namespace tileray
