pkg_check_modules(EXR REQUIRED IMPORTED_TARGET OpenEXR)
# A library on Debian; elsewhere only a header.
pkg_check_modules(HTTPLIB QUIET IMPORTED_TARGET cpp-httplib)

tileray_module(exr-writer exr_writer.cc PkgConfig::EXR)
tileray_module(web-server web_server.cc $<TARGET_NAME_IF_EXISTS:PkgConfig::HTTPLIB> Threads::Threads)
