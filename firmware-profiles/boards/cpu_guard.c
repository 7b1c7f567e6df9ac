/* Ends a board's program with a message where it would die of an illegal instruction. NEEDED has the bits of AT_HWCAP.
 *
 * It is in C because all of the program's Rust, with its `main`, is compiled for the later CPU. */
#include <stdio.h>
#include <sys/auxv.h>
#include <unistd.h>

/* 101 is the earliest that a program may ask for. */
__attribute__((constructor(101))) static void refuse_an_earlier_cpu(void) {
    if ((getauxval(AT_HWCAP) & NEEDED) != NEEDED) {
        fputs(REFUSAL "\n", stderr);
        _exit(2);
    }
}
