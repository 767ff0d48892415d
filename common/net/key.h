// The one file that makes machines a cluster: a private key and a self-signed
// certificate, which every member uses as its identity and as its only root.

#ifndef COMMON_NET_KEY_H_
#define COMMON_NET_KEY_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"

namespace tileray {

// The name in every certificate, whatever the machine is called.
inline constexpr char kCertificateName[] = "tileray";

inline constexpr char kHowToMakeAKey[] =
    "run `tileray keygen` once, and copy the key file to the same place on "
    "every machine";

struct Key {
  std::string pem;
};

// In both, `flag` is the value of --key. If it is empty, TILERAY_KEY names the
// file, and failing that it is tileray/key.pem in the user's config folder.

// Nothing if no file was named and there is none in the usual place.
absl::StatusOr<std::optional<Key>> LoadKey(const std::string& flag);

// Never replaces a file. Returns the path.
absl::StatusOr<std::string> GenerateKey(const std::string& flag);

}  // namespace tileray

#endif  // COMMON_NET_KEY_H_
