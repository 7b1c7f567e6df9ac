/* A QEMU plugin for a program with one thread. At exit it writes, to the file named in its one argument "out=FILE",
 * the number of each 4 KiB page from which the program ran code, or in which it read or wrote. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Debian's qemu-user comes without qemu-plugin.h. */
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t id, void *block));
void qemu_plugin_register_vcpu_mem_cb(void *instruction, void (*)(unsigned cpu, uint32_t info, uint64_t address, void *),
                                      int flags, int accesses, void *);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t id, void *), void *);
size_t qemu_plugin_tb_n_insns(const void *block);
void *qemu_plugin_tb_get_insn(const void *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const void *instruction);

int qemu_plugin_version = API_VERSION;

enum { PAGE = 4096, READS_AND_WRITES = 3, SLOTS = 1 << 20 };

/* A hash set. No program touches page 0. */
static uint64_t touched[SLOTS];
static size_t count;

static void touch(uint64_t address) {
    uint64_t page = address / PAGE, slot = page * 2654435761u % SLOTS;
    while (touched[slot] && touched[slot] != page) slot = (slot + 1) % SLOTS;
    if (!touched[slot] && ++count == SLOTS) abort();
    touched[slot] = page;
}

static void on_access(unsigned cpu, uint32_t info, uint64_t address, void *unused) { touch(address); }

/* A block is translated just before it first runs. */
static void on_block(uint64_t id, void *block) {
    for (size_t index = 0; index < qemu_plugin_tb_n_insns(block); index++) {
        void *instruction = qemu_plugin_tb_get_insn(block, index);
        touch(qemu_plugin_insn_vaddr(instruction));
        qemu_plugin_register_vcpu_mem_cb(instruction, on_access, 0, READS_AND_WRITES, NULL);
    }
}

static void write_pages(uint64_t id, void *out) {
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (touched[slot]) fprintf(out, "%" PRIu64 "\n", touched[slot]);
    fclose(out);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    FILE *out = argc == 1 && !strncmp(argv[0], "out=", 4) ? fopen(argv[0] + 4, "w") : NULL;
    if (!out) return 1;
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_block);
    qemu_plugin_register_atexit_cb(id, write_pages, out);
    return 0;
}
