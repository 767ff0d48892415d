# What `cmake --install` installs, what the wheel holds, and the `package` and `tarball` targets.

# Not GNUInstallDirs: the programs look for their modules in ../lib/tileray.
set(modules lib/tileray)
set(programs bin)
if(SKBUILD)
  set(programs tileray/native/${programs})
  set(modules tileray/native/${modules})
endif()
set(docs share/doc/tileray)

function(tileray_install_modules folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL MODULE_LIBRARY)
      install(TARGETS ${target} DESTINATION ${modules})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    tileray_install_modules(${child})
  endforeach()
endfunction()

install(TARGETS tileray tileray-worker DESTINATION ${programs})
tileray_install_modules(${PROJECT_SOURCE_DIR})
if(SKBUILD)
  install(FILES ../python/tileray_commands.py DESTINATION .)
  if(TILERAY_CONDA)
    install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
        [[${Python_EXECUTABLE}]] [[${CMAKE_CURRENT_SOURCE_DIR}/wheel/add_runtime.py]]
        \"\${CMAKE_INSTALL_PREFIX}/tileray/native\" [[${TILERAY_CONDA}]])")
  endif()
  return()
endif()
install(FILES ${PROJECT_BINARY_DIR}/${modules}/bin/povray DESTINATION ${modules}/bin)
install(PROGRAMS slurm/tileray-slurm DESTINATION bin)
install(FILES systemd/tileray-worker.service DESTINATION lib/systemd/system)

file(GLOB top_pages CONFIGURE_DEPENDS ../*.md ../LICENSE)
install(FILES ${top_pages} DESTINATION ${docs})
install(DIRECTORY ../docs DESTINATION ${docs})
install(DIRECTORY ../examples DESTINATION ${docs} OPTIONAL
        FILES_MATCHING REGEX "\\.(pov|inc|ini)$")
install(FILES slurm/render.sbatch DESTINATION ${docs}/examples)

foreach(program tileray tileray-worker tileray-slurm)
  set(page ${CMAKE_CURRENT_SOURCE_DIR}/man/${program}.1)
  set(packed ${CMAKE_CURRENT_BINARY_DIR}/${program}.1.gz)
  add_custom_command(OUTPUT ${packed} DEPENDS ${page}
                     COMMAND gzip -9n < ${page} > ${packed})
  list(APPEND man_pages ${packed})
endforeach()
add_custom_target(man_pages ALL DEPENDS ${man_pages})
install(FILES ${man_pages} DESTINATION share/man/man1)

# tileray writes them itself, from its table of flags.
function(tileray_install_completions shell folder name)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/completions.${shell})
  add_custom_command(OUTPUT ${script} DEPENDS tileray
                     COMMAND tileray completions ${shell} > ${script})
  add_custom_target(${shell}_completions DEPENDS ${script})
  add_dependencies(man_pages ${shell}_completions)
  install(FILES ${script} DESTINATION ${folder} RENAME ${name})
endfunction()
if(NOT CMAKE_CROSSCOMPILING)
  tileray_install_completions(bash share/bash-completion/completions tileray)
  # Debian's zsh searches the first under /usr, and the second under /usr/local.
  tileray_install_completions(zsh share/zsh/vendor-completions _tileray)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/completions.zsh
          DESTINATION share/zsh/site-functions RENAME _tileray)
endif()

add_custom_target(tarball VERBATIM
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tarball/make-tarball ${PROJECT_BINARY_DIR}
          tileray-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
add_dependencies(tarball tileray tileray-worker man_pages)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The tileray maintainers" CACHE STRING "The .deb's Maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "distributed ray tracer for POV-Ray scenes")
set(CPACK_PACKAGE_DESCRIPTION
    "Renders POV-Ray 3.7 scenes on one machine, or on a cluster of workers that
may join, leave and fail while it runs. With /usr/lib/tileray/bin first on
the PATH it stands in for the povray command.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS povray-includes)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, openssh-client")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/debian/postinst
                                       ${CMAKE_CURRENT_SOURCE_DIR}/debian/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
