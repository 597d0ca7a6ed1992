/* Stores a fact in the project of the working directory, and finds it again.
 * Build: cc remember_and_recall.c $(pkg-config --cflags --libs holdfast) */
#include <holdfast.h>
#include <stdbool.h>
#include <stdio.h>

static bool run(const holdfast_project *project, const char *operation, const char *arguments) {
    char *json = NULL;
    bool done = holdfast_run(project, operation, arguments, &json) == HOLDFAST_OK;
    fprintf(done ? stdout : stderr, "%s\n", json ? json : "out of memory");
    holdfast_free(json);
    return done;
}

int main(void) {
    holdfast_project *project;
    if (holdfast_open(NULL, &project) != HOLDFAST_OK) {
        fputs("cannot open the working directory\n", stderr);
        return 1;
    }
    bool done = run(project, "remember", "{\"text\": \"Staging is reset every Sunday.\"}") &&
                run(project, "recall", "{\"query\": \"when is staging reset\"}");
    holdfast_close(project);
    return done ? 0 : 1;
}
