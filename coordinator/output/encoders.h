// Image files, written from start to end in bounded memory.

#ifndef COORDINATOR_OUTPUT_ENCODERS_H_
#define COORDINATOR_OUTPUT_ENCODERS_H_

#include <cstdint>

#include "absl/status/status.h"
#include "coordinator/output/file.h"
#include "coordinator/output/picture_rows.h"

namespace tileray {

// In the format of `rows`. The bytes do not depend on `threads`.
absl::Status EncodePicture(PictureRows& rows, const File& file, int threads);

// About the most that the file takes, when its pixels do not compress.
uint64_t MostEncodedBytes(const PictureDescription& picture);

absl::Status EncodePng(PictureRows& rows, const File& file, int threads);
absl::Status EncodeJpeg(PictureRows& rows, const File& file);

}  // namespace tileray

#endif  // COORDINATOR_OUTPUT_ENCODERS_H_
