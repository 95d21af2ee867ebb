/* Lines on stderr that show long work going on. Quick work prints none. */
#pragma once

/* Nothing is printed until this has been called. */
void progress_start(void);
/* Prints "ACTIVITY SUBJECT: 40%", at most once a second. `total` is 0 if it is not known. */
void progress(const char *activity, const char *subject, double done, double total);
