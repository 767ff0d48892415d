find_package(OpenSSL REQUIRED GLOBAL)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
tileray_room(wire pool identity messages scene terminal absl::statusor OpenSSL::Crypto
             PkgConfig::ZSTD)
