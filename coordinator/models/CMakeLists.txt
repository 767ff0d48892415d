pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(models STATIC ${sources})
target_link_libraries(models PUBLIC module absl::statusor absl::strings)

tileray_module(model-reader modules/assimp_importer.cc absl::statusor absl::strings
               scene PkgConfig::ASSIMP)
target_sources(model-reader PRIVATE modules/gltf_check.cc modules/posed_meshes.cc
               model_builder.cc triangulate.cc)
add_dependencies(models model-reader)
