# For pip. With conda-forge's tools the wheel is self-contained; without them it
# uses this system's packages, and is for this machine only.
find_program(TILERAY_CONDA_TOOL NAMES micromamba mamba conda)
cmake_host_system_information(RESULT cpu QUERY OS_PLATFORM)
if(cpu STREQUAL x86_64 AND (TILERAY_CONDA_TOOL OR DEFINED ENV{MAMBA_EXE} OR DEFINED ENV{CONDA_EXE}))
  include(${CMAKE_CURRENT_LIST_DIR}/conda.cmake)
endif()
