// A panic comes back as a status. No known input causes one, but Rust's hash maps panic if they can get no seed.

#include <errno.h>
#include <sys/types.h>

#include "support.h"

ssize_t getrandom(void *bytes, size_t length, unsigned flags) {
    (void)bytes, (void)length, (void)flags;
    errno = EIO;
    return -1;
}

int main(void) {
    toposift_engine *engine;
    EXPECT(toposift_engine_new(NULL, &engine) == TOPOSIFT_STATUS_INTERNAL && engine == NULL);
    puts(toposift_error_message());
}
