// #include, #fopen, #fclose, #read and #write.

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "coordinator/language/files/search.h"
#include "coordinator/language/hooks.h"
#include "coordinator/language/interpreter.h"

namespace tileray {
namespace {

using enum Keyword;

std::string Cannot(const char* action, const std::string& path) {
  const std::string reason = std::generic_category().message(errno);
  return absl::StrCat("cannot ", action, " '", path, "': ", reason);
}

void AddOnce(std::vector<std::string>& paths, const std::string& path) {
  if (std::ranges::count(paths, path) == 0) paths.push_back(path);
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

std::vector<std::string> Interpreter::SearchFolders() const {
  std::vector<std::string> folders = {""};
  AddOnce(folders, FolderOf(options_.scene_path));
  // Beside the including file comes late, so as not to hide what POV-Ray,
  // which does not look there, would find.
  for (const std::string& folder : library_folders_) AddOnce(folders, folder);
  AddOnce(folders, FolderOf(sources_.path(frames_.back().file)));
  return folders;
}

std::optional<std::string> Interpreter::LookUp(
    std::string_view name, std::span<const std::string_view> extensions,
    SceneFiles::Need need) {
  if (failed()) return std::nullopt;
  std::pair<uint32_t, std::string> key(frames_.back().file, name);
  for (const std::string_view extension : extensions)
    key.second.append(1, 0) += extension;
  if (const auto found = found_files_.find(key); found != found_files_.end()) {
    return found->second;
  }
  files_.BeforeLookUp(name);
  const std::vector<std::string> folders = SearchFolders();
  // A file that is there only for those who need it must hide no other.
  absl::StatusOr<std::string> path = SearchForFile(
      files_, SceneFiles::Need::kOptional, name, extensions, folders);
  if (absl::IsNotFound(path.status()) && need == SceneFiles::Need::kRequired) {
    path = SearchForFile(files_, need, name, extensions, folders);
  }
  if (path.ok() && !files_read_.contains(*path)) {
    if (absl::Status gate = CheckMayRead(*path, rights_); !gate.ok()) {
      path = std::move(gate);
    }
  }
  if (path.ok()) {
    files_read_.insert(*path);
    return found_files_[key] = *path;
  }
  if (!absl::IsNotFound(path.status())) {
    FailAtFileName(std::string(path.status().message()));
  }
  return std::nullopt;
}

std::optional<std::string> Interpreter::FindFile(
    std::string_view name, std::initializer_list<std::string_view> extensions,
    std::string_view what) {
  std::optional<std::string> path =
      LookUp(name, extensions, SceneFiles::Need::kRequired);
  if (path || failed()) return path;
  std::vector<std::string> folders = SearchFolders();
  folders[0] = "the current folder";
  FailAtFileName(
      absl::StrCat("cannot find the ", std::string(what), " '",
                   std::string(name), "' in ", absl::StrJoin(folders, ", "),
                   StandardIncludeFolders().empty()
                       ? "; if it is one of POV-Ray's standard files, install "
                         "povray-includes"
                       : ""));
  return std::nullopt;
}

std::optional<std::string> Interpreter::FindWritable(std::string_view name) {
  if (failed()) return std::nullopt;
  absl::StatusOr<std::string> path = ResolveWritable(name, rights_);
  if (path.ok()) return *std::move(path);
  FailAtFileName(std::string(path.status().message()));
  return std::nullopt;
}

std::unique_ptr<Lexer> Interpreter::OpenLexer(const std::string& path) {
  absl::StatusOr<FilePtr> file = files_.Open(path);
  if (file.ok()) return std::make_unique<Lexer>(*std::move(file), symbols_);
  FailAtFileName(
      absl::StrCat("cannot read '", path, "': ", file.status().message()));
  return nullptr;
}

void Interpreter::Include(std::string_view name, Place place) {
  if (open_includes_ >= kMaxIncludeDepth) {
    FailAt(place, absl::StrCat("includes are nested deeper than the limit of ",
                               kMaxIncludeDepth));
  }
  if (!HasRoomForCall(place)) return;
  const std::string path = FindFile(name, {".inc"}, "include").value_or("");
  if (failed()) return;
  if (Value imported = hooks_.ImportFile(path, place); imported.IsDefined()) {
    held_owner_ = std::move(imported);
    return Hold(&held_owner_, place.offset);
  }
  if (failed()) return;
  if (std::unique_ptr<Lexer> lexer = OpenLexer(path)) {
    PushLexer(std::move(lexer), sources_.AddFile(path), place.offset);
  }
}

void Interpreter::OpenFileHandle() {
  Symbol* handle = ExpectName("a name for the file");
  const std::string name = ParseFileName();
  const Keyword mode = Peek();
  if (mode != kRead && mode != kWrite && mode != kAppend) {
    return FailExpected("read, write or append");
  }
  Skip();
  // A handle that is opened again must first let go of its file.
  Value& value = *symbols_.Nearest(*handle)->value;
  value.Clear();
  FailIfFileLost();
  auto file = std::make_shared<OpenFile>();
  file->path = (mode == kRead ? FindFile(name, {}, "file") : FindWritable(name))
                   .value_or("");
  if (failed()) return;
  if (mode == kRead) {
    file->reader = OpenLexer(file->path);
    if (failed()) return;
    file->next = file->reader->NextBatch();
  } else {
    const absl::Status ready = files_.BeforeWrite(file->path, mode == kAppend);
    if (!ready.ok()) return FailAtFileName(std::string(ready.message()));
    const int descriptor = open(file->path.c_str(),
                                O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC |
                                    (mode == kWrite ? O_TRUNC : O_APPEND),
                                0666);
    if (descriptor < 0) return FailAtFileName(Cannot("write", file->path));
    file->writer.reset(fdopen(descriptor, "wb"));
    file->opened_at = *file_name_place_;
    file->lost = lost_file_;
    std::erase_if(writers_,
                  [](const auto& writer) { return writer.expired(); });
    writers_.push_back(file);
    // A new file may hide one that was found before.
    if (std::ranges::count(files_written_, file->path) == 0) {
      files_written_.push_back(file->path);
      found_files_.clear();
    }
  }
  value = Value(kFileId, std::move(file));
}

void Interpreter::CloseFileHandle() {
  // Reading to the end has closed a file already.
  const Keyword kind = Peek();
  if (kind != kFileId && kind != kUndefinedId) return FailExpected(kFileId);
  if (kind == kUndefinedId) return Skip();
  const auto& file = PeekedValue().As<OpenFile>();
  if (file.writer != nullptr && std::fflush(file.writer.get()) != 0) {
    return Fail(Cannot("write", file.path));
  }
  PeekedVariable().Clear();
  Skip();
  FailIfFileLost();
}

void Interpreter::CloseAllWriters() {
  for (const std::weak_ptr<const OpenFile>& writer : writers_) {
    if (const auto file = writer.lock()) file->CloseWriter();
  }
  FailIfFileLost();
}

void Interpreter::FailIfFileLost() {
  if (const std::optional<LostFile>& lost = *lost_file_) {
    FailAt(lost->place, lost->message);
  }
}

void Interpreter::ReadFromFile() {
  Expect(kLeftParen);
  if (Peek() != kFileId || PeekedValue().As<OpenFile>().reader == nullptr) {
    return FailExpected("a file that is open for reading");
  }
  const auto file = PeekedValue().Share<OpenFile>();
  Binding* handle = AliasPeeked();
  bool is_at_end = false;
  for (AcceptComma(); !Accept(kRightParen) && !failed(); AcceptComma()) {
    if (Peek() >= kEndOfInput && next_->keyword != kName)
      FailExpected("a name to read into, or ')'");
    if (failed()) break;
    if (next_->keyword == kName) symbols_.Nearest(*next_->symbol);
    is_at_end = PeekIn(*file).keyword == kEndOfBlock;
    if (!is_at_end) {
      if (!ReadItem(*file, PeekedVariable())) {
        const Place where = {sources_.AddFile(file->path),
                             PeekIn(*file).offset};
        Fail(absl::StrCat("expected a number, a vector or a string at ",
                          Describe(where)));
        break;
      }
      // The token after an item is taken for a comma, whatever it is.
      is_at_end = PeekIn(*file).keyword == kEndOfBlock;
      if (!is_at_end) file->next += file->next->slots;
    }
    Skip();
  }
  if (is_at_end) handle->value->Clear();
  symbols_.Release(handle);
}

bool Interpreter::ReadItem(const OpenFile& file, Value& item) {
  const Token& token = PeekIn(file);
  Numeric numeric = {{}, 0};
  if (AcceptIn(file, kStringLiteral)) {
    std::u32string text;
    AppendLiteral(text, token, Escapes::kObeyed);
    item = StoreString(std::move(text));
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

void Interpreter::WriteToFile() {
  Expect(kLeftParen);
  if (Peek() != kFileId || PeekedValue().As<OpenFile>().writer == nullptr) {
    return FailExpected("a file that is open for writing");
  }
  const auto file = AcceptDeclared<OpenFile>(kFileId);
  for (AcceptComma(); !Accept(kRightParen) && !failed(); AcceptComma()) {
    std::string bytes;
    if (const WordFormat* format = FindWordFormat(Peek())) {
      Skip();
      AcceptComma();
      const Numeric numeric = ParseNumeric();
      for (int i = 0; i < numeric.width; ++i) {
        AppendWord(bytes, numeric.v[i], *format);
      }
    } else if (AtString()) {
      bytes = ParseBytes(Escapes::kObeyed);
    } else {
      const Numeric numeric = ParseNumeric();
      bytes = absl::StrJoin(std::span(numeric.v).first(numeric.width), ",");
      if (numeric.width > 1) bytes = absl::StrCat("<", bytes, ">");
    }
    // At the end of the scene, the file has been closed.
    if (!failed() && file->writer != nullptr &&
        std::fwrite(bytes.data(), 1, bytes.size(), file->writer.get()) !=
            bytes.size()) {
      Fail(Cannot("write", file->path));
    }
  }
}

}  // namespace tileray
