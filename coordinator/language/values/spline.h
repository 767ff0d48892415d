#ifndef COORDINATOR_LANGUAGE_VALUES_SPLINE_H_
#define COORDINATOR_LANGUAGE_VALUES_SPLINE_H_

#include <array>
#include <map>
#include <span>
#include <vector>

#include "common/scene/functions.h"
#include "coordinator/language/limits.h"
#include "coordinator/language/tokens/keyword.h"

namespace tileray {

struct Spline {
  using Point = std::array<double, 5>;
  struct Entry {
    double t;
    Point point;
  };

  static bool IsKind(Keyword keyword);

  // Puts the entries in order; of those with one t, the last stays.
  void Sort();
  // As though the spline were of that kind. There must be an entry.
  std::span<const SplinePiece> Pieces(Keyword as_kind) const;

  Keyword kind = Keyword::kLinearSpline;
  int width = 2;
  std::vector<Entry> entries;
  mutable std::map<Keyword, std::vector<SplinePiece>> pieces_by_kind;
  MemoryCharge charge;
};

}  // namespace tileray

#endif  // COORDINATOR_LANGUAGE_VALUES_SPLINE_H_
