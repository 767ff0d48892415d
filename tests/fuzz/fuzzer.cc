// libFuzzer's entry point. The build says which target it leads to.

#include <cstddef>
#include <cstdint>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tileray::TILERAY_FUZZ_TARGET({reinterpret_cast<const char*>(data), size})
      .IgnoreError();
  return 0;
}
