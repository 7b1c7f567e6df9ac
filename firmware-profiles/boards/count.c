/* A QEMU plugin for a program with one thread. At exit it writes, to the file named in its one argument "out=FILE",
 * the address of each block of code and the instructions that were run in it. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Debian's qemu-user comes without qemu-plugin.h. */
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t id, void *block));
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, void (*)(unsigned cpu, void *), int flags, void *);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t id, void *), void *);
size_t qemu_plugin_tb_n_insns(const void *block);
uint64_t qemu_plugin_tb_vaddr(const void *block);

int qemu_plugin_version = API_VERSION;

static struct tally {
    uint64_t address, length, runs;
    struct tally *next;
} *tallies;

static void on_run(unsigned cpu, void *tally) { ((struct tally *)tally)->runs++; }

static void on_translation(uint64_t id, void *block) {
    struct tally *tally = malloc(sizeof *tally);
    if (!tally) abort();
    *tally = (struct tally){qemu_plugin_tb_vaddr(block), qemu_plugin_tb_n_insns(block), 0, tallies};
    tallies = tally;
    qemu_plugin_register_vcpu_tb_exec_cb(block, on_run, 0, tally);
}

static void on_end(uint64_t id, void *out) {
    for (struct tally *each = tallies; each; each = each->next)
        fprintf(out, "%" PRIu64 " %" PRIu64 "\n", each->address, each->length * each->runs);
    fclose(out);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    FILE *out = argc == 1 && !strncmp(argv[0], "out=", 4) ? fopen(argv[0] + 4, "w") : NULL;
    if (!out) return 1;
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_atexit_cb(id, on_end, out);
    return 0;
}
