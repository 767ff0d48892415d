#include "coordinator/language/tokens/sources.h"

#include <algorithm>
#include <cstdio>
#include <functional>

#include "absl/strings/str_cat.h"
#include "common/terminal/terminal.h"

namespace tileray {
namespace {

constexpr size_t kByteOrderMarkSize = 3;

bool ContinuesCharacter(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace

uint32_t Sources::AddFile(const std::string& path) {
  const auto [entry, is_new] = numbers_.emplace(path, sources_.size());
  if (is_new) sources_.push_back({path, {}, true});
  return entry->second;
}

uint32_t Sources::AddText(const std::string& name, std::string_view text) {
  sources_.push_back({name, text, false});
  return sources_.size() - 1;
}

std::string Sources::Read(uint32_t file, uint32_t offset, size_t size) const {
  const Source& source = sources_[file];
  if (!source.is_file) {
    return std::string(
        source.text.substr(std::min<size_t>(offset, source.text.size()), size));
  }
  const FilePtr stream = files_.Open(source.path).value_or(nullptr);
  if (stream == nullptr || std::fseek(stream.get(), offset, SEEK_SET) != 0) {
    return "";
  }
  constexpr size_t kPiece = 1 << 20;
  std::string text;
  for (size_t read = kPiece; read == kPiece;) {
    const size_t before = text.size();
    text.resize(std::min(size, before + kPiece));
    read =
        std::fread(text.data() + before, 1, text.size() - before, stream.get());
    text.resize(before + read);
  }
  return text;
}

Sources::Position Sources::Locate(Place place) const {
  if (latest_.place.file != place.file || latest_.place.offset > place.offset ||
      latest_.place.offset == 0) {
    const bool marked =
        Read(place.file, 0, kByteOrderMarkSize) == "\xEF\xBB\xBF";
    const uint32_t start = marked ? kByteOrderMarkSize : 0;
    latest_ = {.place = {place.file, start}, .line_start = start};
  }
  bool ended_with_return = false;
  while (latest_.place.offset < place.offset) {
    const std::string text =
        Read(place.file, latest_.place.offset,
             std::min<size_t>(place.offset - latest_.place.offset, 1 << 20));
    if (text.empty()) break;
    // Lines end with LF, CR and LF, or CR.
    latest_.line += std::ranges::count(text, '\n');
    if (ended_with_return && text[0] == '\n') --latest_.line;
    for (size_t at = text.find('\r'); at != text.npos;
         at = text.find('\r', at + 1)) {
      if (text[at + 1] != '\n') ++latest_.line;
    }
    ended_with_return = text.back() == '\r';

    const size_t tail = text.find_last_of("\r\n") + 1;
    if (tail > 0) {
      latest_.line_start = latest_.place.offset + tail;
      latest_.column = 1;
    }
    latest_.column += std::count_if(text.begin() + tail, text.end(),
                                    std::not_fn(ContinuesCharacter));
    latest_.place.offset += text.size();
  }
  return latest_;
}

std::string Sources::Describe(Place place) const {
  const Position position = Locate(place);
  return absl::StrCat(WithoutControls(path(place.file), ""), ":", position.line,
                      ":", position.column);
}

std::string Sources::Quote(Place place) const {
  constexpr uint32_t kMostOnEachSide = 100;
  const Position position = Locate(place);
  const uint32_t before =
      std::min(position.place.offset - position.line_start, kMostOnEachSide);
  std::string line = Read(place.file, position.place.offset - before,
                          before + kMostOnEachSide);
  line.resize(std::min(line.size(), line.find_first_of("\r\n")));
  if (line.empty()) return "";
  std::string indent;
  for (const char byte : line.substr(0, before)) {
    if (!ContinuesCharacter(byte)) indent += byte == '\t' ? '\t' : ' ';
  }
  return absl::StrCat("\n  ", WithoutControls(line), "\n  ", indent, "^");
}

}  // namespace tileray
