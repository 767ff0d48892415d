add_library(test_scenes STATIC scenes.cc)
target_link_libraries(test_scenes PUBLIC statements GTest::gtest)

add_library(test_process STATIC process.cc)
target_link_libraries(test_process PUBLIC Threads::Threads)
