#include "coordinator/models/triangulate.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "absl/strings/str_cat.h"

namespace tileray {
namespace {

// Clipping ears takes quadratic time, or worse.
constexpr size_t kMaxConcaveCorners = 4096;

class Polygon {
 public:
  explicit Polygon(std::span<const Vec3d> corners) : corners_(corners) {
    for (size_t i = 2; i < corners.size(); ++i) {
      normal_ += Cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
    }
  }

  // Positive if the three turn the way that the whole does.
  double Turn(size_t a, size_t b, size_t c) const {
    return Dot(normal_,
               Cross(corners_[b] - corners_[a], corners_[c] - corners_[a]));
  }

  // Whether a fan from the first corner covers it just once.
  bool IsFan() const {
    for (size_t i = 2; i < corners_.size(); ++i) {
      if (Turn(0, i - 1, i) < 0) return false;
    }
    return true;
  }

  // An ear is a convex corner whose triangle holds no other. Where a cut leads
  // to a hole, corners come twice.
  bool IsEar(size_t a, size_t b, size_t c, std::span<const size_t> ring) const {
    return Turn(a, b, c) >= 0 && std::ranges::none_of(ring, [&](size_t p) {
             return Turn(a, b, p) >= 0 && Turn(b, c, p) >= 0 &&
                    Turn(c, a, p) >= 0 && corners_[p] != corners_[a] &&
                    corners_[p] != corners_[b] && corners_[p] != corners_[c];
           });
  }

 private:
  std::span<const Vec3d> corners_;
  Vec3d normal_ = {0, 0, 0};
};

}  // namespace

absl::Status Triangulate(
    std::span<const Vec3d> corners,
    absl::FunctionRef<void(size_t, size_t, size_t)> add_triangle) {
  const Polygon polygon(corners);
  if (polygon.IsFan()) {
    for (size_t i = 2; i < corners.size(); ++i) add_triangle(0, i - 1, i);
    return absl::OkStatus();
  }
  if (corners.size() > kMaxConcaveCorners) {
    return absl::InvalidArgumentError(
        absl::StrCat("a concave face has more than ", kMaxConcaveCorners,
                     " corners, which is the limit"));
  }
  std::vector<size_t> ring(corners.size());
  std::iota(ring.begin(), ring.end(), 0);
  // An outline that crosses itself may run out of ears: then any corner will
  // do.
  for (size_t at = 0, refused = 0; ring.size() >= 3; at %= ring.size()) {
    const size_t a = ring[(at + ring.size() - 1) % ring.size()];
    const size_t c = ring[(at + 1) % ring.size()];
    if (refused > ring.size()) {
      add_triangle(a, ring[at], c);
    } else if (polygon.IsEar(a, ring[at], c, ring)) {
      add_triangle(a, ring[at], c);
      refused = 0;
    } else {
      ++at;
      ++refused;
      continue;
    }
    ring.erase(ring.begin() + static_cast<ptrdiff_t>(at));
  }
  return absl::OkStatus();
}

}  // namespace tileray
