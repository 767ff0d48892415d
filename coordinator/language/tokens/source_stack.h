// Where tokens come from: the scene, and the includes, macro calls and loops
// that are open in it.

#ifndef COORDINATOR_LANGUAGE_TOKENS_SOURCE_STACK_H_
#define COORDINATOR_LANGUAGE_TOKENS_SOURCE_STACK_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "coordinator/language/limits.h"
#include "coordinator/language/names/symbols.h"
#include "coordinator/language/tokens/lexer.h"
#include "coordinator/language/tokens/token.h"
#include "coordinator/language/tokens/token_cursor.h"

namespace tileray {

// The tokens of a loop or a macro, with the jumps of its directives.
struct Block {
  uint32_t file = 0;
  std::vector<Token> tokens;
};

struct Macro {
  struct Parameter {
    Symbol* name;
    bool is_optional;
  };

  const Symbol* name = nullptr;
  std::vector<Parameter> parameters;
  std::shared_ptr<const Block> block;
  const Token* body = nullptr;
};

// Each push sends the cursor to the new source, and each pop back. A file and
// a macro have a scope of names.
class SourceStack {
 public:
  struct Frame {
    const Token* resume = nullptr;  // In the frame below.
    uint32_t file = 0;
    uint32_t call_offset = 0;  // In the frame below.
    uint64_t serial = 0;
    size_t scope_mark = 0;
    // One of these is set.
    std::unique_ptr<Lexer> lexer;
    std::shared_ptr<const Macro> macro;
    std::shared_ptr<const Block> block;  // A loop or #macro that a file began.
  };

  SourceStack(TokenCursor& cursor, SymbolTable& symbols)
      : cursor_(cursor), symbols_(symbols), frames_(1) {}

  // The scene's is the first, and is never popped.
  std::span<const Frame> frames() const { return frames_; }
  const Frame& top() const { return frames_.back(); }
  size_t open_files() const { return open_files_; }

  // Serial numbers tell which of two frames or conditions began later.
  uint64_t NewSerial() { return ++latest_serial_; }
  uint64_t latest_serial() const { return latest_serial_; }

  // The next token of this frame, with nothing acted on.
  const Token& PeekRaw() {
    if (IsAnyOf(cursor_.token().keyword, Keyword::kResume,
                Keyword::kEndOfBatch))
      Refill();
    return cursor_.token();
  }

  void Start(std::unique_ptr<Lexer> scene);
  // False after any failure, such as this one's.
  bool HasRoomForCall(Place call) {
    if (frames_.size() > kMaxCallDepth) FailTooDeep(call);
    return !cursor_.failed();
  }
  void PushFile(std::unique_ptr<Lexer> lexer, uint32_t file,
                uint32_t call_offset);
  void PushMacro(std::shared_ptr<const Macro> macro, uint32_t call_offset) {
    Frame& frame = Push(macro->block->file, call_offset);
    frame.scope_mark = symbols_.OpenScope();
    cursor_.JumpTo(macro->body);
    frame.macro = std::move(macro);
  }
  void PushBlock(std::shared_ptr<const Block> block);
  void Pop();

 private:
  Frame& Push(uint32_t file, uint32_t call_offset) {
    Frame& frame = frames_.emplace_back();
    frame.resume = cursor_.ResumePoint();
    frame.file = file;
    frame.call_offset = call_offset;
    frame.serial = NewSerial();
    cursor_.SetFile(file);
    return frame;
  }
  void Refill();
  void FailTooDeep(Place call);

  TokenCursor& cursor_;
  SymbolTable& symbols_;
  std::vector<Frame> frames_;
  uint64_t latest_serial_ = 0;
  size_t open_files_ = 0;  // Other than the scene's.
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_TOKENS_SOURCE_STACK_H_
