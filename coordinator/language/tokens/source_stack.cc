#include "coordinator/language/tokens/source_stack.h"

#include "absl/strings/str_cat.h"

namespace tileray {

void SourceStack::Start(std::unique_ptr<Lexer> scene) {
  cursor_.JumpTo(scene->NextBatch());
  frames_.front().lexer = std::move(scene);
}

void SourceStack::PushFile(std::unique_ptr<Lexer> lexer, uint32_t file,
                           uint32_t call_offset) {
  Frame& frame = Push(file, call_offset);
  frame.scope_mark = symbols_.OpenScope();
  frame.lexer = std::move(lexer);
  ++open_files_;
  cursor_.JumpTo(frame.lexer->NextBatch());
}

void SourceStack::PushBlock(std::shared_ptr<const Block> block) {
  Frame& frame = Push(block->file, 0);
  cursor_.JumpTo(block->tokens.data());
  frame.block = std::move(block);
}

void SourceStack::Pop() {
  const Frame& frame = frames_.back();
  if (frame.block == nullptr) symbols_.CloseScope(frame.scope_mark);
  if (frame.lexer != nullptr) --open_files_;
  cursor_.JumpTo(frame.resume);
  frames_.pop_back();
  cursor_.SetFile(top().file);
}

void SourceStack::Refill() {
  cursor_.JumpTo(cursor_.ResumePoint());
  if (cursor_.token().keyword == Keyword::kEndOfBatch)
    cursor_.JumpTo(top().lexer->NextBatch());
}

void SourceStack::FailTooDeep(Place call) {
  cursor_.FailAt(
      call,
      absl::StrCat("macros and includes are nested deeper than the limit of ",
                   kMaxCallDepth));
}

}  // namespace tileray
