#include "coordinator/language/interpreter.h"

#include <ranges>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "coordinator/language/files/search.h"

namespace tileray {

using enum Keyword;

std::unique_ptr<Parser> Parser::Create(const LanguageOptions& options,
                                       ParserHooks& hooks) {
  return std::make_unique<Interpreter>(options, hooks);
}

Interpreter::Interpreter(const LanguageOptions& options, ParserHooks& hooks)
    : options_(options), hooks_(hooks), rights_(options.rights) {
  next_ = &end_token_;
  held_ = &held_owner_;
  if (options.version) {
    version_ = Truncate(*options.version * 100 + 0.5);
    version_was_set_ = true;
  }
  library_folders_ = options.library_paths;
  for (std::string& folder : StandardIncludeFolders()) {
    rights_.readable_folders.push_back(folder);
    library_folders_.push_back(std::move(folder));
  }
  OpenScene();
}

Interpreter::~Interpreter() = default;

void Interpreter::OpenScene() {
  Frame& frame = frames_.emplace_back();
  if (options_.scene_text) {
    frame.file = sources_.AddText(options_.scene_path, *options_.scene_text);
    frame.lexer = std::make_unique<Lexer>(*options_.scene_text, symbols_);
  } else {
    frame.file = sources_.AddFile(options_.scene_path);
    frame.lexer = OpenLexer(options_.scene_path);
    if (failed()) return;
  }
  if (frame.lexer->has_byte_order_mark()) charset_ = kUtf8;
  next_ = frame.lexer->NextBatch();
  DeclareBuiltIns();
  if (options_.include_header.empty()) return;
  const std::string path =
      FindFile(options_.include_header, {".inc"}, "include").value_or("");
  if (failed()) return;
  if (std::unique_ptr<Lexer> lexer = OpenLexer(path)) {
    PushLexer(std::move(lexer), sources_.AddFile(path), 0);
  }
}

void Interpreter::DeclareBuiltIns() {
  const auto global = [this](std::string_view name) -> Value& {
    return *symbols_.Nearest(symbols_.Intern(name))->value;
  };
  const FrameClock& frame = options_.frame;
  std::vector<std::pair<std::string, double>> numbers = options_.declarations;
  numbers.insert(numbers.end(), {{"image_width", options_.width},
                                 {"image_height", options_.height},
                                 {"clock_delta", frame.clock_delta},
                                 {"initial_clock", frame.initial_clock},
                                 {"final_clock", frame.final_clock},
                                 {"frame_number", frame.frame_number},
                                 {"initial_frame", frame.initial_frame},
                                 {"final_frame", frame.final_frame}});
  for (auto& [name, number] : std::views::reverse(numbers)) {
    // POV-Ray passes these on as text of six digits.
    std::ignore = absl::SimpleAtod(absl::StrCat(number), &number);
    global(name).Set(number);
  }
  const std::string name = FileNameOf(options_.scene_path);
  Token literal = {kStringLiteral};
  literal.text = &name;
  std::u32string text;
  AppendLiteral(text, literal, Escapes::kKept);
  global("input_file_name") = StoreString(std::move(text));
}

Keyword Interpreter::Settle() {
  for (;;) {
    const Keyword keyword = PeekQuietly();
    if (keyword == kDirective) {
      RunDirective();
    } else if (keyword == kMacroId) {
      CallMacro();
    } else if (keyword == kWholeArrayId && next_->keyword == kName &&
               next_[1].keyword == kLeftBracket) {
      const Token& name = *next_;
      const uint32_t offset = name.offset;
      Skip();
      Value owner;
      if (Value* element = ParseSubscripts(*name.symbol->value, owner)) {
        held_owner_ = std::move(owner);
        Hold(element, offset);
      }
    } else {
      return keyword;
    }
  }
}

Keyword Interpreter::SettleQuietly() {
  for (;;) {
    switch (next_->keyword) {
      case kName: {
        const Keyword kind = next_->symbol->value->kind();
        if (kind == kUndefinedId) return next_->symbol->undeclared;
        return kind == kArrayId ? kWholeArrayId : kind;
      }
      case kEndOfBatch:
      case kResume:
        PeekRaw();
        break;
      case kEndOfMacro:
      case kEndOfBlock:
        PopFrame();
        break;
      case kBadText:
        Fail(*next_->text);
        break;
      default:
        return next_->keyword;
    }
  }
}

const Token& Interpreter::PeekRaw() {
  if (next_->keyword == kResume) next_ = next_->resume;
  if (next_->keyword == kEndOfBatch) next_ = frames_.back().lexer->NextBatch();
  return *next_;
}

void Interpreter::Hold(Value* value, uint32_t offset) {
  const Token* resume = next_->keyword == kResume ? next_->resume : next_;
  held_ = value;
  held_tokens_[0] = {value->kind() == kArrayId ? kWholeArrayId : value->kind(),
                     1, false, offset};
  held_tokens_[1] = {kResume, 1, false, resume->offset};
  held_tokens_[1].resume = resume;
  JumpTo(held_tokens_.data());
}

Symbol* Interpreter::ExpectName(std::string_view what) {
  if (next_->keyword != kName) PeekQuietly();
  if (next_->keyword != kName) {
    FailExpected(what);
    return nullptr;
  }
  Symbol* symbol = next_->symbol;
  ++next_;
  return symbol;
}

bool Interpreter::HasRoomForCall(Place call) {
  if (frames_.size() > kMaxCallDepth) {
    FailAt(call, absl::StrCat("macros and includes are nested deeper than the "
                              "limit of ",
                              kMaxCallDepth));
  }
  return !failed();
}

Interpreter::Frame& Interpreter::PushFrame(uint32_t file,
                                           uint32_t call_offset) {
  Frame& frame = frames_.emplace_back();
  frame.resume = next_->keyword == kResume ? next_->resume : next_;
  frame.file = file;
  frame.call_offset = call_offset;
  frame.serial = ++serials_used_;
  frame.condition_count = conditions_.size();
  return frame;
}

void Interpreter::PushLexer(std::unique_ptr<Lexer> lexer, uint32_t file,
                            uint32_t offset) {
  Frame& frame = PushFrame(file, offset);
  frame.scope_mark = symbols_.OpenScope();
  frame.lexer = std::move(lexer);
  ++open_includes_;
  JumpTo(frame.lexer->NextBatch());
}

void Interpreter::PopFrame() {
  const Frame& frame = frames_.back();
  // An include may leave an #if for its includer to close.
  const bool must_be_closed = frame.lexer == nullptr || frames_.size() == 1;
  if (must_be_closed && conditions_.size() > frame.condition_count) {
    const Condition& open = conditions_.back();
    return FailAt(open.place, absl::StrCat("this #", KeywordName(open.word),
                                           " has no #end"));
  }
  if (frames_.size() == 1) {
    end_token_.offset = next_->offset;
    next_ = &end_token_;
    return CloseAllWriters();
  }
  if (frame.block == nullptr) symbols_.CloseScope(frame.scope_mark);
  if (frame.lexer != nullptr) --open_includes_;
  next_ = frame.resume;
  frames_.pop_back();
}

std::optional<MemoryCharge> Interpreter::Charge(size_t bytes) {
  if (bytes <= kMaxValueBytes - *value_bytes_) {
    return MemoryCharge(value_bytes_, bytes);
  }
  Fail(
      absl::StrCat("arrays, strings, splines and functions would take more "
                   "than the limit of ",
                   kMaxValueBytes >> 30, " GiB"));
  return std::nullopt;
}

}  // namespace tileray
