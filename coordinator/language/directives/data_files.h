// #fopen, #fclose, #read and #write.

#ifndef COORDINATOR_LANGUAGE_DIRECTIVES_DATA_FILES_H_
#define COORDINATOR_LANGUAGE_DIRECTIVES_DATA_FILES_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/language/expressions/strings.h"
#include "coordinator/language/files/file_finder.h"
#include "coordinator/language/names/references.h"
#include "coordinator/language/names/symbols.h"
#include "coordinator/language/parser.h"
#include "coordinator/language/tokens/sources.h"

namespace tileray {

struct OpenFile;

// A file that could not be written in full, and where it was opened.
struct LostFile {
  Place place;
  std::string message;
};

class DataFiles {
 public:
  DataFiles(Parser& parser, SymbolTable& symbols, References& references,
            Strings& strings, FileFinder& finder, Sources& sources)
      : parser_(parser),
        symbols_(symbols),
        references_(references),
        strings_(strings),
        finder_(finder),
        sources_(sources) {}

  // Each reads what follows its directive's word.
  void Open();
  void Close();
  void Read();
  void Write();

  // At the end of the scene.
  void CloseAll();

 private:
  void OpenInto(Value& handle);
  // Returns whether the file has ended.
  bool ReadInto(const OpenFile& file, Value& variable);
  bool ReadItem(const OpenFile& file, Value& item);
  void FailIfFileLost();

  Parser& parser_;
  SymbolTable& symbols_;
  References& references_;
  Strings& strings_;
  FileFinder& finder_;
  Sources& sources_;

  std::vector<std::weak_ptr<const OpenFile>> writers_;
  std::shared_ptr<std::optional<LostFile>> lost_file_ =
      std::make_shared<std::optional<LostFile>>();
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_DIRECTIVES_DATA_FILES_H_
