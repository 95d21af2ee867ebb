add_criterion_suite(test_speed bench_scenes)
target_link_options(test_speed PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=qsort)
