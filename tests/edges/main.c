/* Builds worlds whose numbers lie on and around the core's tolerances, and checks each as
 * session.h says. They run in a child process, so that a crash or a hang is reported too. */
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/edges/commands.h"
#include "tests/edges/session.h"

enum { LINES = 56, MOST_LINES = 1024, MOST_METHODS = 128, CPU_SECONDS_A_WORLD = 20 };

static const char usage[] =
    "usage: edges seeds FIRST LAST   check the world of each seed\n"
    "       edges shrink SEED        print a short script with that seed's fault\n"
    "       edges play FILE...       check scripts\n";

/* Shared with the child, which keeps it up to date as it goes. */
typedef struct {
    uint64_t seed, lines_played;
    uint64_t accepted[MOST_METHODS]; /* in the order of the method table */
    char fault[256];
    uint32_t line_count;
    size_t line_starts[MOST_LINES + 1];
    bool skipped[MOST_LINES];
    char text[1 << 20];
} Run;

static Run *run;

static void add_line(const char *line, size_t length) {
    size_t start = run->line_starts[run->line_count];
    if (run->line_count == MOST_LINES || start + length > sizeof run->text) {
        fprintf(stderr, "the script is too long\n");
        exit(2);
    }
    memcpy(run->text + start, line, length);
    run->line_starts[++run->line_count] = start + length;
}

static JsonSlice line_at(uint32_t index) {
    size_t start = run->line_starts[index];
    return (JsonSlice){run->text + start, run->line_starts[index + 1] - start};
}

/* In the child, which a fault ends. */
static void stop_at(const char *fault) {
    if (fault == NULL) return;
    snprintf(run->fault, sizeof run->fault, "%.255s", fault);
    _exit(1);
}

static void play_line(Session *session, JsonSlice line) {
    stop_at(session_play(session, line.bytes, line.length));
    run->lines_played++;
    for (uint32_t i = 0; session->accepted && i < MOST_METHODS; i++) {
        if (method_at(i) != session->accepted) continue;
        run->accepted[i]++;
        break;
    }
}

static void limit_time(void) {
    static const struct itimerval limit = {.it_value.tv_sec = CPU_SECONDS_A_WORLD};
    setitimer(ITIMER_PROF, &limit, NULL);
}

static void play_script(uint64_t unused) {
    (void)unused;
    limit_time();
    Session session = session_begin();
    for (uint32_t i = 0; i < run->line_count; i++) {
        if (!run->skipped[i]) play_line(&session, line_at(i));
    }
    stop_at(session_check_all(&session));
    session_end(&session);
}

static void play_seeds(uint64_t last) {
    Buffer line = {0};
    for (; run->seed <= last; run->seed++) {
        limit_time();
        Session session = session_begin();
        Aim aim = aim_begin(run->seed);
        for (run->line_count = 0; run->line_count < LINES; line.length = 0) {
            aim.world = session.world;
            commands_write_line(&line, &aim, run->line_count);
            add_line(line.bytes, line.length);
            play_line(&session, (JsonSlice){line.bytes, line.length});
        }
        stop_at(session_check_all(&session));
        session_end(&session);
    }
    buffer_free(&line);
}

/* True if the child found no fault. */
static bool passes(void (*play)(uint64_t), uint64_t argument) {
    run->fault[0] = '\0';
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) play(argument), exit(0);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) perror("edges"), exit(2);
    if (status != 0 && run->fault[0] == '\0') {
        const char *cause = !WIFSIGNALED(status)          ? "a sanitizer's report"
                            : WTERMSIG(status) == SIGPROF ? "it does not end"
                                                          : strsignal(WTERMSIG(status));
        snprintf(run->fault, sizeof run->fault, "%s", cause);
    }
    return status == 0;
}

/* An edit that is never accepted needs a recipe in commands.c. */
static bool report_acceptance(bool demand_every_edit) {
    uint64_t accepted = 0;
    bool covered = true;
    const Method *method;
    for (uint32_t i = 0; i < MOST_METHODS && (method = method_at(i)); i++) {
        accepted += run->accepted[i];
        if (!demand_every_edit || !method->edits || !method->run || run->accepted[i] > 0) continue;
        printf("%s was never accepted\n", method->name);
        covered = false;
    }
    printf("%" PRIu64 " of %" PRIu64 " commands accepted\n", accepted, run->lines_played);
    return covered;
}

static bool check_seeds(uint64_t first, uint64_t last) {
    uint64_t faults = 0;
    for (run->seed = first; run->seed <= last && !passes(play_seeds, last); run->seed++, faults++)
        printf("seed %" PRIu64 ": %s\n", run->seed, run->fault);
    printf("%" PRIu64 " of %" PRIu64 " worlds have a fault\n", faults, last + 1 - first);
    return report_acceptance(last - first >= 300) && faults == 0;
}

/* Leaves out each line that the fault does not need. */
static bool shrink(uint64_t seed) {
    run->seed = seed;
    if (passes(play_seeds, seed)) return true;
    char fault[sizeof run->fault];
    memcpy(fault, run->fault, sizeof fault);
    for (bool shrunk = true; shrunk;) {
        shrunk = false;
        for (uint32_t i = run->line_count; i-- > 0;) {
            if (run->skipped[i]) continue;
            run->skipped[i] = true;
            run->skipped[i] = !passes(play_script, 0) && strcmp(fault, run->fault) == 0;
            shrunk |= run->skipped[i];
        }
    }
    printf("# %s\n", fault);
    for (uint32_t i = 0; i < run->line_count; i++) {
        if (!run->skipped[i]) printf("%.*s\n", (int)line_at(i).length, line_at(i).bytes);
    }
    return false;
}

static bool check_file(const char *path) {
    FILE *file = fopen(path, "r");
    if (file == NULL) perror(path), exit(2);
    char *line = NULL;
    size_t room = 0;
    run->line_count = 0;
    for (ssize_t length; (length = getline(&line, &room, file)) > 0;) {
        if (line[0] == '{') add_line(line, (size_t)length - (line[length - 1] == '\n'));
    }
    free(line);
    fclose(file);
    if (passes(play_script, 0)) return true;
    printf("%s: %s\n", path, run->fault);
    return false;
}

int main(int count, char **words) {
    run = mmap(NULL, sizeof *run, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (run == MAP_FAILED) return perror("edges"), 2;
    const char *task = count > 2 ? words[1] : "";
    if (strcmp(task, "seeds") == 0 && count == 4)
        return !check_seeds(strtoull(words[2], NULL, 10), strtoull(words[3], NULL, 10));
    if (strcmp(task, "shrink") == 0 && count == 3) return !shrink(strtoull(words[2], NULL, 10));
    if (strcmp(task, "play") != 0) return fputs(usage, stderr), 2;
    bool sound = true;
    for (int i = 2; i < count; i++) sound &= check_file(words[i]);
    return !sound;
}
