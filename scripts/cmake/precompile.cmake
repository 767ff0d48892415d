# Other people's headers are a third of the compiler's work. Precompiling them
# suits a first build, but defeats ccache, and hides a missing #include.
option(TILERAY_PRECOMPILE "Precompile the standard library's and Abseil's headers" OFF)
if(NOT TILERAY_PRECOMPILE)
  return()
endif()

set(basics <algorithm> <array> <atomic> <bit> <cmath> <functional> <map> <memory> <numbers>
           <numeric> <optional> <span> <string> <variant> <vector>)
set(abseil <absl/container/flat_hash_map.h> <absl/status/statusor.h> <absl/strings/str_cat.h>)
list(TRANSFORM TILERAY_CPU_LEVELS PREPEND tracer_ OUTPUT_VARIABLE tracers)

foreach(target scene scheduler)
  target_precompile_headers(${target} PRIVATE ${basics})
endforeach()
foreach(target ${tracers} assets farm language options output connector run statements progress view wire worker)
  target_precompile_headers(${target} PRIVATE ${basics} ${abseil})
  if(NOT target IN_LIST tracers)
    target_precompile_headers(${target} PRIVATE <chrono> <condition_variable> <deque> <filesystem>
                              <mutex> <set> <absl/strings/str_format.h> <absl/strings/str_split.h>)
  endif()
endforeach()
foreach(target connector wire worker)
  target_precompile_headers(${target} PRIVATE <google/protobuf/message.h>)
endforeach()
