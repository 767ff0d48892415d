#include "coordinator/options/completions.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "coordinator/options/flags.h"

namespace tileray {
namespace {

using Value = FlagDescription::Value;

constexpr char kCommandWords[] = "povray peek status cancel keygen completions";

// Bash parts --flag=value into three words, or two while the value is empty.
constexpr char kBash[] = R"sh(# Made by `tileray completions bash`.
_tileray() {
  local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]}
  if [[ $word == = ]]; then
    word=
  elif [[ $flag == = ]]; then
    flag=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  COMPREPLY=()
  case $flag in
    completions) _tileray_offer -W 'bash zsh' ;;
    -o) _tileray_offer -f ;;
@CASES@    *)
      if [[ $word == -* && ${COMP_WORDS[1]} != povray ]]; then
        _tileray_offer -W '@FLAGS@--help --version'
        if [[ ${COMPREPLY[*]} == *= ]]; then compopt -o nospace 2>/dev/null; fi
      else
        if ((COMP_CWORD == 1)); then _tileray_offer -W '@COMMANDS@'; fi
        _tileray_offer -f
      fi
      ;;
  esac
  return 0
}
_tileray_offer() {
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$word")
}
complete -o filenames -F _tileray tileray
)sh";

constexpr char kZsh[] = R"sh(#compdef tileray
# Made by `tileray completions zsh`.
_tileray() {
  case $CURRENT:$words[2] in
    2:*) ;;
    *:povray) _files; return ;;
    *:completions) compadd bash zsh; return ;;
  esac
  _arguments -S \
@FLAGS@    '-o[the output]:output:_files' \
    '--help[print the usage]' \
    '--version[print the version]' \
    '1: : _alternative "commands:command:(@COMMANDS@)" "files:scene:_files"' \
    '*:scene:_files'
}
if [[ $funcstack[1] == _tileray ]]; then
  _tileray "$@"
else
  compdef _tileray tileray
fi
)sh";

std::string BashOffer(const FlagDescription& flag) {
  if (flag.value == Value::kFile) return "-f";
  if (flag.value == Value::kFolder) return "-d";
  return absl::StrCat("-W '", flag.choices, "'");
}

std::string BashScript() {
  std::string words;
  std::string cases;
  for (const FlagDescription& flag : ListFlags()) {
    const bool has_value = flag.value != Value::kNone;
    absl::StrAppend(&words, "--", flag.name, has_value ? "= " : " ");
    if (!has_value) continue;
    absl::StrAppend(&cases, "    --", flag.name, ") _tileray_offer ",
                    BashOffer(flag), " ;;\n");
  }
  return absl::StrReplaceAll(
      kBash,
      {{"@CASES@", cases}, {"@FLAGS@", words}, {"@COMMANDS@", kCommandWords}});
}

std::string ZshOffer(const FlagDescription& flag) {
  if (flag.value == Value::kFile) return "_files";
  if (flag.value == Value::kFolder) return "_files -/";
  return flag.choices.empty() ? " " : absl::StrCat("(", flag.choices, ")");
}

std::string ZshScript() {
  std::string lines;
  for (const FlagDescription& flag : ListFlags()) {
    const std::string help = absl::StrReplaceAll(
        flag.help, {{"'", "'\\''"}, {"[", "\\["}, {"]", "\\]"}, {":", "\\:"}});
    absl::StrAppend(
        &lines, "    '*--", flag.name,
        flag.value == Value::kNone
            ? absl::StrCat("[", help, "]")
            : absl::StrCat("=[", help, "]:", flag.name, ":", ZshOffer(flag)),
        "' \\\n");
  }
  return absl::StrReplaceAll(
      kZsh, {{"@FLAGS@", lines}, {"@COMMANDS@", kCommandWords}});
}

}  // namespace

absl::StatusOr<std::string> CompletionScript(const std::string& shell) {
  if (shell == "bash") return BashScript();
  if (shell == "zsh") return ZshScript();
  return absl::InvalidArgumentError("completions takes bash or zsh");
}

}  // namespace tileray
