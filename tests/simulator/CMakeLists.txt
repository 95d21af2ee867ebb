add_executable(simulator main.c run.c show.c study.c trial.c)
target_link_libraries(simulator PRIVATE test_support)
add_test(NAME simulator_trials COMMAND simulator trials --seeds 1-6 --tick-rate 1 --audit-every 500)
add_test(NAME simulator_study COMMAND simulator study --seeds 1-4 --hours 2 --tick-rate 1)
