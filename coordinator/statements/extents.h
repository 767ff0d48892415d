// Bounding boxes as POV-Ray works them out, since scenes can ask for them. The
// tracer makes tighter ones of its own.

#ifndef COORDINATOR_STATEMENTS_EXTENTS_H_
#define COORDINATOR_STATEMENTS_EXTENTS_H_

#include <optional>
#include <span>

#include "common/math/bounds.h"
#include "coordinator/statements/object_draft.h"

namespace tileray {

// POV-Ray keeps a box as a corner and a size, both floats.
Bounds InFloats(const Bounds& box);

// What min_extent and max_extent give.
Bounds ReportedExtent(const ObjectDraft& object);

bool GrowsAtEveryTransform(const ObjectDraft& object);
// Without the latest clips and bounds.
Bounds OwnExtent(const ObjectDraft& object);
Bounds GroupExtent(ObjectDraft::Kind kind,
                   std::span<const ObjectDraft> members);

Boundedness GroupBoundedness(ObjectDraft::Kind kind,
                             std::span<const ObjectDraft> members);
BoxOverflow GroupOverflow(ObjectDraft::Kind kind,
                          std::span<const ObjectDraft> members);

// POV-Ray shows an object of the top level only to rays that meet its box. This
// is that box, unless it is sure to hide nothing. `outer`, which may be null,
// is what the unions round the object did to it.
std::optional<Bounds> BoxThatMayCut(const ObjectDraft& object,
                                    const Move* outer);

// A box round an object whose parts give the tracer none, if its planes or
// clips do. `outer`, which may be null, moves the object further.
std::optional<Bounds> BoxOfEndlessParts(const ObjectDraft& object,
                                        const Transform* outer);

// Whether every ray that hits `object` is sure to pass all of `bounds`.
bool AreRedundant(const GroupDraft& bounds, const ObjectDraft& object);

// Does what an object's closing brace does to its box.
void CloseExtent(ObjectDraft& object);

}  // namespace tileray

#endif  // COORDINATOR_STATEMENTS_EXTENTS_H_
