add_library(simulation STATIC simulation/simulated_relay.cc simulation/simulation.cc)
target_link_libraries(simulation PUBLIC scheduler)
tileray_test(scheduler_test simulation)
