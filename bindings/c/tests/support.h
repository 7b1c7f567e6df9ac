// What the test programs share.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <toposift.h>

#define EXPECT(condition) expect((condition), #condition, __LINE__)
#define OK(call) EXPECT((call) == TOPOSIFT_STATUS_OK)

static inline void expect(bool holds, const char *condition, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: not %s; the last error was: %s\n", line, condition, toposift_error_message());
        exit(EXIT_FAILURE);
    }
}

static inline char *read_all(FILE *file, size_t *length) {
    EXPECT(file != NULL);
    char *bytes = NULL;
    size_t read;
    *length = 0;
    do {
        bytes = realloc(bytes, *length + BUFSIZ);
        read = fread(bytes + *length, 1, BUFSIZ, file);
        *length += read;
    } while (read > 0);
    fclose(file);
    return bytes;
}
