# shellcheck shell=bash
# For scripts that build. The tools are Debian's where they can be installed, and
# else conda-forge's; TILERAY_TOOLS=debian or conda decides it.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

can_use_debian() {
  grep -Eqsx 'VERSION_CODENAME=(bookworm|trixie)' /etc/os-release || return
  ((EUID == 0)) || "$top/scripts/install-dependencies" --check "$1" ||
    { type -P sudo >/dev/null && { id -nG | grep -qw sudo || sudo -n true 2>/dev/null; }; }
}

# install_tools build|test
install_tools() {
  tools=${TILERAY_TOOLS:-$(can_use_debian "$1" && echo debian || echo conda)}
  toolchain=''
  case $tools in
    debian) "$top/scripts/install-dependencies" "$1" ;;
    conda)
      tools=$("$top/scripts/conda/install" "$1")
      toolchain=$top/scripts/cmake/conda.cmake
      PATH=$tools/bin:$PATH
      ;;
    *) echo "TILERAY_TOOLS must be debian or conda" >&2 && return 2 ;;
  esac
}

# Whether a build folder has been configured, with the tools that are now in use.
is_configured() {
  [[ -f $top/$1/build.ninja && $(cat "$top/$1/tools" 2>/dev/null || echo debian) == "$tools" ]]
}

# configure FOLDER CMAKE_OPTION...
configure() {
  local folder=$1 first=()
  shift
  is_configured "$folder" || first=(--fresh ${toolchain:+--toolchain "$toolchain"})
  cmake -S "$top" -B "$top/$folder" "${first[@]}" "$@" >/dev/null
  echo "$tools" >"$top/$folder/tools"
}
