find_package(Freetype REQUIRED)
find_package(GIF REQUIRED)
find_package(JPEG REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(assets STATIC ${sources})
target_link_libraries(assets PUBLIC module absl::statusor absl::strings
                      PRIVATE Freetype::Freetype GIF::GIF JPEG::JPEG PNG::PNG)

tileray_module(exr-reader modules/decode_exr.cc absl::statusor OpenEXR::OpenEXR)
tileray_module(tiff-reader modules/decode_tiff.cc absl::statusor TIFF::TIFF)
add_dependencies(assets exr-reader tiff-reader)
