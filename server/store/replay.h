/* `switchback replay FILE`: reruns a recording offline and checks every hash in it. */
#pragma once

/* `arguments` follow the word "replay" and end with NULL. Returns the exit status. */
int replay_main(char *const *arguments);
