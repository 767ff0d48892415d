# Most of the compiler's work is reading the same headers again for each source.
# Compiling each folder as one unit suits a whole build, but makes an edit dear.
# It also hides a missing #include, which scripts/lint finds.
option(TILERAY_UNITY "Compile each folder's sources as one unit" ON)
if(NOT TILERAY_UNITY)
  return()
endif()

function(tileray_unite_folders top)
  get_directory_property(targets DIRECTORY ${top} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_property(sources TARGET ${target} PROPERTY SOURCES)
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${top} NORMALIZE)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} DIRECTORY ${top} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
  get_directory_property(children DIRECTORY ${top} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    tileray_unite_folders(${child})
  endforeach()
endfunction()

foreach(top common coordinator worker)
  tileray_unite_folders(${PROJECT_SOURCE_DIR}/${top})
endforeach()
