/* Sends each line of standard input to the library, and prints all that comes back. It takes the
 * environment's locale, as a game might. */
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <switchback.h>

int main(void) {
    static char line[1 << 20];
    setlocale(LC_ALL, "");
    SbWorld *world = sb_open(20, 0);
    while (fgets(line, sizeof line, stdin) != NULL) {
        sb_send(world, line, strlen(line));
        for (const char *message; (message = sb_receive(world, NULL)) != NULL;) puts(message);
    }
    sb_close(world);
    fprintf(stderr, "half is %g\n", 0.5);
    return 0;
}
