add_library(switchback_script STATIC decode.c script.c)
target_link_libraries(switchback_script PUBLIC switchback_core)
