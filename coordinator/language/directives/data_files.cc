#include "coordinator/language/directives/data_files.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <span>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "coordinator/language/values/numeric.h"

namespace tileray {

// What a file handle holds.
struct OpenFile {
  ~OpenFile() { CloseWriter(); }
  // A scene need not say #fclose, so a failure is noted in `lost`.
  void CloseWriter() const;

  std::string path;
  Place opened_at;
  mutable FilePtr writer;
  std::shared_ptr<std::optional<LostFile>> lost;
  std::unique_ptr<Lexer> reader;
  mutable const Token* next = nullptr;  // Of the reader.
};

namespace {

using enum Keyword;

std::string Cannot(const char* action, const std::string& path) {
  const std::string reason = std::generic_category().message(errno);
  return absl::StrCat("cannot ", action, " '", path, "': ", reason);
}

struct WordFormat {
  Keyword keyword;
  int bytes;
  bool is_signed;
  bool is_big_endian;
};

const WordFormat* FindWordFormat(Keyword keyword) {
  static constexpr WordFormat kFormats[] = {
      {kUint8, 1, false, false},   {kSint8, 1, true, false},
      {kUint16be, 2, false, true}, {kUint16le, 2, false, false},
      {kSint16be, 2, true, true},  {kSint16le, 2, true, false},
      {kSint32be, 4, true, true},  {kSint32le, 4, true, false}};
  const WordFormat* found =
      std::ranges::find(kFormats, keyword, &WordFormat::keyword);
  return found == std::end(kFormats) ? nullptr : found;
}

void AppendWord(std::string& out, double number, const WordFormat& format) {
  const double count = std::ldexp(1, 8 * format.bytes);
  const double least = format.is_signed ? -count / 2 : 0;
  const auto word = static_cast<uint32_t>(
      Truncate(Min(Max(std::floor(number + 0.5), least), least + count - 1)));
  for (int i = 0; i < format.bytes; ++i) {
    const int byte = format.is_big_endian ? format.bytes - 1 - i : i;
    out += static_cast<char>(word >> (8 * byte));
  }
}

const Token& PeekIn(const OpenFile& file) {
  if (file.next->keyword == kEndOfBatch) file.next = file.reader->NextBatch();
  return *file.next;
}

bool AcceptIn(const OpenFile& file, Keyword keyword) {
  if (PeekIn(file).keyword != keyword) return false;
  ++file.next;
  return true;
}

std::optional<double> ReadSignedNumber(const OpenFile& file) {
  const bool is_negative = AcceptIn(file, kMinus);
  AcceptIn(file, kPlus);
  if (!AcceptIn(file, kNumberLiteral)) return std::nullopt;
  return is_negative ? -file.next[-1].number : file.next[-1].number;
}

}  // namespace

void OpenFile::CloseWriter() const {
  if (writer != nullptr && std::fclose(writer.release()) != 0 && !*lost) {
    *lost = {opened_at, Cannot("write", path)};
  }
}

void DataFiles::Open() {
  Binding* handle = references_.ParseTarget(false, "a name for the file");
  if (handle != nullptr) OpenInto(*handle->value);
  symbols_.Release(handle);
}

void DataFiles::OpenInto(Value& handle) {
  const std::string name = finder_.ParseFileName();
  const Keyword mode = parser_.Peek();
  if (mode != kRead && mode != kWrite && mode != kAppend) {
    return parser_.FailExpected("read, write or append");
  }
  parser_.Skip();
  // A handle that is opened again must first let go of its file.
  handle.Clear();
  FailIfFileLost();
  auto file = std::make_shared<OpenFile>();
  file->path = (mode == kRead ? finder_.FindFile(name, {}, "file")
                              : finder_.FindWritable(name))
                   .value_or("");
  if (parser_.failed()) return;
  if (mode == kRead) {
    file->reader = finder_.OpenLexer(file->path, symbols_);
    if (parser_.failed()) return;
    file->next = file->reader->NextBatch();
  } else {
    const absl::Status ready =
        parser_.files().BeforeWrite(file->path, mode == kAppend);
    if (!ready.ok()) return finder_.FailAtName(std::string(ready.message()));
    const int descriptor = open(file->path.c_str(),
                                O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC |
                                    (mode == kWrite ? O_TRUNC : O_APPEND),
                                0666);
    if (descriptor < 0) return finder_.FailAtName(Cannot("write", file->path));
    file->writer.reset(fdopen(descriptor, "wb"));
    file->opened_at = finder_.name_place();
    file->lost = lost_file_;
    std::erase_if(writers_,
                  [](const auto& writer) { return writer.expired(); });
    writers_.push_back(file);
    finder_.NoteWritten(file->path);
  }
  handle = Value(kFileId, std::move(file));
}

void DataFiles::Close() {
  // Reading to the end has closed a file already.
  const Keyword kind = parser_.Peek();
  const bool is_name = parser_.token().keyword == kName;
  if (is_name ? !parser_.PeekedValue().IsDefined() : kind == kUndefinedId)
    return parser_.Skip();
  if (kind != kFileId) return parser_.FailExpected(kFileId);
  const auto& file = parser_.PeekedValue().As<OpenFile>();
  if (file.writer != nullptr && std::fflush(file.writer.get()) != 0) {
    return parser_.Fail(Cannot("write", file.path));
  }
  parser_.PeekedVariable().Clear();
  parser_.Skip();
  FailIfFileLost();
}

void DataFiles::CloseAll() {
  for (const std::weak_ptr<const OpenFile>& writer : writers_) {
    if (const auto file = writer.lock()) file->CloseWriter();
  }
  FailIfFileLost();
}

void DataFiles::FailIfFileLost() {
  if (const std::optional<LostFile>& lost = *lost_file_) {
    parser_.FailAt(lost->place, lost->message);
  }
}

void DataFiles::Read() {
  parser_.Expect(kLeftParen);
  if (parser_.Peek() != kFileId ||
      parser_.PeekedValue().As<OpenFile>().reader == nullptr) {
    return parser_.FailExpected("a file that is open for reading");
  }
  const auto file = parser_.PeekedValue().Share<OpenFile>();
  Binding* handle = references_.AliasPeeked();
  // parser_.Peek() would take a key that is not there yet for a value to be
  // read.
  const auto at_element = [&] {
    parser_.PeekQuietly();
    return references_.AtElement();
  };
  bool is_at_end = false;
  while (!parser_.failed()) {
    if (!at_element()) parser_.AcceptComma();
    if (!at_element() && parser_.Accept(kRightParen)) break;
    const Keyword next = parser_.token().keyword;
    Binding* target =
        next == kUndefinedId || keywords::kIds.Has(next)
            ? references_.AliasPeeked()
            : references_.ParseTarget(false, "a name to read into, or ')'");
    if (target != nullptr) is_at_end = ReadInto(*file, *target->value);
    symbols_.Release(target);
  }
  if (is_at_end) handle->value->Clear();
  symbols_.Release(handle);
}

bool DataFiles::ReadInto(const OpenFile& file, Value& variable) {
  if (PeekIn(file).keyword == kEndOfBlock) return true;
  if (!ReadItem(file, variable)) {
    const Place where = {sources_.AddFile(file.path), PeekIn(file).offset};
    parser_.Fail(absl::StrCat("expected a number, a vector or a string at ",
                              parser_.Describe(where)));
    return false;
  }
  // The token after an item is taken for a comma, whatever it is.
  if (PeekIn(file).keyword == kEndOfBlock) return true;
  file.next += file.next->slots;
  return false;
}

bool DataFiles::ReadItem(const OpenFile& file, Value& item) {
  const Token& token = PeekIn(file);
  Numeric numeric = {{}, 0};
  if (AcceptIn(file, kStringLiteral)) {
    item = strings_.ValueOfLiteral(token, Strings::Escapes::kObeyed);
    return true;
  }
  if (token.keyword == kVectorLiteral) {
    while (numeric.width < token.slots) {
      numeric.v[numeric.width++] = file.next++->number;
    }
  } else {
    const bool is_vector = AcceptIn(file, kLess);
    do {
      const std::optional<double> number = ReadSignedNumber(file);
      if (!number || numeric.width == Numeric::kMaxWidth) return false;
      numeric.v[numeric.width++] = *number;
      if (is_vector) AcceptIn(file, kComma);
    } while (is_vector && !AcceptIn(file, kGreater));
  }
  item.Set(numeric);
  return true;
}

void DataFiles::Write() {
  parser_.Expect(kLeftParen);
  if (parser_.Peek() != kFileId ||
      parser_.PeekedValue().As<OpenFile>().writer == nullptr) {
    return parser_.FailExpected("a file that is open for writing");
  }
  const auto file = parser_.AcceptDeclared<OpenFile>(kFileId);
  for (parser_.AcceptComma(); !parser_.Accept(kRightParen) && !parser_.failed();
       parser_.AcceptComma()) {
    std::string bytes;
    if (const WordFormat* format = FindWordFormat(parser_.Peek())) {
      parser_.Skip();
      parser_.AcceptComma();
      const Numeric numeric = parser_.ParseNumeric();
      for (int i = 0; i < numeric.width; ++i) {
        AppendWord(bytes, numeric.v[i], *format);
      }
    } else if (parser_.AtString()) {
      bytes = strings_.ParseBytes();
    } else {
      const Numeric numeric = parser_.ParseNumeric();
      bytes = absl::StrJoin(std::span(numeric.v).first(numeric.width), ",");
      if (numeric.width > 1) bytes = absl::StrCat("<", bytes, ">");
    }
    // At the end of the scene, the file has been closed.
    if (!parser_.failed() && file->writer != nullptr &&
        std::fwrite(bytes.data(), 1, bytes.size(), file->writer.get()) !=
            bytes.size()) {
      parser_.Fail(Cannot("write", file->path));
    }
  }
}

}  // namespace tileray
