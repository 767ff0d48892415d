#include "coordinator/statements/late_copies.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace tileray {

void LateCopies::Add(Table& table, std::span<const std::byte> bytes,
                     std::shared_ptr<const void> owner) {
  copies_.push_back({&table, table.bytes().size(), bytes, std::move(owner)});
  table.Extend(bytes.size());
}

void LateCopies::Finish() {
  constexpr size_t kStep = 1 << 20;  // A multiple of any page's size.
  for (Copy& copy : copies_) {
    std::byte* to =
        const_cast<std::byte*>(copy.table->bytes().data()) + copy.offset;
    for (std::span<const std::byte> rest = copy.bytes; !rest.empty();) {
      const size_t to_boundary =
          kStep - reinterpret_cast<uintptr_t>(rest.data()) % kStep;
      const auto step = rest.first(std::min(to_boundary, rest.size()));
      to = std::ranges::copy(step, to).out;
      if (step.size() == kStep && copy.owner.use_count() == 1) {
        madvise(const_cast<std::byte*>(step.data()), kStep, MADV_DONTNEED);
      }
      rest = rest.subspan(step.size());
    }
    copy.owner = nullptr;
  }
  copies_.clear();
}

}  // namespace tileray
