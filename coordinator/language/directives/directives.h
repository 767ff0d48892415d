// Which directive does what, and those that need no part of their own.

#ifndef COORDINATOR_LANGUAGE_DIRECTIVES_DIRECTIVES_H_
#define COORDINATOR_LANGUAGE_DIRECTIVES_DIRECTIVES_H_

#include <string_view>

#include "coordinator/language/directives/control_flow.h"
#include "coordinator/language/directives/data_files.h"
#include "coordinator/language/directives/declarations.h"
#include "coordinator/language/directives/macros.h"
#include "coordinator/language/files/file_finder.h"
#include "coordinator/language/hooks.h"
#include "coordinator/language/names/predefined.h"
#include "coordinator/language/parser.h"
#include "coordinator/settings/parse_options.h"

namespace tileray {

class Directives {
 public:
  // The parts that do the work.
  struct Parts {
    SourceStack& stack;
    Sources& sources;
    SymbolTable& symbols;
    PredefinedNames& predefined;
    References& references;
    Expressions& expressions;
    Strings& strings;
    FileFinder& finder;
    ControlFlow& control_flow;
    Macros& macros;
    Declarations& declarations;
    DataFiles& data_files;
    ParserHooks& hooks;
  };

  Directives(Parser& parser, const LanguageOptions& options,
             LanguageVersion& version, const Parts& parts)
      : parser_(parser), options_(options), version_(version), parts_(parts) {}

  // The one that is next.
  void Run();
  // As Parser::AcceptBareDirective().
  bool AcceptBare();
  // What the options ask for before the scene's first line.
  void ApplyOptions();

 private:
  // One that neither begins nor ends a branch.
  void RunPlain(Keyword word, Place place);
  void Include(std::string_view name, Place place);
  void PushFile(const std::string& path, Place include);
  void ParseVersion();
  void SetVersion(double number);

  Parser& parser_;
  const LanguageOptions& options_;
  LanguageVersion& version_;
  Parts parts_;
  bool has_default_ = false;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_DIRECTIVES_DIRECTIVES_H_
