add_criterion_suite(test_server switchback_server)

# For tests/e2e: the server, with bugs planted in it.
add_executable(switchback_faulty faulty/faults.c)
target_link_libraries(switchback_faulty PRIVATE switchback_main)
target_link_options(switchback_faulty PRIVATE
    LINKER:--wrap=world_step,--wrap=world_load,--wrap=world_set_meta,--wrap=state_write
    LINKER:--wrap=world_outlook)
