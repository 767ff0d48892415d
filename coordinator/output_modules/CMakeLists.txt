pkg_check_modules(EXR REQUIRED IMPORTED_TARGET OpenEXR)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET cpp-httplib)

tileray_module(exr-writer exr_writer.cc PkgConfig::EXR)
tileray_module(web-server web_server.cc PkgConfig::HTTPLIB Threads::Threads)
