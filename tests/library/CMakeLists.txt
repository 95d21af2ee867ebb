find_package(Threads REQUIRED)
add_criterion_suite(test_library switchback::switchback Threads::Threads m)
