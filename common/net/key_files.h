// Where the cluster's key is. Apart from key.h, so as to need no OpenSSL.

#ifndef COMMON_NET_KEY_FILES_H_
#define COMMON_NET_KEY_FILES_H_

#include <string>

namespace tileray {

// `flag`, the value of --key; or else TILERAY_KEY; or else empty.
std::string NamedKeyFile(const std::string& flag);

// tileray/key.pem in the user's config folder.
std::string UsualKeyFile();

}  // namespace tileray

#endif  // COMMON_NET_KEY_FILES_H_
