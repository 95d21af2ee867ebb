/* switchback check: says which worlds of a data folder are sound, and changes nothing. */
#pragma once

/* Returns the exit status. `data` is NULL with --memory. */
int check_main(const char *data);
