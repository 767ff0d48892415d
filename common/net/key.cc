#include "common/net/key.h"

#include <fcntl.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/net/key_files.h"

namespace tileray {
namespace {

template <typename T>
std::unique_ptr<T, void (*)(T*)> Own(T* object, void (*free)(T*)) {
  return {object, free};
}

bool IsKey(const std::string& pem) {
  const auto open = [&] {
    return Own(BIO_new_mem_buf(pem.data(), pem.size()), BIO_free_all);
  };
  const auto no_password = [](char*, int, int, void*) { return -1; };
  const auto key =
      Own(PEM_read_bio_PrivateKey(open().get(), nullptr, no_password, nullptr),
          EVP_PKEY_free);
  const auto certificate =
      Own(PEM_read_bio_X509(open().get(), nullptr, no_password, nullptr),
          X509_free);
  return key && certificate &&
         X509_check_private_key(certificate.get(), key.get()) == 1;
}

// Empty if OpenSSL fails.
std::string NewPem() {
  const auto key =
      Own(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
  const auto owned = Own(X509_new(), X509_free);
  X509* certificate = owned.get();
  const auto extend = [&](int kind, const std::string& value) {
    const auto extension =
        Own(X509V3_EXT_conf_nid(nullptr, nullptr, kind, value.c_str()),
            X509_EXTENSION_free);
    return extension && X509_add_ext(certificate, extension.get(), -1) != 0;
  };
  X509_NAME* name = X509_get_subject_name(certificate);
  const auto text = Own(BIO_new(BIO_s_mem()), BIO_free_all);
  // Valid at any time, since a borrowed machine's clock may say anything.
  const bool made =
      key && X509_set_version(certificate, X509_VERSION_3) &&
      ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1) &&
      ASN1_TIME_set_string_X509(X509_getm_notBefore(certificate),
                                "19700101000000Z") &&
      ASN1_TIME_set_string_X509(X509_getm_notAfter(certificate),
                                "99991231235959Z") &&
      X509_NAME_add_entry_by_txt(
          name, "CN", MBSTRING_ASC,
          reinterpret_cast<const unsigned char*>(kCertificateName), -1, -1,
          0) &&
      X509_set_issuer_name(certificate, name) &&
      X509_set_pubkey(certificate, key.get()) &&
      extend(NID_basic_constraints, "critical,CA:TRUE") &&
      extend(NID_ext_key_usage, "serverAuth,clientAuth") &&
      extend(NID_subject_alt_name, absl::StrCat("DNS:", kCertificateName)) &&
      X509_sign(certificate, key.get(), EVP_sha256()) &&
      PEM_write_bio_PrivateKey(text.get(), key.get(), nullptr, nullptr, 0,
                               nullptr, nullptr) &&
      PEM_write_bio_X509(text.get(), certificate);
  if (!made) return "";
  char* data = nullptr;
  const size_t size = BIO_get_mem_data(text.get(), &data);
  return {data, size};
}

}  // namespace

absl::StatusOr<std::optional<Key>> LoadKey(const std::string& flag) {
  const std::string named = NamedKeyFile(flag);
  const std::string path = named.empty() ? UsualKeyFile() : named;
  std::error_code error;
  if (named.empty() && !std::filesystem::exists(path, error)) {
    return std::nullopt;
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot read the key ", path, ": ", std::strerror(errno)));
  }
  constexpr size_t kLargestKeyFile = 1 << 16;
  std::string pem(kLargestKeyFile, '\0');
  pem.resize(file.read(pem.data(), pem.size()).gcount());
  pem = absl::StrReplaceAll(pem, {{"\r\n", "\n"}, {"\r", "\n"}});
  if (!IsKey(pem)) {
    return absl::InvalidArgumentError(absl::StrCat(
        path, " is not a whole key file from `tileray keygen`; copy it again"));
  }
  return Key{std::move(pem)};
}

absl::StatusOr<std::string> GenerateKey(const std::string& flag) {
  std::string path = NamedKeyFile(flag);
  if (path.empty()) path = UsualKeyFile();
  const std::string pem = NewPem();
  if (pem.empty()) return absl::InternalError("OpenSSL cannot make a key");

  std::error_code unused;  // Opening the file gives the better message.
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(),
                                      unused);
  const int file =
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0 && errno == EEXIST) {
    return absl::AlreadyExistsError(absl::StrCat(
        path, " exists, and a cluster may rely on it; remove it first"));
  }
  const bool written =
      file >= 0 &&
      std::cmp_equal(write(file, pem.data(), pem.size()), pem.size()) &&
      fsync(file) == 0;
  const std::string reason = std::strerror(errno);
  if (file >= 0) close(file);
  if (written) return path;
  if (file >= 0) unlink(path.c_str());
  return absl::PermissionDeniedError(
      absl::StrCat("cannot write ", path, ": ", reason));
}

}  // namespace tileray
