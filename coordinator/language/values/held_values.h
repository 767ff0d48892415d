// What Values of the language's own kinds point to.

#ifndef COORDINATOR_LANGUAGE_VALUES_HELD_VALUES_H_
#define COORDINATOR_LANGUAGE_VALUES_HELD_VALUES_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/language/limits.h"
#include "coordinator/language/tokens/lexer.h"
#include "coordinator/language/tokens/token.h"
#include "coordinator/language/values/value.h"

namespace tileray {

struct StoredString {
  std::u32string text;
  MemoryCharge charge;
};

// Changed in place, and so copied whole by an assignment.
struct Array {
  // Does not recurse, however deeply arrays are nested.
  ~Array();

  size_t dimensions = 0;
  std::array<uint32_t, kMaxArrayDimensions> sizes = {};
  mutable std::vector<Value> items;
  MemoryCharge charge;
};

// The tokens of a loop or a macro, with the jumps of its directives.
struct Block {
  uint32_t file = 0;
  std::vector<Token> tokens;
};

struct Macro {
  const Symbol* name = nullptr;
  std::vector<Symbol*> parameters;
  std::shared_ptr<const Block> block;
  const Token* body = nullptr;
};

// A file that could not be written in full, and where it was opened.
struct LostFile {
  Place place;
  std::string message;
};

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

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_VALUES_HELD_VALUES_H_
