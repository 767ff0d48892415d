# Builds with the locked conda-forge packages, and with nothing of the system:
# cmake --preset release --toolchain scripts/cmake/conda.cmake
execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/../conda/install build
                OUTPUT_VARIABLE TILERAY_CONDA OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)

set(CMAKE_C_COMPILER ${TILERAY_CONDA}/bin/clang CACHE FILEPATH "" FORCE)
set(CMAKE_CXX_COMPILER ${TILERAY_CONDA}/bin/clang++ CACHE FILEPATH "" FORCE)
set(PKG_CONFIG_EXECUTABLE ${TILERAY_CONDA}/bin/pkgconf CACHE FILEPATH "")
set(ENV{PKG_CONFIG_LIBDIR} ${TILERAY_CONDA}/lib/pkgconfig:${TILERAY_CONDA}/share/pkgconfig)
set(ENV{PKG_CONFIG_PATH} "")

set(CMAKE_PREFIX_PATH ${TILERAY_CONDA})
set(CMAKE_FIND_ROOT_PATH ${TILERAY_CONDA} ${TILERAY_CONDA}/x86_64-conda-linux-gnu/sysroot)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
